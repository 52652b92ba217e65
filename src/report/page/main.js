/* Puts the page together. Only the chosen app is drawn. */

const apps = packed.apps.map(readApp);

function drawMasthead() {
  const runs = sum(apps, app => app.runCount),
    where = packed.where.map(textOf);
  const root = document.documentElement,
    prefersDark = matchMedia('(prefers-color-scheme: dark)');
  const followSystem = () => root.classList.toggle('dark', prefersDark.matches);
  followSystem();
  prefersDark.addEventListener('change', followSystem);
  document.title = `${textOf(packed.store)} \u00b7 loopfold report`;
  put(
    byId('masthead'),
    html(
      'div',
      {},
      html('h1', {}, textOf(packed.store)),
      html(
        'p',
        {class: 'faint'},
        [
          counted(apps.length, 'application'),
          counted(
            sum(apps, app => app.configs.size),
            'config',
          ),
          where.length
            ? `${runs} of ${counted(packed.run_count, 'run')}, where ${where.join(' and ')}`
            : counted(runs, 'run'),
          rejected && `${counted(rejected.rows.length + rejected.leftOut, 'export')} rejected`,
          `loopfold ${textOf(packed.version)}`,
        ]
          .filter(Boolean)
          .join(' \u00b7 '),
      ),
    ),
    html(
      'button',
      {id: 'theme', class: 'button', onclick: () => root.classList.toggle('dark')},
      'Light / dark',
    ),
  );
}

function showApp(app) {
  [...byId('apps').children].forEach((tab, i) => tab.setAttribute('aria-current', apps[i] === app));
  put(
    byId('app'),
    [hotspotsSection, scalingSection, compareSection, historySection, configsSection].map(section =>
      section(app),
    ),
  );
}

function drawFindings() {
  const FIRST_APPS = 6;
  const visit = app => {
    showApp(app);
    byId('hotspots').scrollIntoView();
  };
  const draw = count =>
    put(
      byId('findings'),
      html('div', {class: 'heading'}, html('h2', {}, 'Findings')),
      apps
        .slice(0, count)
        .map(app => [
          html('h3', {}, html('button', {class: 'link', onclick: () => visit(app)}, app.name)),
          findingsOf(app),
        ]),
      apps.length > count &&
        html(
          'p',
          {},
          html(
            'button',
            {class: 'link', onclick: () => draw(Infinity)},
            `show all ${apps.length} applications`,
          ),
        ),
    );
  draw(FIRST_APPS);
}

function drawRejected() {
  put(
    byId('rejected'),
    html('div', {class: 'heading'}, html('h2', {}, 'Rejected exports')),
    html(
      'div',
      {class: 'card'},
      rejected
        ? dataTable(rejected.rows, [
            proseColumn('Path', row => row.path),
            proseColumn('Reason', row => row.message),
          ])
        : 'None.',
    ),
  );
}

function drawLeftOut() {
  const cut = apps.filter(app => app.loopsKept < app.loopCount);
  const advice = apps.some(app => app.answers.advice.sections.some(section => section.leftOut));
  const rollUps = apps.some(app =>
    app.answers.compare.sections.some(section => !section.whole && section.leftOut),
  );
  const lines = [
    ...cut.map(
      app =>
        `${app.name}: ${counted(app.loopCount - app.loopsKept, 'loop')} of ` +
        `${app.loopCount}. The ${app.loopsKept} with the highest coverage in any config are here.`,
    ),
    cut.length > 0 &&
      `Comparisons also keep the ${packed.extra_rows} largest changes among the other ` +
        'loops, and stacked times include them all. A report of fewer runs (--where) keeps more loops.',
    advice && `Advice past the ${packed.extra_rows} largest gains of each config.`,
    rollUps && `Functions, modules and categories past the ${packed.extra_rows} largest changes.`,
    rejected?.leftOut > 0 && `${counted(rejected.leftOut, 'more rejected export')}.`,
    'Single runs and assembly versions. The store has them all: see loopfold runs, show and export.',
  ];
  put(
    byId('left-out'),
    html('div', {class: 'heading'}, html('h2', {}, 'Left out')),
    html(
      'div',
      {class: 'card'},
      lines.map(line => line && html('p', {}, line)),
    ),
  );
}

const [rejected] = unpack(packed.rejected).sections;
drawMasthead();
drawFindings();
put(
  byId('apps'),
  apps.map(app => html('button', {onclick: () => showApp(app)}, elide(app.name, 40))),
);
showApp(apps[0]);
drawRejected();
drawLeftOut();
byId('detail').addEventListener('click', event => {
  const {left, right, top, bottom} = event.currentTarget.getBoundingClientRect();
  const outside = event.x < left || event.x > right || event.y < top || event.y > bottom;
  if (outside && event.target === event.currentTarget) event.currentTarget.close();
});

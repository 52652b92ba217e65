/* Puts the page together. Only the app of the view is drawn. */

const apps = packed.apps.map(readApp);
const unused = unpack(textReader(), packed.unused).sections;
const currentApp = () => apps.find(({name}) => name === view.get('app')) ?? apps[0];

function drawMasthead() {
  const runs = sum(apps, app => app.runCount),
    where = packed.where.map(textOf);
  const root = document.documentElement,
    prefersDark = matchMedia('(prefers-color-scheme: dark)');
  const followSystem = () => root.classList.toggle('dark', prefersDark.matches);
  followSystem();
  prefersDark.addEventListener('change', () => isPrinting || followSystem());
  document.title = dotted(textOf(packed.store), 'loopfold report');
  const facts = dotted(
    counted(apps.length, 'application'),
    counted(
      sum(apps, app => app.configs.size),
      'config',
    ),
    where.length
      ? `${runs} of ${counted(packed.run_count, 'run')}, where ${where.join(' and ')}`
      : counted(runs, 'run'),
    ...unused.map(({rows, leftOut}) => counted(rows.length + leftOut, `${rows[0].status} export`)),
    `loopfold ${textOf(packed.version)}`,
  );
  put(
    byId('masthead'),
    html('div', {}, html('h1', {}, textOf(packed.store)), html('p', {class: 'faint'}, facts)),
    html(
      'button',
      {id: 'theme', class: 'button on-screen', onclick: () => root.classList.toggle('dark')},
      'Light / dark',
    ),
  );
}

const showApp = app => jump({app: app.name, at: 'findings'});

function markTab(app) {
  const tabs = byId('apps'),
    tab = tabs.children[apps.indexOf(app)];
  for (const each of tabs.children) each.setAttribute('aria-current', each === tab);
  if (tab) tabs.scrollLeft = tab.offsetLeft - (tabs.clientWidth - tab.offsetWidth) / 2;
}

/* A comparison that nobody asked for comes after the answers. */
function sectionsOf(app) {
  const answers =
    app.regressions && !app.isTimeline
      ? [compareSection, scalingSection, hotspotsSection]
      : [scalingSection, hotspotsSection, compareSection];
  const [first, last] = app.leadsWithHistory ? [[historySection], []] : [[], [historySection]];
  return [findingsSection, ...first, ...answers, configsSection, ...last].map(draw => draw(app));
}

function unusedExports() {
  const columns = [
    textColumn('Path', row => row.path),
    wordColumn('Status', row => row.status),
    textColumn('Reason', row => row.message),
  ];
  const source = {leftOut: sum(unused, each => each.leftOut)};
  return [
    heading('Rejected and duplicate exports'),
    html(
      'div',
      {class: 'card'},
      dataTable(
        'exports',
        unused.flatMap(({rows}) => rows),
        columns,
        {source},
      ),
    ),
  ];
}

function leftOut({name, loopCount, loopsKept}) {
  const lines = [
    loopsKept < loopCount &&
      `${name}: ${counted(loopCount - loopsKept, 'loop')} of ${loopCount}. The ${loopsKept} with the highest coverage in any config are here, ` +
        `and of the others the ${packed.extra_rows} largest changes of each pair. A report of fewer runs (--where) keeps more.`,
    'Single runs and assembly versions. The store has them all: see loopfold runs, show and export.',
  ];
  return [
    heading('Left out'),
    html(
      'div',
      {class: 'card'},
      lines.map(line => line && html('p', {}, line)),
    ),
  ];
}

function drawView() {
  const app = currentApp(),
    position = scrollY;
  markTab(app);
  put(byId('overview'), apps.length > 1 && overview(apps));
  put(byId('app'), app && sectionsOf(app));
  put(byId('rejected'), unused.length > 0 && unusedExports());
  put(byId('left-out'), app && leftOut(app));
  drawDetail(app?.loops.get(view.get('loop')));
  scrollTo(0, position);
}

function redrawFor(printing) {
  isPrinting = printing;
  drawView();
}

drawMasthead();
put(
  byId('apps'),
  apps.length > 1 &&
    apps.map(app => html('button', {onclick: () => showApp(app)}, elide(app.name, 30))),
);
followAddress();
let drawnWidth = innerWidth;
addEventListener('popstate', followAddress);
addEventListener('beforeprint', () => redrawFor(true));
addEventListener('afterprint', () => redrawFor(false));
addEventListener('resize', () => {
  // A phone's keyboard changes only the height, and a redraw would take the focus from the filter.
  if (!isPrinting && innerWidth !== drawnWidth) drawView();
  drawnWidth = innerWidth;
});

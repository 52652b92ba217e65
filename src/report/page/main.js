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
      sum(apps, app => app.chosen.length),
      'config',
    ),
    where.length
      ? `${runs} of ${counted(packed.run_count, 'run')}, where ${where.join(' and ')}`
      : counted(runs, 'run'),
    ...unused.map(({rows, leftOut}) => counted(rows.length + leftOut, `${rows[0].status} report`)),
    `loopfold ${textOf(packed.version)}`,
  );
  put(
    byId('masthead'),
    html('h1', {}, textOf(packed.store)),
    html('p', {class: 'faint'}, facts),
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

/* A sweep is first about its ranking, and a comparison that nobody asked for comes last. */
function sectionsOf(app) {
  const whys =
    app.regressions && !app.isTimeline
      ? [compareSection, scalingSection, hotspotsSection]
      : [scalingSection, hotspotsSection, compareSection];
  const answers =
    app.hasSeveralChoices || app.cohorts.length > 1
      ? [configsSection, ...whys]
      : [...whys, configsSection];
  const [first, last] = app.leadsWithHistory ? [[historySection], []] : [[], [historySection]];
  return [summarySection, ...first, effectsSection, ...answers, ...last];
}

const SECTION_TITLES = new Map([
  ['findings', 'Summary'],
  ['history', 'History'],
  ['effects', 'Factors'],
  ['configs', 'Ranking'],
  ['compare', 'Compare'],
  ['scaling', 'Scaling'],
  ['hotspots', 'Hotspots'],
  ['rejected', 'Unused reports'],
]);

function drawSectionLinks() {
  const draw = ({id}) =>
    html(
      'a',
      {
        href: `#${new URLSearchParams({app: currentApp()?.name ?? '', at: id})}`,
        'data-section': id,
        onclick(event) {
          event.preventDefault();
          amendView({});
          history.pushState({}, '', changeView({at: id}));
          scrollToView();
        },
      },
      SECTION_TITLES.get(id),
    );
  put(
    byId('sections'),
    sectionsOnPage()
      .filter(({id}) => SECTION_TITLES.has(id))
      .map(draw),
  );
}

function markSection() {
  const section = byId(placeOnScreen().at);
  for (const node of byId('sections').children)
    if (section?.closest(`#${node.dataset.section}`)) node.setAttribute('aria-current', 'location');
    else node.removeAttribute('aria-current');
}

function unusedExports() {
  const columns = [
    textColumn('Path', row => row.path),
    wordColumn('Status', row => row.status),
    textColumn('Reason', row => row.message),
  ];
  const source = {leftOut: sum(unused, each => each.leftOut)};
  return [
    heading('Reports that were not used'),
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

function leftOut({name, noun, partCount, partsKept}) {
  const lines = [
    partsKept < partCount &&
      `${name}: ${counted(partCount - partsKept, noun)} of ${partCount}. The ${partsKept} with the largest share of any config are here, ` +
        `and of the others the ${packed.extra_rows} largest changes of each pair. A report of fewer runs (--where) keeps more.`,
    `Single runs${noun === 'loop' ? ', and the compiled versions of each loop' : ''}. The store has them all: see loopfold runs, show and export.`,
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

function warnOfUnknownApp(app) {
  const asked = view.get('app'),
    isUnknown = app && asked && asked !== app.name;
  const warning = `This report has no application called \u201c${asked}\u201d, so it shows ${app?.name}.`;
  put(byId('unknown'), warnings(isUnknown && warning));
  // The warning is at the top, and the place was one in another app.
  if (isUnknown) view.delete('at');
}

let drawnApp;

function drawApp(app) {
  const sections = sectionsOf(app);
  if (app !== drawnApp)
    put(
      byId('app'),
      sections.map(() => html('div')),
    );
  unit = app.unit;
  isNewApp = Boolean(drawnApp) && app !== drawnApp;
  sections.forEach((draw, i) => redraw(byId('app').children[i], () => draw(app)));
  if (isNewApp) history.replaceState(history.state, '', `#${view}`);
  isNewApp = false;
  drawnApp = app;
  put(byId('left-out'), leftOut(app));
}

function drawView() {
  const app = currentApp(),
    position = scrollY;
  markTab(app);
  warnOfUnknownApp(app);
  redraw(byId('overview'), () => apps.length > 1 && overview(apps));
  if (app) drawApp(app);
  redraw(byId('rejected'), () => unused.length > 0 && unusedExports());
  drawSectionLinks();
  scrollTo(0, position);
  markSection();
  drawDetail(app?.parts.get(view.get('loop')));
}

function redrawFor(printing) {
  isPrinting = printing;
  forgetDrawings();
  drawView();
}

drawMasthead();
put(
  byId('apps'),
  apps.length > 1 && apps.map(app => html('button', {onclick: () => showApp(app)}, app.name)),
);
followAddress();
let drawnWidth = innerWidth;
addEventListener('popstate', followAddress);
let scrollTimer;
addEventListener('scroll', () => {
  markSection();
  // Browsers limit how often the address may change, so it follows once the page has come to rest.
  clearTimeout(scrollTimer);
  scrollTimer = setTimeout(() => isPrinting || amendView({}), 200);
});
addEventListener('beforeprint', () => redrawFor(true));
addEventListener('afterprint', () => redrawFor(false));
addEventListener('resize', () => {
  // A phone's keyboard changes only the height, and a redraw would take the focus from the filter.
  if (!isPrinting && innerWidth !== drawnWidth) redrawFor(false);
  drawnWidth = innerWidth;
});

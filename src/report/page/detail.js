/* The dialog on one loop or function: in the config that the reader came from, and then in all. */

function figuresOf(row) {
  const figures = [
    [seconds(row.median_s), row.n > 1 ? `the median of ${row.n} runs` : 'its own time'],
    [known(row.coverage_pct) && `${fixed(row.coverage_pct, 1)}%`, 'of the profile'],
    [
      known(row.vec_ratio_pct) && `${fixed(row.vec_ratio_pct, 0)}%`,
      'of its instructions are vectorised',
    ],
    [known(row.vec_length_pct) && `${fixed(row.vec_length_pct, 0)}%`, 'of the vector width is used'],
    [fixed(row.gflops, 2), 'GFLOP/s'],
  ];
  return html(
    'div',
    {class: 'figures'},
    figures.map(
      ([figure, meaning]) =>
        figure && html('p', {}, toned('lead', figure), html('small', {}, meaning)),
    ),
  );
}

function inConfigCards(part, config) {
  const row = config.stats.of.get(part),
    texts = config.details?.of.get(part) ?? {};
  const advice = adviceOf(config).filter(each => each.part === part);
  const textCard = (title, remark, text, style) =>
    text && wideCard(title, remark, html('pre', {class: style}, text));
  return [
    wideCard(
      `In ${config.title}`,
      row.own_name && `Here it is ${row.own_name}.`,
      figuresOf(row),
      advice.length > 0 && dataTable('gains', advice, adviceColumns(advice, true), {isBare: true}),
      notes(
        config.details &&
          !config.details.of.has(part) &&
          `This report has advice and callers only for the hottest ${part.app.noun}s; loopfold show has all that the store does.`,
        config.details &&
          !packed.has_source &&
          'To see source code here, make the report with --source.',
      ),
    ),
    textCard('Source', '', texts.source, 'source'),
    textCard('Called from', 'With each caller\u2019s share of its time.', texts.callers, 'prose'),
    textCard('What ONE View advises', 'The surest first.', texts.advice, 'prose'),
  ];
}

function detailOf(part) {
  const {app} = part;
  const rowsIn = sections => sections.map(({of}) => of.get(part)).filter(Boolean);
  const stats = rowsIn(app.answers.stats.sections),
    verdicts = rowsIn(app.pairs);
  const configs = distinct([...app.ranking, ...app.chosen]).filter(it => it.stats.of.has(part));
  const config = configs.length > 0 && chosen('in', configs);
  const series = app.series.find(
    ({points}) =>
      points.some(point => point.config === config) && rowsIn(points).some(row => known(row.speedup)),
  );
  const ofRepeats = (title, column) => timeColumn(title, row => (row.n > 1 ? row[column] : null));
  const asked = view.get('in');
  return [
    heading(
      part.label,
      configs.length > 1 && chooser('in', 'Config', configs, config),
      html('button', {class: 'button on-screen', onclick: closeDetail}, 'Close'),
    ),
    html('p', {class: 'faint'}, dotted(app.name, part.owner, part.label !== part.name && part.name)),
    warnings(
      config && asked && asked !== config.name && `This report has no time for it in ${asked}.`,
    ),
    cards(
      config && inConfigCards(part, config),
      series && curveCards(series, distinct([part, app.whole])),
      !config &&
        wideCard('In each config', 'Its times are not in this report; loopfold show has them.'),
      stats.length > 1 &&
        wideCard(
          'In each config',
          '',
          dataTable('times', stats, [
            configColumn(app),
            ownNameColumn,
            ...statColumns(stats),
            ofRepeats('Min', 'min_s'),
            ofRepeats('Max', 'max_s'),
          ]),
        ),
      verdicts.length > 0 &&
        wideCard(
          'Against the baseline',
          '',
          dataTable('verdicts', verdicts, [configColumn(app), ...changeColumns(), placeColumn]),
          verdictKey(verdicts.map(row => row.verdict)),
          placeKey(verdicts),
        ),
    ),
  ];
}

/* The page may be drawn anew behind the dialog, so the link that opened it is known by its number. */
let openerNumber = -1;
const linksToParts = () => [...document.querySelectorAll('main .link.part')];

function openDetail(part, configName, control) {
  if (control.closest('main')) openerNumber = linksToParts().indexOf(control);
  go({app: part.app.name, loop: part.name, in: configName});
}

const closeDetail = () => go({loop: null, in: null});

/* If an address opened the dialog, the focus goes to the first link to its part from here down. */
function returnFocus(part) {
  const all = linksToParts(),
    own = all.filter(node => node.dataset.part === part);
  const opener = own.includes(all[openerNumber])
    ? all[openerNumber]
    : (own.find(node => node.getBoundingClientRect().top >= topOfView()) ?? own[0]);
  opener?.focus({preventScroll: true});
  openerNumber = -1;
}

function drawDetail(part) {
  const dialog = byId('detail'),
    before = dialog.dataset.part;
  put(dialog, part && detailOf(part));
  dialog.dataset.part = part?.name ?? '';
  document.body.classList.toggle('has-detail', Boolean(part));
  if (part && !dialog.open) dialog.showModal();
  if (part) return;
  dialog.close();
  if (before) returnFocus(before);
}

byId('detail').addEventListener('close', () => {
  // Escape closes it behind the back of the view.
  if (!byId('detail').open && byId('detail').hasChildNodes()) closeDetail();
});
byId('detail').addEventListener('click', event => {
  const {left, right, top, bottom} = event.currentTarget.getBoundingClientRect();
  const outside = event.x < left || event.x > right || event.y < top || event.y > bottom;
  if (outside && event.target === event.currentTarget) closeDetail();
});

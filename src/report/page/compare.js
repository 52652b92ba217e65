/* The sections on an app's comparisons and history. */

const TONES = new Map([
  ['slower', 'bad'],
  ['faster', 'good'],
]);
const ARROWS = new Map([
  ['slower', '\u25b2'],
  ['faster', '\u25bc'],
]);
const UNJUDGED = new Map([
  ['only_base', 'gone'],
  ['only_test', 'new'],
  ['moved', 'moved'],
  ['below_resolution', '\u2013'],
]);

const verdictText = row => `${ARROWS.get(row.verdict) ?? ''} ${inWords(row.verdict) ?? ''}`.trim();
const verdictColour = row =>
  TONES.has(row.verdict) ? `rgb(var(--${TONES.get(row.verdict)}-fill))` : 'var(--others)';
const changeText = row => (known(row.change_pct) ? `${signed(row.change_pct, 1)}%` : '');
const probability = p => (p < 0.001 ? '<0.001' : fixed(p, 3));

const verdictColumn = {
  heading: 'Verdict',
  value: row => inWords(row.verdict),
  show: row => toned(TONES.get(row.verdict), verdictText(row)),
};
const changeColumns = [
  numberColumn('Base (s)', row => row.base_time_s, 2),
  numberColumn('Time (s)', row => row.time_s, 2),
  numberColumn('Delta (s)', row => row.delta_s, 2, signed),
  numberColumn('Change (%)', row => row.change_pct, 1, signed),
];
const verdictColumns = [
  ...changeColumns,
  numberColumn('Adjusted p', row => row.p_adjusted, 3, probability),
  verdictColumn,
];

function wholeRunChart(app, {base, baseShort, pairs, clock}) {
  const baseTime = pairs[0].whole.base_time_s;
  const bar = (name, config, time, colour, text) => ({
    name,
    value: time,
    colour,
    text,
    ...rangeOf(config, app.whole, time),
    tip: `${config.name}\n${timeTip(config, app.whole, time)}`,
  });
  return rangeChart({
    width: FULL_WIDTH,
    xTitle: `${clockName(clock)} (s)`,
    guide: baseTime,
    rows: [
      bar(baseShort, base, baseTime, 'var(--outside)', 'baseline'),
      ...pairs.map(({short, config, whole}) =>
        bar(
          short,
          config,
          whole.time_s,
          verdictColour(whole),
          `${changeText(whole)} ${verdictText(whole)}`,
        ),
      ),
    ],
  });
}

function changeMap(app, {pairs, by}) {
  return heatMap({
    loops: loopsIn(app, pairs),
    columns: pairs,
    axis: by || 'Config',
    key: ramp(
      'half the time',
      [shade('good', 1), shade('good', 0), shade('bad', 1)],
      'twice the time',
      'only changes judged slower or faster are coloured \u00b7 \u2013: too short to tell',
    ),
    cell(loop, pair) {
      const row = pair.of.get(loop);
      if (!row) return null;
      const tip =
        `${seconds(row.base_time_s)} \u2192 ${timeTip(pair.config, loop, row.time_s)}\n` +
        verdictText(row);
      const text = UNJUDGED.get(row.verdict) ?? signed(row.change_pct, 0);
      if (!TONES.has(row.verdict)) return {text, tip, style: 'unmarked'};
      const strength = 0.2 + 0.8 * Math.abs(Math.log2(row.time_s / row.base_time_s));
      return {text, tip, style: 'marked', colour: shade(TONES.get(row.verdict), strength)};
    },
  });
}

function deltaChart(pair) {
  const rows = pair.rows
    .filter(row => known(row.delta_s))
    .slice(0, 10)
    .map(row => {
      const {low, high} = rangeOf(pair.config, row.loop, row.time_s),
        base = row.base_time_s ?? 0;
      return {
        name: row.loop.name,
        open: () => openLoop(row.loop),
        value: row.delta_s,
        low: low - base,
        high: high - base,
        colour: verdictColour(row),
        text: `${changeText(row)} ${verdictText(row)}`,
        tip: `${seconds(row.base_time_s)} \u2192 ${timeTip(pair.config, row.loop, row.time_s)}`,
      };
    });
  return rangeChart({width: FULL_WIDTH, rows, guide: 0, xTitle: 'Change in time (s)'});
}

function drawPair(pair) {
  const cut =
    pair.leftOut > 0 &&
    `Not shown: ${counted(pair.leftOut, 'other loop')}, ` +
      `${pair.slowerLeftOut || 'none'} of them slower.`;
  return [
    html('p', {class: 'caption'}, `The largest changes against ${pair.base.name}.`),
    deltaChart(pair),
    dataTable(pair.rows, [loopColumn, functionColumn, ...verdictColumns]),
    notes([...pair.notes, cut].filter(Boolean)),
    pair.rollUps.length > 0 &&
      html(
        'section',
        {},
        html('h3', {}, 'Beyond matched loops'),
        html(
          'p',
          {class: 'caption'},
          'Loops that did not match, by function; <outside loops> by ' +
            'module and the whole run by category, where the reports give them.',
        ),
        dataTable(pair.rollUps, [
          textColumn('Kind', row => row.kind),
          textColumn('Name', row => row.part || row.function, 70),
          ...changeColumns,
        ]),
      ),
  ];
}

function drawComparison(app, comparison) {
  const {base, baseShort, pairs, worst} = comparison;
  const repeated = [base, ...pairs.map(pair => pair.config)].some(config => config.summary.n > 1);
  const bars = [
    {name: baseShort, config: base},
    ...pairs.map(({short, config}) => ({name: short, config})),
  ];
  return html(
    'div',
    {class: 'cards'},
    wideCard(
      'Whole run',
      `Against ${base.name}.` + (repeated ? ' Bars are medians; whiskers span the repeats.' : ''),
      [wholeRunChart(app, comparison), notes(app.answers.compare.notes)],
    ),
    wideCard(
      'Loop by config',
      `Change in time against ${base.name} (%).`,
      changeMap(app, comparison),
    ),
    wideCard(
      'Time by loop',
      'Medians, stacked up to Profiled Time.',
      stackedTime(app, bars, 'Time (s)', 's'),
    ),
    html(
      'div',
      {class: 'card wide'},
      chooser(html('h3', {}, 'Loop by loop'), 'Config', pairs, worst, drawPair),
    ),
  );
}

function someWarnings(lines) {
  const SHOWN = 3;
  return [
    warnings(lines.slice(0, SHOWN)),
    lines.length > SHOWN &&
      html(
        'details',
        {},
        html('summary', {class: 'caption'}, counted(lines.length - SHOWN, 'more warning')),
        warnings(lines.slice(SHOWN)),
      ),
  ];
}

function compareSection(app) {
  if (!app.regressions) return null;
  const [worst] = subjectOf([app.regressions.worst], allPairs(app));
  return html(
    'section',
    {id: 'compare'},
    chooser(
      html('h2', {}, 'Compare'),
      'Comparison',
      app.comparisons,
      app.comparisons.find(({pairs}) => pairs.includes(worst)),
      comparison => [someWarnings(app.answers.compare.warnings), drawComparison(app, comparison)],
    ),
  );
}

function drawTrack(app, {rows, notes: steps}) {
  const key = app.historyKey,
    when = row => `${row[key] ?? row[`fact_${key}`] ?? row.config}`;
  const points = rows
    .map((row, x) => {
      const config = configNamed(app, row.config);
      return {
        x,
        y: row.time_s,
        row,
        ...rangeOf(config, app.whole, row.time_s),
        tip: `${when(row)}\n${timeTip(config, app.whole, row.time_s)}\n${verdictText(row)}`,
      };
    })
    .filter(point => known(point.y));
  const stepLine = (verdict, shape) => ({
    pen: {colour: `var(--${TONES.get(verdict)})`, shape},
    title: `${verdict} than the one before`,
    points: points
      .filter(({row}) => row.verdict === verdict)
      .map(point => ({...point, alone: true})),
  });
  const lines = [
    stepLine('slower', 'M0-9l8 14h-16z'),
    stepLine('faster', 'M0 9l8-14h-16z'),
    {pen: penOf(app.whole), title: app.whole.name, points},
  ];
  return html(
    'div',
    {class: 'cards'},
    wideCard(`Whole run over ${key}`, '', [
      lineChart({
        width: FULL_WIDTH,
        x: namedAxis(rows.map(when)),
        xTitle: key,
        y: linearAxis(0, greatest(points.flatMap(point => [point.y, point.high]))),
        yTitle: `${clockName(rows[0].clock)} (s)`,
        lines: lines.filter(line => line.points.length),
      }),
      notes(steps),
      dataTable([...rows].reverse(), [
        textColumn(key, when),
        numberColumn('Time (s)', row => row.time_s, 2),
        numberColumn('Spread (%)', row => row.spread_pct, 2),
        numberColumn('Step (%)', row => row.change_pct, 1, signed),
        verdictColumn,
        textColumn('Mostly in', row => row.mostly_in),
        proseColumn('What changed', row => row.changed),
      ]),
    ]),
  );
}

function historySection(app) {
  const first = app.steppingTrack ?? app.tracks[0];
  return (
    app.tracks.length > 0 &&
    html(
      'section',
      {id: 'history'},
      chooser(html('h2', {}, 'History'), 'At', app.tracks, first, track =>
        drawTrack(app, track),
      ),
    )
  );
}

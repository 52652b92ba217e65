/* The section on an app's series, with one of them in detail. */

const POP_FACTORS = [
  ['load_balance', 'Balance', 'load balance, the workers\u2019 mean useful time over their longest'],
  [
    'communication_efficiency',
    'Comm.',
    'communication efficiency, their longest useful time over elapsed time, or else Profiled Time',
  ],
  [
    'computation_scalability',
    'Compute',
    'computation scalability, the useful time that the base would need over theirs, added up',
  ],
];

const pointTip = (point, row) =>
  timeTip(point.config, row.part, row.time_s) +
  (known(row.speedup)
    ? `\nspeed-up ${fixed(row.speedup, 2)}, efficiency ${fixed(row.efficiency, 2)}`
    : `\n${verdictText(row.status)}`);

/* The points of one column of a part. Where layouts share a number of workers, lines join the
 * fastest, and only the whole run shows the others. */
function curve(series, part, column, tip = pointTip) {
  return series.points
    .filter(point => point.of.get(part)?.[column] > 0)
    .map(point => ({
      x: point.workers,
      y: point.of.get(part)[column],
      alone: !point.whole.best_layout,
      tip: `${part.label}\n${point.title ?? point.name}\n${tip(point, point.of.get(part))}`,
    }));
}

const workersOf = series =>
  distinct(series.points.map(point => point.workers)).filter(count => count > 0);
const heights = lines => lines.flatMap(line => line.points.map(point => point.y));
const ideal = (series, height) => ({
  text: 'ideal',
  points: workersOf(series).map(x => ({x, y: height(x)})),
});

function seriesChart(series, chart) {
  const workers = workersOf(series);
  return lineChart({
    x: logAxis(least(workers), greatest(workers), workers),
    xTitle: 'Workers (log scale)',
    y: linearAxis(0, Math.max(1, greatest(heights(chart.lines)))),
    guide: ideal(series, () => 1),
    ...chart,
  });
}

function curveCards(series, parts) {
  const lines = column =>
    parts
      .filter(Boolean)
      .map((part, i) => ({
        pen: penOf(part),
        title: partLink(part, series.judged.name),
        thick: part.role === 'whole',
        points: curve(series, part, column).filter(point => !i || !point.alone),
      }))
      .filter(line => line.points.length);
  const speedups = lines('speedup'),
    efficiencies = lines('efficiency');
  if (!efficiencies.length) return wideCard('No curves', 'The base has no time to divide by.');
  const guide = ideal(series, count => (series.weak ? 1 : count / series.loss.base_workers));
  const all = heights([...speedups, guide]);
  return [
    card(
      'Speed-up',
      `Time in ${series.base} over the time here.${series.hasLayouts ? ' Lines join the fastest layouts.' : ''}`,
      seriesChart(series, {
        yTitle: 'Speed-up (log scale)',
        lines: speedups,
        guide,
        y: logAxis(least(all), Math.max(2, greatest(all))),
      }),
    ),
    card(
      'Efficiency',
      series.weak
        ? 'Weak scaling: the base time over this one.'
        : 'Strong scaling: speed-up over the ratio of workers.',
      seriesChart(series, {yTitle: 'Efficiency', lines: efficiencies}),
    ),
  ];
}

function factorsCard(app, series) {
  const line = ([column, title], i) => ({
    pen: numberedPen(i),
    title,
    points: curve(series, app.whole, column, (_, row) => `${title} ${fixed(row[column], 2)}`).filter(
      point => !point.alone,
    ),
  });
  const lines = POP_FACTORS.map(line).filter(({points}) => points.length > 1);
  return (
    lines.length > 0 &&
    card(
      'What limits the efficiency (POP factors)',
      `The lowest says what to mend. They see only the time that was profiled${series.hasLayouts ? ', here of the fastest layouts' : ''}.`,
      seriesChart(series, {yTitle: 'Factor', lines, height: 200}),
    )
  );
}

const factorsKey = ({points}) =>
  html(
    'p',
    {class: 'caption key'},
    POP_FACTORS.filter(([column]) => points.some(({whole}) => known(whole[column]))).map(
      ([, title, meaning]) => [html('b', {}, title), `: ${meaning}. `],
    ),
  );

function pointsTable({points, name}) {
  const choose = point =>
    link(point.name, () => jump({at: 'series', series: name, point: point.name}));
  const ofWhole = (title, column) => numberColumn(title, point => point.whole[column], 2);
  return dataTable(
    'points',
    points,
    [
      {...textColumn('Config', point => point.name), show: choose},
      layoutColumn(point => point.config),
      numberColumn('Workers', point => point.workers, 0),
      timeColumn('Time', point => point.whole.time_s),
      ofWhole('Speed-up', 'speedup'),
      ofWhole('Efficiency', 'efficiency'),
      POP_FACTORS.map(([column, title]) => ofWhole(title, column)),
      differsColumn(point => point.whole.differs),
    ].flat(),
    {firstRows: 40, isBare: points.length <= FIRST_ROWS},
  );
}

function efficiencyCell(part, point) {
  const row = point.of.get(part);
  if (!row) return null;
  const {efficiency, status} = row,
    tip = pointTip(point, row);
  if (!known(efficiency)) return {text: VERDICTS.get(status)?.sign ?? '', style: 'unmarked', tip};
  return {
    text: fixed(efficiency, 2),
    tip,
    colour: shade(efficiency < 1 ? 'bad' : 'good', Math.abs(1 - efficiency)),
  };
}

function efficiencyMap(app, {points, hasLayouts}, point) {
  const [whole, ...parts] = partsIn(app, points),
    lost = part => point.of.get(part)?.lost_s ?? 0;
  return heatMap('efficiency', {
    parts: [whole, ...largestFirst(parts, lost)],
    columns: points,
    axis: !hasLayouts
      ? 'Workers'
      : point.config.layout
        ? 'Processes \u00d7 threads'
        : 'Config (workers)',
    cell: efficiencyCell,
    configName: point.name,
    cut: hidden =>
      cutNote(hidden, {
        source: point,
        amount: {of: lost, words: time => `${seconds(time)} lost in ${point.name}`},
      }),
    key: [
      ramp('0', [shade('bad', 1), shade('bad', 0), shade('good', 1)], '2 or more', '1 is ideal'),
      verdictKey(points.flatMap(({rows}) => rows.map(row => row.status))),
    ],
  });
}

function lossesCard(app, point) {
  const lost = row => row.lost_s;
  const rows = [
    point.whole,
    ...largestFirst(
      [
        ...point.rows.filter(row => row !== point.whole),
        ...remainderRow(point, 'lost_s'),
        ...unplacedRow(app, point, null, point.config),
      ],
      row => lost(row) ?? (row.part === app.unplaced ? point.remainder : 0),
    ),
  ];
  const columns = [
    partColumn(app),
    ownerColumn,
    withMeter(timeColumn('Lost', lost), rows),
    timeColumn('Time', row => row.time_s),
    numberColumn('Speed-up', row => row.speedup, 2),
    numberColumn('Efficiency', row => row.efficiency, 2),
    numberColumn('Serial fraction', row => row.serial_fraction, 3),
    verdictColumn('Remark', row => row.status),
  ];
  return wideCard(
    `Time lost, ${app.noun} by ${app.noun}`,
    `What perfect scaling would save in ${point.name}.`,
    dataTable('losses', rows, columns, {
      source: point,
      amount: {of: ofParts(lost), words: time => `${seconds(time)} lost`},
    }),
    termKey(rows),
    verdictKey(point.rows.map(row => row.status)),
  );
}

function whyCard(app, series, {whole, ledger, config, workers, warnings: cautions}) {
  if (!ledger)
    return wideCard(
      `${config.name} is the base`,
      'It loses nothing: the other configs are measured against it.',
      warnings(cautions),
    );
  return wideCard(
    `Why ${config.title ?? config.name} differs from ideal scaling`,
    '',
    known(whole.efficiency) &&
      html(
        'p',
        {class: 'lead'},
        `Efficiency ${fixed(whole.efficiency, 2)} on ${counted(workers, 'worker')}, with ${seconds(whole.time_s)} of ${clockName(series.clock)}`,
      ),
    warnings(cautions),
    caption(
      `Against ideal ${series.weak ? 'weak' : 'strong'} scaling of ${series.base}. The rows add up to the whole run.`,
      meansRemark(config),
    ),
    waterfall(app, ledger, true),
  );
}

function seriesSection(app, series) {
  const point = chosen('point', series.points, series.judged);
  const others = series.points.filter(each => each !== point && each.name !== series.base);
  const hottest = app.hottest.filter(part => point.of.has(part)).slice(0, 4);
  const deeper = () => [
    curveCards(series, [app.whole, app.outside, ...hottest]),
    factorsCard(app, series),
    threadsCards(point.config),
    lossesCard(app, point),
    wideCard(
      `Efficiency of each ${app.noun}`,
      `Against ${series.base}. Those that lose most in ${point.name} come first.`,
      efficiencyMap(app, series, point),
    ),
  ];
  return section(
    'series',
    html(
      'div',
      {class: 'heading'},
      chooser('series', 'Series', app.series, series),
      chooser('point', 'Config', series.points, point),
    ),
    cards(
      whyCard(app, series, point),
      wideCard(
        'The points',
        `Whole runs, in ${clockName(series.clock)}.`,
        fewWarnings(app.answers.scaling.aboutAll(others.map(({name}) => name))),
        pointsTable(series),
        factorsKey(series),
        notes(series.notes, app.answers.scaling.notes),
      ),
      app.series.length > 1
        ? folded(app, 'curves', `this series by ${app.noun} and by thread`, deeper)
        : deeper(),
    ),
  );
}

function scalingSection(app) {
  if (!app.series.length) return null;
  const series = chosen('series', app.series, app.worstSeries);
  return section(
    'scaling',
    heading('Scaling'),
    warnings(app.answers.scaling.warnings),
    app.series.length > 1 && cards(allSeriesCards(app, series)),
    seriesSection(app, series),
  );
}

/* The section on an app's series. */

function curve(series, loop, column) {
  const points = series.points
    .filter(point => point.of.get(loop)?.[column] > 0)
    .map(point => {
      const row = point.of.get(loop);
      return {
        x: point.workers,
        y: row[column],
        alone: !point.whole.best_layout,
        tip: `${loop.name}\n${point.name}\n${pointTip(point, row)}`,
      };
    });
  return {pen: penOf(loop), title: loopLink(loop), thick: loop.kind === 'application', points};
}

const pointTip = (point, row) =>
  timeTip(point.config, row.loop, row.time_s) +
  (known(row.speedup)
    ? `\nspeed-up ${fixed(row.speedup, 2)}, efficiency ${fixed(row.efficiency, 2)}`
    : `\n${inWords(row.status)}`);

function curveCards(series, loops) {
  const workers = [...new Set(series.points.map(point => point.workers))].filter(
    count => count > 0,
  );
  const x = logAxis(least(workers), greatest(workers), workers);
  const lines = column =>
    loops.map(loop => curve(series, loop, column)).filter(line => line.points.length);
  const heights = drawn => drawn.flatMap(line => line.points.map(point => point.y));
  const ideal = height => ({
    text: 'ideal',
    points: workers.map(count => ({x: count, y: height(count)})),
  });
  const speedups = lines('speedup'),
    efficiencies = lines('efficiency');
  if (!efficiencies.length) return wideCard('No curves', 'The base has no time to divide by.');

  const perfect = ideal(count => (series.weak ? 1 : count / series.loss.base_workers));
  const all = [...heights(speedups), ...heights([perfect])];
  const layouts = series.distinct ? '' : ' Lines join the fastest layouts.';
  return [
    card(
      'Speed-up',
      `Time in ${series.base} over the time here.${layouts}`,
      lineChart({
        x,
        xTitle: 'Workers (log scale)',
        yTitle: 'Speed-up (log scale)',
        lines: speedups,
        y: logAxis(least(all), Math.max(2, greatest(all))),
        guide: perfect,
      }),
    ),
    card(
      'Efficiency',
      series.weak
        ? 'Weak scaling: the base time over this one.'
        : 'Strong scaling: speed-up over the ratio of workers.',
      lineChart({
        x,
        xTitle: 'Workers (log scale)',
        yTitle: 'Efficiency',
        lines: efficiencies,
        y: linearAxis(0, Math.max(1, greatest(heights(efficiencies)))),
        guide: ideal(() => 1),
      }),
    ),
  ];
}

function efficiencyMap(app, series) {
  return heatMap({
    loops: loopsIn(app, series.points),
    columns: series.points,
    axis: series.distinct ? 'Workers' : 'Config (workers)',
    key: ramp(
      '0',
      [shade('bad', 1), shade('bad', 0), shade('good', 1)],
      '2 or more',
      '1 is ideal \u00b7 new: not in the base \u00b7 \u2013: too short to tell',
    ),
    cell(loop, point) {
      const row = point.of.get(loop);
      if (!row) return null;
      const tip = pointTip(point, row);
      if (!known(row.efficiency))
        return {text: row.status === 'no_baseline' ? 'new' : '\u2013', style: 'unmarked', tip};
      return {
        text: fixed(row.efficiency, 2),
        tip,
        colour: shade(row.efficiency < 1 ? 'bad' : 'good', Math.abs(1 - row.efficiency)),
      };
    },
  });
}

function drawLosses({rows, whole, workers}) {
  const losses = [
    whole,
    ...largestFirst(
      rows.filter(row => row !== whole),
      row => row.lost_s ?? 0,
    ),
  ];
  return [
    html(
      'p',
      {class: 'caption'},
      `What perfect scaling would save on ${counted(workers, 'worker')}.`,
    ),
    dataTable(losses, [
      loopColumn,
      functionColumn,
      meterColumn('Lost (s)', row => row.lost_s, 2, greatest(losses.map(row => row.lost_s))),
      numberColumn('Time (s)', row => row.time_s, 2),
      numberColumn('Speed-up', row => row.speedup, 2),
      numberColumn('Efficiency', row => row.efficiency, 2),
      numberColumn('Serial fraction', row => row.serial_fraction, 3),
      textColumn('Remark', row => (row.status === 'ok' ? '' : inWords(row.status))),
    ]),
  ];
}

function drawSeries(app, series) {
  app.shownSeries = series;
  const {judged, weak} = series;
  const bars = series.points.map(({config, short, workers}) => ({
    name: series.distinct ? counted(workers, 'worker') : short,
    config,
    weight: weak ? 1 : workers,
  }));
  return html(
    'div',
    {class: 'cards'},
    curveCards(series, [app.whole, app.outside, ...app.hottest.slice(0, 4)]),
    wideCard(
      'Time by loop',
      `Profiled Time${weak ? '' : ' multiplied by workers'}: with ideal scaling every bar is as ` +
        'long as the first, so what grows is what stops it.',
      weak
        ? stackedTime(app, bars, 'Time (s)', 's')
        : stackedTime(app, bars, 'Time \u00d7 workers (worker-seconds)', ''),
    ),
    wideCard(
      'Efficiency of each loop',
      `Against ${series.base}. <application> is ${clockName(series.clock)}.`,
      efficiencyMap(app, series),
    ),
    html(
      'div',
      {class: 'card wide'},
      chooser(html('h3', {}, 'Time lost'), 'Config', series.points, judged, drawLosses),
    ),
  );
}

function scalingSection(app) {
  return (
    app.series.length > 0 &&
    html(
      'section',
      {id: 'scaling'},
      chooser(html('h2', {}, 'Scaling'), 'Series', app.series, app.worstSeries, series => [
        warnings(app.answers.scaling.warnings),
        drawSeries(app, series),
      ]),
    )
  );
}

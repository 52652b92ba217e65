/* Loops as links, their detail, and the sections on single configs. */

const loopLink = loop =>
  html(
    'button',
    {
      class: 'link loop',
      tip: `${loop.name}\n${loop.function}`.trim(),
      onclick: () => openLoop(loop),
    },
    elide(loop.name, 44),
  );

const loopColumn = {heading: 'Loop', value: row => row.loop.name, show: row => loopLink(row.loop)};
const functionColumn = {
  heading: 'Function',
  value: row => row.loop.function,
  show: ({loop}) => html('span', {tip: loop.function}, elide(loop.short, 44)),
};

function runsColumn(rows) {
  const repeated = rows.some(row => row.n > 1);
  return numberColumn('Runs', row => (repeated ? row.n : null), 0);
}

const statColumns = rows => [
  meterColumn(
    'Coverage (%)',
    row => row.coverage_pct,
    2,
    greatest(rows.map(row => row.coverage_pct)),
  ),
  numberColumn('Time (s)', row => row.median_s, 2),
  numberColumn('Spread (%)', row => row.spread_pct, 2),
  runsColumn(rows),
  numberColumn('Vectorised (%)', row => row.vec_ratio_pct, 0),
  numberColumn('GFLOP/s', row => row.gflops, 2),
];

const adviceColumns = rows => [
  textColumn('Lever', row => LEVERS.get(row.lever)),
  meterColumn(
    'Saves at most (%)',
    row => row.saving_pct,
    1,
    greatest(rows.map(row => row.saving_pct)),
  ),
  numberColumn('Gain on the run (\u00d7)', row => row.gain_bound, 2),
  numberColumn('With all versions (\u00d7)', row => row.all_versions_gain, 2),
  numberColumn('Gain on the loop (\u00d7)', row => row.loop_speedup, 2),
  numberColumn('Coverage (%)', row => row.coverage_pct, 1),
];

/* The hottest loops keep their pen in every chart of their app. */
function penOf(loop) {
  if (loop.kind === 'application') return {colour: 'var(--ink)', shape: SHAPES[0]};
  if (loop.kind === 'outside') return {colour: 'var(--outside)', shape: SHAPES[1]};
  const rank = loop.app.hottest.indexOf(loop);
  return {
    colour: `var(--series-${rank % SERIES_COLOURS})`,
    shape: SHAPES[(rank + 2) % SHAPES.length],
  };
}

function hotspotsSection(app) {
  const draw = config => {
    const rows = largestFirst(
      config.stats.rows.filter(row => row.loop !== app.whole),
      row => row.coverage_pct ?? 0,
    );
    return html(
      'div',
      {class: 'cards'},
      wideCard(
        'Where the time goes',
        `Exclusive time, the median over repeats. ${clockName(config.summary.clock)} of the run: ` +
          `${seconds(config.summary.time_s)}.`,
        [
          dataTable(rows, [loopColumn, functionColumn, ...statColumns(rows)]),
          notes(
            [
              !rows.some(row => isListed(row.loop)) &&
                !config.stats.leftOut &&
                'The profiler listed no loops.',
              config.stats.leftOut > 0 &&
                `Not shown: ${counted(config.stats.leftOut, 'other loop')}, ` +
                  `with ${seconds(config.stats.rest)} in all.`,
            ].filter(Boolean),
          ),
        ],
      ),
      config.advice.length > 0 &&
        wideCard(
          'What to optimise',
          "These are bounds: ONE View's models assume data in L1 cache, so a memory-bound loop " +
            'gains less.',
          dataTable(config.advice, [loopColumn, functionColumn, ...adviceColumns(config.advice)]),
        ),
    );
  };
  return html(
    'section',
    {id: 'hotspots'},
    chooser(html('h2', {}, 'Hotspots'), 'Config', app.ranking, app.ranking[0], draw),
  );
}

/* Bars ({name, config, weight}) of each config's time, cut by loop and multiplied by `weight`. */
function stackedTime(app, bars, xTitle, unit) {
  const coloured = app.hottest.slice(0, SERIES_COLOURS);
  const layers = [...coloured, null, app.outside]
    .map(loop => ({
      name: loop?.name ?? 'other listed loops',
      title: loop ? loopLink(loop) : 'other listed loops',
      pen: {colour: loop ? penOf(loop).colour : 'var(--others)', shape: BLOCK},
      time: ({stats}) =>
        loop
          ? (stats.of.get(loop)?.median_s ?? 0)
          : stats.rest +
            sum(stats.rows, row =>
              isListed(row.loop) && !coloured.includes(row.loop) ? row.median_s : 0,
            ),
    }))
    .filter(layer => bars.some(({config}) => layer.time(config) > 0));
  const rows = bars
    .filter(({config}) => config.stats.rows.length)
    .map(({name, config, weight = 1}) => {
      const parts = layers.map(layer => ({
        value: weight * layer.time(config),
        colour: layer.pen.colour,
        tip: `${layer.name}\n${config.name}\n${seconds(layer.time(config))}`,
      }));
      return {
        name,
        parts,
        text: `${fixed(
          sum(parts, part => part.value),
          1,
        )} ${unit}`,
      };
    });
  return [stackChart({rows, xTitle}), legend(layers)];
}

function coverageMap(app, configs) {
  const loops = loopsIn(
    app,
    configs.map(config => config.stats),
  ).filter(loop => loop !== app.whole);
  return heatMap({
    loops,
    columns: configs,
    axis: 'Config',
    key: ramp('0', [shade('neutral', 0), shade('neutral', 1)], '50% or more'),
    cell(loop, config) {
      const row = config.stats.of.get(loop);
      return (
        known(row?.coverage_pct) && {
          text: fixed(row.coverage_pct, 1),
          tip: timeTip(config, loop, row.median_s),
          colour: shade('neutral', Math.sqrt(row.coverage_pct / 50)),
        }
      );
    },
  });
}

function configsSection(app) {
  if (app.ranking.length < 2) return null;
  const rows = app.ranking.map(config => config.summary);
  return html(
    'section',
    {id: 'configs'},
    html('div', {class: 'heading'}, html('h2', {}, 'Configs')),
    warnings(app.answers.best.warnings),
    html(
      'div',
      {class: 'cards'},
      wideCard(
        'Ranking',
        `By ${clockName(rows[0].clock)}, the median over repeats.`,
        dataTable(rows, [
          numberColumn('Rank', row => row.rank, 0),
          textColumn('Config', row => row.config, 70),
          numberColumn('Workers', row => row.workers, 0),
          runsColumn(rows),
          meterColumn('Time (s)', row => row.time_s, 2, greatest(rows.map(row => row.time_s))),
          numberColumn('Spread (%)', row => row.spread_pct, 2),
          numberColumn('Behind (%)', row => row.behind_pct, 1, signed),
        ]),
      ),
      !app.series.length &&
        !app.comparisons.length && [
          wideCard(
            'Time by loop',
            'Medians, stacked up to Profiled Time.',
            stackedTime(
              app,
              app.ranking.map(config => ({name: config.name, config})),
              'Time (s)',
              's',
            ),
          ),
          wideCard('Loop by config', 'Coverage (%).', coverageMap(app, app.ranking)),
        ],
    ),
  );
}

function openLoop(loop) {
  const {app} = loop,
    dialog = byId('detail');
  const rowsIn = sections => sections.map(({of}) => of.get(loop)).filter(Boolean);
  const configColumn = textColumn('Config', row => row.config, 60);
  const stats = rowsIn(app.answers.stats.sections),
    verdicts = rowsIn(allPairs(app));
  const advice = app.ranking.flatMap(config => config.advice).filter(row => row.loop === loop);
  const series = app.series.filter(({points}) => rowsIn(points).some(row => known(row.speedup)));
  const first = series.includes(app.shownSeries) ? app.shownSeries : series[0];
  put(
    dialog,
    html(
      'div',
      {class: 'heading'},
      html('h2', {}, loop.name),
      html('button', {class: 'button', onclick: () => dialog.close()}, 'Close'),
    ),
    html('p', {class: 'faint'}, [app.name, loop.function].filter(Boolean).join(' \u00b7 ')),
    first &&
      html(
        'section',
        {},
        chooser(html('h3', {}, 'Scaling'), 'Series', series, first, each =>
          html('div', {class: 'cards'}, curveCards(each, [...new Set([loop, app.whole])])),
        ),
      ),
    html(
      'section',
      {class: 'cards'},
      wideCard(
        'In each config',
        '',
        stats.length
          ? dataTable(stats, [
              configColumn,
              ...statColumns(stats),
              numberColumn('Min (s)', row => (row.n > 1 ? row.min_s : null), 2),
              numberColumn('Max (s)', row => (row.n > 1 ? row.max_s : null), 2),
            ])
          : notes(['Its times are not in this report; `loopfold show` has them.']),
      ),
      verdicts.length > 0 &&
        wideCard(
          'Against the baseline',
          '',
          dataTable(verdicts, [configColumn, ...verdictColumns]),
        ),
      advice.length > 0 &&
        wideCard(
          'What it could gain',
          '',
          dataTable(advice, [configColumn, ...adviceColumns(advice)]),
        ),
    ),
  );
  if (!dialog.open) dialog.showModal();
  dialog.scrollTop = 0;
}

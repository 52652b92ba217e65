/* A loop as a link, as columns of a table, and as a layer of a chart. */

/* Where one config is meant, `ownName` has the lines that the loop is on in that config. */
function loopLink(loop, ownName) {
  const name = ownName || loop.name;
  const alias = name === loop.name ? '' : `, which comparisons call ${loop.name}`;
  return link(elide(name, 60), event => go({app: loop.app.name, loop: loop.name}, event.target), {
    class: 'link loop',
    tip: `${name}${alias}\n${loop.function}`.trim(),
  });
}

/* A function, a category, or time such as <idle>, has only a name. */
const partLink = (app, name, ownName) =>
  app.loops.has(name)
    ? loopLink(app.loops.get(name), ownName)
    : html('span', {class: 'part'}, elide(name, 60));

const loopColumn = {
  ...textColumn('Loop', row => row.own_name || row.name),
  show: row => (row.loop ? loopLink(row.loop, row.own_name) : row.name),
};
const functionColumn = {
  ...textColumn('Function', row => row.loop?.function),
  show: ({loop}) =>
    loop?.function && html('span', {class: 'faint', tip: loop.function}, elide(loop.short, 44)),
};
const ownNameColumn = textColumn('Lines in it', row => row.own_name);
const placeColumn = wordColumn('Lines', row => row.place);
const placeKey = rows =>
  rows.some(row => row.edited) &&
  html(
    'p',
    {class: 'caption key'},
    html('b', {}, 'edited'),
    ': the loop was matched across an edit of its file. Check such a pair before acting on it.',
  );
const configColumn = textColumn('Config', row => row.config);
const layoutColumn = config => ({
  ...wordColumn('Processes \u00d7 threads', row => config(row).layout),
  style: 'number',
});

const differsColumn = differs => ({
  ...textColumn('Not alike in', differs),
  show: row => toned('bad', differs(row)?.replaceAll(',', ', ')),
});

function runsColumn(rows) {
  const repeated = rows.some(row => row.n > 1);
  return numberColumn('Runs', row => (repeated ? row.n : null), 0);
}

const statColumns = rows => [
  meterColumn('Coverage (%)', row => row.coverage_pct, 2, rows),
  numberColumn('Time (s)', row => row.median_s, 2),
  numberColumn('Spread (%)', row => row.spread_pct, 2),
  runsColumn(rows),
  numberColumn('Vectorised (%)', row => row.vec_ratio_pct, 0),
  numberColumn('GFLOP/s', row => row.gflops, 2),
];

const changeColumns = [
  numberColumn('Base (s)', row => row.base_time_s, 2),
  numberColumn('Time (s)', row => row.time_s, 2),
  numberColumn('Delta (s)', row => row.delta_s, 2, signed),
  numberColumn('Change (%)', row => row.change_pct, 1, signed),
  numberColumn('Adjusted p', row => row.p_adjusted, 3, probability),
  verdictColumn('Verdict', row => row.verdict),
];

/* A gain that would read as 1.00 is no advice. An unknown one is nearly the whole run. */
const isWorthwhile = gain => fixed(gain, 2) !== '1.00';
const adviceOf = config => config.advice?.rows.filter(row => isWorthwhile(row.gain_bound)) ?? [];

const adviceColumns = rows => [
  {
    ...textColumn('Lever', row => LEVERS.get(row.lever)),
    show: row => [
      LEVERS.get(row.lever),
      row.blockers && html('small', {}, `ONE View finds: ${row.blockers}`),
    ],
  },
  meterColumn('Saves at most (%)', row => row.saving_pct, 1, rows),
  numberColumn('Gain on the run (\u00d7)', row => row.gain_bound, 2),
  numberColumn('With all versions (\u00d7)', row => row.all_versions_gain, 2),
  numberColumn('Gain on the loop (\u00d7)', row => row.loop_speedup, 2),
  numberColumn('Coverage (%)', row => row.coverage_pct, 1),
];

/* The hottest loops keep their pen in every chart of their app. */
function penOf(loop) {
  if (loop.kind === 'application') return {colour: 'var(--ink)', shape: SHAPES[0]};
  if (loop.kind === 'outside') return {colour: 'var(--outside)', shape: SHAPES[1]};
  return numberedPen(loop.app.hottest.indexOf(loop));
}

/* Bars ({name, config, weight}) of each config's time, cut by loop and multiplied by `weight`. */
function stackedTime(app, bars, xTitle = 'Time (s)') {
  const coloured = app.hottest.slice(0, SERIES_COLOURS);
  const others = ({stats}) =>
    stats.rest +
    sum(stats.rows, row => (isListed(row.loop) && !coloured.includes(row.loop) ? row.median_s : 0));
  const layers = [...coloured, null, app.outside]
    .map(loop => ({
      name: loop?.name ?? 'other listed loops',
      title: loop ? loopLink(loop) : 'other listed loops',
      pen: {colour: loop ? penOf(loop).colour : 'var(--others)', shape: BLOCK},
      time: loop ? ({stats}) => stats.of.get(loop)?.median_s ?? 0 : others,
    }))
    .filter(layer => bars.some(({config}) => layer.time(config) > 0));
  const rows = bars
    .filter(({config}) => config.stats.rows.length)
    .map(({name, config, weight = 1}) => ({
      name,
      parts: layers.map(layer => ({
        value: weight * layer.time(config),
        colour: layer.pen.colour,
        tip: `${layer.name}\n${config.name}\n${seconds(layer.time(config))}`,
      })),
    }));
  const columns = [
    textColumn('Config', row => row.name),
    numberColumn('In all', row => sum(row.parts, part => part.value), 1),
  ];
  return [stackChart({rows, columns, xTitle}), legend(layers)];
}

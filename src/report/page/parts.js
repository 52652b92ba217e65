/* A loop or a function as a link, as columns of a table, and as a layer of a chart. */

/* It opens on the config of that name. `ownName` has the lines that a loop is on in that config. */
function partLink(part, configName, ownName) {
  const name = ownName || part.label;
  const alias = name === part.label ? '' : `, which comparisons call ${part.label}`;
  return link(name, event => openDetail(part, configName, event.currentTarget), {
    class: 'link part',
    'data-part': part.name,
    tip: `${name}${alias}\n${part.owner}`.trim(),
  });
}

/* What is no part, such as a category or <idle>, has only a name. */
const linkByName = (app, name, configName, ownName) =>
  app.parts.has(name)
    ? partLink(app.parts.get(name), configName, ownName)
    : toned('term', ownName || name);

/* A row of a pair is of the baseline if only that has the part. */
const configOfRow = row => (row.base_config && !row.time_s ? row.base_config : row.config);

const partColumn = app => ({
  ...textColumn(capital(app.noun), row => row.own_name || row.part?.label || row.name),
  alias: row => row.name,
  show: row => (row.part ? partLink(row.part, configOfRow(row), row.own_name) : row.name),
});
const ownerColumn = {
  ...textColumn('Function', row => row.part?.shortOwner),
  alias: row => row.part?.owner,
  show: ({part}) => part?.owner && html('span', {class: 'faint', tip: part.owner}, part.shortOwner),
};

/* A row for what the whole run has, in the column `key`, beyond all its parts. Medians never add up
 * exactly, so there is none for a trifle. */
function remainderRow({remainder, whole}, key) {
  const shows = Number(timeFigure(Math.abs(remainder))) > 0;
  return shows && Math.abs(remainder) > Math.abs(whole[key]) / 200
    ? [{name: REMAINDER, [key]: remainder}]
    : [];
}

/* Loops that have no source line cannot be matched, so the answer on a pair or a series leaves them
 * in its remainder. This row has their own times, which say how much of it they are. */
function unplacedRow({unplaced: part}, section, base, config) {
  const [before, after] = [base, config].map(side => side?.stats.of.get(part)?.median_s);
  if (!part || section.of.has(part) || !(before > 0 || after > 0)) return [];
  return [
    {
      part,
      name: part.name,
      base_config: base?.name,
      config: config.name,
      base_time_s: before,
      time_s: after,
    },
  ];
}

const ownNameColumn = textColumn('Lines in it', row => row.own_name);
const placeColumn = textColumn('Lines', row => row.place);
const placeKey = rows =>
  rows.some(row => row.edited) &&
  html(
    'p',
    {class: 'caption key'},
    html('b', {}, 'edited'),
    ': the loop was matched across an edit of its file. Check such a pair before acting on it.',
  );
const configColumn = app => ({
  ...textColumn('Config', row => row.config),
  alias: row => configNamed(app, row.config).whole_name,
});
const showConfig = config => jump({at: 'hotspots', config: config.name});
const configLink = (config, name) => link(name, () => showConfig(config), {tip: config.whole_name});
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
  withMeter(
    numberColumn('Share (%)', row => row.coverage_pct, 2),
    rows,
  ),
  timeColumn('Time', row => row.median_s),
  numberColumn('Spread (%)', row => row.spread_pct, 2),
  runsColumn(rows),
  numberColumn('Vectorised (%)', row => row.vec_ratio_pct, 0),
  numberColumn('Vector width used (%)', row => row.vec_length_pct, 0),
  numberColumn('GFLOP/s', row => row.gflops, 2),
];

const changeColumns = () => [
  timeColumn('Baseline', row => row.base_time_s),
  timeColumn('Time', row => row.time_s),
  timeColumn('Difference', row => row.delta_s, signed),
  numberColumn('Change (%)', row => row.change_pct, 1, signed),
  numberColumn('Adjusted p', row => row.p_adjusted, 3, probability),
  verdictColumn('Verdict', row => row.verdict),
];

/* A gain that would read as 1.00 is no advice. An unknown one is nearly the whole run. */
const isWorthwhile = gain => fixed(gain, 2) !== '1.00';
const adviceOf = config => config.advice?.rows.filter(row => isWorthwhile(row.gain_bound)) ?? [];

/* A workaround is long, so it gets two lines unless `isWhole`. */
const adviceColumns = (rows, isWhole = false) => [
  {
    ...textColumn('What would help', row => LEVERS.get(row.lever)),
    show: row => [
      LEVERS.get(row.lever),
      row.blockers && html('small', {}, `ONE View finds: ${row.blockers}`),
      row.called_from && html('small', {class: 'lines'}, row.called_from),
      row.workaround &&
        html(
          'small',
          {class: isWhole ? 'lines' : 'clamped', tip: !isWhole && row.workaround},
          `Try: ${row.workaround}`,
        ),
    ],
  },
  withMeter(
    numberColumn('Saves at most (%)', row => row.saving_pct, 1),
    rows,
  ),
  numberColumn('Gain on the run (\u00d7)', row => row.gain_bound, 2),
  numberColumn('With all its compiled versions (\u00d7)', row => row.all_versions_gain, 2),
  numberColumn('Gain on the loop (\u00d7)', row => row.loop_speedup, 2),
  numberColumn('Share (%)', row => row.coverage_pct, 1),
];

/* The hottest parts keep their pen in every chart of their app. */
function penOf(part) {
  if (part.role === 'whole') return {colour: 'var(--ink)', shape: SHAPES[0]};
  if (part.role === 'rest') return {colour: 'var(--outside)', shape: SHAPES[1]};
  return numberedPen(part.app.hottest.indexOf(part));
}

/* A card with bars ({name, config}) of each config's time, cut by part. */
function stackedCard(app, bars) {
  const coloured = app.hottest.slice(0, SERIES_COLOURS),
    othersName = `other ${app.noun}s`;
  const others = ({stats}) =>
    stats.leftOutTime +
    sum(stats.rows, row => (isListed(row.part) && !coloured.includes(row.part) ? row.median_s : 0));
  const layers = [...coloured, null, ...(app.outside ? [app.outside] : [])]
    .map(part => ({
      name: part?.label ?? othersName,
      title: part
        ? partLink(part, bars.find(bar => bar.config.stats.of.has(part))?.config.name)
        : othersName,
      pen: {colour: part ? penOf(part).colour : 'var(--others)', shape: BLOCK},
      time: part ? ({stats}) => stats.of.get(part)?.median_s ?? 0 : others,
    }))
    .filter(layer => bars.some(({config}) => layer.time(config) > 0));
  const rows = bars
    .filter(({config}) => config.stats.rows.length)
    .map(({name, config}) => ({
      name,
      parts: layers.map(layer => ({
        value: layer.time(config),
        colour: layer.pen.colour,
        tip: `${layer.name}\n${config.name}\n${seconds(layer.time(config))}`,
      })),
    }));
  return wideCard(
    `Time by ${app.noun}`,
    'Medians, stacked up to the time that was profiled.',
    stackChart({rows, columns: [textColumn('Config', row => row.name)], xTitle: timeHeading('Time')}),
    legend(layers),
  );
}

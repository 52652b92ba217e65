/* Arranges what was run: an app's configs, its cohorts, and their rankings and effects. The page
 * calls a cohort a group. */

const LAYOUT_KEYS = ['workers', 'processes', 'threads', 'ranks', 'nodes'];
const isLayoutKey = key => LAYOUT_KEYS.includes(key);

function readConfig({processes, threads, ...row}) {
  const {name} = row;
  const keyed = prefix =>
    new Map(
      Object.entries(row)
        .filter(([key, value]) => key.startsWith(prefix) && value)
        .map(([key, value]) => [key.slice(prefix.length), value]),
    );
  const layout = known(processes) ? `${processes}\u00d7${threads}` : '';
  // A name such as R9x1 tells what was asked for, which need not be what ran.
  const hidesLayout =
    processes > 1 && !name.includes(`${processes}x${threads}`) && !name.includes('processes=');
  return {
    ...row,
    layout,
    short: name,
    title: hidesLayout ? `${name} (${layout})` : name,
    labels: keyed('label:'),
    settings: keyed('setting:'),
    summary: {},
    stats: {rows: [], of: new Map(), leftOut: 0, leftOutTime: 0},
  };
}

/* A config that --by has split is not in the list, but a series or a history may name it. */
const configNamed = (app, name) => app.configs.get(name) ?? readConfig({name});

/* A config's value of a factor. `workers` are those seen, whatever a label says. */
function levelOf(config, key) {
  if (key === 'workers') return `${config.workers ?? ''}`;
  const stated = ['compiler', 'flags'].includes(key) ? config[key] : config.settings.get(key);
  return config.labels.get(key) ?? stated ?? '';
}

const levelText = (key, level) => (Number.isNaN(Number(level)) ? level : `${key}=${level}`);

/* The one level that all these configs have; or undefined. */
function sharedLevel(configs, key) {
  const levels = distinct(configs.map(config => levelOf(config, key)));
  return levels.length === 1 ? levels[0] : undefined;
}

function readCohorts(app) {
  const members = groupBy(app.chosen, config => config.cohort);
  app.cohorts = app.answers.cohorts.sections.map(({rows}) => {
    const {cohort: number, title, runs} = rows[0],
      configs = members.get(number);
    const factors = groupBy(
      rows.filter(row => row.factor),
      row => row.factor,
    );
    return {
      number,
      name: title || app.name,
      runs,
      configs,
      levels: new Map([...factors].map(([key, all]) => [key, all.map(row => row.level)])),
    };
  });
  app.cohorts.sort(
    (a, b) => (a.configs.length < 2) - (b.configs.length < 2) || collator.compare(a.name, b.name),
  );
  app.cohorts.forEach((cohort, i) => (cohort.pen = numberedPen(i)));
  app.cohortOf = new Map(app.cohorts.flatMap(it => it.configs.map(config => [config, it])));
  app.labelKeys = distinct(app.chosen.flatMap(config => [...config.labels.keys()])).filter(
    key => sharedLevel(app.chosen, key) === undefined,
  );
}

/* A section of `effects` has a row for each level, and then one for each pair. */
function readFactor({title, rows, notes}) {
  const pairs = groupBy(
    rows.filter(row => row.config),
    row => row.level,
  );
  const {factor: name, base_level: base, span} = rows[0];
  const levels = rows
    .filter(row => !row.config)
    .map(row => ({...row, matched: pairs.get(row.level) ?? []}));
  return {name, keys: name.split(','), sentence: title, base, span, levels, notes};
}

/* A measure is what runs are judged by: time, or a metric of the job. */
function readMeasure(app, {best, effects}, about) {
  const rankings = new Map();
  for (const {rows, notes} of best.sections) {
    for (const row of rows) Object.assign(row, {of: configNamed(app, row.config)});
    rankings.set(app.cohortOf.get(rows[0].of), {rows, notes});
  }
  // A history has a section of its own, and its nights are no levels to choose from.
  const factors = effects.sections
    .map(readFactor)
    .filter(({keys}) => !app.leadsWithHistory || !keys.includes(app.historyKey));
  return {...about, best, effects, rankings, factors};
}

function readMeasures(app, source, read) {
  const answersIn = ({best, effects}) => ({best: unpack(read, best), effects: unpack(read, effects)});
  const time = readMeasure(app, answersIn(source), {
    name: 'time',
    warnings: [],
    heading: () => timeHeading('Time'),
    figure: row => (row ? timeFigure(row.time_s) : ''),
    text: row => seconds(row.time_s),
  });
  const metrics = packed.metrics.map(metric => {
    const name = textOf(metric.name),
      figure = row => significant(row?.value);
    return readMeasure(app, answersIn(metric.apps.find(it => it.name === source.name) ?? {}), {
      name,
      isMetric: true,
      title: `${name} (${metric.is_higher_better ? 'higher' : 'lower'} is better)`,
      warnings: textsOf(metric.warnings),
      heading: () => name,
      figure,
      text: row => figure(row) || 'no value',
    });
  });
  return [time, ...metrics];
}

const chosenMeasure = app =>
  app.measures.find(({name}) => name === view.get('metric')) ?? app.measures[0];

/* Gives series, comparisons or histories a `title` for people and a `name` for the address, each
 * unique among them. A title has the levels that tell the groups apart. */
function nameGroups(app, groups, configsOf) {
  const refine = (key, ...extras) => {
    for (const extra of extras)
      for (const alike of groupBy(groups, group => group[key]).values())
        if (distinct(alike.map(extra)).length > 1)
          for (const group of alike)
            group[key] = [group[key], extra(group)].filter(Boolean).join(' ');
  };
  const level = key => group => {
    const shared = sharedLevel(configsOf(group), key);
    return shared ? levelText(key, shared) : '';
  };
  const telling = key => distinct(groups.map(level(key))).length > 1;
  const keys = app.labelKeys.filter(telling);
  const plainKeys = keys.filter(key => !isLayoutKey(key));
  const first = group => configsOf(group)[0];
  const cohort = group => app.cohortOf.get(first(group))?.name;
  const number = group => `#${groups.indexOf(group) + 1}`;
  for (const group of groups)
    group.title = plainKeys
      .map(key => level(key)(group))
      .filter(Boolean)
      .join(' ');
  // The workers stand in for the labels of the layout where some group has several layouts.
  const layouts = keys.filter(key => isLayoutKey(key) && groups.every(level(key)));
  refine('title', ...layouts.map(level), level('workers'), cohort, group => group.name);
  for (const group of groups) group.title ||= group.name;
  refine('title', group => `from ${first(group).name}`, number);
  refine('name', group => `from ${first(group).name}`, number);
  return groups;
}

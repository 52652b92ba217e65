/* Unpacks what ../data.c wrote, into apps with their loops, configs, series and comparisons.
 * The figures and the findings are the program's: the page only arranges them. */

const packed = JSON.parse(byId('data').textContent);
const textOf = number => packed.texts[number];

function unpackSection(section) {
  const rows = Array.from({length: section.size}, () => ({}));
  const spread = (columns, read) => {
    for (const [name, cells] of Object.entries(columns))
      rows.forEach((row, i) => {
        row[name] = read(Array.isArray(cells) ? cells[i] : cells);
      });
  };
  spread(section.words, textOf);
  spread(section.numbers, number => number ?? undefined);
  return {
    rows,
    notes: section.notes.map(textOf),
    leftOut: section.left_out ?? 0,
    slowerLeftOut: section.slower_left_out ?? 0,
    rest: section.rest ?? 0,
  };
}

function unpack(answer = {sections: [], notes: [], warnings: []}) {
  return {
    sections: answer.sections.map(unpackSection).filter(section => section.rows.length),
    notes: answer.notes.map(textOf),
    warnings: answer.warnings.map(textOf),
  };
}

/* Puts loops in place of their names, and indexes a section's rows by them. */
function linkLoops(app, section) {
  section.of = new Map();
  for (const row of section.rows) {
    row.loop = app.loops.get(row.loop);
    if (row.loop) section.of.set(row.loop, row);
  }
  section.whole = section.of.get(app.whole);
  return section;
}

/* A baseline that --where did not choose has a name, but no figures of its own. */
function configNamed(app, name) {
  return app.configs.get(name) ?? {name, summary: {}, stats: {rows: [], of: new Map(), rest: 0}};
}

/* A config by only the labels that set it apart in its group. */
function shortName(config, keys) {
  const values = (keys ?? '').split(',').map(key => config.summary[key]);
  return values.every(present) ? values.join(', ') : config.name;
}

/* A finding, with texts in place of their numbers and loops in place of their names. */
function readFinding(app, source) {
  if (Array.isArray(source)) return source.map(each => readFinding(app, each));
  if (!source || typeof source !== 'object') return source ?? undefined;
  const read = (key, value) => {
    if (key === 'loop') return app.loops.get(textOf(value));
    /* A cause may be a function, or time such as <idle>, which has only a name. */
    if (key === 'part') return app.loops.get(textOf(value)) ?? textOf(value);
    const isText = ['config', 'base_config', 'lever'].includes(key);
    return isText ? textOf(value) : readFinding(app, value);
  };
  return Object.fromEntries(Object.entries(source).map(([key, value]) => [key, read(key, value)]));
}

/* Finds the point or the pair that one of these findings is about: [it, its finding]. */
function subjectOf(findings, sections) {
  const key = row => `${row.base_config}\n${row.config}`;
  const byKey = new Map(sections.map(section => [key(section.whole), section]));
  const found = findings.find(finding => byKey.has(key(finding)));
  return found ? [byKey.get(key(found)), found] : [];
}

function readSeries(app) {
  const groups = groupBy(
    app.answers.scaling.sections,
    ({whole}) => `${whole.series}\n${whole.base_config}`,
  );
  return [...groups.values()].map(points => {
    const {series, over, mode, clock, base_config: base} = points[0].whole;
    const distinct = new Set(points.map(point => point.whole.workers)).size === points.length;
    for (const point of points) {
      point.config = configNamed(app, point.whole.config);
      point.workers = point.whole.workers;
      point.name = point.config.name;
      const layout = point.name.replace(`${series}/`, '');
      point.short = distinct ? `${point.workers}` : `${layout} (${point.workers})`;
    }
    const [judged, loss] = subjectOf(app.losses, points);
    return {
      name: series || app.name,
      over,
      weak: mode === 'weak',
      clock,
      base,
      points,
      distinct,
      judged,
      loss,
    };
  });
}

/* A pair's first section has its loops; any others are roll-ups. */
function readComparisons(app) {
  const groups = groupBy(
    app.answers.compare.sections,
    ({rows}) => `${rows[0].comparison}\n${rows[0].base_config}`,
  );
  return [...groups.values()].map(sections => {
    const {comparison, by, clock, base_config: baseName} = sections[0].rows[0];
    const base = configNamed(app, baseName);
    const pairs = [...groupBy(sections, ({rows}) => rows[0].config)].map(([name, parts]) => {
      const config = configNamed(app, name);
      return {
        ...parts[0],
        name,
        config,
        base,
        short: shortName(config, by),
        rollUps: parts.slice(1).flatMap(part => part.rows),
      };
    });
    const [worst] = subjectOf(app.regressions.worst_pairs, pairs);
    const baseShort = shortName(base, by);
    return {name: comparison || app.name, by, clock, base, baseShort, pairs, worst};
  });
}

function readApp(source) {
  const app = {
    name: textOf(source.name),
    runCount: source.run_count,
    loopCount: source.loop_count,
    loopsKept: source.loops_kept,
    historyKey: textOf(source.history_key),
    answers: {},
    loops: new Map(),
    configs: new Map(),
  };
  for (const [name, kind, owner, short] of source.loops.map(texts => texts.map(textOf)))
    app.loops.set(name, {app, name, kind, function: owner, short, heat: 0});
  const loops = [...app.loops.values()];
  app.whole = loops.find(loop => loop.kind === 'application');
  app.outside = loops.find(loop => loop.kind === 'outside');

  for (const name of ['stats', 'best', 'advice', 'scaling', 'compare', 'history']) {
    app.answers[name] = unpack(source[name]);
    if (name !== 'best') app.answers[name].sections.forEach(section => linkLoops(app, section));
  }
  const summaries = app.answers.best.sections[0].rows;
  const summaryOf = new Map(summaries.map(row => [row.config, row]));
  for (const stats of app.answers.stats.sections) {
    const name = stats.rows[0].config;
    app.configs.set(name, {name, short: name, stats, summary: summaryOf.get(name), advice: []});
    for (const row of stats.rows) row.loop.heat += row.coverage_pct ?? 0;
  }
  for (const {rows} of app.answers.advice.sections) app.configs.get(rows[0].config).advice = rows;

  app.ranking = summaries.map(row => app.configs.get(row.config));
  app.hottest = largestFirst(loops.filter(isListed), loop => loop.heat);
  app.regressions = readFinding(app, source.regressions);
  app.losses = readFinding(app, source.losses);
  app.firstAdvice = readFinding(app, source.first_advice);
  app.series = readSeries(app);
  app.worstSeries = app.series.find(({loss}) => loss === app.losses[source.worst_loss]);
  app.comparisons = readComparisons(app);
  app.tracks = app.answers.history.sections.map(track => ({
    ...track,
    name: track.rows[0].track || app.name,
  }));
  app.steppingTrack = app.tracks.find(({rows}) => rows[0].config === textOf(source.step_config));
  return app;
}

const isListed = loop => loop?.kind === 'loop' || loop?.kind === 'unknown';
const clockName = clock => textOf(packed.clocks[clock]);
const allPairs = app => app.comparisons.flatMap(comparison => comparison.pairs);
const inWords = name => name?.replaceAll('_', ' ');

/* The whole run, what is outside the loops, then the hottest loops that any of the sections has. */
const loopsIn = (app, sections) =>
  [app.whole, app.outside, ...app.hottest].filter(loop => sections.some(({of}) => of.has(loop)));

/* The shortest and longest repeat of a loop, if /stats has them for this very time. */
function rangeOf(config, loop, time) {
  const stat = config.stats.of.get(loop);
  const same = stat?.n > 1 && Math.abs(stat.median_s - time) <= 1e-5 * time;
  return same ? {low: stat.min_s, high: stat.max_s} : {};
}

function timeTip(config, loop, time) {
  const {low, high} = rangeOf(config, loop, time);
  const repeats = known(low) ? ` (${fixed(low, 2)} to ${seconds(high)} over repeats)` : '';
  return seconds(time) + repeats;
}

/* Arranges the answers into apps, with their parts, series, comparisons and histories. A part is a
 * loop, or a function in an app that has no loops. The figures and the findings are the program's. */

const isListed = part => part?.role === 'listed' || part?.role === 'unplaced';
const pairKey = row => `${row.base_config}\n${row.config}`;
const byPair = sections => new Map(sections.map(each => [pairKey(each.rows[0]), each]));

/* Puts parts in place of their names, and indexes a section's rows by them. */
function linkParts(app, section) {
  section.of = new Map();
  for (const row of section.rows) {
    row.name = row.part;
    row.part = app.parts.get(row.name);
    if (row.part) section.of.set(row.part, row);
  }
  section.whole = section.of.get(app.whole);
}

function readProfiles(app) {
  const {stats, own_ledgers: ledger, threads, advice, details} = app.answers;
  for (const [key, {sections}] of Object.entries({stats, ledger, threads, advice, details}))
    for (const each of sections) configNamed(app, each.rows[0].config)[key] = each;
  for (const {rows} of stats.sections) for (const row of rows) row.part.heat += row.coverage_pct ?? 0;
  app.chosen = stats.sections.map(({rows}) => app.configs.get(rows[0].config));
}

function readRanking(app) {
  const [{rankings}] = app.measures;
  const rows = app.cohorts.flatMap(cohort => rankings.get(cohort)?.rows ?? []);
  for (const row of rows) row.of.summary = row;
  // The ranking leaves a run of a compare report to its own directory, where the store has both.
  for (const config of app.chosen.filter(({summary}) => !summary.of)) {
    const {time_s: time, clock} = config.ledger?.rows[0] ?? {};
    config.summary = {time_s: time, clock};
  }
  app.ranking = rows.map(row => row.of);
  const [largest] = largestFirst(app.cohorts, cohort => cohort.configs.length);
  app.leaders = (rankings.get(largest)?.rows ?? rows).map(row => row.of);
}

function readSeries(app) {
  const ledgers = byPair(app.answers.point_ledgers.sections);
  const losses = new Map(app.losses.map(loss => [pairKey(loss), loss]));
  const groups = groupBy(
    app.answers.scaling.sections,
    ({whole}) => `${whole.series}\n${whole.base_config}`,
  );
  const all = [...groups.values()].map((points, i) => {
    const {series, over, mode, clock, base_config: base} = points[0].whole;
    const hasLayouts = distinct(points.map(point => point.whole.workers)).length < points.length;
    for (const point of points) {
      const config = configNamed(app, point.whole.config),
        {workers} = point.whole;
      Object.assign(point, {
        config,
        workers,
        name: config.name,
        title: config.title,
        short: hasLayouts ? config.layout || `${config.name} (${workers})` : `${workers}`,
        ledger: ledgers.get(pairKey(point.whole)),
        warnings: app.answers.scaling.about(config.name, base),
      });
    }
    const judged = points.find(({whole}) => losses.has(pairKey(whole)));
    return {
      name: series || app.name,
      over,
      weak: mode === 'weak',
      clock,
      base,
      points,
      hasLayouts,
      judged,
      loss: losses.get(pairKey(judged.whole)),
      notes: points.flatMap(point => point.notes),
      pen: numberedPen(i),
    };
  });
  return nameGroups(app, all, ({points}) => points.map(point => point.config));
}

/* The pairs of an answer of `compare`, each with its ledger. */
function readPairs(app, answer, ledgerAnswer) {
  const ledgers = byPair(ledgerAnswer.sections);
  return answer.sections.map(section => {
    const {config: name, base_config: baseName} = section.whole;
    return {
      ...section,
      name,
      config: configNamed(app, name),
      base: configNamed(app, baseName),
      answer,
      ledger: ledgers.get(pairKey(section.whole)),
      warnings: [
        ...section.caveats.map(caveat => `Caution: ${caveat}.`),
        ...answer.about(name, baseName),
      ],
    };
  });
}

/* A config by only the labels that set it apart in its comparison. */
function nameAlong(config, by) {
  const values = by.split(',').map(key => config.labels.get(key));
  return values.every(present) ? values.join(' ') : config.name;
}

function readComparisons(app) {
  const worstPairs = new Set(app.regressions?.worst_pairs.map(pairKey));
  const groups = groupBy(app.pairs, ({whole}) => `${whole.comparison}\n${whole.base_config}`);
  const all = [...groups.values()].map(pairs => {
    const [{base, whole}] = pairs,
      {comparison: name, by, clock} = whole;
    const worst = pairs.find(pair => worstPairs.has(pairKey(pair.whole)));
    const names = [base, ...pairs.map(pair => pair.config)].map(config => nameAlong(config, by));
    const areAlike = distinct(names).length < names.length;
    const short = config => (areAlike ? config.name : nameAlong(config, by));
    const comparison = {
      name: name || app.name,
      by,
      clock,
      base,
      baseShort: short(base),
      pairs,
      worst,
    };
    for (const pair of pairs) Object.assign(pair, {comparison, short: short(pair.config)});
    return comparison;
  });
  return nameGroups(app, all, ({base, pairs}) => [base, ...pairs.map(pair => pair.config)]);
}

function readTracks(app, allSteps) {
  const ledgers = byPair(app.answers.step_ledgers.sections),
    key = app.historyKey;
  const stepAt = new Map(allSteps.map(step => [step.config, step]));
  const all = app.answers.history.sections.map(({rows, notes}) => {
    rows.forEach((row, x) =>
      Object.assign(row, {
        x,
        when: `${row[`label_${key}`] ?? row[key] ?? row[`fact_${key}`] ?? row.config}`,
      }),
    );
    const steps = rows
      .filter(row => stepAt.has(row.config))
      .map(row => {
        const step = stepAt.get(row.config),
          before = rows.findIndex(({config}) => config === step.base_config);
        return {
          ...step,
          row,
          name: row.config,
          title: `${key} ${row.when}`,
          ledger: ledgers.get(pairKey(step)),
          changes: rows
            .slice(before + 1, row.x + 1)
            .map(({changed}) => changed)
            .filter(Boolean),
          warnings: [
            row.caveat && `Caution: not like for like; ${row.caveat}.`,
            ...app.answers.history.about(step.base_config, step.config),
          ].filter(Boolean),
        };
      });
    // The newest needs attention, whatever its size.
    const leading =
      steps.findLast(step => !step.is_confirmed) ??
      largestFirst(steps, step => step.share_pct ?? 0)[0];
    return {name: rows[0].track || app.name, rows, notes, steps, leading};
  });
  return nameGroups(app, all, ({rows}) => rows.map(row => configNamed(app, row.config)));
}

function readAnswers(app, source, read) {
  const WITH_PARTS = ['stats', 'advice', 'scaling', 'compare', 'extra_pairs', 'history', 'details'];
  const LEDGERS = ['own', 'point', 'pair', 'extra', 'step'].map(kind => `${kind}_ledgers`);
  app.answers = Object.fromEntries(
    [...WITH_PARTS, ...LEDGERS, 'cohorts', 'threads'].map(name => [name, unpack(read, source[name])]),
  );
  for (const [name, role, label, owner, shortOwner] of source.parts.map(textsOf))
    app.parts.set(name, {app, name, role, label, owner, shortOwner, heat: 0});
  const parts = [...app.parts.values()];
  app.whole = parts.find(part => part.role === 'whole');
  app.unplaced = parts.find(part => part.role === 'unplaced');
  app.outside = parts.find(part => part.role === 'rest');
  for (const name of WITH_PARTS) app.answers[name].sections.forEach(each => linkParts(app, each));
  readProfiles(app);
  app.hottest = largestFirst(parts.filter(isListed), part => part.heat);
}

function readApp(source) {
  const configs = unpack(textReader(), source.configs).sections[0].rows.map(readConfig);
  const read = textReader(new Map(configs.map(config => [config.whole_name, config.name])));
  const app = {
    name: textOf(source.name),
    noun: textOf(source.noun),
    explainCommand: textOf(source.explain_command),
    runCount: source.run_count,
    partCount: source.part_count,
    partsKept: source.parts_kept,
    historyKey: textOf(source.history_key),
    leadsWithHistory: 'history' in source && !source.history_is_incidental,
    regressions: unpackFinding(read, source.regressions),
    losses: unpackFinding(read, source.losses ?? []),
    firstAdvice: unpackFinding(read, source.first_advice),
    parts: new Map(),
    configs: new Map(configs.map(config => [config.name, config])),
  };
  readAnswers(app, source, read);
  readCohorts(app);
  app.measures = readMeasures(app, source, read);
  readRanking(app);
  app.unit = unitFor(app.leaders[0].summary.time_s, source.time_step_s);
  app.series = readSeries(app);
  app.worstSeries = app.series.find(({loss}) => loss === app.losses[source.worst_loss]);
  const {compare, pair_ledgers: ledgers, extra_pairs: extra, extra_ledgers: more} = app.answers;
  app.pairs = readPairs(app, compare, ledgers);
  app.heldPairs = byPair([...readPairs(app, extra, more), ...app.pairs]);
  app.comparisons = readComparisons(app);
  app.tracks = readTracks(app, unpackFinding(read, source.steps ?? []));
  const stepConfig = read('config', source.step_config);
  app.leadingTrack =
    app.tracks.find(({rows}) => rows.at(-1).outlier || rows.at(-1).step) ??
    app.tracks.find(({rows}) => rows[0].config === stepConfig) ??
    app.tracks[0];
  // Unless asked otherwise, a store compares every point of a history with the first.
  app.isTimeline =
    app.leadsWithHistory &&
    !app.series.length &&
    !packed.pairs_were_asked &&
    app.comparisons.every(({by}) => !by);
  // A baseline that nobody chose makes nothing a regression among several factors, or where most
  // configs are not like it.
  const choices = app.measures[0].factors.filter(
    ({keys}) => !keys.every(isLayoutKey) && !keys.includes(app.historyKey),
  );
  app.hasSeveralChoices = choices.length > 1;
  const {pairs, unlike} = app.regressions ?? {};
  app.isSweep =
    (app.hasSeveralChoices || (pairs > 1 && unlike > pairs - unlike)) &&
    !packed.baseline_is_stated &&
    !packed.pairs_were_asked;
  return app;
}

/* The pair that a finding or a row is about, if the report holds it. */
const pairOf = (app, row) => app.heldPairs.get(pairKey(row));

/* The change that the regressions come to: the slowest run, else the slowest part of one. */
const worstChange = ({regressions: all}) =>
  all.slower || !all.with_slower_parts ? all.worst : all.worst_part;

const latestConfig = app => app.configs.get(app.leadingTrack.rows.at(-1).config);

/* The whole run, what is in no part, then the hottest parts that any of the sections has. */
const partsIn = (app, sections) =>
  [app.whole, app.outside, ...app.hottest].filter(part => sections.some(({of}) => of.has(part)));

/* The shortest and longest repeat of a part, if /stats has them for this very time. */
function rangeOf(config, part, time) {
  const stat = config.stats.of.get(part);
  return stat?.n > 1 && stat.median_s === time ? {low: stat.min_s, high: stat.max_s} : {};
}

function timeTip(config, part, time) {
  const {low, high} = rangeOf(config, part, time);
  const repeats = known(low) ? ` (${timeFigure(low)} to ${seconds(high)} over repeats)` : '';
  return seconds(time) + repeats;
}

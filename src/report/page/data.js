/* Arranges the answers into apps, with their loops, configs, series, comparisons and histories.
 * The figures and the findings are the program's. */

const isListed = loop => loop?.kind === 'loop' || loop?.kind === 'unknown';
const pairKey = row => `${row.base_config}\n${row.config}`;
const byPair = sections => new Map(sections.map(each => [pairKey(each.rows[0]), each]));

/* Puts loops in place of their names, and indexes a section's rows by them. */
function linkLoops(app, part) {
  part.of = new Map();
  for (const row of part.rows) {
    row.name = row.loop;
    row.loop = app.loops.get(row.name);
    if (row.loop) part.of.set(row.loop, row);
  }
  part.whole = part.of.get(app.whole);
}

/* A baseline that --where did not choose has a name, but no figures of its own. */
function configNamed(app, name) {
  const stats = {rows: [], of: new Map(), rest: 0};
  return app.configs.get(name) ?? {name, summary: {}, conditions: {}, stats};
}

/* A config by only the labels that set it apart in its group. */
function shortName(config, keys) {
  const values = keys.split(',').map(key => config.summary[key]);
  return values.every(present) ? values.join(', ') : config.name;
}

function readConfigs(app) {
  const {stats, best, conditions, own_ledgers: ledgers, threads, advice} = app.answers;
  for (const each of stats.sections) {
    const name = each.rows[0].config;
    app.configs.set(name, {name, short: name, stats: each});
    for (const row of each.rows) row.loop.heat += row.coverage_pct ?? 0;
  }
  for (const [, whole, brief] of shortNames.get(app.key) ?? [])
    configNamed(app, textOf(brief)).fullName = textOf(whole);
  for (const row of best.sections.flatMap(({rows}) => rows)) app.configs.get(row.config).summary = row;
  for (const row of conditions.sections[0].rows) {
    const config = app.configs.get(row.config),
      {processes, threads: each} = row;
    config.conditions = row;
    config.layout = known(processes) ? `${processes}\u00d7${each}` : '';
    // A name such as R9x1 tells what was asked for, which need not be what ran.
    if (
      processes > 1 &&
      !config.name.includes(`${processes}x${each}`) &&
      !config.name.includes('processes=')
    )
      config.title = `${config.name} (${config.layout})`;
  }
  for (const [key, {sections}] of Object.entries({ledger: ledgers, threads, advice}))
    for (const each of sections) configNamed(app, each.rows[0].config)[key] = each;
  // The ranking leaves a run of a compare report to its own directory, where the store has both.
  for (const config of app.configs.values()) {
    const {time_s: time, clock} = config.ledger?.rows[0] ?? {};
    config.summary ??= {time_s: time, clock};
  }
  app.cohorts = best.sections.map(({rows}) => ({
    name: rows[0].cohort,
    ranking: rows.map(row => app.configs.get(row.config)),
  }));
  app.ranking = app.cohorts.flatMap(cohort => cohort.ranking);
}

function readSeries(app) {
  const ledgers = byPair(app.answers.point_ledgers.sections);
  const losses = new Map(app.losses.map(loss => [pairKey(loss), loss]));
  const groups = groupBy(
    app.answers.scaling.sections,
    ({whole}) => `${whole.series}\n${whole.base_config}`,
  );
  return [...groups.values()].map(points => {
    const {series, over, mode, clock, base_config: base} = points[0].whole;
    const hasLayouts = distinct(points.map(point => point.whole.workers)).length < points.length;
    for (const point of points) {
      const config = configNamed(app, point.whole.config),
        {workers} = point.whole;
      const layout = config.layout || `${config.name.replace(`${series}/`, '')} (${workers})`;
      Object.assign(point, {
        config,
        workers,
        name: config.name,
        title: config.title,
        short: hasLayouts ? layout : `${workers}`,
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
    };
  });
}

function readComparisons(app) {
  const ledgers = byPair(app.answers.pair_ledgers.sections);
  const worstPairs = new Set(app.regressions?.worst_pairs.map(pairKey));
  const groups = groupBy(
    app.answers.compare.sections,
    ({rows}) => `${rows[0].comparison}\n${rows[0].base_config}`,
  );
  return [...groups.values()].map(sections => {
    const {comparison: name, by, clock, base_config: baseName} = sections[0].rows[0];
    const base = configNamed(app, baseName);
    const comparison = {name: name || app.name, by, clock, base, baseShort: shortName(base, by)};
    comparison.pairs = [...groupBy(sections, ({rows}) => rows[0].config)].map(
      ([test, [loops]]) => {
        const config = configNamed(app, test);
        return {
          ...loops,
          name: test,
          short: shortName(config, by),
          config,
          base,
          comparison,
          ledger: ledgers.get(pairKey(loops.whole)),
          notes: loops.notes,
          warnings: [
            ...loops.caveats.map(caveat => `Caution: ${caveat}.`),
            ...app.answers.compare.about(test, baseName),
          ],
        };
      },
    );
    comparison.worst = comparison.pairs.find(({whole}) => worstPairs.has(pairKey(whole)));
    return comparison;
  });
}

function readTracks(app, allSteps) {
  const ledgers = byPair(app.answers.step_ledgers.sections),
    key = app.historyKey;
  const stepAt = new Map(allSteps.map(step => [step.config, step]));
  return app.answers.history.sections.map(({rows, notes}) => {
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
          changed: rows
            .slice(before + 1, row.x + 1)
            .map(({changed}) => changed)
            .filter(Boolean)
            .join('; '),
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
}

function readApp(source) {
  const WITH_LOOPS = ['stats', 'advice', 'scaling', 'compare', 'history'];
  const OTHERS = [
    'best',
    'conditions',
    'threads',
    'own_ledgers',
    'point_ledgers',
    'pair_ledgers',
    'step_ledgers',
  ];
  const read = textReader(source.name);
  const app = {
    key: source.name,
    name: textOf(source.name),
    runCount: source.run_count,
    loopCount: source.loop_count,
    loopsKept: source.loops_kept,
    historyKey: textOf(source.history_key),
    regressions: unpackFinding(read, source.regressions),
    losses: unpackFinding(read, source.losses ?? []),
    firstAdvice: unpackFinding(read, source.first_advice),
    answers: Object.fromEntries(
      [...WITH_LOOPS, ...OTHERS].map(name => [name, unpack(read, source[name])]),
    ),
    loops: new Map(),
    configs: new Map(),
  };
  for (const [name, kind, owner, short] of source.loops.map(texts => texts.map(textOf)))
    app.loops.set(name, {app, name, kind, function: owner, short, heat: 0});
  const loops = [...app.loops.values()];
  app.whole = loops.find(loop => loop.kind === 'application');
  app.outside = loops.find(loop => loop.kind === 'outside');
  for (const name of WITH_LOOPS) app.answers[name].sections.forEach(each => linkLoops(app, each));

  readConfigs(app);
  app.hottest = largestFirst(loops.filter(isListed), loop => loop.heat);
  app.series = readSeries(app);
  app.worstSeries = app.series.find(({loss}) => loss === app.losses[source.worst_loss]);
  app.comparisons = readComparisons(app);
  app.pairs = app.comparisons.flatMap(({pairs}) => pairs);
  app.tracks = readTracks(app, unpackFinding(read, source.steps ?? []));
  const stepConfig = read('config', source.step_config);
  app.leadingTrack = app.tracks.find(({rows}) => rows[0].config === stepConfig) ?? app.tracks[0];
  app.leadsWithHistory = app.tracks.length > 0 && !source.history_is_incidental;
  // Unless asked otherwise, a store compares every point of a history with the first.
  app.isTimeline =
    app.leadsWithHistory &&
    !app.series.length &&
    !packed.pairs_were_asked &&
    app.comparisons.every(({by}) => !by);
  return app;
}

/* The judged pair that a finding is about. */
const pairOf = (app, finding) => app.pairs.find(({whole}) => pairKey(whole) === pairKey(finding));

/* The change that the regressions come to: the slowest run, else the slowest part of one. */
const worstChange = ({regressions: all}) =>
  all.slower || !all.with_slower_parts ? all.worst : all.worst_part;

const latestConfig = app => app.configs.get(app.leadingTrack.rows.at(-1).config);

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

/* The first screen: what was found, and what was run. */

const MOST_COHORTS = 12;

/* The keys that an app's effects tell apart. A stated compiler or flags that merely follow a label
 * are not among them. */
const factorKeys = app => distinct(app.measures[0].factors.flatMap(({keys}) => keys));

function variedIn(app, cohort) {
  const keys = [...cohort.levels.keys()],
    telling = factorKeys(app);
  const hasLabels = keys.some(key => app.labelKeys.includes(key));
  return keys.filter(
    key => !hasLabels || key === 'workers' || telling.includes(key) || app.labelKeys.includes(key),
  );
}

/* The labels that tell a cohort from others, but are not its machine or its work. */
const heldKeys = app =>
  app.labelKeys.filter(
    key => !isLayoutKey(key) && !['size', 'workload', 'repeat', 'config'].includes(key),
  );

/* Levels are in order, so the last says as much as the first. */
function levelList(cohort, key) {
  const MOST = 8;
  const levels =
    key === 'config' ? cohort.configs.map(it => it.name_in_cohort) : cohort.levels.get(key);
  return levels.length > MOST
    ? `${levels.slice(0, 4).join(', ')} \u2026 ${levels.at(-1)} (${levels.length} in all)`
    : levels.join(', ');
}

function variedCell(app, cohort) {
  const held = heldKeys(app).filter(key => sharedLevel(cohort.configs, key));
  const varied = variedIn(app, cohort);
  return [
    varied.map(key => fact(html('b', {}, key), ' ', levelList(cohort, key))),
    !varied.length && fact(cohort.configs.length > 1 ? 'only their names' : 'nothing'),
    held.length > 0 &&
      toned(
        'fact faint',
        `all with ${held.map(key => `${key} ${sharedLevel(cohort.configs, key)}`).join(', ')}`,
      ),
  ];
}

/* A config that is named after its file says nothing of how it was run. */
function levelsNotInName(keys, config) {
  const words = config.name_in_cohort.split(/[ ,=/]/);
  return keys
    .filter(key => key !== 'config')
    .map(key => [key, levelOf(config, key)])
    .filter(([, level]) => level && !words.includes(level) && !config.name_in_cohort.endsWith(level))
    .map(([key, level]) => levelText(key, level));
}

function bestCell(app, measure, cohort) {
  const ranked = measure.rankings.get(cohort)?.rows.filter(row => known(row.rank)) ?? [];
  const [best] = ranked,
    last = ranked.at(-1);
  if (!best) return toned('faint', measure.isMetric ? 'no value' : 'no time');
  const hasRepeats = ranked.some(row => row.n > 2);
  const aside = items => items.length > 0 && [' ', toned('fact faint', `(${items.join(', ')})`)];
  const varied = variedIn(app, cohort);
  const describe = (row, keys = varied) => [
    configLink(row.of, row.of.name_in_cohort),
    ' ',
    html('b', {}, measure.text(row)),
    aside([...levelsNotInName(keys, row.of), ...(hasRepeats ? [counted(row.n, 'run')] : [])]),
  ];
  // Builds are fairly set side by side on equal workers.
  const [widest] = largestFirst(ranked, row => row.workers);
  const remarks = [
    widest?.workers > best.workers &&
      ranked.filter(row => row.workers === widest.workers).length > 1 && [
        `On ${widest.workers} workers: `,
        describe(
          widest,
          varied.filter(key => key !== 'workers'),
        ),
      ],
    ranked.length > 1 &&
      toned(
        'faint',
        `${measure.isMetric ? 'The worst has' : 'The slowest takes'} ${measure.text(last)}` +
          (last.behind_pct < 100 ? `, ${fixed(last.behind_pct, 1)}% behind.` : '.'),
      ),
    ...measure.best.about(best.config).map(line => toned('bad', `${line}.`)),
  ];
  return [describe(best), remarks.map(it => it && html('div', {class: 'minor'}, it))];
}

function studyCard(app, measure) {
  const several = app.cohorts.length > 1;
  const stated = (cohort, key) => distinct(cohort.configs.map(it => it[key]).filter(Boolean));
  const statedColumn = (title, key) =>
    textColumn(title, cohort => listed(stated(cohort, key), 3) || `${key} not stated`);
  const machine = statedColumn('Machine', 'machine');
  const columns = [
    {...machine, show: cohort => [several && penMark(cohort.pen), machine.value(cohort)]},
    statedColumn('Work (arguments)', 'work'),
    {
      ...textColumn('What varies', cohort =>
        app.chosen.length > 1 ? textIn(variedCell(app, cohort)) : '',
      ),
      show: cohort => variedCell(app, cohort),
    },
    {
      ...textColumn('How many', cohort => cohort.configs.length),
      show: ({configs, runs}) =>
        [counted(configs.length, 'config'), counted(runs, 'run')].map(it =>
          fact(toned('unbroken', it)),
        ),
    },
    {
      ...textColumn(measure.isMetric ? `Best by ${measure.name}` : 'Fastest', cohort =>
        app.isTimeline ? '' : textIn(bestCell(app, measure, cohort)),
      ),
      show: cohort => bestCell(app, measure, cohort),
    },
  ];
  const between = heldKeys(app).filter(
    key => key !== 'machine' && app.cohorts.every(it => !it.levels.has(key)),
  );
  return wideCard(
    'What was run',
    [
      several && [
        html(
          'b',
          {},
          `${app.cohorts.length} groups, which differ in machine or work: times compare only within a row. `,
        ),
        between.length > 0 &&
          `Nothing here shows the effect of ${listed(between, 5, 'or')}, as no group varies ${between.length > 1 ? 'them' : 'it'}. `,
      ],
      app.chosen.length > 1 &&
        'A config is one way to build and run the program. Its time is the median of its runs.',
    ],
    dataTable('study', app.cohorts, columns, {
      firstRows: MOST_COHORTS,
      isBare: app.cohorts.length <= MOST_COHORTS,
    }),
    warnings(measure.warnings, measure.best.warnings),
    notes(measure.best.notes),
  );
}

/* A finding with a chart takes a row to itself. Those after it come below the table of the runs, so
 * that the first screen has both. */
function summarySection(app) {
  const measure = chosenMeasure(app),
    findings = findingsOf(app, measure);
  const above = findings.findIndex(finding => finding.chart) + 1 || findings.length;
  const row = some =>
    html(
      'div',
      {class: 'findings'},
      some.map(each => findingCard(app, each)),
    );
  return section(
    'findings',
    heading(app.name, app.measures.length > 1 && chooser('metric', 'Rank by', app.measures, measure)),
    row(findings.slice(0, above)),
    cards(studyCard(app, measure)),
    row(findings.slice(above)),
  );
}

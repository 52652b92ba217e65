/* The section that ranks an app's configs. */

function coverageMap(app, configs) {
  const leftOut = greatest(configs.map(({stats}) => stats.leftOut));
  const longest = hidden =>
    greatest(
      configs.map(({stats}) => stats.leftOutTime + sum(hidden, part => stats.of.get(part)?.median_s)),
    );
  return heatMap('coverage', {
    parts: partsIn(
      app,
      configs.map(config => config.stats),
    ).filter(part => part !== app.whole),
    columns: configs,
    axis: 'Config',
    key: ramp('0', [shade('neutral', 0), shade('neutral', 1)], '50% or more'),
    cut: hidden =>
      hidden.length + leftOut > 0 &&
      `Not shown: ${counted(hidden.length + leftOut, app.noun)}, with up to ${seconds(longest(hidden))} in a config.`,
    cell(part, config) {
      const row = config.stats.of.get(part);
      if (!known(row?.coverage_pct)) return null;
      return {
        text: fixed(row.coverage_pct, 1),
        tip: timeTip(config, part, row.median_s),
        colour: shade('neutral', Math.sqrt(row.coverage_pct / 50)),
      };
    },
  });
}

function rankingTable(app, measure, cohort, firstRows) {
  const {rows} = measure.rankings.get(cohort),
    number = app.cohorts.indexOf(cohort);
  const time = measure.isMetric
    ? {...numberColumn(measure.name, row => row.value), show: measure.figure}
    : timeColumn('Time', row => row.time_s);
  const metricColumn = metric => {
    const own = new Map(metric.rankings.get(cohort)?.rows.map(row => [row.of, row]));
    return {
      ...numberColumn(metric.heading(), row => own.get(row.of)?.value ?? own.get(row.of)?.time_s),
      show: row => metric.figure(own.get(row.of)),
    };
  };
  const behind = numberColumn('Behind (%)', row => row.behind_pct, 1, signed);
  const why = row => jump({at: 'compare', test: row.config, base: rows[0].config});
  const columns = [
    {
      ...textColumn('Config', row => row.of.name_in_cohort),
      alias: row => row.of.whole_name,
      show: row => configLink(row.of, row.of.name_in_cohort),
    },
    numberColumn('Rank', row => row.rank, 0),
    layoutColumn(row => row.of),
    numberColumn('Workers', row => row.workers, 0),
    runsColumn(rows),
    withMeter(time, rows),
    numberColumn('Spread (%)', row => row.spread_pct, 2),
    {
      ...behind,
      show: row =>
        row === rows[0] || !known(row.behind_pct)
          ? behind.show(row)
          : link(behind.show(row), () => why(row), {tip: 'Why it is behind'}),
    },
    ...app.measures.filter(other => other !== measure).map(metricColumn),
    differsColumn(row => row.caveat),
    // The whole name of a config with labels only repeats them.
    textColumn('Full name', ({of: {whole_name: whole, name_in_cohort: short, labels}}) =>
      whole === short || labels.size ? '' : whole,
    ),
  ];
  return dataTable(number ? `ranking${number + 1}` : 'ranking', rows, columns, {firstRows});
}

function rankingCard(app, measure, cohort, hasGrid) {
  const {rows, notes: remarks} = measure.rankings.get(cohort),
    several = app.cohorts.length > 1;
  return wideCard(
    several ? [penMark(cohort.pen), `Ranking: ${cohort.name}`] : 'Ranking',
    `By ${clockName(rows[0].clock)}, the median over repeats.`,
    rankingTable(app, measure, cohort, hasGrid && several ? 3 : FIRST_ROWS),
    notes(remarks),
  );
}

function configsSection(app) {
  const MOST_AT_ONCE = 8;
  const {ranking} = app,
    measure = chosenMeasure(app);
  const doubts = fewWarnings(measure.best.aboutAll(app.chosen.map(({name}) => name)));
  if (ranking.length < 2) return null;
  const all = app.cohorts.filter(cohort => measure.rankings.get(cohort)?.rows.length > 1);
  const cohorts = all.length > MOST_AT_ONCE ? [chosen('group', all)] : all;
  const keys = chosenGridKeys(app);
  const grids = cohorts.map(cohort => keys && gridCard(app, measure, cohort, keys));
  const isUngrouped = !app.series.length && !app.comparisons.length && !app.tracks.length;
  return section(
    'configs',
    heading(
      'Ranking',
      cohorts !== all && chooser('group', 'Group', all, cohorts[0]),
      (grids.some(Boolean) || view.get('across') || view.get('down_by')) && keys?.choosers,
    ),
    doubts,
    cards(
      grids,
      cohorts.map((cohort, i) => rankingCard(app, measure, cohort, grids[i])),
      isUngrouped && [
        stackedCard(
          app,
          ranking.map(config => ({name: config.name, config})),
        ),
        wideCard(
          `${capital(app.noun)} by config`,
          'Share of the profile (%).',
          coverageMap(app, ranking),
        ),
      ],
    ),
  );
}

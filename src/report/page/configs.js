/* The section that ranks an app's configs. */

function coverageMap(app, configs) {
  const leftOut = greatest(configs.map(({stats}) => stats.leftOut));
  const longest = hidden =>
    greatest(
      configs.map(({stats}) => stats.rest + sum(hidden, loop => stats.of.get(loop)?.median_s)),
    );
  return heatMap('coverage', {
    loops: loopsIn(
      app,
      configs.map(config => config.stats),
    ).filter(loop => loop !== app.whole),
    columns: configs,
    axis: 'Config',
    key: ramp('0', [shade('neutral', 0), shade('neutral', 1)], '50% or more'),
    cut: hidden =>
      hidden.length + leftOut > 0 &&
      `Not shown: ${counted(hidden.length + leftOut, 'loop')}, with up to ${seconds(longest(hidden))} in a config.`,
    cell(loop, config) {
      const row = config.stats.of.get(loop);
      if (!known(row?.coverage_pct)) return null;
      return {
        text: fixed(row.coverage_pct, 1),
        tip: timeTip(config, loop, row.median_s),
        colour: shade('neutral', Math.sqrt(row.coverage_pct / 50)),
      };
    },
  });
}

function rankingTable(app, ranking, number) {
  const rows = ranking.map(config => config.summary);
  return dataTable(number ? `ranking${number + 1}` : 'ranking', rows, [
    {
      ...configColumn,
      show: row => link(row.config, () => jump({at: 'hotspots', config: row.config})),
    },
    numberColumn('Rank', row => row.rank, 0),
    layoutColumn(row => app.configs.get(row.config)),
    numberColumn('Workers', row => row.workers, 0),
    runsColumn(rows),
    meterColumn('Time (s)', row => row.time_s, 2, rows),
    numberColumn('Spread (%)', row => row.spread_pct, 2),
    numberColumn('Behind (%)', row => row.behind_pct, 1, signed),
    {
      ...differsColumn(row => row.differs),
      show: row =>
        html('span', {class: 'bad', tip: row.caveat}, row.differs?.replaceAll(',', ', ')),
    },
    textColumn('Full name', row => app.configs.get(row.config).fullName),
  ]);
}

function configsSection(app) {
  const {ranking} = app;
  if (ranking.length < 2) return null;
  const isUngrouped = !app.series.length && !app.comparisons.length && !app.tracks.length;
  return section(
    'configs',
    heading('Configs'),
    warnings(app.answers.best.warnings),
    fewWarnings(app.answers.best.about(...app.configs.keys())),
    cards(
      app.cohorts.map((cohort, number) =>
        wideCard(
          app.cohorts.length > 1 ? `Ranking: ${cohort.name}` : 'Ranking',
          `By ${clockName(cohort.ranking[0].summary.clock)}, the median over repeats.`,
          rankingTable(app, cohort.ranking, number),
        ),
      ),
      isUngrouped && [
        wideCard(
          'Time by loop',
          'Medians, stacked up to Profiled Time.',
          stackedTime(
            app,
            ranking.map(config => ({name: config.name, config})),
          ),
        ),
        wideCard('Loop by config', 'Coverage (%).', coverageMap(app, ranking)),
      ],
    ),
  );
}

/* The section on one config by itself. */

const timeAmount = of => ({of, words: seconds});

/* Without functions, a ledger would repeat the table of loops. */
function functionsCard(app, config) {
  const {ledger} = config;
  if (!ledger || !hasKind(ledger, 'function')) return null;
  const [whole, ...terms] = ledger.rows;
  const columns = [
    termColumn(app),
    meterColumn('Share (%)', row => row.share_pct, 1, terms),
    numberColumn('Time (s)', row => row.time_s, 2),
  ];
  return wideCard(
    'Where the time goes',
    `The rows add up to ${seconds(whole.time_s)} of ${clockName(whole.clock)}.${meansRemark(config)}`,
    dataTable('functions', terms, columns, {source: ledger, amount: timeAmount(row => row.time_s)}),
    termKey(terms),
    notes(ledger.notes),
  );
}

function loopsCard(app, {stats, summary}) {
  const rows = largestFirst(
    stats.rows.filter(row => row.loop !== app.whole),
    row => row.coverage_pct ?? 0,
  );
  return wideCard(
    'Loops',
    `Exclusive time, the median over repeats. ${clockName(summary.clock)} of the run: ${seconds(summary.time_s)}.`,
    dataTable('loops', rows, [loopColumn, functionColumn, ...statColumns(rows)], {
      source: stats,
      amount: timeAmount(row => row.median_s),
    }),
    notes(
      !rows.some(row => isListed(row.loop)) && !stats.leftOut && 'The profiler listed no loops.',
    ),
  );
}

function adviceCard(config) {
  const rows = adviceOf(config);
  if (!rows.length) return null;
  const source = {leftOut: config.advice.leftOut + config.advice.rows.length - rows.length};
  return wideCard(
    'What to optimise',
    'These are bounds, the largest first: ONE View\u2019s models assume data in L1 cache, so a memory-bound loop gains less.',
    dataTable('advice', rows, [{...loopColumn, heading: 'Where'}, ...adviceColumns(rows)], {
      source,
      firstRows: 8,
    }),
    notes(config.advice.notes.filter(note => !config.ledger?.notes.includes(note))),
  );
}

function hotspotsSection(app) {
  const config = chosen('config', app.ranking, app.isTimeline ? latestConfig(app) : undefined);
  return section(
    'hotspots',
    heading('Hotspots', chooser('config', 'Config', app.ranking, config)),
    cards(
      functionsCard(app, config),
      loopsCard(app, config),
      adviceCard(config),
      app.ranking.length === 1 && threadsCards(config),
    ),
  );
}

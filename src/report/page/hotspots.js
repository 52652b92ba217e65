/* The section on one config by itself. */

const timeAmount = of => ({of, words: seconds});

/* Unless a run has both functions and loops, its ledger would repeat the table of its parts. */
function functionsCard(app, config) {
  const {ledger} = config;
  if (app.noun !== 'loop' || !ledger || !hasKind(ledger, 'function')) return null;
  const [whole, ...terms] = ledger.rows;
  const columns = [
    termColumn(app),
    withMeter(
      numberColumn('Share (%)', row => row.share_pct, 1),
      terms,
    ),
    timeColumn('Time', row => row.time_s),
  ];
  return wideCard(
    'Where the time goes',
    `The rows add up to ${seconds(whole.time_s)} of ${clockName(whole.clock)}.${meansRemark(config)}`,
    dataTable('functions', terms, columns, {source: ledger, amount: timeAmount(row => row.time_s)}),
    termKey(terms),
    notes(ledger.notes),
  );
}

function partsCard(app, {stats}) {
  const {whole} = stats;
  const rows = largestFirst(
    [...stats.rows.filter(row => row !== whole), ...remainderRow(stats, 'median_s')],
    row => row.median_s ?? row.coverage_pct ?? 0,
  );
  return wideCard(
    `${capital(app.noun)}s`,
    `The time in each ${app.noun} itself, as the median over repeats.` +
      (known(whole?.median_s) ? ` The rows add up to ${seconds(whole.median_s)}.` : ''),
    dataTable('loops', rows, [partColumn(app), ownerColumn, ...statColumns(rows)], {
      source: stats,
      amount: timeAmount(row => row.median_s),
    }),
    termKey(rows),
    notes(
      !rows.some(row => isListed(row.part)) &&
        !stats.leftOut &&
        `The profiler listed no ${app.noun}s.`,
    ),
  );
}

function adviceCard(app, config) {
  const rows = adviceOf(config);
  if (!rows.length) return null;
  const source = {leftOut: config.advice.leftOut + config.advice.rows.length - rows.length};
  const [hottest] = largestFirst(
    config.stats.rows.filter(row => isListed(row.part)),
    row => row.median_s,
  );
  const isAdvised = rows.some(row => row.part === hottest?.part);
  return wideCard(
    'What to optimise',
    'These are bounds, the largest first: ONE View\u2019s models assume data in L1 cache, so a memory-bound loop gains less.',
    dataTable('advice', rows, [{...partColumn(app), heading: 'Where'}, ...adviceColumns(rows)], {
      source,
      firstRows: 8,
    }),
    hottest &&
      !isAdvised &&
      html(
        'p',
        {},
        'The longest loop is not in this table: ',
        partLink(hottest.part, config.name, hottest.own_name),
        `, with ${seconds(hottest.median_s)}.`,
      ),
    notes(
      config.advice.notes.filter(note => !config.ledger?.notes.includes(note)),
      app.answers.advice.notes,
    ),
  );
}

function hotspotsSection(app) {
  const configs = distinct([...app.ranking, ...app.chosen]);
  const config = chosen('config', configs, app.isTimeline ? latestConfig(app) : app.leaders[0]);
  return section(
    'hotspots',
    heading('Hotspots', chooser('config', 'Config', configs, config)),
    warnings(
      app.answers.advice.warnings,
      app.measures[0].best.about(config.name),
      app.answers.own_ledgers.about(config.name),
    ),
    cards(
      functionsCard(app, config),
      partsCard(app, config),
      adviceCard(app, config),
      app.ranking.length === 1 && threadsCards(config),
    ),
  );
}

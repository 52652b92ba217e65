/* The cards on one pair of configs. */

const isChange = row => !['same', 'unclear', 'unlike', 'below_resolution'].includes(row.verdict);

const ownWords = (text, other) =>
  listed(
    text.split(' ').filter(word => !other.split(' ').includes(word)),
    8,
    '',
    ' ',
  ) || '(none)';

/* All that the two are known to differ in, as [key, before, after]. */
function differences(app, base, test) {
  const both = value => [base, test].map(value);
  const workers = ({workers: count, layout}) => `${count ?? ''}${layout && ` (${layout})`}`;
  const flags = both(config => config.flags);
  const labels = distinct(both(config => [...config.labels.keys()]).flat());
  const stated = [
    ['CPU', ...both(config => config.machine)],
    ['work', ...both(config => config.work)],
    ['workers', ...both(base.layout && test.layout ? workers : config => config.workers)],
    ['stated compiler', ...both(config => config.compiler)],
    ...[...base.settings.keys()].map(key => [key, ...both(config => config.settings.get(key))]),
    flags.every(Boolean) && ['own flags', ownWords(...flags), ownWords(flags[1], flags[0])],
  ];
  return [
    ...labels
      .filter(key => key !== 'config')
      .filter(key => !isLayoutKey(key) || !both(config => config.workers).every(known))
      .map(key => [key, ...both(config => config.labels.get(key) ?? '(none)')]),
    ...stated.filter(it => it && it.every(present)),
  ].filter(([, before, after]) => before !== after);
}

function whatDiffers(app, base, test) {
  const all = differences(app, base, test);
  return html(
    'p',
    {class: 'differs'},
    fact(toned('faint', all.length ? 'What differs:' : 'No label or stated fact tells them apart.')),
    all.map(([key, before, after]) => fact(html('b', {}, key), ` ${before} \u2192 ${after}`)),
  );
}

const outlierWarnings = (app, ...configs) =>
  configs.map(
    ({name}) =>
      app.tracks.some(({rows}) => rows.some(row => row.outlier && row.config === name)) &&
      `The history sets ${name} aside as an outlier: a steady neighbour would be a fairer side.`,
  );

/* The page computes nothing, so for a pair that it was not given it has only each side's own time. */
function unheldPairCard(app, base, test) {
  const time = ({name, summary}) =>
    `${name}: ${seconds(summary.time_s)}${summary.clock ? ` of ${clockName(summary.clock)}` : ''}`;
  const turnRound = () => jump({at: 'compare', test: base.name, base: test.name});
  const command = `${app.explainCommand} --baseline ${base.shell_word} --where config=${test.shell_word}`;
  return wideCard(
    `${test.name} against ${base.name}`,
    '',
    [base, test].map(side => html('p', {class: 'lead'}, time(side))),
    whatDiffers(app, base, test),
    warnings(
      base.cohort !== test.cohort &&
        'They differ in work or machine, so their times say nothing about the code.',
      app.measures[0].best.about(test.name, base.name),
      outlierWarnings(app, base, test),
    ),
    html(
      'p',
      {},
      'This report does not hold why this pair differs. ',
      pairOf(app, {base_config: test.name, config: base.name}) && [
        link('It has it the other way round.', turnRound),
        ' ',
      ],
      base.shell_word && test.shell_word
        ? 'This command says why:'
        : 'Make the report with --baseline to have it.',
    ),
    base.shell_word && test.shell_word && html('pre', {class: 'command'}, command),
  );
}

function pairTable(app, pair) {
  const {whole, rows} = pair;
  const ordered = distinct([
    whole,
    ...remainderRow(pair, 'delta_s'),
    ...unplacedRow(app, pair, pair.base, pair.config),
    ...rows.filter(row => toneOf(row.verdict)),
    ...rows.filter(isChange),
    ...rows,
  ]);
  return wideCard(
    `${capital(app.noun)} by ${app.noun}`,
    `Medians over the repeats, the slower and faster ${app.noun}s first.`,
    dataTable('pair', ordered, [partColumn(app), ownerColumn, ...changeColumns(), placeColumn], {
      source: pair,
      amount: {of: ofParts(row => row.delta_s), words: time => `${seconds(time, signed)} in all`},
    }),
    termKey(ordered),
    verdictKey(rows.map(row => row.verdict)),
    placeKey(rows),
  );
}

function pairCards(app, base, test) {
  if (base === test) return wideCard(test.name, 'Choose two different configs.');
  const pair = pairOf(app, {base_config: base.name, config: test.name});
  if (!pair) return [unheldPairCard(app, base, test), threadsCards(base, test)];
  const {whole, ledger} = pair;
  const deeper = () => [threadsCards(base, test), pairTable(app, pair)];
  return [
    wideCard(
      `Why ${test.name} differs from ${base.name}`,
      '',
      changeLead(
        whole.clock,
        whole.base_time_s,
        whole.time_s,
        whole.change_pct,
        verdictWord(whole.verdict),
      ),
      whatDiffers(app, base, test),
      warnings(pair.warnings, outlierWarnings(app, base, test)),
      caption('The rows add up to the whole run.', meansRemark(base, test)),
      waterfall(app, {...ledger, notes: [...ledger.notes, ...pair.notes, ...pair.answer.notes]}),
    ),
    app.isSweep ? folded(app, 'parts', `this pair by ${app.noun} and by thread`, deeper) : deeper(),
  ];
}

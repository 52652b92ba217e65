/* The section that sets two configs side by side, and the comparison that they are part of. */

const verdictColour = verdict => (toneOf(verdict) ? shade(toneOf(verdict), 1) : 'var(--others)');
const isChange = row => !['same', 'unclear', 'unlike', 'below_resolution'].includes(row.verdict);
const deltaAmount = {
  of: ofParts(row => row.delta_s),
  words: time => `${seconds(time, signed)} in all`,
};

function wholeRunChart(app, {base, baseShort, pairs, clock}) {
  const baseTime = pairs[0].whole.base_time_s;
  const bar = (name, config, time, colour) => ({
    name,
    value: time,
    colour,
    ...rangeOf(config, app.whole, time),
    tip: `${config.name}\n${timeTip(config, app.whole, time)}`,
  });
  const choose = ({name, pair}) =>
    pair ? link(name, () => jump({at: 'compare', test: pair.name, base: base.name})) : name;
  return rangeChart({
    xTitle: `${clockName(clock)} (s)`,
    guide: baseTime,
    columns: [
      {...textColumn('Config', row => row.name), show: choose},
      numberColumn('Time (s)', row => row.value, 2),
      numberColumn('Change (%)', row => row.pair?.whole.change_pct, 1, signed),
      verdictColumn('Verdict', row => row.pair?.whole.verdict),
      differsColumn(row => row.pair?.whole.differs),
    ],
    rows: [
      bar(`${baseShort} (baseline)`, base, baseTime, 'var(--outside)'),
      ...pairs.map(pair => ({
        pair,
        ...bar(pair.short, pair.config, pair.whole.time_s, verdictColour(pair.whole.verdict)),
      })),
    ],
  });
}

function changeCell(loop, pair) {
  const row = pair.of.get(loop);
  if (!row) return null;
  const tip = `${seconds(row.base_time_s)} \u2192 ${timeTip(pair.config, loop, row.time_s)}\n${verdictText(row.verdict)}`;
  const tone = toneOf(row.verdict),
    text = signed(row.change_pct, 0);
  if (!tone) return {text: VERDICTS.get(row.verdict)?.sign || text, tip, style: 'unmarked'};
  const strength = 0.2 + 0.8 * Math.abs(Math.log2(row.time_s / row.base_time_s));
  return {text, tip, style: 'marked', colour: shade(tone, strength)};
}

/* Slower loops come first, then faster ones, each by the seconds of their largest change. */
function changeMap(app, {pairs, by}) {
  const [whole, ...parts] = loopsIn(app, pairs);
  const largest = verdict => loop =>
    greatest(
      pairs
        .map(({of}) => of.get(loop))
        .filter(row => row?.verdict === verdict)
        .map(row => Math.abs(row.delta_s)),
    );
  const telling = distinct([
    whole,
    ...largestFirst(parts, largest('slower')),
    ...largestFirst(parts, largest('faster')),
  ]);
  const slowerLeftOut = sum(pairs, pair => pair.slowerLeftOut);
  return heatMap('changes', {
    loops: distinct([...telling, ...parts]),
    telling: telling.length,
    columns: pairs,
    axis: by || 'Config',
    cell: changeCell,
    cut: hidden => [
      hidden.length > 0 &&
        `Not shown: ${counted(hidden.length, 'loop')}, none of them slower or faster. `,
      pairs.some(pair => pair.leftOut) &&
        `This report leaves out the coolest loops, and so the empty cells; ${slowerLeftOut || 'none'} of those are slower.`,
    ],
    key: [
      ramp(
        'half the time',
        [shade('good', 1), shade('good', 0), shade('bad', 1)],
        'twice the time',
        'only slower and faster are coloured',
      ),
      verdictKey(pairs.flatMap(({rows}) => rows.map(row => row.verdict))),
    ],
  });
}

/* Where there are too many to draw, those that are slower in the whole or in a part come first. */
function inDrawingOrder(pairs) {
  if (pairs.length < MOST_BARS) return pairs;
  const loss = ({rows}) => greatest(rows.map(row => (row.verdict === 'slower' ? row.delta_s : NaN)));
  const slower = pairs.filter(({whole}) => whole.verdict === 'slower');
  return distinct([...largestFirst(slower, loss), ...largestFirst(pairs, loss), ...pairs]);
}

function comparisonCards(app, asStored) {
  const comparison = {...asStored, pairs: inDrawingOrder(asStored.pairs)};
  const {base, baseShort, pairs} = comparison;
  const bars = [
    {name: baseShort, config: base},
    ...pairs.map(({short, config}) => ({name: short, config})),
  ];
  const repeated = bars.some(({config}) => config.summary.n > 1);
  return [
    (repeated || pairs.length > 1) &&
      wideCard(
        'Whole runs',
        `Against ${base.name}.${repeated ? ' Bars are medians; whiskers span the repeats.' : ''}`,
        wholeRunChart(app, comparison),
      ),
    pairs.length > 1 &&
      wideCard(
        'Loop by config',
        `Change in time against ${base.name} (%).`,
        changeMap(app, comparison),
      ),
    wideCard('Time by loop', 'Medians, stacked up to Profiled Time.', stackedTime(app, bars)),
  ];
}

/* The differences of two configs that the program was not asked about, in the form of a pair. */
function unjudgedPair(app, base, config) {
  const difference = (loop, before, after) => ({
    loop,
    name: loop.name,
    base_time_s: before,
    time_s: after,
    delta_s: (after ?? 0) - (before ?? 0),
    change_pct: before > 0 ? 100 * (after / before - 1) : undefined,
  });
  const median = (side, loop) => side.stats.of.get(loop)?.median_s;
  const place = loop => {
    const rows = [base, config].map(side => side.stats.of.get(loop)).filter(Boolean);
    const names = distinct(rows.map(row => row.own_name || loop.name));
    return rows.some(row => row.own_name) ? names.join(' to ') : '';
  };
  const parts = loopsIn(app, [base.stats, config.stats])
    .filter(loop => loop !== app.whole)
    .map(loop => ({
      ...difference(loop, median(base, loop), median(config, loop)),
      place: place(loop),
    }));
  const whole = {
    ...difference(app.whole, base.summary.time_s, config.summary.time_s),
    clock: config.summary.clock,
  };
  if (!known(whole.time_s + whole.base_time_s)) whole.delta_s = undefined;
  const sides = ({conditions, summary}) => ({...conditions, workers: summary.workers});
  const [before, after] = [base, config].map(sides);
  return {
    base,
    config,
    whole,
    rows: [whole, ...largestFirst(parts, row => Math.abs(row.delta_s))],
    leftOut: Math.max(base.stats.leftOut ?? 0, config.stats.leftOut),
    rest: config.stats.rest - base.stats.rest,
    ledger: subtractLedgers(base.ledger, config.ledger),
    notes: [],
    warnings: ['command', 'dataset', 'cpu', 'workers']
      .filter(key => present(before[key]) && present(after[key]) && before[key] !== after[key])
      .map(key => `They differ in ${key}: ${before[key]} -> ${after[key]}`),
  };
}

const outlierWarning = (app, {name}) =>
  app.tracks.some(({rows}) => rows.some(row => row.outlier && row.config === name)) &&
  `The history sets ${name} aside as an outlier: a steady neighbour would be a fairer side.`;

function pairCards(app, pair) {
  const {base, config, whole, ledger, comparison} = pair;
  const verdict = comparison ? verdictWord(whole.verdict) : toned('faint', 'not judged');
  const lead = changeLead(whole.clock, whole.base_time_s, whole.time_s, whole.change_pct, verdict);
  const unjudged =
    'This pair is not judged: these are plain differences, which noise may explain. ' +
    'For verdicts, make the report with --by or --baseline.';
  return [
    wideCard(
      `Why ${config.name} differs from ${base.name}`,
      '',
      lead,
      warnings(
        !comparison && unjudged,
        pair.warnings,
        [base, config].map(side => outlierWarning(app, side)),
      ),
      ledger
        ? [
            caption('The rows add up to the whole run.', meansRemark(base, config)),
            waterfall(app, ledger),
          ]
        : caption(
            'Their profiles do not divide the run alike, so only their loops can be set side by side.',
          ),
    ),
    threadsCards(base, config),
    wideCard(
      'Loop by loop',
      `Medians over the repeats, ${comparison ? 'the slower and faster loops' : 'the largest differences'} first.`,
      dataTable(
        'pair',
        distinct([
          whole,
          ...pair.rows.filter(row => toneOf(row.verdict)),
          ...pair.rows.filter(isChange),
          ...pair.rows,
        ]),
        [loopColumn, functionColumn, ...changeColumns, placeColumn],
        {
          source: pair,
          amount: deltaAmount,
        },
      ),
      verdictKey(pair.rows.map(row => row.verdict)),
      placeKey(pair.rows),
      notes(pair.notes, comparison ? app.answers.compare.notes : []),
    ),
  ];
}

/* Until the reader chooses a baseline, each config has its own. */
function chosenSides(app, configs) {
  const worst = app.regressions && pairOf(app, worstChange(app)).config;
  const test = chosen(
    'test',
    configs,
    (app.isTimeline && latestConfig(app)) || worst || app.ranking[1],
  );
  const others = configs.filter(config => config !== test);
  const own =
    app.pairs.find(({config}) => config === test)?.base ??
    app.ranking.find(config => config !== test);
  return [view.get('base') === test.name ? test : chosen('base', others, own), test];
}

function compareSection(app) {
  const configs = distinct([...app.configs.values(), ...app.comparisons.map(({base}) => base)]);
  if (configs.length < 2) return null;
  const [base, test] = chosenSides(app, configs);
  const judged = app.pairs.find(pair => pair.base === base && pair.config === test);
  const comparison =
    judged?.comparison ??
    app.comparisons.find(
      each => each.base === test || each.pairs.some(({config}) => config === test),
    );
  const enter = ({pairs, worst}) => ({
    comparison: null,
    base: null,
    test: nearest(pairs, test.name, worst).name,
  });
  return section(
    'compare',
    heading(
      'Compare',
      comparison &&
        app.comparisons.length > 1 &&
        chooser('comparison', 'Comparison', app.comparisons, comparison, enter),
      chooser('test', 'Config', configs, test),
      chooser('base', 'against', configs, base, () => ({test: test.name})),
    ),
    warnings(app.answers.compare.warnings),
    cards(
      pairCards(app, judged ?? unjudgedPair(app, base, test)),
      comparison && !app.isTimeline && comparisonCards(app, comparison),
    ),
  );
}

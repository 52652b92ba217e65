/* The section that sets two configs side by side, and the comparison that they are part of. */

const verdictColour = verdict => (toneOf(verdict) ? shade(toneOf(verdict), 1) : 'var(--others)');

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
    xTitle: timeHeading(clockName(clock)),
    guide: baseTime,
    columns: [
      {...textColumn('Config', row => row.name), show: choose},
      timeColumn('Time', row => row.value),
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

function changeCell(part, pair) {
  const row = pair.of.get(part);
  if (!row) return null;
  const tip = `${seconds(row.base_time_s)} \u2192 ${timeTip(pair.config, part, row.time_s)}\n${verdictText(row.verdict)}`;
  const tone = toneOf(row.verdict),
    text = signed(row.change_pct, 0);
  if (!tone) return {text: VERDICTS.get(row.verdict)?.sign || text, tip, style: 'unmarked'};
  const strength = 0.2 + 0.8 * Math.abs(Math.log2(row.time_s / row.base_time_s));
  return {text, tip, style: 'marked', colour: shade(tone, strength)};
}

/* Slower parts come first, then faster ones, each by the seconds of their largest change. */
function changeMap(app, {pairs, by}, test) {
  const [whole, ...parts] = partsIn(app, pairs);
  const largest = verdict => part =>
    greatest(
      pairs
        .map(({of}) => of.get(part))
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
    parts: distinct([...telling, ...parts]),
    telling: telling.length,
    columns: pairs,
    axis: by || 'Config',
    cell: changeCell,
    configName: test.name,
    cut: hidden => [
      hidden.length > 0 &&
        `Not shown: ${counted(hidden.length, app.noun)}, none of them slower or faster. `,
      pairs.some(pair => pair.leftOut) &&
        `This report leaves out the shortest ${app.noun}s, and so the empty cells; ${slowerLeftOut || 'none'} of those are slower.`,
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

function comparisonCards(app, asStored, test) {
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
        `${capital(app.noun)} by config`,
        `Change in time against ${base.name} (%).`,
        changeMap(app, comparison, test),
      ),
    stackedCard(app, bars),
  ];
}

/* A sweep opens on why its winner wins, and anything else on its worst regression. */
function usualTest(app) {
  const [fastest, next] = app.leaders;
  if (app.isTimeline) return latestConfig(app);
  if (app.isSweep && app.pairs.some(({config}) => config === fastest)) return fastest;
  return app.regressions && !app.isSweep ? pairOf(app, worstChange(app)).config : next;
}

/* Until the reader chooses a baseline, each config has its own, or else the fastest of its cohort. */
function chosenSides(app, configs) {
  const test = chosen('test', configs, usualTest(app));
  const others = configs.filter(config => config !== test);
  const own =
    app.pairs.find(({config}) => config === test)?.base ??
    app.ranking.find(config => config !== test && config.cohort === test.cohort);
  return [view.get('base') === test.name ? test : chosen('base', others, own), test];
}

function compareSection(app) {
  const configs = distinct([...app.chosen, ...app.comparisons.map(({base}) => base)]);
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
    warnings(app.answers.compare.warnings, app.answers.extra_pairs.warnings),
    cards(
      pairCards(app, base, test),
      comparison &&
        !app.isTimeline &&
        folded(app, 'others', `every config against ${comparison.base.name}`, () =>
          comparisonCards(app, comparison, test),
        ),
    ),
  );
}

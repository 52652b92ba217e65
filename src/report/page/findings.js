/* What the report leads with: up to four findings for each app. */

const LEVERS = new Map([
  ['vectorise', 'Full vectorisation'],
  ['scalar_integer', 'Removing scalar integer work'],
  ['balance', 'Perfect load balance'],
  ['scale', 'Perfect scaling'],
]);

function finding(title, lead, ...sentences) {
  return html(
    'div',
    {class: 'card finding'},
    html('h4', {}, title),
    html('p', {class: 'lead'}, lead),
    sentences.map(words => words && html('p', {}, words)),
  );
}
const toned = (tone, text) => html('span', {class: tone}, text);

function bestFinding(app) {
  const ranked = app.ranking.filter(config => known(config.summary.time_s));
  if (!ranked.length) return null;
  const [best, next] = ranked.map(config => config.summary);
  const time = `${seconds(best.time_s)} of ${clockName(best.clock)}`;
  if (!next) {
    const outside = ranked[0].stats.of.get(app.outside)?.coverage_pct;
    return finding(
      'Whole run',
      time,
      best.n > 1 && `The median of ${best.n} runs, with a spread of ${fixed(best.spread_pct, 2)}%.`,
      known(outside) && `${fixed(outside, 0)}% of it is outside the listed loops.`,
    );
  }
  return finding(
    'Best config',
    best.config,
    `${time}, the fastest of ${ranked.length}.`,
    `Next is ${next.config}, at ${seconds(next.time_s)}.`,
    app.answers.best.warnings.map(warning => `${warning}.`),
  );
}

const allPairs = app => app.comparisons.flatMap(comparison => comparison.pairs);
const worstPair = pairs =>
  largest(
    pairs.filter(pair => pair.whole.verdict === 'slower'),
    pair => pair.whole.change_pct,
  ) ??
  largest(pairs, pair => pair.whole.change_pct) ??
  pairs[0];

function regressionFinding(app) {
  const pairs = allPairs(app);
  if (!pairs.length) return null;
  const slowerParts = pair =>
    pair.rows.filter(row => row.verdict === 'slower' && row !== pair.whole);
  const slower = pairs.filter(pair => pair.whole.verdict === 'slower');
  const of = `of ${counted(pairs.length, 'config')}`;
  const warned = app.answers.compare.warnings.length > 0 && 'See the warnings under Compare.';
  if (slower.length) {
    const worst = worstPair(slower),
      cause = largest(slowerParts(worst), row => row.delta_s);
    return finding(
      'Regressions',
      toned('bad', `${slower.length} ${of} slower`),
      `${worst.name} takes ${fixed(worst.whole.change_pct, 1)}% longer than ${worst.base.name}.`,
      cause && ['The largest loss is ', loopLink(cause.loop), `, ${seconds(cause.delta_s)}.`],
      warned,
    );
  }
  const loops = pairs.flatMap(slowerParts),
    worst = largest(loops, row => row.delta_s);
  const affected = pairs.filter(pair => slowerParts(pair).length || pair.slowerLeftOut).length;
  const whole = pairs.some(pair => known(pair.whole.change_pct))
    ? 'No whole run is slower.'
    : 'The whole runs have no times.';
  if (!affected)
    return finding(
      'Regressions',
      toned('good', `None in ${counted(pairs.length, 'config')}`),
      `${whole} No loop is slower than in its baseline.`,
      warned,
    );
  return finding(
    'Regressions',
    `Slower parts in ${affected} ${of}`,
    whole,
    worst && [
      'The largest loss is ',
      loopLink(worst.loop),
      `, ${seconds(worst.delta_s)} in ${worst.config}.`,
    ],
    warned,
  );
}

const worstSeries = app => largest(app.series, ({last}) => -last.whole.efficiency) ?? app.series[0];

function scalingFinding(app) {
  const series = worstSeries(app);
  if (!known(series?.last.whole.efficiency)) return null;
  const {whole, rows, workers} = series.last;
  const [cause, next] = largestFirst(
    rows.filter(row => row !== whole && row.lost_s >= 0.005),
    row => row.lost_s,
  );
  return finding(
    'What stops scaling',
    `Efficiency ${fixed(whole.efficiency, 2)} on ${counted(workers, 'worker')}`,
    app.series.length > 1 && `The lowest of ${app.series.length} series: ${series.name}.`,
    whole.lost_s >= 0.005 && cause
      ? [
          `${seconds(whole.lost_s)} of ${seconds(whole.time_s)} are lost. `,
          loopLink(cause.loop),
          ` loses ${seconds(cause.lost_s)}`,
          next && [', ', loopLink(next.loop), ` ${seconds(next.lost_s)}`],
          '.',
        ]
      : whole.lost_s < 0.005 && 'No time is lost against the ideal.',
  );
}

/* Advice is for a loop's main assembly version; this is for all of them, where that is more. */
const gainOfAllVersions = row =>
  row.total_gain_bound - row.gain_bound >= 0.005 ? row.total_gain_bound : null;

function adviceFinding(app) {
  // Compare reports lack the columns that advice rests on, so the fastest config may have none.
  const config = app.ranking.find(({advice}) => advice.some(row => isListed(row.loop)));
  if (!config) return null;
  const row = config.advice.find(each => isListed(each.loop));
  const gain = known(row.gain_bound)
    ? `up to ${fixed(row.gain_bound, 2)}\u00d7 on the whole run`
    : 'nearly the whole run';
  const run = app.ranking.length > 1 ? config.name : 'the run';
  return finding(
    'Optimise first',
    loopLink(row.loop),
    `${LEVERS.get(row.lever)} would gain ${gain}.`,
    `That code is ${fixed(row.coverage_pct, 1)}% of ${run}.`,
    known(gainOfAllVersions(row)) &&
      `With all its assembly versions, ${fixed(row.total_gain_bound, 2)}\u00d7.`,
  );
}

function findingsOf(app) {
  const cards = [bestFinding, regressionFinding, scalingFinding, adviceFinding]
    .map(find => find(app))
    .filter(Boolean);
  return html(
    'div',
    {class: 'findings'},
    cards.length ? cards : finding('Whole run', 'No times', 'These runs state no time.'),
  );
}

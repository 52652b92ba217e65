/* What the report leads with: the program's findings on each app, put into words. */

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
  const ranked = app.ranking.filter(config => known(config.summary.rank));
  if (!ranked.length) return null;
  const [best, next] = ranked.map(config => config.summary);
  const time = `${seconds(best.time_s)} of ${clockName(best.clock)}`;
  if (!next) {
    const outside = ranked[0].stats.of.get(app.outside)?.coverage_pct;
    return finding(
      'Whole run',
      time,
      best.n > 1 && `The median of ${best.n} runs, with a spread of ${fixed(best.spread_pct, 2)}%.`,
      known(outside) && `${fixed(outside, 0)}% of Profiled Time is outside the listed loops.`,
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

const partLink = part => (typeof part === 'string' ? html('code', {}, part) : loopLink(part));

const largestLoss = ({part, seconds: lost}, where = '') => [
  'The largest loss is ',
  partLink(part),
  `, ${seconds(lost)}${where}.`,
];

function regressionFinding(app) {
  if (!app.regressions) return null;
  const {pairs, timed, slower, with_slower_parts: affected, worst, worst_part} = app.regressions;
  const configs = counted(pairs, 'config');
  const warned = app.answers.compare.warnings.length > 0 && 'See the warnings under Compare.';
  if (slower)
    return finding(
      'Regressions',
      toned('bad', `${slower} of ${configs} slower`),
      `${worst.config} takes ${fixed(worst.change_pct, 1)}% longer than ${worst.base_config}.`,
      worst.cause && largestLoss(worst.cause),
      warned,
    );
  const whole = timed ? 'No whole run is slower.' : 'The whole runs have no times.';
  if (!affected)
    return finding(
      'Regressions',
      toned('good', `None in ${configs}`),
      `${whole} No loop is slower than in its baseline.`,
      warned,
    );
  return finding(
    'Regressions',
    `Slower parts in ${affected} of ${configs}`,
    whole,
    largestLoss(worst_part.slower_part, ` in ${worst_part.config}`),
    warned,
  );
}

function scalingFinding(app) {
  const loss = app.worstSeries?.loss;
  if (!known(loss?.efficiency)) return null;
  const [cause, next] = loss.causes;
  return finding(
    'What stops scaling',
    `Efficiency ${fixed(loss.efficiency, 2)} on ${counted(loss.workers, 'worker')}`,
    app.series.length > 1 && `The lowest of ${app.series.length} series: ${app.worstSeries.name}.`,
    loss.is_ideal
      ? 'No time is lost against the ideal.'
      : cause && [
          `${seconds(loss.lost_s)} of ${seconds(loss.time_s)} are lost. `,
          partLink(cause.part),
          ` loses ${seconds(cause.seconds)}`,
          next && [', ', partLink(next.part), ` ${seconds(next.seconds)}`],
          '.',
        ],
  );
}

function adviceFinding(app) {
  const advice = app.firstAdvice;
  if (!advice) return null;
  const gain = known(advice.gain_bound)
    ? `up to ${fixed(advice.gain_bound, 2)}\u00d7 on the whole run`
    : 'nearly the whole run';
  const run = app.ranking.length > 1 ? advice.config : 'the run';
  return finding(
    'Optimise first',
    loopLink(advice.loop),
    `${LEVERS.get(advice.lever)} would gain ${gain}.`,
    `That code is ${fixed(advice.coverage_pct, 1)}% of ${run}.`,
    known(advice.all_versions_gain) &&
      `With all its assembly versions, ${fixed(advice.all_versions_gain, 2)}\u00d7.`,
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

/* How numbers and verdicts are written, the same everywhere on the page. */

const fixed = (value, digits) =>
  known(value)
    ? value
        .toFixed(digits)
        .replace(/^-(?=[0.]+$)/, '')
        .replace('-', '\u2212')
    : '';
const signed = (value, digits) =>
  (value > 0 && Number(fixed(value, digits)) ? '+' : '') + fixed(value, digits);

/* Four significant digits, but every digit before the point, and at most `most` after it. */
function significant(value, format = fixed, most = 12) {
  const decimals = 3 - Math.floor(Math.log10(Math.abs(value)));
  return Math.abs(value) < 10 ** -most / 2
    ? '0'
    : format(value, Math.max(0, Math.min(most, decimals)));
}

/* How the times of an app are written, given a whole run's and the value of their last digit. Those
 * that are finer than hundredths keep four digits, in the unit that suits the whole run. */
function unitFor(time, step) {
  if (!(step < 0.01)) return {name: 's', scale: 1};
  const [name, scale] = time < 1e-3 ? ['\u00b5s', 1e6] : time < 1 ? ['ms', 1e3] : ['s', 1];
  return {name, scale, isFine: true, decimals: Math.round(-Math.log10(step * scale))};
}
let unit = unitFor(); // of the app that is being drawn
const timeFigure = (value, format = fixed) =>
  unit.isFine && known(value)
    ? significant(value * unit.scale, format, unit.decimals)
    : format(value, 2);
const timeHeading = title => `${title} (${unit.name})`;
const seconds = (value, format = fixed) =>
  known(value) ? `${timeFigure(value, format)}\u00a0${unit.name}` : 'no time';

const percent = value => (known(value) ? `${signed(value, 1)}%` : '');
const probability = p => (p < 0.001 ? '<0.001' : fixed(p, 3));
const counted = (count, noun) => `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`;
const dotted = (...parts) => parts.filter(Boolean).join(' \u00b7 ');

const capital = text => text.replace(/^./, letter => letter.toUpperCase());

/* "a, b, c"; "a, b or c" with the word `last`; or "a, b and 5 more" if there are over `most`. */
function listed(items, most, last = '', comma = ', ') {
  if (items.length > most)
    return `${items.slice(0, most - 1).join(comma)} and ${items.length - most + 1} more`;
  return last && items.length > 1
    ? `${items.slice(0, -1).join(comma)} ${last} ${items.at(-1)}`
    : items.join(comma);
}

/* The verdicts of comparisons and the statuses of series, by their names in the commands. */
const VERDICTS = new Map(
  [
    ['slower', '\u25b2', 'slower', 'it takes longer, beyond the threshold and the noise', 'bad'],
    ['faster', '\u25bc', 'faster', 'it takes less time, beyond the threshold and the noise', 'good'],
    ['same', '', 'same', 'any difference is within the threshold, or within rounding'],
    ['unclear', '?', 'unclear', 'past the threshold, but noise could explain it'],
    ['only_base', '\u25cb', 'gone', 'only the baseline has it'],
    ['only_test', '\u25cf', 'new', 'the baseline does not have it'],
    ['moved', '\u2194', 'moved', 'its work changed or went elsewhere, so the times do not compare'],
    ['no_baseline', '\u25cf', 'new', 'the first point of the series does not have it'],
    ['unlike', '\u2260', 'not comparable', 'the work or the machine differs'],
    ['below_resolution', '\u2013', 'too short', 'too short, or too rarely sampled, to tell'],
  ].map(([name, sign, words, meaning, tone]) => [name, {sign, words, meaning, tone}]),
);

const EFFECT_MEANINGS = {
  slower: 'worse beyond the threshold, in all pairs or more than chance would give',
  faster: 'better beyond the threshold, in all pairs or more than chance would give',
  same: 'the median ratio is within the threshold',
  unclear: 'too few of the pairs agree to rule out chance',
};

const toneOf = verdict => VERDICTS.get(verdict)?.tone;
function verdictText(verdict) {
  const {sign = '', words = ''} = VERDICTS.get(verdict) ?? {};
  return `${sign}\u00a0${words}`.trim();
}
const verdictWord = verdict => toned(toneOf(verdict), verdictText(verdict));

/* Explains those of the verdicts that occur. */
const verdictKey = (verdicts, meanings = {}) =>
  html(
    'p',
    {class: 'caption key'},
    [...VERDICTS]
      .filter(([verdict]) => verdicts.includes(verdict))
      .map(([verdict, {meaning}]) =>
        html('span', {}, html('b', {}, verdictWord(verdict)), `: ${meanings[verdict] ?? meaning}. `),
      ),
  );

const LEVERS = new Map([
  ['vectorise', 'Full vectorisation'],
  ['scalar_integer', 'Removing scalar integer work'],
  ['balance', 'Perfect load balance'],
  ['scale', 'Perfect scaling'],
  ['mpi', 'No time in MPI'],
  ['openmp', 'No time in OpenMP'],
  ['math', 'No time in maths libraries'],
  ['io', 'No time in I/O'],
  ['idle', 'No idle workers'],
  ['asleep', 'No sleep'],
  ['unprofiled', 'No unprofiled time'],
]);

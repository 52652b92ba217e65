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
const seconds = (value, format = fixed) =>
  known(value) ? `${format(value, 2)}\u00a0s` : 'no time';
const percent = value => (known(value) ? `${signed(value, 1)}%` : '');
const probability = p => (p < 0.001 ? '<0.001' : fixed(p, 3));
const counted = (count, noun) => `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`;
const dotted = (...parts) => parts.filter(Boolean).join(' \u00b7 ');

function elide(text, length) {
  const letters = [...text];
  if (letters.length <= length) return text;
  const head = Math.floor((length - 1) / 2);
  return `${letters.slice(0, head).join('')}\u2026${letters.slice(head + 1 - length).join('')}`;
}

/* The verdicts of comparisons and the statuses of series, under the names that the commands print. */
const VERDICTS = new Map([
  [
    'slower',
    {sign: '\u25b2', tone: 'bad', meaning: 'it takes longer, beyond the threshold and the noise'},
  ],
  [
    'faster',
    {
      sign: '\u25bc',
      tone: 'good',
      meaning: 'it takes less time, beyond the threshold and the noise',
    },
  ],
  ['same', {sign: '', meaning: 'any difference is within the threshold, or within rounding'}],
  ['unclear', {sign: '?', meaning: 'past the threshold, but noise could explain it'}],
  ['only_base', {sign: '\u25cb', meaning: 'only the baseline has it'}],
  ['only_test', {sign: '\u25cf', meaning: 'the baseline does not have it'}],
  [
    'moved',
    {
      sign: '\u2194',
      meaning: 'its work changed or went to another loop, so the times do not compare',
    },
  ],
  ['no_baseline', {sign: '\u25cf', meaning: 'the base of the series does not have it'}],
  ['unlike', {sign: '\u2260', meaning: 'not judged, as the work or the machine differs'}],
  ['below_resolution', {sign: '\u2013', meaning: 'too short, or too rarely sampled, to tell'}],
]);

const inWords = name => name?.replaceAll('_', ' ') ?? '';
const toneOf = verdict => VERDICTS.get(verdict)?.tone;
const verdictText = verdict =>
  VERDICTS.has(verdict) ? `${VERDICTS.get(verdict).sign}\u00a0${inWords(verdict)}`.trim() : '';
const verdictWord = verdict =>
  html('span', {class: toneOf(verdict), tip: VERDICTS.get(verdict)?.meaning}, verdictText(verdict));

/* Explains those of the verdicts that occur. */
const verdictKey = verdicts =>
  html(
    'p',
    {class: 'caption key'},
    [...VERDICTS]
      .filter(([verdict]) => verdicts.includes(verdict))
      .map(([verdict, {meaning}]) =>
        html('span', {}, html('b', {}, verdictWord(verdict)), `: ${meaning}. `),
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

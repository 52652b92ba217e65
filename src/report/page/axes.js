/* An axis has share(value), from 0 to 1, and ticks(room): those {value, text} that fit in so many
 * pixels. */

const LETTER_WIDTH = 7;

function spaced(ticks, share, room) {
  const gap = ((greatest(ticks.map(tick => tick.text.length)) + 1.5) * LETTER_WIDTH) / room;
  const kept = [];
  for (const tick of ticks)
    if (!kept.length || share(tick.value) - share(kept.at(-1).value) >= gap) kept.push(tick);
  return kept;
}

/* Ticks are written as their values times `scale`. */
function linearAxis(low, high, scale = 1) {
  if (!(high > low)) [low, high] = known(low) ? [low, low + 1] : [0, 1];
  const rough = (high - low) / 6,
    power = 10 ** Math.floor(Math.log10(rough));
  const step = power * [1, 2, 5, 10].find(factor => factor * power >= rough * (1 - 1e-9));
  // An end that is just past a tick does not earn another.
  const first = Math.floor(low / step + 0.3),
    last = Math.ceil(high / step - 0.3);
  [low, high] = [Math.min(low, first * step), Math.max(high, last * step)];
  const share = value => (value - low) / (high - low);
  const all = Array.from({length: last - first + 1}, (_, i) => (first + i) * step || 0).map(
    value => ({
      value,
      text: (value * scale).toLocaleString('en', {maximumFractionDigits: 6}).replace('-', '\u2212'),
    }),
  );
  const even = all.filter((_, i) => (first + i) % 2 === 0);
  return {share, ticks: room => (spaced(all, share, room).length < all.length ? even : all)};
}

const timeAxis = (low, high) => linearAxis(low, high, unit.scale);

/* With ticks at `marks`, else at powers of two. */
function logAxis(low, high, marks) {
  if (!marks) {
    const first = Math.floor(Math.log2(low) + 0.02),
      last = Math.ceil(Math.log2(high) - 0.02);
    marks = Array.from({length: last - first + 1}, (_, i) => 2 ** (first + i));
    [low, high] = [Math.min(low, marks[0]), Math.max(high, marks.at(-1))];
  }
  const share = value => (high > low ? Math.log(value / low) / Math.log(high / low) : 0.5);
  const all = marks.map(value => ({value, text: `${+value.toPrecision(3 + (value >= 1) * 6)}`}));
  return {share, ticks: room => spaced(all, share, room)};
}

/* With ticks at 1, 2 and 5 times the powers of ten, in the unit of the times. */
function timeLogAxis(low, high) {
  const first = Math.floor(Math.log10(low * unit.scale)),
    last = Math.ceil(Math.log10(high * unit.scale));
  const all = Array.from({length: last - first + 1}, (_, i) => 10 ** (first + i)).flatMap(power => [
    power,
    2 * power,
    5 * power,
  ]);
  const marks = all.filter(
    (_, i) => !(all[i + 1] <= low * unit.scale || all[i - 1] >= high * unit.scale),
  );
  const {share, ticks} = logAxis(marks[0], marks.at(-1), marks);
  return {
    share: value => share(value * unit.scale),
    ticks: room => ticks(room).map(({value, text}) => ({value: value / unit.scale, text})),
  };
}

/* A logarithmic axis that always has a tick at 1, and spaces the others outwards from there. */
function ratioAxis(low, high) {
  const steps = high / low < 4 ? [1.1, 1.25, 1.5, 2, 3] : [2, 4, 10, 25, 100, 1000];
  const {share} = logAxis(low / 1.05, high * 1.05, []);
  const outwards = (values, distance, room) =>
    spaced(
      [1, ...values.filter(value => value >= low / 1.05 && value <= high * 1.05)].map(value => ({
        value,
        text: `${+value.toPrecision(value < 1 ? 2 : 4)}`,
      })),
      distance,
      room,
    );
  return {
    share,
    ticks: room => [
      ...outwards(
        steps.map(step => 1 / step),
        value => -share(value),
        room,
      ).slice(1),
      ...outwards(steps, share, room),
    ],
  };
}

/* Of the indices of names. */
function namedAxis(names) {
  const share = index => (index + 0.5) / names.length;
  const all = names.map((name, value) => ({value, text: name}));
  return {share, ticks: room => spaced(all, share, room * 0.7)};
}

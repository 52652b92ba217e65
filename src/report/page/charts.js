/* Line, bar and range charts, as SVG. A pen is {colour, shape}. */

const HALF_WIDTH = 580,
  FULL_WIDTH = 1200,
  LETTER_WIDTH = 7;
const SHAPES = [
  'M-4 0a4 4 0 1 0 8 0a4 4 0 1 0-8 0',
  'M-3.5-3.5h7v7h-7z',
  'M0-4.5l4.5 8h-9z',
  'M0-5l5 5-5 5-5-5z',
  'M0 4.5l4.5-8h-9z',
  'M4.5 0l-8 4.5v-9z',
  'M-4.5 0l8 4.5v-9z',
];
const SERIES_COLOURS = 6,
  BLOCK = 'M-6-6h12v12h-12z';

const marker = (pen, x, y, tip) =>
  svg('path', {d: pen.shape, fill: pen.colour, transform: `translate(${x} ${y})`, tip});
const label = (x, y, anchor, text, attributes = {}) =>
  svg('text', {x, y, 'text-anchor': anchor, 'dominant-baseline': 'middle', ...attributes}, text);
const segment = (x1, y1, x2, y2, attributes) => svg('line', {x1, y1, x2, y2, ...attributes});
const canvas = (width, height, name, ...content) =>
  svg('svg', {viewBox: `0 0 ${width} ${height}`, role: 'img', 'aria-label': name}, content);

const legend = entries =>
  html(
    'div',
    {class: 'legend'},
    entries.map(({pen, title}) =>
      html('span', {}, svg('svg', {viewBox: '-7 -7 14 14'}, marker(pen, 0, 0)), title),
    ),
  );

/* An axis has ticks ({value, text}) and share(value), from 0 to 1. */

function linearAxis(low, high) {
  if (!(high > low)) [low, high] = known(low) ? [low, low + 1] : [0, 1];
  const rough = (high - low) / 6,
    power = 10 ** Math.floor(Math.log10(rough));
  const step = power * [1, 2, 5, 10].find(factor => factor * power >= rough * (1 - 1e-9));
  // An end that is just past a tick does not earn another.
  const first = Math.floor(low / step + 0.3),
    last = Math.ceil(high / step - 0.3);
  [low, high] = [Math.min(low, first * step), Math.max(high, last * step)];
  const ticks = Array.from({length: last - first + 1}, (_, i) => (first + i) * step || 0).map(
    value => ({
      value,
      text: Number(value.toPrecision(10)).toLocaleString('en', {maximumFractionDigits: 6}),
    }),
  );
  return {ticks, share: value => (value - low) / (high - low)};
}

/* With ticks at `marks`, else at powers of two; those that would crowd are dropped. */
function logAxis(low, high, marks) {
  if (!marks) {
    const first = Math.floor(Math.log2(low) + 0.02),
      last = Math.ceil(Math.log2(high) - 0.02);
    marks = Array.from({length: last - first + 1}, (_, i) => 2 ** (first + i));
    [low, high] = [Math.min(low, marks[0]), Math.max(high, marks.at(-1))];
  }
  const share = value => (high > low ? Math.log(value / low) / Math.log(high / low) : 0.5);
  return {
    ticks: spaced(
      marks.map(value => ({value, text: `${+value.toPrecision(6)}`})),
      share,
      0.06,
    ),
    share,
  };
}

function namedAxis(names) {
  const share = index => (index + 0.5) / names.length;
  const ticks = names.map((name, value) => ({value, text: elide(name, 20)}));
  const room = ((greatest(ticks.map(tick => tick.text.length)) + 2) * LETTER_WIDTH) / FULL_WIDTH;
  return {ticks: spaced(ticks, share, room), share};
}

function spaced(ticks, share, room) {
  const kept = [];
  for (const tick of ticks)
    if (!kept.length || share(tick.value) - share(kept.at(-1).value) >= room) kept.push(tick);
  return kept;
}

/* A line is {pen, title, points, thick}; a point is {x, y, tip}, with `low` and `high` for a
 * whisker and `alone` to stay off the line. A guide is {text, points}. */
function lineChart({width = HALF_WIDTH, x, xTitle, y, yTitle, lines, guide}) {
  const height = 300,
    left = 58,
    right = width - 16,
    top = 12,
    bottom = height - 44;
  const across = value => left + x.share(value) * (right - left);
  const up = value => bottom - y.share(value) * (bottom - top);
  const path = points => points.map(point => `${across(point.x)},${up(point.y)}`).join(' ');
  const draw = ({pen, points, thick}) => [
    svg('polyline', {
      points: path(points.filter(point => !point.alone)),
      fill: 'none',
      stroke: pen.colour,
      'stroke-width': thick ? 3 : 1.5,
    }),
    points.map(point => [
      point.high > point.low &&
        segment(across(point.x), up(point.low), across(point.x), up(point.high), {
          stroke: pen.colour,
        }),
      marker(pen, across(point.x), up(point.y), point.tip),
    ]),
  ];
  const end = guide?.points.at(-1);
  return [
    canvas(
      width,
      height,
      `${yTitle} against ${xTitle}`,
      y.ticks.map(tick => [
        segment(left, up(tick.value), right, up(tick.value), {class: 'grid'}),
        label(left - 8, up(tick.value), 'end', tick.text),
      ]),
      x.ticks.map(tick => [
        segment(across(tick.value), bottom, across(tick.value), bottom + 4, {class: 'grid'}),
        label(across(tick.value), bottom + 15, 'middle', tick.text),
      ]),
      label((left + right) / 2, height - 8, 'middle', xTitle, {class: 'strong'}),
      label(0, 0, 'middle', yTitle, {
        class: 'strong',
        transform: `translate(8 ${(top + bottom) / 2}) rotate(-90)`,
      }),
      guide && [
        svg('polyline', {points: path(guide.points), class: 'guide'}),
        label(across(end.x) - 6, up(end.y) - 9, 'end', guide.text),
      ],
      [...lines].reverse().map(draw),
    ),
    legend(lines),
  ];
}

/* Named rows ({name, text, open}) along one horizontal axis; draw(row, across, y) adds the marks. */
function rowChart({width, rows: allRows, x, xTitle, draw, guide}) {
  const MOST_ROWS = 60,
    NAME_LENGTH = width > HALF_WIDTH ? 40 : 26,
    STEP = 22;
  const rows = allRows.slice(0, MOST_ROWS);
  const longest = pick => greatest([0, ...rows.map(row => (pick(row) ?? '').length)]);
  const left =
    14 +
    LETTER_WIDTH *
      Math.min(
        NAME_LENGTH,
        longest(row => row.name),
      );
  const right = width - 16 - LETTER_WIDTH * longest(row => row.text);
  const bottom = rows.length * STEP + 4;
  const across = value => left + x.share(value) * (right - left);
  return [
    canvas(
      width,
      bottom + 42,
      xTitle,
      x.ticks.map(tick => [
        segment(across(tick.value), 0, across(tick.value), bottom, {class: 'grid'}),
        label(across(tick.value), bottom + 12, 'middle', tick.text),
      ]),
      label((left + right) / 2, bottom + 33, 'middle', xTitle, {class: 'strong'}),
      rows.map((row, index) => {
        const y = (index + 0.5) * STEP;
        return [
          label(left - 10, y, 'end', elide(row.name, NAME_LENGTH), {
            class: row.open ? 'opens' : 'strong',
            tip: row.name,
            onclick: () => row.open?.(),
          }),
          draw(row, across, y),
          label(width, y, 'end', row.text, {class: 'strong'}),
        ];
      }),
      known(guide) && segment(across(guide), 0, across(guide), bottom, {class: 'guide'}),
    ),
    firstOf(rows, allRows),
  ];
}

const bar = (from, to, y, colour, tip) =>
  svg('rect', {
    x: Math.min(from, to),
    width: Math.abs(to - from),
    y: y - 7.5,
    height: 15,
    fill: colour,
    tip,
  });

/* Bars from zero to `value`, each with a whisker from `low` to `high`. */
function rangeChart({rows, xTitle, guide, width = HALF_WIDTH}) {
  const values = [0, guide, ...rows.flatMap(row => [row.value, row.low, row.high])];
  return rowChart({
    width,
    rows,
    xTitle,
    guide,
    x: linearAxis(least(values), greatest(values)),
    draw: (row, across, y) =>
      known(row.value) && [
        bar(across(0), across(row.value), y, row.colour, row.tip),
        row.high > row.low &&
          svg('path', {
            d: `M${across(row.low)} ${y - 4}v8m0-4H${across(row.high)}m0-4v8`,
            class: 'whisker',
            tip: row.tip,
          }),
      ],
  });
}

/* Each row has `parts`: {value, colour, tip}. */
function stackChart({rows, xTitle}) {
  return rowChart({
    width: FULL_WIDTH,
    rows,
    xTitle,
    x: linearAxis(0, greatest(rows.map(row => sum(row.parts, part => part.value)))),
    draw(row, across, y) {
      let end = 0;
      return row.parts
        .filter(part => part.value > 0)
        .map(part =>
          fill(
            bar(across(end), across((end += part.value)), y, part.colour, part.tip),
            {stroke: 'var(--card)'},
            [],
          ),
        );
    },
  });
}

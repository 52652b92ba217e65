/* Charts with two axes, as SVG. A pen is {colour, shape}. */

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

const numberedPen = number => ({
  colour: `var(--series-${number % SERIES_COLOURS})`,
  shape: SHAPES[(number + 2) % SHAPES.length],
});

const marker = (pen, x, y, tip) =>
  svg('path', {d: pen.shape, fill: pen.colour, transform: `translate(${x} ${y})`, tip});
const label = (x, y, anchor, text, attributes = {}) =>
  svg('text', {x, y, 'text-anchor': anchor, 'dominant-baseline': 'middle', ...attributes}, text);
const segment = (x1, y1, x2, y2, attributes) => svg('line', {x1, y1, x2, y2, ...attributes});

const penMark = pen => svg('svg', {viewBox: '-7 -7 14 14', class: 'pen'}, marker(pen, 0, 0));

const legend = entries =>
  html(
    'div',
    {class: 'legend'},
    entries.map(({pen, title}) => title && html('span', {}, penMark(pen), title)),
  );

/* Two axes, and between them draw(across, up), which turn values into places. */
function plot({width = halfRoom(), height = width < 400 ? 230 : 280, x, xTitle, y, yTitle}, draw) {
  const top = 16,
    bottom = height - 42,
    yTicks = y.ticks(2 * height);
  const left = 28 + LETTER_WIDTH * greatest(yTicks.map(tick => tick.text.length)),
    right = width - 14;
  const across = value => left + x.share(value) * (right - left);
  const up = value => bottom - y.share(value) * (bottom - top);
  return svg(
    'svg',
    {viewBox: `0 0 ${width} ${height}`, role: 'img', 'aria-label': `${yTitle} against ${xTitle}`},
    yTicks.map(({value, text}) => [
      segment(left, up(value), right, up(value), {class: 'grid'}),
      label(left - 8, up(value), 'end', text),
    ]),
    x
      .ticks(right - left)
      .map(({value, text}) => [
        segment(across(value), bottom, across(value), bottom + 4, {class: 'grid'}),
        label(across(value), bottom + 15, 'middle', text),
      ]),
    label((left + right) / 2, height - 8, 'middle', xTitle, {class: 'strong'}),
    label(0, 0, 'middle', yTitle, {
      class: 'strong',
      transform: `translate(7 ${(top + bottom) / 2}) rotate(-90)`,
    }),
    draw(across, up),
  );
}

/* A line is {pen, title, points, thick}; a point is {x, y, tip}, with `low` and `high` for a
 * whisker, `alone` to stay off the line and `bare` to have no marker. A guide is {text, points}. */
function lineChart({lines, guide, ...axes}) {
  const draw = (across, up) => {
    const path = points => points.map(point => `${across(point.x)},${up(point.y)}`).join(' ');
    const end = guide?.points.at(-1);
    return [
      guide && [
        svg('polyline', {points: path(guide.points), class: 'guide'}),
        label(across(end.x) - 6, up(end.y) - 9, 'end', guide.text),
      ],
      [...lines].reverse().map(({pen, points, thick}) => [
        svg('polyline', {
          points: path(points.filter(point => !point.alone)),
          fill: 'none',
          stroke: pen.colour,
          'stroke-width': thick ? 3 : 1.5,
        }),
        points.map(({x, y, low, high, tip, bare}) => [
          high > low && segment(across(x), up(low), across(x), up(high), {stroke: pen.colour}),
          !bare && marker(pen, across(x), up(y), tip),
        ]),
      ]),
    ];
  };
  return html('figure', {}, plot(axes, draw), legend(lines));
}

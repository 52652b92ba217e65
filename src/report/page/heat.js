/* Heat maps of loops by configs. */

/* `fill` is good, bad or neutral; `strength` runs from 0 to 1. */
const shade = (fill, strength) =>
  `rgb(var(--${fill}-fill) / ${Math.max(0, Math.min(1, strength)).toFixed(2)})`;

const ramp = (low, colours, high, remark) =>
  html(
    'p',
    {class: 'caption key'},
    low,
    html('span', {class: 'ramp', style: `background: linear-gradient(90deg, ${colours.join()})`}),
    dotted(high, remark),
  );

/* One table, for as many columns as fit side by side. */
function heatBand(loops, columns, {axis, cell}, {nameWidth, cellWidth}) {
  const titles = columns.map(column => elide(column.short, 28));
  const isUpright = greatest(titles.map(title => title.length)) * (LETTER_WIDTH + 1.5) > cellWidth;
  const draw = (loop, column) => {
    const {text, colour, tip, style} = cell(loop, column) || {};
    return html(
      'td',
      {
        class: style,
        style: colour && `background: ${colour}`,
        tip: tip && `${loop.name}\n${column.name}\n${tip}`,
      },
      text,
    );
  };
  return html(
    'table',
    {
      class: isUpright ? 'heat upright' : 'heat',
      style: `width: ${nameWidth + cellWidth * columns.length}px`,
    },
    html(
      'thead',
      {},
      html(
        'tr',
        {},
        html('td', {class: 'faint', style: `width: ${nameWidth - 4}px`}, `${axis}\u00a0\u2192`),
        columns.map((column, i) =>
          html('th', {scope: 'col', tip: column.name}, html('span', {}, titles[i])),
        ),
      ),
    ),
    html(
      'tbody',
      {},
      loops
        .filter(loop => columns.some(column => cell(loop, column)))
        .map(loop =>
          html(
            'tr',
            {},
            html('th', {scope: 'row'}, loopLink(loop)),
            columns.map(column => draw(loop, column)),
          ),
        ),
    ),
  );
}

/* `loops` down and `columns` ({name, short}) across, in several bands if they do not fit.
 * cell(loop, column) gives {text, colour, tip, style} or nothing. The first `telling` loops are
 * never hidden, and cut(hidden) says what the others come to. */
function heatMap(id, map) {
  const MOST_COLUMNS = 100,
    FIRST_LOOPS = 18,
    WIDEST_CELL = 110;
  const columns = map.columns.slice(0, MOST_COLUMNS);
  const loops = view.has(`${id}.rows`)
    ? map.loops
    : map.loops.slice(0, Math.max(FIRST_LOOPS, map.telling ?? 0));
  const hidden = map.loops.slice(loops.length);

  const widthOf = texts =>
    Math.ceil(LETTER_WIDTH * greatest([2, ...texts.map(text => text.length)]));
  const nameWidth = Math.min(widthOf(loops.map(loop => loop.name)) + 14, wideRoom() * 0.36, 280);
  const texts = loops.flatMap(loop => columns.map(column => map.cell(loop, column)?.text ?? ''));
  const room = wideRoom() - nameWidth;
  const bands = Math.ceil(columns.length / Math.max(1, Math.floor(room / (widthOf(texts) + 5))));
  const across = Math.ceil(columns.length / bands);
  const widths = {nameWidth, cellWidth: Math.min(Math.floor(room / across), WIDEST_CELL)};
  return [
    Array.from({length: Math.ceil(columns.length / across)}, (_, i) =>
      heatBand(loops, columns.slice(i * across, (i + 1) * across), map, widths),
    ),
    html(
      'p',
      {class: 'caption cut'},
      map.cut(hidden),
      ' ',
      hidden.length > 0 &&
        link(`Show ${hidden.length} more`, event => go({[`${id}.rows`]: 'all'}, event.target), {
          class: 'link on-screen',
        }),
    ),
    map.key,
    firstOf(columns, map.columns),
  ];
}

/* Heat maps of parts by configs. */

const MOST_COLUMNS = 100;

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
function heatBand(parts, columns, {axis, cell, configName}, {nameWidth, cellWidth}) {
  const titles = columns.map(column => column.short);
  const isUpright = greatest(titles.map(title => title.length)) * (LETTER_WIDTH + 1.5) > cellWidth;
  const draw = (part, column) => {
    const {text, colour, tip, style} = cell(part, column) || {};
    return html(
      'td',
      {
        class: style,
        style: colour && `background: ${colour}`,
        tip: tip && `${part.label}\n${column.name}\n${tip}`,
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
      parts
        .filter(part => columns.some(column => cell(part, column)))
        .map(part =>
          html(
            'tr',
            {},
            html('th', {scope: 'row'}, partLink(part, configName)),
            columns.map(column => draw(part, column)),
          ),
        ),
    ),
  );
}

/* `parts` down and `columns` ({name, short}) across, in several bands if they do not fit.
 * cell(part, column) gives {text, colour, tip, style} or nothing. The first `telling` parts are
 * never hidden, and cut(hidden) says what the others come to. A part opens on `configName`. */
function heatMap(id, map) {
  const FIRST_PARTS = 18,
    WIDEST_CELL = 110;
  const columns = map.columns.slice(0, MOST_COLUMNS);
  const parts = view.get(`${id}.rows`)
    ? map.parts
    : map.parts.slice(0, Math.max(FIRST_PARTS, map.telling ?? 0));
  const hidden = map.parts.slice(parts.length);

  const widthOf = texts => Math.ceil(LETTER_WIDTH * greatest([2, ...texts.map(text => text.length)]));
  const nameWidth = Math.min(widthOf(parts.map(part => part.label)) + 14, wideRoom() * 0.36, 280);
  const texts = parts.flatMap(part => columns.map(column => map.cell(part, column)?.text ?? ''));
  const room = wideRoom() - nameWidth;
  const bands = inBands(columns, room / (widthOf(texts) + 5));
  const widths = {nameWidth, cellWidth: Math.min(Math.floor(room / bands[0].length), WIDEST_CELL)};
  return [
    bands.map(band => heatBand(parts, band, map, widths)),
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

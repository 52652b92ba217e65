/* Charts of horizontal bars. They are tables, so that names wrap and pages break between rows. */

const MOST_BARS = 60;

/* The `columns` of each row, and beside them marks(row, mark). mark(from, to, attributes) spans
 * those values of the axis, which has a `share` of the `room`. */
function barTable({rows, columns: allColumns, x, xTitle, marks, guide, style = '', ...size}) {
  const columns = filledColumns(allColumns, rows);
  const {share = [0.65, 0.65, 0.65, 0.5, 0.45][columns.length] ?? 0.3, room = wideRoom()} = size;
  const ticks = x.ticks(Math.max(160, share * room - 36));
  const place = value => `${(100 * x.share(value)).toFixed(2)}%`;
  const mark = (from, to, {colour, ...attributes}, text) =>
    html(
      'span',
      {
        ...attributes,
        style:
          `left: ${place(Math.min(from, to))}; right: calc(100% - ${place(Math.max(from, to))});` +
          (colour ? ` background: ${colour}` : ''),
      },
      text,
    );
  const track = (...content) => html('td', {class: 'track'}, html('div', {}, content));
  return html(
    'table',
    {class: `rows bars ${columns.length > 2 ? 'folds' : ''} ${style}`},
    html(
      'thead',
      {},
      html(
        'tr',
        {},
        columns.map(column => html('th', {class: column.style, scope: 'col'}, column.heading)),
        html(
          'th',
          {class: 'track', scope: 'col', style: `width: ${100 * share}%`},
          xTitle,
          html(
            'div',
            {},
            ticks.map(({value, text}) => mark(value, value, {class: 'tick'}, text)),
          ),
        ),
      ),
    ),
    html(
      'tbody',
      {},
      rows.map(row =>
        html(
          'tr',
          {class: row.style},
          columns.map(column => tableCell(column, row)),
          track(
            ticks.map(({value}) => mark(value, value, {class: 'rule'})),
            marks(row, mark),
            known(guide) && mark(guide, guide, {class: 'rule guide'}),
          ),
        ),
      ),
    ),
  );
}

/* Bars from zero to each row's `value`, with a whisker from `low` to `high`. */
function rangeChart({rows: allRows, guide, ...rest}) {
  const rows = allRows.slice(0, MOST_BARS);
  const values = [0, guide, ...rows.flatMap(row => [row.value, row.low, row.high])];
  const marks = ({value, low, high, colour, tip}, mark) =>
    known(value) && [
      mark(0, value, {class: 'bar', colour, tip}),
      high > low && mark(low, high, {class: 'whisker', tip}),
    ];
  return [
    barTable({...rest, rows, guide, marks, x: timeAxis(least(values), greatest(values))}),
    firstOf(rows, allRows),
  ];
}

/* Each row has `parts`, which are laid end to end: {value, colour, tip}. */
function stackChart({rows: allRows, ...rest}) {
  const rows = allRows.slice(0, MOST_BARS);
  const marks = ({parts}, mark) => {
    let end = 0;
    return parts
      .filter(part => part.value > 0)
      .map(({value, colour, tip}) => mark(end, (end += value), {class: 'bar layer', colour, tip}));
  };
  const x = timeAxis(0, greatest(rows.map(row => sum(row.parts, part => part.value))));
  return [barTable({...rest, rows, marks, x}), firstOf(rows, allRows)];
}

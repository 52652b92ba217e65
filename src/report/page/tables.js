/* Tables that sort and filter. */

const FIRST_ROWS = 12,
  MORE_ROWS = 200;

/* A column has a heading and value(row), which sorts. show(row) may draw it, and alias(row) gives
 * more text for the filter to find. */
const textColumn = (heading, value) => ({heading, value, style: 'text'});
const wordColumn = (heading, value, show) => ({heading, value, show, style: 'word'});
const numberColumn = (heading, value, digits, format = fixed) => ({
  heading,
  value,
  style: 'number',
  show: row => format(value(row), digits),
});

const timeColumn = (title, value, format = fixed) => ({
  ...numberColumn(timeHeading(title), value),
  show: row => timeFigure(value(row), format),
});

/* A column of numbers, with a bar for the size of each among the rows. */
function withMeter(column, rows) {
  const {value, show} = column,
    full = greatest(rows.map(value));
  const meter = size =>
    html(
      'span',
      {class: 'meter'},
      html('span', {style: `width: ${size > 0 ? (100 * size) / full : 0}%`}),
    );
  return {...column, show: row => known(value(row)) && [show(row), meter(value(row))]};
}

const verdictColumn = (heading, verdict) =>
  wordColumn(
    heading,
    row => verdictText(verdict(row)),
    row => verdictWord(verdict(row)),
  );

const filledColumns = (columns, rows) =>
  columns.filter(column => rows.some(row => present(column.value(row))));
const tableCell = (column, row) =>
  html('td', {class: column.style}, (column.show ?? column.value)(row));

/* `order` is a heading after + or -. */
function sortRows(rows, columns, order) {
  const column = columns.find(({heading}) => heading === order.slice(1));
  if (!column) return rows;
  const direction = order.startsWith('-') ? -1 : 1;
  const compare = (a, b) => (typeof a === 'number' ? a - b : collator.compare(a, b));
  return [...rows].sort((first, second) => {
    const a = column.value(first),
      b = column.value(second);
    return present(a) && present(b) ? direction * compare(a, b) : present(b) - present(a);
  });
}

const plain = text => text.toLowerCase().replaceAll('\u2212', '-').replaceAll('\u00d7', 'x');

/* What a row shows, and the whole of any name that it shortens. */
const searchText = (columns, row) =>
  plain(
    columns
      .map(column => `${tableCell(column, row).textContent}\n${column.alias?.(row) ?? ''}`)
      .join('\n'),
  );

/* A word such as threads=1 stands for a whole number, and so does not find threads=16. */
function hasWord(text, word) {
  const following = text.split(word).slice(1);
  return /=[\d.]*\d$/.test(word)
    ? following.some(rest => !/^\.?\d/.test(rest))
    : following.length > 0;
}

/* Set while an app is drawn in place of another. */
let isNewApp = false;

/* Says what a table does not show: `hidden` rows, and those that its `source` left out. */
function cutNote(hidden, {source, amount, judged = 'verdict'}) {
  const leftOut = source?.leftOut ?? 0,
    count = hidden.length + leftOut;
  if (!count) return '';
  const time =
    amount && `, with ${amount.words(sum(hidden, amount.of) + (source?.leftOutTime ?? 0))}`;
  const slower = hidden.filter(row => row[judged] === 'slower').length + (source?.slowerLeftOut ?? 0);
  const absent = leftOut
    ? ` This report does not hold ${hidden.length ? `${leftOut} of them` : 'them'}.`
    : '';
  return `Not shown: ${counted(count, 'row')}${time ?? ''}${slower ? `; ${slower} slower` : ''}.${absent} `;
}

/* The view has its filter, order and length under `id`. Columns that are empty throughout are left
 * out. `source` is the section that the rows are from. `amount` has of(row), its seconds, and
 * words(seconds), for those that are not shown. `judged` is the key of a row's verdict. A table
 * that `isBare` has no filter. */
function dataTable(id, rows, allColumns, options = {}) {
  const columns = filledColumns(allColumns, rows);
  const setting = name => view.get(`${id}.${name}`) ?? '';
  const texts = new Map();
  const matches = row => {
    if (!texts.has(row)) texts.set(row, searchText(columns, row));
    return plain(setting('filter').trim())
      .split(/\s+/)
      .every(word => hasWord(texts.get(row), word));
  };
  // A filter that was typed for another app would only hide this one's rows.
  if (isNewApp && setting('filter').trim() && !rows.some(matches)) view.delete(`${id}.filter`);
  const change = (name, value) => {
    amendView({[`${id}.${name}`]: value});
    forgetDrawings();
    draw();
  };
  const sort = ({heading, style}) => {
    const [first, second] = style === 'number' ? '-+' : '+-';
    change('sort', (setting('sort') === first + heading ? second : first) + heading);
  };

  const headings = columns.map(column =>
    html(
      'th',
      {class: column.style, scope: 'col'},
      // Chromium leaves buttons out of the headings that it repeats on later sheets.
      isPrinting ? column.heading : html('button', {onclick: () => sort(column)}, column.heading),
    ),
  );
  const filter = html('input', {
    type: 'search',
    placeholder: 'Filter',
    'aria-label': 'Filter rows',
    value: setting('filter'),
    oninput: () => change('filter', filter.value),
  });
  const body = html('tbody'),
    status = html('span', {class: 'faint'}),
    cut = html('p', {class: 'caption cut'});
  const table = html(
    'div',
    {class: 'table', id: `table-${id}`},
    ((rows.length > 1 && !options.isBare) || setting('filter')) &&
      html('div', {class: 'tools'}, filter, status),
    html(
      'table',
      {class: columns.length > 3 ? 'rows folds' : 'rows'},
      html('thead', {}, html('tr', {}, headings)),
      body,
    ),
    cut,
  );

  function draw() {
    const order = setting('sort'),
      wanted = setting('filter').trim();
    const sorted = sortRows(rows, columns, order);
    const matching = wanted ? sorted.filter(matches) : sorted;
    const shown = new Set(
      matching.slice(0, Math.max(Number(setting('rows')) || 0, options.firstRows ?? FIRST_ROWS)),
    );
    const more = Math.min(matching.length - shown.size, MORE_ROWS);
    columns.forEach(({heading}, i) =>
      headings[i].setAttribute(
        'aria-sort',
        {[`+${heading}`]: 'ascending', [`-${heading}`]: 'descending'}[order] ?? 'none',
      ),
    );
    put(
      body,
      [...shown].map(row =>
        html(
          'tr',
          {},
          columns.map(column => tableCell(column, row)),
        ),
      ),
    );
    put(
      status,
      `${shown.size} of ${counted(rows.length + (options.source?.leftOut ?? 0), 'row')}`,
      wanted && html('b', {}, `, filtered by \u201c${wanted}\u201d`),
    );
    put(
      cut,
      cutNote(
        rows.filter(row => !shown.has(row)),
        options,
      ),
      more > 0 &&
        link(`Show ${more} more`, () => change('rows', shown.size + more), {
          class: 'link on-screen',
        }),
    );
  }

  draw();
  return table;
}

/* For the amount of a table that has a row for the whole run, which the others add up to. */
const ofParts = value => row => (row.part?.role === 'whole' ? 0 : value(row));

const firstOf = (shown, all) =>
  shown.length < all.length &&
  notes(
    `Only the first ${shown.length} of ${all.length} configs are drawn; narrow the report with --where.`,
  );

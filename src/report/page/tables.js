/* Tables that sort and filter, and heat maps. */

const FIRST_ROWS = 12,
  MORE_ROWS = 200;
const collator = new Intl.Collator('en', {numeric: true});

/* A column has a heading and value(row), which sorts and filters; show(row) may draw it. */
const textColumn = (heading, value, length = 44) => ({
  heading,
  value,
  show: row => html('span', {tip: value(row)}, elide(value(row) ?? '', length)),
});
const proseColumn = (heading, value) => ({heading, value, style: 'prose'});
const numberColumn = (heading, value, digits, format = fixed) => ({
  heading,
  value,
  style: 'number',
  show: row => format(value(row), digits),
});

function meterColumn(heading, value, digits, full) {
  const meter = share =>
    html(
      'span',
      {class: 'meter'},
      html('span', {style: `width: ${Math.max(0, Math.min(100, 100 * share))}%`}),
    );
  return {
    ...numberColumn(heading, value, digits),
    show: row =>
      known(value(row)) && [fixed(value(row), digits), meter(full > 0 ? value(row) / full : 0)],
  };
}

const present = value => value != null && value !== '' && !Number.isNaN(value);

function sortRows(rows, column, direction) {
  const order = (a, b) => (typeof a === 'number' ? a - b : collator.compare(a, b));
  return [...rows].sort((first, second) => {
    const a = column.value(first),
      b = column.value(second);
    return present(a) && present(b) ? direction * order(a, b) : present(b) - present(a);
  });
}

/* Columns that are empty in every row are left out. */
function dataTable(allRows, allColumns) {
  const columns = allColumns.filter(column => allRows.some(row => present(column.value(row))));
  const body = html('tbody'),
    status = html('span', {class: 'faint'});
  let rows = allRows,
    limit = FIRST_ROWS;

  const filter = html('input', {
    type: 'search',
    placeholder: 'Filter',
    'aria-label': 'Filter rows',
    oninput: draw,
  });
  const more = html(
    'button',
    {
      class: 'link',
      onclick: () => {
        limit += MORE_ROWS;
        draw();
      },
    },
    'show more',
  );
  const headings = columns.map(column =>
    html(
      'th',
      {class: column.style, scope: 'col'},
      html('button', {onclick: event => sort(column, event.target.closest('th'))}, column.heading),
    ),
  );

  function sort(column, heading) {
    const before = heading.getAttribute('aria-sort');
    const rising = before ? before === 'descending' : column.style !== 'number';
    headings.forEach(each => each.removeAttribute('aria-sort'));
    heading.setAttribute('aria-sort', rising ? 'ascending' : 'descending');
    rows = sortRows(allRows, column, rising ? 1 : -1);
    draw();
  }

  function draw() {
    const words = filter.value.toLowerCase().split(/\s+/);
    const matching = rows.filter(row => {
      const text = columns
        .map(column => column.value(row))
        .join('\n')
        .toLowerCase();
      return words.every(word => text.includes(word));
    });
    put(
      body,
      matching.slice(0, limit).map(row =>
        html(
          'tr',
          {},
          columns.map(column =>
            html('td', {class: column.style}, (column.show ?? column.value)(row)),
          ),
        ),
      ),
    );
    put(
      status,
      `${Math.min(limit, matching.length)} of ${counted(matching.length, 'row')} `,
      matching.length > limit && more,
    );
  }

  draw();
  return html(
    'div',
    {class: 'table'},
    allRows.length > 1 && html('div', {class: 'tools'}, filter, status),
    html(
      'div',
      {class: 'scroll'},
      html('table', {class: 'rows'}, html('thead', {}, html('tr', {}, headings)), body),
    ),
  );
}

/* `fill` is good, bad or neutral; `strength` runs from 0 to 1. */
const shade = (fill, strength) =>
  `rgb(var(--${fill}-fill) / ${Math.max(0, Math.min(1, strength)).toFixed(2)})`;

const ramp = (low, colours, high, remark) =>
  html(
    'p',
    {class: 'caption', style: 'margin: 8px 0 0'},
    low,
    html('span', {class: 'ramp', style: `background: linear-gradient(90deg, ${colours.join()})`}),
    high,
    remark && ` \u00b7 ${remark}`,
  );

/* Loops down, `columns` ({name, short}) across. cell(loop, column) gives {text, colour, tip, style}
 * or nothing. */
function heatMap({loops, columns, axis, cell, key}) {
  const MOST_COLUMNS = 100,
    ROWS = 18;
  const shown = columns.slice(0, MOST_COLUMNS);
  const upright = sum(shown, column => Math.min(column.short.length, 28)) > 135;
  const row = loop =>
    html(
      'tr',
      {},
      html('th', {scope: 'row'}, loopLink(loop)),
      shown.map(column => {
        const found = cell(loop, column);
        if (!found) return html('td');
        return html(
          'td',
          {
            class: found.style,
            style: found.colour && `background: ${found.colour}`,
            tip: `${loop.name}\n${column.name}\n${found.tip}`,
          },
          found.text,
        );
      }),
    );
  const body = html('tbody', {}, loops.slice(0, ROWS).map(row));
  const more = html(
    'button',
    {
      class: 'link',
      onclick: () => {
        put(body, loops.map(row));
        more.remove();
      },
    },
    `show all ${loops.length} rows`,
  );
  return [
    html(
      'div',
      {class: 'scroll'},
      html(
        'table',
        {
          class: upright ? 'heat upright' : 'heat',
          style: `max-width: ${260 + 140 * shown.length}px`,
        },
        html(
          'thead',
          {},
          html('tr', {}, html('th'), html('th', {colspan: shown.length}, axis)),
          html(
            'tr',
            {},
            html('th'),
            shown.map(column =>
              html(
                'th',
                {scope: 'col', tip: column.name},
                html('span', {}, elide(column.short, 28)),
              ),
            ),
          ),
        ),
        body,
      ),
    ),
    loops.length > ROWS && more,
    key,
    firstOf(shown, columns),
  ];
}

const firstOf = (shown, all) =>
  shown.length < all.length &&
  notes([`Only ${shown.length} of ${all.length} are drawn; narrow the report with --where.`]);

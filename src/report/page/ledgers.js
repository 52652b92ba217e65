/* Ledgers: rows for the whole run, and then for terms that add up to it. */

const TERM_MEANINGS = new Map([
  ['<unprofiled>', 'start-up and shut-down, and sleep where there is no <asleep>'],
  ['<asleep>', 'the time for which even the busiest thread sleeps, as in waiting for I/O'],
  ['<idle>', 'the time for which the mean worker has nothing to do, and no part is to blame'],
  ['<outside loops>', 'all code but the listed loops'],
  ['<rest>', 'what ONE View left out or rounded away'],
]);

const termKey = rows =>
  html(
    'p',
    {class: 'caption key'},
    [...TERM_MEANINGS]
      .filter(([name]) => rows.some(row => row.name === name))
      .map(([name, meaning]) => html('span', {}, html('b', {}, name), `: ${meaning}. `)),
  );

/* The names in a stripped library mislead, so a function always has its module and category. */
function termColumn(app) {
  const place = row => (row.depth === 2 ? '' : dotted(row.module, row.category));
  const name = row =>
    row.kind === 'function'
      ? html('span', {tip: row.name}, elide(row.label, 60))
      : partLink(app, row.name, row.label);
  return {
    ...textColumn('Where', row => `${row.kind === 'loop' ? row.label : row.name} ${place(row)}`),
    show: row => [
      row.depth === 2 && toned('faint', 'of it '),
      name(row),
      ' ',
      place(row) && toned('faint place', place(row)),
    ],
  };
}

/* Each term's bar starts where that of the one before ends, and the last ends at the whole. */
function waterfall(app, {rows: [whole, ...terms], notes: remarks}, isScaling = false) {
  let start = 0,
    end = 0;
  const rows = terms.map(term => {
    if (term.depth !== 2) [start, end] = [end, end + term.delta_s];
    return {
      ...term,
      from: start,
      to: start + term.delta_s,
      end,
      style: term.depth === 2 ? 'inner' : null,
    };
  });
  rows.push({...whole, from: 0, to: whole.delta_s, style: 'total'});
  const reach = [0, ...rows.map(row => row.to)];
  const colour = ({kind, name, delta_s: delta}) => {
    if (kind === 'application') return 'var(--ink)';
    return kind === 'rest' && !TERM_MEANINGS.has(name)
      ? 'var(--others)'
      : shade(delta > 0 ? 'bad' : 'good', 1);
  };
  const chart = barTable({
    rows,
    style: 'waterfall',
    columns: [
      termColumn(app),
      numberColumn(isScaling ? 'Ideal (s)' : 'Base (s)', row => row.base_s, 2),
      numberColumn('Time (s)', row => row.time_s, 2),
      numberColumn(
        isScaling ? 'Lost (s)' : 'Delta (s)',
        row => row.delta_s,
        2,
        isScaling ? fixed : signed,
      ),
      numberColumn('Share (%)', row => row.share_pct, 1),
    ],
    x: linearAxis(least(reach), greatest(reach)),
    xTitle: `${clockName(whole.clock)} ${isScaling ? 'lost' : 'added'} so far (s)`,
    guide: 0,
    marks: (row, mark) =>
      known(row.to) && [
        mark(row.from, row.to, {
          class: 'bar',
          colour: colour(row),
          tip: `${row.name}\n${seconds(row.delta_s, signed)}`,
        }),
        known(row.end) && mark(row.end, row.end, {class: 'joint'}),
      ],
  });
  return [chart, termKey(rows), notes(remarks)];
}

const changeLead = (clock, before, after, size, verdict) =>
  html(
    'p',
    {class: 'lead'},
    `${clockName(clock)} ${seconds(before)} \u2192 ${seconds(after)} `,
    known(size) && `(${percent(size)}) `,
    verdict,
  );

const meansRemark = (...configs) =>
  configs.some(config => config.summary.n > 1)
    ? ' Times are means over the repeats, as medians do not add up.'
    : '';

/* The term that goes furthest the way of the whole; if there is one. */
const leadingTerm = ledger =>
  ledger?.rows.find(row => row.depth === 1 && row.kind !== 'rest' && row.share_pct > 0);

const hasKind = (ledger, kind) => ledger.rows.some(row => row.kind === kind);

/* One config's own ledger less another's, for a pair that the program was not asked about. There is
 * none if the two are not divided alike. */
function subtractLedgers(base, test) {
  const MOST_TERMS = 10,
    LEAST_SECONDS = 0.005;
  if (!base || !test || base.rows[0].clock !== test.rows[0].clock) return null;
  const kinds = ['function', 'unprofiled', 'asleep', 'idle'];
  if (kinds.some(kind => hasKind(base, kind) !== hasKind(test, kind))) return null;
  const sides = [...base.rows.map(row => ({...row, base_s: row.time_s, time_s: 0})), ...test.rows];
  const [whole, ...terms] = [...groupBy(sides, row => `${row.name}\n${row.module}`).values()].map(
    rows => ({
      ...rows[0],
      label: rows[0].kind === 'function' ? rows[0].label : rows[0].name,
      base_s: sum(rows, row => row.base_s),
      time_s: sum(rows, row => row.time_s),
    }),
  );
  if (!(whole.base_s > 0 && whole.time_s > 0)) return null;
  const delta = row => row.time_s - row.base_s;
  const shown = largestFirst(terms, row => Math.abs(delta(row)))
    .slice(0, MOST_TERMS)
    .filter(row => Math.abs(delta(row)) >= LEAST_SECONDS);
  const remainder = key => whole[key] - sum(shown, row => row[key]);
  const others = {
    kind: 'rest',
    name: '(other rows)',
    base_s: remainder('base_s'),
    time_s: remainder('time_s'),
  };
  const rows = [
    whole,
    ...largestFirst(shown, row => delta(row) * (delta(whole) < 0 ? -1 : 1)),
    others,
  ];
  const share = row =>
    Math.abs(delta(whole)) >= LEAST_SECONDS ? (100 * delta(row)) / delta(whole) : undefined;
  return {rows: rows.map(row => ({...row, delta_s: delta(row), share_pct: share(row)})), notes: []};
}

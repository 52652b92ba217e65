/* Ledgers: rows for the whole run, and then for terms that add up to it. */

const REMAINDER = '<rest of the run>';
const TERM_MEANINGS = new Map([
  ['<application>', 'the whole run'],
  ['<unprofiled>', 'time that is in no profiled code, such as start-up, shut-down and waiting'],
  ['<asleep>', 'the time for which even the busiest thread sleeps, as in waiting for I/O'],
  ['<idle>', 'the time for which the mean worker has nothing to do, and no part is to blame'],
  ['<outside loops>', 'all code but the listed loops'],
  ['<unknown>', 'code with no source line, which cannot be matched between two builds'],
  ['<rest>', 'what the profiler left out or rounded away'],
  [
    REMAINDER,
    'what is in no other row, such as start-up, waiting and code that cannot be matched; also, medians do not add up',
  ],
]);

const termKey = rows =>
  html(
    'p',
    {class: 'caption key'},
    [...TERM_MEANINGS]
      .filter(([name]) => rows.some(row => row.name === name))
      .map(([name, meaning]) => html('span', {}, html('b', {}, name), `: ${meaning}. `)),
  );

const libraryOf = term => term.module !== '<executable>' && term.module;

/* The names in a stripped library mislead, so its functions have their module and category. */
function termColumn(app) {
  const place = row =>
    row.depth === 2 ? '' : dotted(libraryOf(row), row.category !== 'Binary' && row.category);
  const name = row =>
    row.kind === 'function' && app.noun !== 'function'
      ? html('span', {tip: row.name}, row.label)
      : linkByName(app, row.name, configOfRow(row), row.label);
  return {
    ...textColumn('Where', row => row.label),
    alias: row => row.name,
    show: row => [
      row.depth === 2 && toned('faint', 'of it '),
      name(row),
      ' ',
      place(row) && toned('faint place', place(row)),
      row.called_from && html('small', {}, `called from ${row.called_from}`),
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
      timeColumn(isScaling ? 'Ideal' : 'Baseline', row => row.base_s),
      timeColumn('Time', row => row.time_s),
      timeColumn(isScaling ? 'Lost' : 'Difference', row => row.delta_s, isScaling ? fixed : signed),
      numberColumn('Share (%)', row => row.share_pct, 1),
    ],
    x: timeAxis(least(reach), greatest(reach)),
    xTitle: timeHeading(`${clockName(whole.clock)} ${isScaling ? 'lost' : 'added'} so far`),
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

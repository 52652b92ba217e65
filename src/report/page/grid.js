/* A cohort's configs as a grid of factors, with its winner marked. */

const OTHERS = {name: 'all others'};

const variesIn = (cohort, key) => sharedLevel(cohort.configs, key) === undefined;

/* The factor across the grids, and that down them. By default the rows are all other factors
 * together, so that each cell is one config. */
function chosenGridKeys(app) {
  const MOST_ROWS = 24,
    MOST_LETTERS = 56;
  const keys = factorKeys(app).filter(key => app.cohorts.some(cohort => variesIn(cohort, key)));
  if (keys.length < 2 || app.leadsWithHistory) return null;
  const levels = key => distinct(app.chosen.map(config => levelOf(config, key)));
  const all = keys.map(name => ({name}));
  const fitting = all.filter(({name}) => levels(name).join(' ').length <= MOST_LETTERS);
  const usual =
    fitting.find(({name}) => isLayoutKey(name)) ??
    largestFirst(fitting, ({name}) => levels(name).length)[0] ??
    largestFirst(all, ({name}) => -levels(name).length)[0];
  const across = chosen('across', all, usual),
    rest = all.filter(item => item !== across);
  const restKeys = rest.map(({name}) => name);
  const downs = rest.length > 1 ? [OTHERS, ...rest] : rest;
  const isShort = app.cohorts.every(
    ({configs}) => distinct(configs.map(config => rowTitle(config, restKeys))).length <= MOST_ROWS,
  );
  const down = chosen('down_by', downs, isShort ? downs[0] : rest[0]);
  return {
    across: across.name,
    down: down === OTHERS ? restKeys : [down.name],
    choosers: [chooser('across', 'Columns', all, across), chooser('down_by', 'Rows', downs, down)],
  };
}

const rowTitle = (config, keys) =>
  keys
    .filter(key => levelOf(config, key))
    .map(key => levelText(key, levelOf(config, key)))
    .join(' ') || '(none)';

/* The ranking has the best config first, so the first of each cell and of each column is its best. */
function gridCard(app, measure, cohort, {across, down: allDown}) {
  const MOST_ROWS = 40,
    CELL_WIDTH = 60;
  const down = allDown.filter(key => variesIn(cohort, key));
  const ranked = measure.rankings.get(cohort)?.rows.filter(row => known(row.rank)) ?? [];
  if (!variesIn(cohort, across) || !down.length || !ranked.length) return null;
  const columnOf = row => levelOf(row.of, across) || '(none)';
  const byColumn = groupBy(ranked, columnOf),
    byRow = [...groupBy(ranked, row => rowTitle(row.of, down))];
  const levels = [...byColumn.keys()].sort(collator.compare);
  // A few repeats by chance do not make the other cells doubtful.
  const hasRepeats = ranked.some(row => row.n > 2),
    isLone = row => hasRepeats && row.n === 1;
  const cell = (rows, level) => {
    const [row, ...others] = rows.filter(each => columnOf(each) === level);
    if (!row) return html('td', {class: 'unmarked'}, '\u00b7');
    const isWinner = row === ranked[0];
    return html(
      'td',
      {
        class: isWinner ? 'winner' : row === byColumn.get(level)[0] ? 'marked' : null,
        style: `background: ${shade('bad', Math.log2(1 + row.behind_pct / 100) / 4)}`,
        tip: dotted(
          row.config,
          counted(row.n, 'run'),
          others.length && `the best of ${others.length + 1}`,
        ),
      },
      link([isWinner && '\u2605\u00a0', measure.figure(row)], () => showConfig(row.of), {
        class: isLone(row) ? 'link plain lone' : 'link plain',
      }),
    );
  };
  const isWide = app.cohorts.length < 2 || CELL_WIDTH * levels.length > 0.7 * halfRoom();
  const room = (isWide ? wideRoom() : halfRoom()) * 0.7;
  const band = some =>
    html(
      'table',
      {class: 'heat grid'},
      html(
        'thead',
        {},
        html(
          'tr',
          {},
          html('td', {class: 'faint'}, `${down.join(', ')} \u2193\u2003${across}\u00a0\u2192`),
          some.map(level => html('th', {scope: 'col'}, level)),
        ),
      ),
      html(
        'tbody',
        {},
        byRow.slice(0, MOST_ROWS).map(([title, rows]) =>
          html(
            'tr',
            {},
            html('th', {scope: 'row'}, title),
            some.map(level => cell(rows, level)),
          ),
        ),
      ),
    );
  return (isWide ? wideCard : card)(
    app.cohorts.length > 1
      ? [penMark(cohort.pen), cohort.name]
      : `By ${down.join(', ')} and ${across}`,
    `${measure.heading()} of the best config in each cell. \u2605 is the best of all, and bold the best of a column.` +
      (ranked.some(isLone) ? ' Italics are single runs.' : ''),
    inBands(levels.slice(0, MOST_COLUMNS), room / CELL_WIDTH).map(band),
    notes(
      byRow.length > MOST_ROWS && `These are the best ${MOST_ROWS} of ${byRow.length} rows.`,
      levels.length > MOST_COLUMNS &&
        `These are the first ${MOST_COLUMNS} of ${levels.length} columns.`,
    ),
  );
}

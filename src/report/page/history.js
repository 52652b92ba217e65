/* The section on an app's histories: their levels, the steps between them, and why. */

const STEP_SHAPES = {slower: 'M0-10l9 16h-18z', faster: 'M0 10l9-16h-18z'};

function historyChart(app, {rows, steps}) {
  const isDense = rows.length > wideRoom() / 12;
  const dot = {
    colour: 'var(--outside)',
    shape: isDense ? 'M-2 0a2 2 0 1 0 4 0a2 2 0 1 0-4 0' : SHAPES[0],
  };
  const tip = row =>
    `${row.config}\n${timeTip(configNamed(app, row.config), app.whole, row.time_s)}\nlevel ${seconds(row.level_s)}`;
  const timed = rows.filter(row => known(row.time_s));
  const dots = some =>
    some.map(row => ({
      x: row.x,
      y: row.time_s,
      alone: true,
      tip: tip(row),
      ...rangeOf(configNamed(app, row.config), app.whole, row.time_s),
    }));
  const stepLine = verdict => ({
    pen: {colour: `var(--${toneOf(verdict)})`, shape: STEP_SHAPES[verdict]},
    title: `a step: ${verdict}`,
    points: steps
      .filter(step => step.verdict === verdict)
      .map(({row, after_s: y, change_pct: size}) => ({
        x: row.x,
        y,
        alone: true,
        tip: `${tip(row)}\n${percent(size)}`,
      })),
  });
  const level = timed
    .filter(row => known(row.level_s))
    .flatMap(({x, level_s: y}) => [x - 0.5, x + 0.5].map(end => ({x: end, y, bare: true})));
  const lines = [
    stepLine('slower'),
    stepLine('faster'),
    {
      pen: {colour: 'var(--ink)', shape: 'M-7-1.5h14v3h-14z'},
      title: 'level',
      thick: true,
      points: level,
    },
    {pen: dot, title: 'a point', points: dots(timed.filter(row => !row.outlier))},
    {
      pen: {colour: 'var(--series-3)', shape: SHAPES[3]},
      title: 'set aside as an outlier',
      points: dots(timed.filter(row => row.outlier)),
    },
  ].filter(({points}) => points.length);
  const times = lines.flatMap(({points}) => points.flatMap(({y, low, high}) => [y, low, high]));
  return lineChart({
    width: wideRoom(),
    x: namedAxis(rows.map(row => row.when)),
    xTitle: app.historyKey,
    y: timeAxis(0.95 * least(times), 1.05 * greatest(times)),
    yTitle: timeHeading(clockName(rows[0].clock)),
    lines,
  });
}

/* Empty, and so left out, where the config's name says it. */
const whenColumn = (app, pointOf) =>
  textColumn(app.historyKey, row =>
    pointOf(row).config.includes(pointOf(row).when) ? '' : pointOf(row).when,
  );

/* Compiler flags alone can fill a screen, so a cell shows two lines, and a step's card all. */
const changedColumn = changed => ({
  ...textColumn('What changed', changed),
  show: row => html('span', {class: 'clamped', tip: changed(row)}, changed(row)),
});

function stepsTable(app, track) {
  const choose = step =>
    link(step.name, () => jump({at: 'step', track: track.name, step: step.name}));
  return dataTable('steps', track.steps, [
    {...textColumn('First config', step => step.name), show: choose},
    whenColumn(app, step => step.row),
    timeColumn('Before', step => step.before_s),
    timeColumn('After', step => step.after_s),
    numberColumn('Step (%)', step => step.change_pct, 1, signed),
    {
      ...verdictColumn('Verdict', step => step.verdict),
      show: step => [
        verdictWord(step.verdict),
        !step.is_confirmed && html('small', {}, 'unconfirmed'),
      ],
    },
    {
      ...textColumn('Mostly in', step => step.cause?.part),
      show: ({cause, name}) => cause && linkByName(app, cause.part, name),
    },
    changedColumn(step => step.changes.join('; ')),
    differsColumn(step => step.row.differs),
  ]);
}

function stepSection(app, track) {
  const step = chosen('step', track.steps, track.leading);
  const compare = () => jump({at: 'compare', base: step.base_config, test: step.config});
  return section(
    'step',
    html('div', {class: 'heading'}, chooser('step', 'Step at', track.steps, step)),
    cards(
      wideCard(
        `Why the level changes at ${step.name}`,
        '',
        changeLead(
          step.row.clock,
          step.before_s,
          step.after_s,
          step.change_pct,
          verdictWord(step.verdict),
        ),
        warnings(!step.is_confirmed && 'Not yet confirmed: too few points follow it.', step.warnings),
        caption(
          'The rows add up to the whole run. Times are means over the steady points on each side. ',
          link('Compare the two neighbours', compare, {class: 'link on-screen'}),
        ),
        waterfall(app, step.ledger),
        notes(step.changes.map(change => `Changed ${change}`)),
      ),
    ),
  );
}

function historyPoints(app, {rows}) {
  const mark = row => (row.outlier ? 'outlier' : verdictText(row.step));
  return dataTable(
    'history',
    [...rows].reverse(),
    [
      configColumn(app),
      whenColumn(app, row => row),
      timeColumn('Time', row => row.time_s),
      numberColumn('Spread (%)', row => row.spread_pct, 2),
      numberColumn('Change (%)', row => row.change_pct, 1, signed),
      timeColumn('Level', row => row.level_s),
      wordColumn('Step', mark, row => (row.step ? verdictWord(row.step) : mark(row))),
      changedColumn(row => row.changed),
      differsColumn(row => row.differs),
    ],
    {firstRows: 8, judged: 'step'},
  );
}

function historySection(app) {
  if (!app.tracks.length) return null;
  const track = chosen('track', app.tracks, app.leadingTrack),
    {history: answer} = app.answers;
  return section(
    'history',
    heading('History', app.tracks.length > 1 && chooser('track', 'At', app.tracks, track)),
    warnings(answer.warnings),
    cards(
      wideCard(
        `Whole run over ${app.historyKey}`,
        'A level is the steady time around a point, and a step is a lasting change of it.',
        historyChart(app, track),
        track.steps.length > 0 && stepsTable(app, track),
        verdictKey(track.steps.map(step => step.verdict)),
        notes(track.notes, answer.notes),
      ),
    ),
    track.steps.length > 0 && stepSection(app, track),
    html(
      'section',
      {},
      cards(
        wideCard(
          'The points',
          'The latest first. Each change is from the point before.',
          fewWarnings(answer.aboutAll(track.rows.map(row => row.config))),
          historyPoints(app, track),
        ),
      ),
    ),
  );
}

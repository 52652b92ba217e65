/* The section on which factor matters: each level's pairs, on an axis of ratios. */

const MOST_LEVELS = 12,
  MOST_DOTS = 120;

/* Of two configs, the section that compares them says more. */
const factorsToShow = (app, measure) => (app.chosen.length > 2 ? measure.factors : []);

/* The pairs are in order of ratio, so an even choice of them keeps their spread and both ends. */
const evenChoice = (items, most) =>
  items.length <= most
    ? items
    : Array.from({length: most}, (_, i) => items[Math.round((i * (items.length - 1)) / (most - 1))]);

function pairDots(app, {matched}, mark) {
  return evenChoice(matched, MOST_DOTS).map((pair, i) => {
    const cohort = app.cohortOf.get(app.configs.get(pair.config));
    return mark(
      pair.ratio,
      pair.ratio,
      {
        class: `dot lane-${matched.length > 3 ? i % 3 : 1}`,
        tip: `${pair.config}\nagainst ${pair.base_config}\n${fixed(pair.ratio, 2)}`,
        onclick: () => jump({at: 'compare', test: pair.config, base: pair.base_config}),
      },
      penMark(cohort?.pen ?? numberedPen(0)),
    );
  });
}

/* Of the levels that have pairs, the `most` that differ most, in their own order. */
function pairedLevels(factor, most) {
  const paired = factor.levels.filter(level => level.pairs);
  const kept = new Set(largestFirst(paired, level => level.weight).slice(0, most));
  return paired.filter(level => kept.has(level));
}

function axisFor(levels) {
  const ends = [0.8, 1.25, ...levels.flatMap(level => [level.min_ratio, level.max_ratio])];
  return ratioAxis(least(ends), greatest(ends));
}

const ratioChart = (app, measure, factor, {rows, columns = [], x = axisFor(rows), ...rest}) =>
  rows.length > 0 &&
  barTable({
    rows,
    columns: [
      textColumn(factor.name, it => it.level),
      numberColumn('Ratio', it => it.ratio, 2),
      ...columns,
    ],
    x,
    xTitle: `${measure.isMetric ? measure.name : 'Time'} relative to ${levelText(factor.name, factor.base)}`,
    guide: 1,
    marks: (level, mark) => [
      level.pairs > 1 && mark(level.ratio, level.ratio, {class: 'median'}),
      pairDots(app, level, mark),
    ],
    ...rest,
  });

const leadingFactorChart = (app, measure, factor) =>
  ratioChart(app, measure, factor, {rows: pairedLevels(factor, 6), share: 0.48, room: halfRoom()});

function factorChart(app, measure, factor, x) {
  const key = `effect.${factor.name}.rows`,
    count = pairedLevels(factor, Infinity).length;
  const rows = pairedLevels(factor, view.get(key) ? Infinity : MOST_LEVELS);
  const unpaired = factor.levels.filter(level => !level.pairs).map(({level}) => level);
  const verdict = level => [
    verdictWord(level.verdict),
    level.depends_on && toned('faint', `, depends on ${level.depends_on}`),
  ];
  const columns = [
    {...wordColumn('Faster in', level => `${level.faster} of ${level.pairs}`), style: 'number'},
    wordColumn('Verdict', () => true, verdict),
  ];
  return html(
    'div',
    {class: 'factor'},
    html('h3', {}, factor.sentence),
    ratioChart(app, measure, factor, {rows, columns, x, style: 'ratios', share: 0.38}),
    rows.length < count &&
      caption(
        `These are the ${rows.length} of ${count} that differ most. `,
        link('Show all', event => go({[key]: 'all'}, event.target), {class: 'link on-screen'}),
      ),
    notes(factor.notes, unpaired.length > 5 && `No pair has ${listed(unpaired, 12, 'or')}.`),
  );
}

function effectsSection(app) {
  const measure = chosenMeasure(app),
    factors = factorsToShow(app, measure);
  if (!factors.length) return null;
  const levels = factors.flatMap(factor => factor.levels);
  const x = axisFor(levels);
  const doubts = app.leadsWithHistory ? [] : measure.effects.notes;
  return section(
    'effects',
    heading('Which factor matters'),
    warnings(measure.effects.warnings),
    cards(
      html(
        'div',
        {class: 'card wide'},
        caption(
          'Each dot is a pair of configs that differ in this factor alone; click it to see why. ',
          'The upright bar is their median ratio. ',
          app.cohorts.length > 1 && 'A dot has the mark of its group. ',
          levels.some(level => level.pairs > MOST_DOTS) && `A row draws up to ${MOST_DOTS} dots.`,
        ),
        factors.map(factor => factorChart(app, measure, factor, x)),
        verdictKey(
          levels.map(level => level.verdict),
          EFFECT_MEANINGS,
        ),
      ),
      doubts.length > 0 && wideCard('Odd runs, and what to run next', '', notes(doubts)),
    ),
  );
}

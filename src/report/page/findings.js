/* What the report leads with: the program's findings on each app, put into words. A finding is
 * {title, lead, sentences, why, caveats}, and `view` is where the page has more of it. */

const causeName = term => (term.kind === 'function' ? term.label : term.name);

/* With its module, if the ledger has it: the names in a stripped library mislead. */
function causeLink(app, name, ledger) {
  const term = ledger?.rows.find(row => causeName(row) === name);
  const module = term?.kind === 'function' && term.module;
  return [partLink(app, name, term?.label), module && module !== app.name && ` in ${module}`];
}

/* A comparison calls a loop by one name, whose lines may not be those of the slower build. */
function linesIn(app, name, config) {
  const ownName = configNamed(app, config).stats.of.get(app.loops.get(name))?.own_name;
  return ownName && ` (${ownName} in ${config})`;
}

/* What has over half of a change; failing that, the ledger's largest term. */
function whyChanged(app, {cause, config}, ledger) {
  const term = leadingTerm(ledger);
  const {part, seconds: amount} = cause ?? {part: term && causeName(term), seconds: term?.delta_s};
  return (
    part && [
      cause ? 'Most of it is ' : 'The largest share is ',
      causeLink(app, part, ledger),
      linesIn(app, part, config),
      `, ${seconds(amount, signed)}.`,
    ]
  );
}

function historyFinding(app) {
  if (!app.leadsWithHistory) return null;
  const track = app.leadingTrack;
  const {steps, leading: step} = track,
    slower = steps.filter(({verdict}) => verdict === 'slower').length;
  const points = counted(track.rows.length, 'point');
  const about = {title: 'History', view: {at: 'history', track: track.name, step: step?.name}};
  const which =
    app.tracks.length > 1 &&
    `${step ? 'The largest' : 'The first'} of ${app.tracks.length} histories: ${track.name}.`;
  if (!step) return {...about, lead: `No step in ${points}`, sentences: [which, ...track.notes]};
  return {
    ...about,
    lead: toned(
      slower ? 'bad' : '',
      `${counted(steps.length, 'step')} in ${points}, ${slower || 'none'} slower`,
    ),
    sentences: [
      which,
      `The ${step.is_confirmed ? 'largest' : 'latest, not yet confirmed,'} is at ${step.title}: ` +
        `${seconds(step.before_s)} \u2192 ${seconds(step.after_s)} (${percent(step.change_pct)}).`,
    ],
    why: whyChanged(app, step, step.ledger),
    caveats: step.warnings,
  };
}

function regressionFinding(app) {
  if (!app.regressions || app.isTimeline) return null;
  const {pairs, timed, slower, unlike, with_slower_parts: affected} = app.regressions;
  const configs = counted(pairs, 'config'),
    change = worstChange(app),
    pair = pairOf(app, change);
  const {verdict, change_pct: size, differs} = pair.whole;
  const about = {
    title: 'Regressions',
    view: {at: 'compare', test: change.config, base: change.base_config},
    caveats: [
      differs
        ? `They are not alike in ${differs.replaceAll(',', ' and ')}.`
        : unlike > 0 && `${unlike} of ${configs} are not like their baseline.`,
      verdict === 'unclear' &&
        size > 0 &&
        `${change.config} takes ${fixed(size, 1)}% longer, but noise could explain that; more repeats would settle it.`,
    ],
  };
  const whole = `${change.config} takes ${fixed(Math.abs(size), 1)}% ${size > 0 ? 'longer' : 'less time'} than ${change.base_config}.`;
  const why = toneOf(verdict) && whyChanged(app, change, pair.ledger);
  if (slower)
    return {
      ...about,
      lead: toned('bad', `${slower} of ${configs} slower`),
      sentences: [whole],
      why,
    };
  const none = timed ? 'No whole run is shown to be slower' : 'The whole runs have no times';
  if (!affected)
    return {
      ...about,
      lead: `None in ${configs}`,
      sentences: [`${none}, and no loop is slower.`],
      why: why && [whole, ' ', why],
    };
  const {part, seconds: lost} = change.slower_part;
  return {
    ...about,
    lead: `Slower parts in ${affected} of ${configs}`,
    sentences: [`${none}.`, why && [whole, ' ', why]],
    why: [
      'The largest loss is ',
      partLink(app, part),
      linesIn(app, part, change.config),
      `, ${seconds(lost)} in ${change.config}.`,
    ],
  };
}

function scalingFinding(app) {
  const series = app.worstSeries,
    loss = series?.loss;
  if (!known(loss?.efficiency)) return null;
  const [cause, next] = loss.causes;
  return {
    title: 'What stops scaling',
    view: {at: 'scaling', series: series.name, point: loss.config},
    lead: `Efficiency ${fixed(loss.efficiency, 2)} on ${counted(loss.workers, 'worker')}`,
    sentences: [
      app.series.length > 1 && `Of ${app.series.length} series, ${series.name} ends lowest.`,
      loss.is_ideal
        ? 'No time is lost against the ideal.'
        : `${seconds(loss.lost_s)} of ${seconds(loss.time_s)} are lost.`,
    ],
    why: cause && [
      causeLink(app, cause.part, series.judged.ledger),
      ` loses ${seconds(cause.seconds)}`,
      next && [', ', causeLink(app, next.part, series.judged.ledger), ` ${seconds(next.seconds)}`],
      '.',
    ],
    caveats: series.judged.warnings,
  };
}

function wholeRunFinding(app, config) {
  const {time_s: time, clock, n, spread_pct: spread} = config.summary,
    largest = config.ledger?.rows[1];
  return {
    title: 'Whole run',
    view: {at: 'hotspots', config: config.name},
    lead: `${seconds(time)} of ${clockName(clock)}`,
    sentences: [n > 1 && `The median of ${n} runs, with a spread of ${fixed(spread, 2)}%.`],
    why: known(largest?.share_pct) && [
      `${fixed(largest.share_pct, 0)}% is in `,
      causeLink(app, causeName(largest), config.ledger),
      '.',
    ],
  };
}

function cohortsFinding({cohorts}) {
  const most = 4;
  const describe = ({name, ranking: [best, next]}) =>
    `${name}: ${best.title ?? best.name} ${next ? 'is the fastest, at' : 'takes'} ${seconds(best.summary.time_s)}.`;
  return {
    title: 'Best configs',
    view: {at: 'configs'},
    lead: `${cohorts.length} cohorts, which differ in work or machine`,
    sentences: [
      ...cohorts.slice(0, most).map(describe),
      cohorts.length > most && `And ${cohorts.length - most} more.`,
    ],
  };
}

function bestFinding(app) {
  if (app.isTimeline) return null;
  if (app.cohorts.length > 1) return cohortsFinding(app);
  const ranked = app.ranking.filter(config => known(config.summary.rank)),
    [best, next] = ranked;
  if (!best)
    return {
      title: 'Whole run',
      view: {at: 'hotspots'},
      lead: 'No times',
      sentences: ['These runs state no time.'],
    };
  if (!next) return wholeRunFinding(app, best);
  return {
    title: 'Best config',
    view: {at: 'configs'},
    lead: best.title ?? best.name,
    sentences: [
      `${seconds(best.summary.time_s)} of ${clockName(best.summary.clock)}, the fastest of ${ranked.length}.`,
      `Next is ${next.title ?? next.name}, at ${seconds(next.summary.time_s)}.`,
    ],
    caveats: [
      ...app.answers.best.warnings,
      next.summary.caveat && `They are not like for like; ${next.summary.caveat}.`,
    ],
  };
}

const gainBound = gain =>
  known(gain) ? `up to ${fixed(gain, 2)}\u00d7 on the whole run` : 'nearly the whole run';

/* Time in MPI, or idle workers, may be worth far more than the best loop. */
function largerLever(app, advice) {
  const [first] = adviceOf(configNamed(app, advice.config));
  if (!first || isListed(first.loop)) return null;
  const lever = LEVERS.get(first.lever).replace(/^./, letter => letter.toLowerCase());
  return `More lies outside the loops: ${gainBound(first.gain_bound)}, with ${lever}.`;
}

function adviceFinding(app) {
  const advice = app.firstAdvice;
  if (!advice) return null;
  const {gain_bound: ofOne, all_versions_gain: ofAll} = advice;
  const gain = isWorthwhile(ofOne) ? ofOne : (ofAll ?? ofOne);
  if (!isWorthwhile(gain)) return null;
  const samples = `${fixed(advice.coverage_pct, 1)}% of the samples${app.ranking.length > 1 ? ` of ${advice.config}` : ''}`;
  return {
    title: 'Loop to optimise first',
    view: {at: 'hotspots', config: advice.config},
    lead: partLink(app, advice.loop, advice.own_name),
    sentences: [
      `${LEVERS.get(advice.lever)}${gain === ofOne ? '' : ' of all its assembly versions'} would gain ${gainBound(gain)}.`,
      `${known(ofAll) ? 'Its main version' : 'That code'} has ${samples}.`,
      known(ofAll) &&
        gain !== ofAll &&
        `With all its assembly versions, the bound is ${fixed(ofAll, 2)}\u00d7.`,
    ],
    caveats: [largerLever(app, advice)],
  };
}

const findingsOf = app =>
  [historyFinding, regressionFinding, scalingFinding, bestFinding, adviceFinding]
    .map(find => find(app))
    .filter(Boolean);

const findingLink = (app, finding, words) =>
  link(words, () => jump({app: app.name, ...finding.view}));

function findingsSection(app) {
  const draw = finding =>
    html(
      'div',
      {class: 'card finding'},
      html('h4', {}, findingLink(app, finding, finding.title)),
      html('p', {class: 'lead'}, finding.lead),
      [...finding.sentences, finding.why].map(words => words && html('p', {}, words)),
      warnings(finding.caveats ?? []),
    );
  return section(
    'findings',
    heading(app.name),
    html('div', {class: 'findings'}, findingsOf(app).map(draw)),
  );
}

/* The first finding of each app. */
function overview(apps) {
  const rows = apps
    .map(app => ({app, ...findingsOf(app)[0]}))
    .map(row => ({
      ...row,
      lead: textIn(row.lead) + (row.caveats?.some(Boolean) ? ', with a warning' : ''),
      why: textIn(row.why),
    }));
  return [
    heading('Applications'),
    html(
      'div',
      {class: 'card'},
      dataTable(
        'apps',
        rows,
        [
          {
            ...textColumn('Application', ({app}) => app.name),
            show: ({app}) => link(app.name, () => showApp(app)),
          },
          textColumn('Finding', row => row.title),
          textColumn('Result', row => row.lead),
          textColumn('Why', row => row.why),
        ],
        {firstRows: 8},
      ),
    ),
  ];
}

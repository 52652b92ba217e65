/* What the report leads with: the program's findings on each app, put into words. A finding is
 * {title, lead, sentences, why, after, caveats, chart}, and `view` is where the page has more of it. */

const causeName = term => (term.kind === 'function' ? term.label : term.name);

/* With its module, if the ledger has it: the names in a stripped library mislead. */
function causeLink(app, name, ledger) {
  const term = ledger?.rows.find(row => causeName(row) === name);
  const module = term?.kind === 'function' && libraryOf(term);
  return [
    linkByName(
      app,
      term?.kind === 'function' && app.noun === 'function' ? term.name : name,
      term && configOfRow(term),
      term?.label,
    ),
    module && module !== app.name && ` in ${module}`,
  ];
}

/* A comparison calls a loop by one name, whose lines may not be those of the slower build. */
function linesIn(app, name, config) {
  const ownName = configNamed(app, config).stats.of.get(app.parts.get(name))?.own_name;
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
  const newest = track.rows.at(-1);
  const which =
    app.tracks.length > 1 &&
    `${newest.outlier || newest.step ? 'One' : step ? 'The largest' : 'The first'} of ${app.tracks.length} histories: ${track.title}.`;
  if (newest.outlier)
    return {
      ...about,
      lead: toned(
        newest.time_s > newest.level_s ? 'bad' : '',
        `The newest, ${app.historyKey} ${newest.when}, is off its level`,
      ),
      sentences: [
        which,
        `It takes ${seconds(newest.time_s)}, against a level of ${seconds(newest.level_s)}. That may be a disturbed run; the next will tell.`,
        `Before it: ${steps.length ? `${counted(steps.length, 'step')}, ${slower || 'none'} slower,` : 'no step'} in ${points}.`,
      ],
    };
  const latest =
    !newest.step &&
    known(newest.level_s) &&
    `The newest, ${app.historyKey} ${newest.when}, takes ${seconds(newest.time_s)}; its level is ${seconds(newest.level_s)}.`;
  if (!step)
    return {...about, lead: `No step in ${points}`, sentences: [which, ...track.notes, latest]};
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
    after: latest,
    caveats: step.warnings,
  };
}

function regressionFinding(app) {
  if (!app.regressions || app.isTimeline || app.isSweep) return null;
  const {pairs, timed, slower, unlike, with_slower_parts: affected} = app.regressions;
  const configs = counted(pairs, 'config'),
    change = worstChange(app),
    pair = pairOf(app, change);
  const {verdict, change_pct: size, differs} = pair.whole;
  const about = {
    title: 'Against the baseline',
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
      lead:
        pairs > 1
          ? `None of ${configs} is slower`
          : `${change.config} is ${verdict === 'faster' ? 'faster' : 'not slower'}`,
      sentences: [`${none}, and no ${app.noun} is slower.`],
      why: why && [whole, ' ', why],
    };
  const {part, seconds: lost} = change.slower_part;
  return {
    ...about,
    lead: `Slower parts in ${affected} of ${configs}`,
    sentences: [`${none}.`, why && [whole, ' ', why]],
    why: [
      'The largest loss is ',
      linkByName(app, part, change.config),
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
    view: {at: app.series.length > 1 ? 'scaling' : 'series', series: series.name, point: loss.config},
    lead: `Efficiency ${fixed(loss.efficiency, 2)} on ${counted(loss.workers, 'worker')}`,
    sentences: [
      app.series.length > 1 && `Of ${app.series.length} series, ${series.title} ends lowest.`,
      loss.is_ideal
        ? 'No time is lost against the ideal.'
        : `${seconds(loss.lost_s)} of ${seconds(loss.time_s)} are lost against ideal scaling.`,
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

function effectsFinding(app, measure) {
  const [first, ...others] = factorsToShow(app, measure);
  // With one factor, the findings on its comparison or its series say more.
  if (
    !first ||
    (!others.length && !measure.isMetric && (app.series.length || app.regressions?.slower))
  )
    return null;
  return {
    title: measure.isMetric ? `What matters for ${measure.name}` : 'What matters',
    view: {at: 'effects'},
    chart: () => leadingFactorChart(app, measure, first),
    lead: first.sentence,
    sentences: others.slice(0, 3).map(factor => factor.sentence),
  };
}

/* The table of what was run has the best of each cohort, so a larger study needs no card for it. */
function bestFinding(app, measure) {
  if (app.isTimeline || app.cohorts.length > 1 || effectsFinding(app, measure)) return null;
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
    title: 'Fastest config',
    view: {at: 'configs'},
    lead: best.title ?? best.name,
    sentences: [
      `${seconds(best.summary.time_s)} of ${clockName(best.summary.clock)}, the fastest of ${ranked.length}.`,
      `Next is ${next.title ?? next.name}, at ${seconds(next.summary.time_s)}.`,
    ],
    caveats: [next.summary.caveat && `They are not like for like; ${next.summary.caveat}.`],
  };
}

const gainBound = gain =>
  known(gain) ? `up to ${fixed(gain, 2)}\u00d7 on the whole run` : 'nearly the whole run';

/* Time in MPI, or idle workers, may be worth far more than the best loop. */
function largerLever(app, advice) {
  const [first] = adviceOf(configNamed(app, advice.config));
  if (!first || isListed(first.part)) return null;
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
    lead: linkByName(app, advice.part, advice.config, advice.own_name),
    sentences: [
      `${LEVERS.get(advice.lever)}${gain === ofOne ? '' : ' of all its compiled versions'} would gain ${gainBound(gain)}.`,
      `${known(ofAll) ? 'The hottest of its compiled versions' : 'That code'} has ${samples}.`,
      known(ofAll) &&
        gain !== ofAll &&
        `With all those versions, the bound is ${fixed(ofAll, 2)}\u00d7.`,
    ],
    caveats: [largerLever(app, advice)],
  };
}

function findingsOf(app, measure) {
  const [first, second] =
    !app.hasSeveralChoices && (app.regressions?.slower || app.regressions?.with_slower_parts)
      ? [regressionFinding, effectsFinding]
      : [effectsFinding, regressionFinding];
  return [historyFinding, first, second, scalingFinding, bestFinding, adviceFinding]
    .map(find => find(app, measure))
    .filter(Boolean);
}

function findingCard(app, finding) {
  const title = link(finding.title, () => jump({app: app.name, ...finding.view}));
  const words = [
    html('h4', {}, title),
    html('p', {class: 'lead'}, finding.lead),
    [...finding.sentences, finding.why, finding.after].map(line => line && html('p', {}, line)),
    warnings(finding.caveats ?? []),
  ];
  return finding.chart
    ? html(
        'div',
        {class: 'card finding charted'},
        html('div', {}, words),
        html('div', {}, finding.chart()),
      )
    : html('div', {class: 'card finding'}, words);
}

/* The first finding of each app. */
function overview(apps) {
  const rows = apps
    .map(app => {
      unit = app.unit;
      const groups = {
        title: 'What was run',
        lead: `${app.cohorts.length} groups, which differ in work or machine`,
      };
      return {app, ...(findingsOf(app, app.measures[0])[0] ?? groups)};
    })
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

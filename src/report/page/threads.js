/* The times of a run's workers, side by side. */

function workerTip(row, first) {
  const who =
    row.count > 1 ? `workers ${first} to ${first + row.count - 1}, their mean` : `worker ${first}`;
  const owner = known(row.rank) ? `rank ${row.rank}` : known(row.process) && `process ${row.process}`;
  return (
    `${dotted(who, row.count === 1 && owner)}\n${seconds(row.time_s)} active` +
    (known(row.useful_s) ? `, ${seconds(row.useful_s)} useful` : '')
  );
}

/* `longest` lets two charts share a scale. */
function threadsCard(config, longest = 0) {
  const {rows, notes: remarks} = config.threads,
    step = rows[0].count;
  const layers = rows.some(row => known(row.useful_s))
    ? [
        {
          key: 'time_s',
          title: 'in MPI, OpenMP or another runtime',
          pen: {colour: 'var(--series-1)', shape: BLOCK},
        },
        {key: 'useful_s', title: 'useful', pen: {colour: 'var(--series-0)', shape: BLOCK}},
      ]
    : [{key: 'time_s', title: 'active', pen: {colour: 'var(--outside)', shape: BLOCK}}];
  const axes = {
    height: 200,
    x: namedAxis(rows.map((_, i) => `${i * step}`)),
    xTitle: 'Worker, in order of process',
    y: timeAxis(0, greatest([longest, ...rows.map(row => row.time_s)])),
    yTitle: timeHeading('Time'),
  };
  const draw = (across, up) => {
    const room = across(1) - across(0),
      width = room > 4 ? Math.min(room * 0.8, 60) : room;
    return layers.map(({key, pen}) =>
      rows.map(
        (row, i) =>
          row[key] > 0 &&
          svg('rect', {
            x: across(i) - width / 2,
            width,
            y: up(row[key]),
            height: up(0) - up(row[key]),
            fill: pen.colour,
            'shape-rendering': 'crispEdges',
            tip: workerTip(row, i * step),
          }),
      ),
    );
  };
  return card(
    `Threads of ${config.title ?? config.name}`,
    `The active time of ${counted(
      sum(rows, row => row.count),
      'worker',
    )}${config.summary.n > 1 ? ' in one run' : ''}.` +
      (step > 1 ? ` Each bar is the mean of ${step}.` : ''),
    html('figure', {}, plot(axes, draw), legend([...layers].reverse())),
    notes(remarks),
  );
}

function threadsCards(...configs) {
  const timed = configs.filter(config => config.threads);
  const longest = greatest(timed.flatMap(({threads}) => threads.rows.map(row => row.time_s)));
  return timed.map(config => threadsCard(config, longest));
}

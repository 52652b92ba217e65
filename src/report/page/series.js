/* All of an app's series at once. */

function seriesTable(app, current) {
  const open = series =>
    link(series.title, () => jump({at: 'series', series: series.name}), {
      class: series === current ? 'link current' : 'link',
    });
  const cause = series => series.loss.causes[0]?.part;
  const differing = value => series =>
    distinct(app.series.map(value)).length > 1 ? value(series) : '';
  return dataTable(
    'series',
    largestFirst(app.series, series => -(series.loss.efficiency ?? Number.MAX_VALUE)),
    [
      {
        ...textColumn('Series', series => series.title),
        alias: series => series.name,
        show: series => [penMark(series.pen), open(series)],
      },
      wordColumn(
        'Scaling',
        differing(series => (series.weak ? 'weak' : 'strong')),
      ),
      wordColumn(
        'Clock',
        differing(series => clockName(series.clock)),
      ),
      numberColumn('From workers', series => series.loss.base_workers, 0),
      numberColumn('To workers', series => series.loss.workers, 0),
      timeColumn('Time', series => series.loss.time_s),
      numberColumn('Speed-up', series => series.judged.whole.speedup, 2),
      numberColumn('Efficiency', series => series.loss.efficiency, 2),
      timeColumn('Lost', series => series.loss.lost_s),
      {
        ...textColumn('Most lost in', cause),
        show: series => cause(series) && linkByName(app, cause(series), series.judged.name),
      },
      differsColumn(series => series.judged.whole.differs),
    ],
    {firstRows: 16},
  );
}

function allSeriesCards(app, current) {
  const MOST_LINES = 42; // so many pens differ
  if (app.series.length < 2) return null;
  const drawn = distinct([current, ...app.series]).slice(0, MOST_LINES);
  const lines = column =>
    drawn.map(series => ({
      pen: series.pen,
      thick: series === current,
      points: curve(series, app.whole, column).filter(point => !point.alone),
    }));
  const workers = distinct(drawn.flatMap(workersOf)).sort((a, b) => a - b);
  const chart = (column, yTitle, yAxis, guide) => {
    const all = lines(column);
    return (
      heights(all).length > 0 &&
      lineChart({
        x: logAxis(workers[0], workers.at(-1), workers),
        xTitle: 'Workers (log scale)',
        y: yAxis(least(heights(all)), greatest(heights(all))),
        yTitle,
        lines: all,
        guide,
      })
    );
  };
  const remark =
    `A line for each series, marked as in the table. The thick one is ${current.title}.` +
    (drawn.length < app.series.length ? ` Only ${drawn.length} are drawn.` : '');
  return [
    wideCard(
      `All ${app.series.length} series`,
      'A series is one build on more and more workers: threads and processes. Each row is of its most workers, the least efficient first.',
      seriesTable(app, current),
    ),
    card(
      'Time of each series',
      remark,
      chart('time_s', `${timeHeading('Time')}, log scale`, timeLogAxis),
    ),
    card(
      'Efficiency of each series',
      'At 1, no time is lost against ideal scaling.',
      chart('efficiency', 'Efficiency', (_, high) => linearAxis(0, Math.max(1, high)), {
        text: 'ideal',
        points: workers.map(x => ({x, y: 1})),
      }),
    ),
  ];
}

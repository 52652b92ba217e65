/* The dialog on one loop, across the configs of its app. */

function detailOf(loop) {
  const {app} = loop;
  const rowsIn = sections => sections.map(({of}) => of.get(loop)).filter(Boolean);
  const stats = rowsIn(app.answers.stats.sections),
    verdicts = rowsIn(app.pairs);
  const advice = app.ranking.flatMap(adviceOf).filter(row => row.loop === loop);
  const allSeries = app.series.filter(({points}) => rowsIn(points).some(row => known(row.speedup)));
  const series = allSeries.length > 0 && chosenSeries(app, allSeries);
  const ofRepeats = (title, column) =>
    numberColumn(title, row => (row.n > 1 ? row[column] : null), 2);
  return [
    heading(loop.name, html('button', {class: 'button on-screen', onclick: closeDetail}, 'Close')),
    html('p', {class: 'faint'}, dotted(app.name, loop.function)),
    series && html('div', {class: 'heading'}, chooser('series', 'Series', allSeries, series)),
    cards(
      series && curveCards(series, distinct([loop, app.whole])),
      wideCard(
        'In each config',
        '',
        stats.length
          ? dataTable('times', stats, [
              configColumn,
              ownNameColumn,
              ...statColumns(stats),
              ofRepeats('Min (s)', 'min_s'),
              ofRepeats('Max (s)', 'max_s'),
            ])
          : notes('Its times are not in this report; loopfold show has them.'),
      ),
      verdicts.length > 0 &&
        wideCard(
          'Against the baseline',
          '',
          dataTable('verdicts', verdicts, [configColumn, ...changeColumns, placeColumn]),
          verdictKey(verdicts.map(row => row.verdict)),
          placeKey(verdicts),
        ),
      advice.length > 0 &&
        wideCard(
          'What it could gain',
          '',
          dataTable('gains', advice, [configColumn, ...adviceColumns(advice)]),
        ),
    ),
  ];
}

const closeDetail = () => go({loop: null});

function drawDetail(loop) {
  const dialog = byId('detail');
  put(dialog, loop && detailOf(loop));
  document.body.classList.toggle('has-detail', Boolean(loop));
  if (!loop) dialog.close();
  else if (!dialog.open) dialog.showModal();
}

byId('detail').addEventListener('close', () => {
  // Escape closes it behind the back of the view.
  if (!byId('detail').open && byId('detail').hasChildNodes()) closeDetail();
});
byId('detail').addEventListener('click', event => {
  const {left, right, top, bottom} = event.currentTarget.getBoundingClientRect();
  const outside = event.x < left || event.x > right || event.y < top || event.y > bottom;
  if (outside && event.target === event.currentTarget) closeDetail();
});

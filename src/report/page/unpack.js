/* Reads what ../data.c wrote. */

const packed = JSON.parse(byId('data').textContent);
const textOf = number => packed.texts[number];
const clockName = clock => textOf(packed.clocks[clock]);

function unpackSection(columns, source) {
  const rows = Array.from({length: source.size}, () => ({}));
  source.cells.forEach((cells, index) => {
    const {name, is_text: isText} = columns[index];
    rows.forEach((row, i) => {
      const cell = Array.isArray(cells) ? cells[i] : cells;
      row[textOf(name)] = isText ? (textOf(cell) ?? '') : (cell ?? undefined);
    });
  });
  return {
    rows,
    notes: (source.notes ?? []).map(textOf),

    leftOut: source.left_out ?? 0,
    slowerLeftOut: source.slower_left_out ?? 0,
    rest: source.rest ?? 0,
  };
}

function unpack(answer = {sections: [], notes: [], warnings: [], cautions: []}) {
  const cautions = groupBy(answer.cautions, ([subject]) => textOf(subject));
  return {
    sections: answer.sections
      .filter(({size}) => size)
      .map(each => unpackSection(answer.columns, each)),
    notes: answer.notes.map(textOf),
    warnings: answer.warnings.map(textOf),
    /* The warnings that concern these configs. */
    about: (...names) =>
      names.flatMap(name => cautions.get(name) ?? []).map(([, text]) => textOf(text)),
  };
}

/* A finding, with texts in place of their numbers. */
function unpackFinding(source) {
  const TEXTS = ['config', 'base_config', 'lever', 'loop', 'part', 'verdict'];
  if (Array.isArray(source)) return source.map(unpackFinding);
  if (!source || typeof source !== 'object') return source ?? undefined;
  return Object.fromEntries(
    Object.entries(source).map(([key, value]) => [
      key,
      TEXTS.includes(key) ? textOf(value) : unpackFinding(value),
    ]),
  );
}

/* Reads what ../data.c wrote. */

const packed = JSON.parse(byId('data').textContent);
const textOf = number => packed.texts[number];
const clockName = clock => textOf(packed.clocks[clock]);

const shortNames = groupBy(packed.short_names, ([app]) => app);

/* Gives the text of a column or a member, with the app's configs under their short names. */
function textReader(app) {
  const briefs = new Map(shortNames.get(app)?.map(([, whole, brief]) => [whole, brief]));
  return (key, number) =>
    textOf(key === 'config' || key === 'base_config' ? (briefs.get(number) ?? number) : number);
}

function unpackSection(columns, source, read) {
  const rows = Array.from({length: source.size}, () => ({}));
  source.cells.forEach((cells, index) => {
    const {name, is_text: isText} = columns[index];
    rows.forEach((row, i) => {
      const cell = Array.isArray(cells) ? cells[i] : cells;
      row[textOf(name)] = isText ? (read(textOf(name), cell) ?? '') : (cell ?? undefined);
    });
  });
  return {
    rows,
    notes: (source.notes ?? []).map(textOf),
    caveats: (source.caveats ?? []).map(textOf),
    leftOut: source.left_out ?? 0,
    slowerLeftOut: source.slower_left_out ?? 0,
    rest: source.rest ?? 0,
  };
}

function unpack(read, answer = {sections: [], notes: [], warnings: [], cautions: []}) {
  const cautions = groupBy(answer.cautions, ([subject]) => read('config', subject));
  return {
    sections: answer.sections
      .filter(({size}) => size)
      .map(each => unpackSection(answer.columns, each, read)),
    notes: answer.notes.map(textOf),
    warnings: answer.warnings.map(textOf),
    /* The warnings that concern these configs. */
    about: (...names) =>
      names.flatMap(name => cautions.get(name) ?? []).map(([, text]) => textOf(text)),
  };
}

/* A finding, with texts in place of their numbers. */
function unpackFinding(read, source) {
  const TEXTS = ['config', 'base_config', 'lever', 'loop', 'own_name', 'part', 'verdict'];
  if (Array.isArray(source)) return source.map(each => unpackFinding(read, each));
  if (!source || typeof source !== 'object') return source ?? undefined;
  return Object.fromEntries(
    Object.entries(source).map(([key, value]) => [
      key,
      TEXTS.includes(key) ? read(key, value) : unpackFinding(read, value),
    ]),
  );
}

/* Reads what ../data.c wrote. */

const packed = JSON.parse(byId('data').textContent);
const textOf = number => packed.texts[number];
const textsOf = numbers => (numbers ?? []).map(textOf);
const clockName = clock => textOf(packed.clocks[clock]) ?? clock;

/* Gives the text of a column or a member. `shortNames` has those of the configs, by whole name. */
const textReader =
  (shortNames = new Map()) =>
  (key, number) =>
    ((key === 'config' || key === 'base_config') && shortNames.get(textOf(number))) || textOf(number);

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
    title: textOf(source.title),
    notes: textsOf(source.notes),
    caveats: textsOf(source.caveats),
    leftOut: source.left_out ?? 0,
    slowerLeftOut: source.slower_left_out ?? 0,
    leftOutTime: source.left_out_s ?? 0,
    remainder: source.remainder_s ?? 0,
  };
}

function unpack(read, answer = {sections: [], caveats: []}) {
  const caveats = groupBy(
    answer.caveats.map(([subject, text, kind]) => ({
      subject: read('config', subject),
      text: textOf(text),
      kind: textOf(kind) || textOf(text),
    })),
    ({subject}) => subject,
  );
  const concerning = names => names.flatMap(name => caveats.get(name) ?? []);
  const inOneLine = ([first, ...others]) => {
    const names = distinct(others.map(it => it.subject)).filter(name => name !== first.subject);
    return names.length ? `${first.text}. Likewise: ${listed(names, 6)}` : first.text;
  };
  return {
    sections: answer.sections
      .filter(({size}) => size)
      .map(each => unpackSection(answer.columns, each, read)),
    notes: textsOf(answer.notes),
    warnings: textsOf(answer.warnings),
    /* The warnings that concern these configs. */
    about: (...names) => concerning(names).map(({text}) => text),
    /* The same for many configs, with one line for those of a kind. */
    aboutAll: names => [...groupBy(concerning(names), ({kind}) => kind).values()].map(inOneLine),
  };
}

/* A finding, with texts in place of their numbers. */
function unpackFinding(read, source) {
  const TEXTS = ['config', 'base_config', 'lever', 'own_name', 'part', 'verdict'];
  if (Array.isArray(source)) return source.map(each => unpackFinding(read, each));
  if (!source || typeof source !== 'object') return source ?? undefined;
  return Object.fromEntries(
    Object.entries(source).map(([key, value]) => [
      key,
      TEXTS.includes(key) ? read(key, value) : unpackFinding(read, value),
    ]),
  );
}

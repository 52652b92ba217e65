/* Looking through lists, whose numbers may be missing. */

const known = Number.isFinite;
const present = value => value != null && value !== '' && !Number.isNaN(value);
const distinct = items => [...new Set(items)];
const sum = (items, value) => items.reduce((total, item) => total + (value(item) ?? 0), 0);
const largestFirst = (items, value) =>
  items.filter(item => known(value(item))).sort((a, b) => value(b) - value(a));
const greatest = values => values.filter(known).reduce((a, b) => Math.max(a, b), -Infinity);
const least = values => -greatest(values.filter(known).map(value => -value));

function groupBy(items, key) {
  const groups = new Map();
  for (const item of items) {
    if (!groups.has(key(item))) groups.set(key(item), []);
    groups.get(key(item)).push(item);
  }
  return groups;
}

const collator = new Intl.Collator('en', {numeric: true});

/* The items in as few runs of about equal length as have at most `most` each. */
function inBands(items, most) {
  const size = Math.ceil(items.length / Math.ceil(items.length / Math.max(1, Math.floor(most))));
  return Array.from({length: Math.ceil(items.length / size)}, (_, i) =>
    items.slice(i * size, (i + 1) * size),
  );
}

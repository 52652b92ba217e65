/* Building elements, and wording numbers. Text only ever enters the page as text nodes. */

function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name === 'tip') tips.set(node, value);
    else if (name.startsWith('on')) node.addEventListener(name.slice(2), value);
    else if (value != null) node.setAttribute(name, value);
  }
  return put(node, children);
}

/* Replaces a node's children. Arrays are flattened; null, false and '' are left out. */
function put(node, ...children) {
  node.replaceChildren();
  for (const child of children.flat(Infinity)) if (child || child === 0) node.append(child);
  return node;
}

const html = (tag, attributes = {}, ...children) =>
  fill(document.createElement(tag), attributes, children);
const svg = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS('http://www.w3.org/2000/svg', tag), attributes, children);
const byId = id => document.getElementById(id);

const tips = new WeakMap();
const tooltip = byId('tooltip');
document.addEventListener('pointermove', event => {
  const node = event.composedPath().find(each => tips.get(each));
  tooltip.hidden = !node;
  if (!node) return;
  // An open dialog covers all that is not inside it.
  (node.closest('dialog') ?? document.body).append(tooltip);
  tooltip.textContent = tips.get(node);
  const within = (at, size, limit) => (at + 14 + size > limit ? at - 10 - size : at + 14);
  tooltip.style.left = `${Math.max(0, within(event.clientX, tooltip.offsetWidth, innerWidth))}px`;
  tooltip.style.top = `${within(event.clientY, tooltip.offsetHeight, innerHeight)}px`;
});

function card(title, caption, content, wide = false) {
  return html(
    'div',
    {class: wide ? 'card wide' : 'card'},
    html('h3', {}, title),
    html('p', {class: 'caption'}, caption),
    content,
  );
}
const wideCard = (title, caption, content) => card(title, caption, content, true);
const notes = lines =>
  lines.length > 0 &&
  html(
    'ul',
    {class: 'notes'},
    lines.map(line => html('li', {}, line)),
  );
const warnings = lines => lines.map(line => html('p', {class: 'warning'}, line));

/* A heading, and under it draw(item) for the item that a drop-down list chooses. */
function chooser(title, label, items, first, draw) {
  const body = html('div', {}, draw(first));
  const select = html(
    'select',
    {onchange: () => put(body, draw(items[select.selectedIndex]))},
    items.map(item => html('option', {}, item.name)),
  );
  select.selectedIndex = items.indexOf(first);
  const choice =
    items.length > 1
      ? html('label', {}, label, select)
      : html('span', {class: 'faint'}, first.name);
  return [html('div', {class: 'heading'}, title, choice), body];
}

const known = Number.isFinite;
const fixed = (value, digits) => (known(value) ? value.toFixed(digits) : '');
const seconds = value => (known(value) ? `${fixed(value, 2)}\u00a0s` : 'no time');
const counted = (count, noun) => `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`;

function signed(value, digits) {
  if (!known(value)) return '';
  const size = fixed(Math.abs(value), digits);
  return Number(size) === 0 ? size : (value > 0 ? '+' : '\u2212') + size;
}

function elide(text, length) {
  const letters = [...text];
  if (letters.length <= length) return text;
  const head = Math.floor((length - 1) / 2);
  return `${letters.slice(0, head).join('')}\u2026${letters.slice(head + 1 - length).join('')}`;
}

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

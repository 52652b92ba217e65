/* Building elements. Text only ever enters the page as text nodes. */

function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name === 'tip') tips.set(node, value);
    else if (name.startsWith('on')) node.addEventListener(name.slice(2), value);
    else if (value != null) node.setAttribute(name, value);
  }
  return put(node, children);
}

/* A browser would break a name at any hyphen, and never at an underscore. So each name is kept in
 * one piece where it fits on a line, and otherwise breaks between its words. */
function withWholeNames(text) {
  const LONGEST_WORD = 24,
    SHORT_NAME = 18;
  const piece = (style, ...content) => {
    const span = document.createElement('span');
    span.className = style;
    span.append(...content);
    return span;
  };
  const words = name =>
    name
      .split(/(?<=[_/,=:.<(])(?=[^\d_:])|(?<=[_/,])(?=\d)/)
      .flatMap(word => (word.length > LONGEST_WORD ? word.split(/(?<=[a-z])(?=[A-Z])/) : word))
      .flatMap(word => [
        document.createElement('wbr'),
        word.length > LONGEST_WORD ? piece('overlong', word) : word,
      ])
      .slice(1);
  const whole = name =>
    name.length <= SHORT_NAME ? piece('unbroken', name) : piece('name', ...words(name));
  return text.split(/([^ \n]{19,}|[^ \n]*-[^ \n]+)/).map((each, i) => (i % 2 ? whole(each) : each));
}

/* Replaces a node's children. Arrays are flattened; null, false and '' are left out. */
function put(node, ...children) {
  const isProse = node instanceof HTMLElement && !['OPTION', 'PRE'].includes(node.tagName);
  node.replaceChildren();
  for (const child of children.flat(Infinity))
    if (isProse && typeof child === 'string') node.append(...withWholeNames(child).filter(Boolean));
    else if (child || child === 0) node.append(child);
  return node;
}

const html = (tag, attributes = {}, ...children) =>
  fill(document.createElement(tag), attributes, children);
const svg = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS('http://www.w3.org/2000/svg', tag), attributes, children);
const textIn = content => html('p', {}, content).textContent;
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

const caption = (...words) => html('p', {class: 'caption'}, words);
const toned = (tone, ...words) => html('span', {class: tone}, words);
const fact = (...words) => [toned('fact', words), ' '];
const link = (words, onclick, attributes = {}) =>
  html('button', {class: 'link', onclick, ...attributes}, words);

const boxed = (style, title, remark, content) =>
  html(
    'div',
    {class: style},
    html('div', {class: 'title'}, html('h3', {}, title), remark && caption(remark)),
    content,
  );
const card = (title, remark, ...content) => boxed('card', title, remark, content);
const wideCard = (title, remark, ...content) => boxed('card wide', title, remark, content);
const cards = (...content) => html('div', {class: 'cards'}, content);

const heading = (title, ...controls) =>
  html('div', {class: 'heading'}, html('h2', {}, title), controls);
const section = (id, ...content) => html('section', {id}, content);

function notes(...lines) {
  const items = distinct(lines.flat())
    .filter(Boolean)
    .map(line => html('li', {}, line));
  return items.length > 0 && html('ul', {class: 'notes'}, items);
}
const warnings = (...lines) =>
  distinct(lines.flat())
    .filter(Boolean)
    .map(line => html('p', {class: 'warning'}, line));

function fewWarnings(lines) {
  const SHOWN = 4;
  if (lines.length <= SHOWN || isPrinting) return warnings(lines);
  const more = html('summary', {}, counted(lines.length - SHOWN, 'more warning'));
  return [warnings(lines.slice(0, SHOWN)), html('details', {}, more, warnings(lines.slice(SHOWN)))];
}

/* Charts and heat maps are drawn for the room that they have, so that their text keeps its size.
 * These follow style.css. */
const PAPER_WIDTH = 700,
  LEAST_WIDTH = 280,
  TWO_COLUMN_WIDTH = 640,
  CARD_MARGINS = 34,
  CARD_GAP = 12;
let isPrinting = false;
const pageWidth = () => (isPrinting ? PAPER_WIDTH : Math.max(LEAST_WIDTH, byId('app').clientWidth));
const wideRoom = () => pageWidth() - CARD_MARGINS;
const halfRoom = () =>
  isPrinting || innerWidth > TWO_COLUMN_WIDTH
    ? (pageWidth() - CARD_GAP) / 2 - CARD_MARGINS
    : wideRoom();

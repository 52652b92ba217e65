/* The view: all that the reader has chosen, and the place on the page. It lives in the address, and
 * the page is drawn from it. */

/* While `reads` is set, it notes each key that is asked for, with its value. */
class View extends URLSearchParams {
  get(key) {
    this.reads?.set(key, super.get(key));
    return super.get(key);
  }
}

const readAddress = () => new View(location.hash.slice(1));
let view = readAddress();

/* Laying out the whole page takes long enough to notice. So a node is drawn anew only if a key that
 * it read has changed, or after forgetDrawings. */
let readsOf = new WeakMap();
const forgetDrawings = () => (readsOf = new WeakMap());

function redraw(node, draw) {
  if (readsOf.has(node) && [...readsOf.get(node)].every(([key, value]) => view.get(key) === value))
    return;
  view.reads = new Map();
  put(node, draw());
  readsOf.set(node, view.reads);
  view.reads = null;
}

const topOfView = () => byId('bar').offsetHeight + 8;
const sectionsOnPage = () => [...document.querySelectorAll('main section[id]:not(:empty)')];
const cardsIn = section => [...section.querySelectorAll('.card')];

/* The section `at` the top of the screen, its `card`, and how far `down` that card the screen is. */
function placeOnScreen() {
  const edge = topOfView(),
    past = node => Math.round(edge - node.getBoundingClientRect().top);
  const section = scrollY > 0 && sectionsOnPage().findLast(node => past(node) >= -1);
  const all = section ? cardsIn(section) : [],
    card = all.findLastIndex(node => past(node) >= 0);
  return {
    at: section ? section.id : null,
    card: card < 0 ? null : card + 1,
    down: (card >= 0 && past(all[card])) || null,
  };
}

function scrollToView() {
  const section = sectionsOnPage().find(({id}) => id === view.get('at'));
  if (!section) return scrollTo(0, 0);
  const card = cardsIn(section)[view.get('card') - 1];
  // On a wider screen a card may be much shorter, but a place may also be in the gap after it.
  const GAP = 100,
    down = (card && Math.min(Number(view.get('down')), card.offsetHeight + GAP)) || 0;
  scrollBy(0, (card ?? section).getBoundingClientRect().top - topOfView() + down);
}

/* A null removes a key. */
function changeView(changes) {
  const place = 'at' in changes ? {card: null, down: null} : placeOnScreen();
  for (const [key, value] of Object.entries({...place, ...changes}))
    if (present(value)) view.set(key, value);
    else view.delete(key);
  return `#${view}`;
}

/* For what needs no new drawing, and Back should not step through. */
const amendView = changes => history.replaceState({}, '', changeView(changes));

/* Draws another view. The control that asked for it keeps its place on the screen, and the focus. */
function go(changes, control) {
  const top = control?.getBoundingClientRect().top,
    place = control?.closest('main, dialog');
  amendView({});
  history.pushState({}, '', changeView(changes));
  drawView();
  const again = control?.name && place.querySelector(`[name=${control.name}]`);
  if (!again) return;
  again.focus({preventScroll: true});
  if (place.id === 'main') scrollBy(0, again.getBoundingClientRect().top - top);
}

/* Draws another view, and moves to the place that `at` and `card` name. */
function jump(changes) {
  go(changes);
  scrollToView();
}

/* An address that was not seen before has no state, and no scroll position to return to. */
function followAddress() {
  view = readAddress();
  drawView();
  if (history.state) return;
  history.replaceState({}, '');
  scrollToView();
}

/* The item of this name. Failing that, the one with most of its labels, as in "threads=4,variant=b",
 * so that a choice outlasts a change of app or of series. Of equals, `usual`. */
function nearest(items, name, usual = items[0]) {
  if (!present(name)) return usual;
  const labels = name.split(/[, ]/);
  const likeness = item =>
    item.name === name
      ? Infinity
      : item.name.split(/[, ]/).filter(label => labels.includes(label)).length;
  return items.reduce((best, item) => (likeness(item) > likeness(best) ? item : best), usual);
}

const chosen = (key, items, usual) => nearest(items, view.get(key), usual);

/* A drop-down list for a key of the view. `also(item)` gives the other keys that change with it. */
function chooser(key, label, items, current, also = () => ({})) {
  const titleOf = item => item.title ?? item.name;
  const select = html(
    'select',
    {
      name: key,
      onchange() {
        const item = items[select.selectedIndex];
        go({[key]: item.name, ...also(item)}, select);
      },
    },
    items.map(item => html('option', {}, titleOf(item))),
  );
  select.selectedIndex = items.indexOf(current);
  const choice = html('b', {class: items.length > 1 ? 'on-paper' : null}, titleOf(current));
  return html('label', {}, label, ' ', items.length > 1 && select, choice);
}

/* A large study has too many cards to scroll through, so those that go deeper wait behind a button.
 * `key` says in the view that they are shown, and draw() gives them. */
function folded(app, key, what, draw) {
  const MOST_CONFIGS = 12;
  if (app.chosen.length <= MOST_CONFIGS) return draw();
  const isShown = view.get(key) === 'shown';
  const toggle = event => go({[key]: isShown ? null : 'shown'}, event.currentTarget);
  const attributes = {class: 'button fold on-screen', name: key, 'aria-expanded': `${isShown}`};
  return [link(`${isShown ? 'Hide' : 'Show'} ${what}`, toggle, attributes), isShown && draw()];
}

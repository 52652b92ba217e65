/* The view: all that the reader has chosen. It lives in the address, and the page is drawn from it. */

const readAddress = () => new URLSearchParams(location.hash.slice(1));
let view = readAddress();

/* A null removes a key. `at`, the section of the control, is where a link to this view opens. */
function changeView(changes, control) {
  const at = control?.closest('main section[id]')?.id;
  for (const [key, value] of Object.entries({...(at && {at}), ...changes}))
    if (present(value)) view.set(key, value);
    else view.delete(key);
  return `#${view}`;
}

/* For what a table draws by itself, and Back should not step through. */
const amendView = (changes, control) => history.replaceState({}, '', changeView(changes, control));

/* Draws another view. The control that asked for it keeps its place on the screen, and the focus. */
function go(changes, control) {
  const top = control?.getBoundingClientRect().top,
    place = control?.closest('main, dialog');
  history.pushState({}, '', changeView(changes, control));
  drawView();
  const again = control?.name && place.querySelector(`[name=${control.name}]`);
  if (!again) return;
  again.focus({preventScroll: true});
  if (place.id === 'main') scrollBy(0, again.getBoundingClientRect().top - top);
}

function scrollToView() {
  const target = byId(view.get('at'));
  if (target) target.scrollIntoView();
  else scrollTo(0, 0);
}

/* Draws another view, and moves to the section that `at` names. */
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

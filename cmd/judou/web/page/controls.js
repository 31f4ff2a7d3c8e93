// Controls that each stand for one value of the state. They follow it when syncControls is called.

import { h, put } from './dom.js';
import { number, t } from './language.js';
import { MAX_ROWS, adjust, change, link, state } from './state.js';

const syncs = [];
export const syncControls = () => syncs.forEach((sync) => sync());

/** Calls sync at every change of the state, and returns the element. */
export function bound(element, sync) {
  syncs.push(() => sync(element));
  return element;
}

/** Puts a value into a field only when it changes, so that nothing half typed is lost. */
export function mirrored(field, value) {
  let shown;
  return bound(field, () => {
    if (shown !== (shown = String(value())) && field.value !== shown) field.value = shown;
  });
}

/** Calls build again whenever what key returns is new. */
export function rebuilt(element, key, build) {
  let shown;
  return bound(element, () => {
    if (shown !== (shown = JSON.stringify(key()))) put(element, build());
  });
}

/** options returns pairs of a value and its text. */
export function select(name, options, value = () => state[name], set = (chosen) => change({ [name]: chosen })) {
  const field = h('select', { name, 'aria-label': t(name), title: t(name), onchange: () => set(field.value) });
  rebuilt(field, options, () => options().map(([value, text]) => h('option', { value }, text)));
  return bound(field, () => { field.value = value(); });
}

/** The options whose texts are the strings NAME.VALUE. */
export const named = (name, ...values) => () => values.map((value) => [value, t(`${name}.${value}`)]);

/** The state's value if it is one of the options, and otherwise the first of them. */
export const among = (name, options) => () => (options().find(([value]) => value === state[name]) ?? options()[0])[0];

export const shownIf = (test, element) => bound(element, () => { element.hidden = !test(); });

export const labelled = (text, field) => h('label.field', {}, h('span', {}, text), field);

export function checkbox(name, text, isOn = () => state[name], set = (on) => change({ [name]: Number(on) })) {
  const box = h('input', { type: 'checkbox', name, onchange: () => set(box.checked) });
  return bound(h('label.check', {}, box, text), () => { box.checked = Boolean(isOn()); });
}

/** A field that takes effect as it is typed in, but not in the middle of an input method's composition. */
export function filterField(name, otherChanges = {}) {
  const field = h('input', { type: 'search', name, lang: 'zh', placeholder: t(name), 'aria-label': t(name), autocomplete: 'off' });
  const take = (event) => event.isComposing || adjust({ [name]: field.value, ...otherChanges });
  for (const type of ['input', 'compositionend']) field.addEventListener(type, take);
  return mirrored(field, () => state[name]);
}

/** A link to the present state with some changes. The state may change while it stands, so its address is made when it is about to be used. */
export function linkTo(changes, attributes, ...children) {
  const a = h('a', attributes, children);
  const aim = () => { a.href = link(typeof changes === 'function' ? changes() : changes); };
  for (const name of ['pointerdown', 'focus', 'click']) a.addEventListener(name, aim);
  aim();
  return a;
}

/** A column has a head, a function that gives its cell for a row, and a kind, which is its class. */
export function table(columns, rows) {
  return h('table', {},
    h('thead', {}, h('tr', {}, columns.map((c) => h('th', { scope: 'col', class: c.kind, title: c.title, 'aria-sort': c.sort }, c.head)))),
    h('tbody', {}, rows.map((row, i) => h('tr', {}, columns.map((c) => h('td', { class: c.kind }, c.cell(row, i)))))));
}

export const pageOf = (size, name = 'page') => ({ limit: size, offset: state[name] * size });

/** total returns the number of rows, or undefined while it is not known. name is the page's in the state. */
export function pager(size, total, name = 'page') {
  const pages = () => Math.ceil(Math.min(total() ?? 0, MAX_ROWS) / size);
  const go = (page) => change({ page: state.page, [name]: Math.max(0, Math.min(pages() - 1, page)) });
  const back = h('button.quiet.previous', { 'aria-label': t('previous'), onclick: () => state[name] > 0 && go(state[name] - 1) }, '‹');
  const next = h('button.quiet.next', { 'aria-label': t('next'), onclick: () => state[name] < pages() - 1 && go(state[name] + 1) }, '›');
  const field = h('input', { type: 'number', min: 1, 'aria-label': t('page'), onchange: () => go((Math.trunc(field.valueAsNumber) || 1) - 1) });
  const count = h('span');
  return bound(h('div.pager', {}, back, mirrored(field, () => state[name] + 1), count, next), (element) => {
    element.hidden = pages() < 2 && state[name] === 0;
    count.textContent = `/ ${number(pages())}`;
    back.ariaDisabled = state[name] === 0;
    next.ariaDisabled = state[name] >= pages() - 1;
  });
}

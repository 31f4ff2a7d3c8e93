// @ts-check
// The dialog in which documents are chosen, and its button. The server lists and counts them, since they may be millions.

import { among, bound, filterField, labelled, mirrored, pageOf, pager, rebuilt, select, shownIf, syncControls, table } from './controls.js';
import { corpus, folderKey, hasDates, metadataKeys } from './corpus.js';
import { dialogOf } from './dialog.js';
import { ALL_DOCUMENTS, chosen, scope, scopeName } from './documents.js';
import { h, rove } from './dom.js';
import { number, short, t } from './language.js';
import { Panel, notice } from './panel.js';
import { change, declare, state } from './state.js';

const PAGE = 100;
const CLOSED = { choosing: '', listing: '', listed: '', listedpage: 0 };
declare(CLOSED);

const listings = () => [...['collection', ...folderKey(), 'doc'].map((key) => [key, t(`listing.${key}`)]), ...metadataKeys().map((/** @type {string} */ key) => [key, key])];
const listing = among('listing', listings);

/** Counts the chosen documents. It is never in sight, but for its failure. */
const size = new Panel('chosen-size', () => null);
size.onsettle = syncControls;

function sizeText() {
  const all = corpus.overview;
  if (!all || !scopeName()) return all ? t('everyDocument', number(all.documents)) : '';
  const row = size.element.ariaBusy === 'true' ? null : size.answer?.rows[0] ?? { documents: 0, chars: 0 };
  return row ? t('someDocuments', number(row.documents), number(all.documents), short(row.chars)) : '…';
}

/** @type {(name: 'in' | 'having', item: string, isChosen: boolean) => void} */
function choose(name, item, isChosen) {
  change({ [name]: [...chosen(name).filter((other) => other !== item), ...(isChosen ? [item] : [])].join('\n') });
}

/** @param {{ rows: any[] }} answer */
function checklist({ rows }) {
  if (!rows.length) return notice(t('noValues'));
  const name = ['collection', 'doc'].includes(listing()) ? 'in' : 'having';
  const box = (/** @type {any} */ { value }, /** @type {number} */ i) => {
    const item = name === 'in' ? value : `${listing()}=${value}`;
    const input = h('input', { type: 'checkbox', 'data-list': name, value: item, tabindex: i ? -1 : 0, onchange: () => choose(name, item, input.checked) });
    return h('label.check', {}, input, h('span', {}, value));
  };
  return table([
    { head: listings().find(([key]) => key === listing())?.[1], kind: 'name', cell: box },
    ...(listing() === 'doc' ? [] : [{ head: t('documents'), kind: 'number faint', cell: (/** @type {any} */ row) => number(row.documents) }]),
    { head: t('size'), kind: 'number faint', cell: (/** @type {any} */ row) => number(row.chars) },
  ], rows);
}

/** @type {(name: 'from' | 'to', end: number) => HTMLElement} */
function dateField(name, end) {
  const field = h('input', { name, title: t('dateHelp'), autocomplete: 'off', onchange: () => change({ [name]: field.value.normalize('NFKC').trim() }) });
  return labelled(t(name), bound(mirrored(field, () => state[name]), () => { field.placeholder = corpus.overview?.years[end] ?? ''; }));
}

function chips() {
  return /** @type {const} */ (['in', 'having']).map((name) => chosen(name).map((item) =>
    h('button.chosen', { title: t('unchoose', item), onclick: () => choose(name, item, false) }, item)));
}

export function choiceButton() {
  const [name, count] = [h('b'), h('span.faint')];
  return bound(h('button', { id: 'choose', 'aria-haspopup': 'dialog', onclick: () => change({ choosing: '1', page: state.page }) }, t('in'), name, count), () => {
    name.textContent = scopeName();
    count.textContent = sizeText();
  });
}

export function choiceDialog() {
  // A glob with no slash is tried on each name in a path. Brackets quote on every system.
  const chooseFound = () => choose('in', `*${state.listed.replace(/[*?[{]/g, '[$&]')}*`, true);
  const controls = h('div.choices', {},
    h('div.row', {}, labelled(t('listing'), select('listing', listings, listing, (key) => change({ listing: key, listed: '', listedpage: 0 }))), filterField('listed', { listedpage: 0 }),
      shownIf(() => listing() === 'doc' && /^[^/\\]+$/.test(state.listed), h('button', { id: 'choose-found', onclick: chooseFound }, t('chooseFound')))),
    shownIf(hasDates, h('div.row.dates', {}, dateField('from', 0), dateField('to', 1), h('span.faint', {}, t('dateHelp')))));
  const foot = h('footer', {},
    bound(h('strong', { id: 'chosen-count', role: 'status' }), (/** @type {HTMLElement} */ count) => { count.textContent = sizeText(); }),
    shownIf(scopeName, h('button', { id: 'choose-all', onclick: () => change(ALL_DOCUMENTS) }, t('chooseAll'))),
    rebuilt(h('div.row'), () => [state.in, state.having], chips),
    bound(h('p.problem', { role: 'alert' }), (/** @type {HTMLElement} */ p) => { p.textContent = size.failure?.message ?? ''; }));
  /** @type {Panel} */
  const panel = new Panel('chooser', checklist, { title: t('chooseDocuments'), tools: pager(PAGE, () => panel.answer?.total, 'listedpage'), foot, formats: [] });
  panel.body.before(controls);
  rove(panel.body, 'input');
  panel.onsettle = syncControls;
  bound(panel.body, () => {
    for (const box of panel.body.querySelectorAll('input')) box.checked = chosen(box.dataset.list).includes(box.value);
  });
  const dialog = dialogOf(panel.element, CLOSED, {
    update: () => panel.load([{ path: 'values', params: { key: listing(), find: state.listed, ...pageOf(PAGE, 'listedpage') } }]),
    pause: () => panel.show(),
  });
  return {
    element: dialog.element,
    update() {
      if (scopeName() && corpus.overview) size.load([{ path: 'stats', params: scope() }]);
      else size.show();
      dialog.update();
    },
  };
}

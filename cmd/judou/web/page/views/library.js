// @ts-check
// The view that builds a corpus. An empty store shows it in place of any view that needs text.

import { ask, send } from '../api.js';
import { linkTo, mirrored, pageOf, pager, rebuilt, syncControls, table } from '../controls.js';
import { corpus } from '../corpus.js';
import { h, put } from '../dom.js';
import { followJob, isBusy, onJob, runJob } from '../jobs.js';
import { number, t } from '../language.js';
import { Panel, hint, notice } from '../panel.js';
import { change, declare, state } from '../state.js';
import { addPanel, chosenEncoding } from './libraryadd.js';
import { formOf, picker } from './libraryfiles.js';

/**
 * @typedef {{ path: string, exists: boolean, tagged: boolean, classified: boolean, formats: string[], max_bytes: number, max_files: number, can_quit: boolean }} Setup
 * @typedef {Record<string, any>} Row
 */

const PAGE_ROWS = 50;

declare({ collection: '', named: '' });

/** Asks before what cannot be undone. @param {string | undefined} question @param {string | undefined} action @returns {Promise<boolean>} */
function confirmed(question, action) {
  const answer = (/** @type {string} */ value) => () => dialog.close(value);
  const dialog = h('dialog.confirm', { 'aria-label': action }, hint(question), h('div.row', {},
    h('button.no', { autofocus: true, onclick: answer('') }, t('job.cancel')), h('button.primary.yes', { onclick: answer('yes') }, action)));
  document.body.append(dialog);
  dialog.showModal();
  return new Promise((resolve) => dialog.addEventListener('close', () => {
    dialog.remove();
    resolve(dialog.returnValue === 'yes');
  }));
}

/** As a pattern, a name could select more than its row. @param {'doc' | 'collection'} key @param {string} name @param {number} documents */
async function removeText(key, name, documents) {
  if (await confirmed(t('library.removeText', name, number(documents)), t('library.remove'))) runJob('remove', { where: `${key}==${name}` });
}

/** @param {string} name */
async function removeLexicon(name) {
  if (await confirmed(t('library.removeLexicon', name), t('library.remove'))) runJob('lexicon/remove', { name });
}

/** @param {string} endpoint @param {string} name @param {FormData} [body] */
async function putLexicon(endpoint, name, body) {
  if (!corpus.overview?.lexicons.includes(name) || await confirmed(t('library.replaceLexicon', name), t('library.replaceIt'))) {
    runJob(endpoint, { name, encoding: body && chosenEncoding() }, body);
  }
}

/** @param {string} key */
const numberColumn = (key, head = key) => ({ head: t(`library.${head}`), kind: 'number', cell: (/** @type {Row} */ row) => number(row[key]) });

/** @param {string} key @param {(name: string, row: Row) => void} remove */
const removeColumn = (key, remove) => ({
  head: '', kind: 'number',
  cell: (/** @type {Row} */ row) => h('button.quiet.remove.change', { 'aria-label': `${t('library.remove')} ${row[key]}`, onclick: () => isBusy() || remove(row[key], row) }, t('library.remove')),
});

function collectionsPanel() {
  const name = (/** @type {Row} */ row) => linkTo({ collection: row.collection, named: '' }, {}, row.collection);
  return new Panel('collections', (/** @type {Row} */ { rows }) => table([
    { head: t('library.collection'), kind: 'name', cell: name }, numberColumn('documents', 'documentCount'), numberColumn('chars'),
    removeColumn('collection', (collection, row) => removeText('collection', collection, row.documents)),
  ], rows), { title: t('library.collections') });
}

const chosenCollection = () => corpus.overview?.rows.find((/** @type {Row} */ row) => row.collection === state.collection)?.collection ?? '';

/** The pattern of the documents to list. In a glob, brackets keep a mark as it is on every system. */
function listed() {
  const literal = (/** @type {string} */ text) => text.replace(/[*?[{}]/g, '[$&]');
  return state.named ? `${literal(chosenCollection()) || '**'}/**/*${literal(state.named)}*` : chosenCollection();
}

function documentsPanel() {
  const search = h('input', { type: 'search', name: 'named', placeholder: t('library.named'), 'aria-label': t('library.named'), onchange: () => change({ named: search.value.trim() }) });
  const only = rebuilt(h('span'), chosenCollection, () => chosenCollection() && h('button', { title: t('library.all'), onclick: () => change({ collection: '' }) }, `${chosenCollection()} ×`));
  const draw = (/** @type {Row} */ { rows }) => (rows.length === 0 ? notice(t('noRows')) : table([
    { head: t('library.name'), kind: 'name', cell: (/** @type {Row} */ row) => row.name },
    { head: t('library.readAs'), kind: 'faint wide', cell: (/** @type {Row} */ row) => `${row.format} · ${row.encoding}` },
    numberColumn('chars'), removeColumn('name', (name) => removeText('doc', name, 1)),
  ], rows));
  /** @type {Panel} */
  const panel = new Panel('documents', draw, {
    title: t('library.documents'), tools: [only, mirrored(search, () => state.named), pager(PAGE_ROWS, () => /** @type {Row | null} */ (panel.answer)?.total)],
  });
  panel.onsettle = syncControls;
  return panel;
}

function lexiconsPanel() {
  /** @param {import('./libraryfiles.js').Chosen[]} files */
  const add = (files) => files.length > 0 && !isBusy() && putLexicon('lexicon/add', files[0].name.replace(/(?<=.)(\.[a-z]\w*)+$/i, ''), formOf(files));
  const derive = h('button.change', { id: 'derive', title: t('library.deriveHelp'), onclick: () => isBusy() || putLexicon('lexicon/derive', 'gold') }, t('library.derive'));
  const draw = (/** @type {Row} */ { rows }, /** @type {Row} */ stats) => {
    derive.hidden = stats.rows[0].tokens === 0;
    return rows.length === 0 ? h('div.notice', {}, hint(t('library.noLexicons'))) : table([
      { head: t('library.name'), kind: 'name', cell: (/** @type {Row} */ row) => row.name }, numberColumn('words'), removeColumn('name', removeLexicon),
    ], rows);
  };
  return new Panel('lexicons', draw, { title: t('library.lexicons'), foot: h('footer', {}, picker('pick-lexicon', t('library.addLexicon'), add), derive) });
}

async function quit() {
  if (isBusy() && !await confirmed(t('library.quitBusy'), t('library.quit'))) return;
  await send({ path: 'quit', method: 'POST' }).catch(() => {}); // it has ended already
  put(document.body, notice(t('library.hasQuit'), hint(t('library.hasQuitHelp'))));
}

/** Says where the store is, and offers what it lacks. @param {Setup} setup */
function storeFacts({ path, exists, tagged, classified, can_quit: canQuit }) {
  /** @param {string} id @param {string} endpoint */
  const button = (id, endpoint) => h('button.change', { id, onclick: () => isBusy() || runJob(endpoint) }, t(`library.${id}`));
  const hasText = corpus.overview?.chars > 0;
  return [
    h('p', {}, t(exists ? 'library.keptIn' : 'library.willBeKeptIn'), h('code', { id: 'store-path' }, path)),
    hasText && h('p.row', {}, t(tagged ? 'library.tagged' : 'library.untagged'), !tagged && button('tag', 'tag')),
    hasText && h('p.row', {}, t(classified ? 'library.classified' : 'library.unclassified'), !classified && button('annotate', 'comma/annotate')),
    exists && h('p.row', {}, t('library.compactHelp'), button('compact', 'compact')),
    canQuit && h('p.row', {}, t('library.quitHelp'), h('button', { id: 'quit', onclick: quit }, t('library.quit'))),
  ];
}

export function libraryView() {
  /** @type {Setup | null} */
  let setup = null;
  /** @type {string | undefined} the store's, when setup was asked for */
  let version;
  const [collections, documents, lexicons] = [collectionsPanel(), documentsPanel(), lexiconsPanel()];
  const facts = h('section.panel', { id: 'store', 'aria-label': t('view.library') }, rebuilt(h('div.body'), () => [setup, corpus.overview?.chars > 0], () => setup && storeFacts(setup)));
  const element = h('div.view.library', {}, h('div.building', {}, addPanel(() => setup), facts), collections.element, lexicons.element, documents.element);
  onJob(() => element.classList.toggle('busy', isBusy()));

  async function loadSetup() {
    const asked = (version = corpus.version);
    followJob();
    const answer = await ask({ path: 'setup' }).catch(() => { version = undefined; });
    if (version === asked) setup = answer;
    syncControls();
  }

  return {
    element, panels: [collections, documents, lexicons], needsNoText: true, ignoresChoice: true,
    update() {
      if (version !== corpus.version) loadSetup();
      const hasText = corpus.overview?.documents > 0;
      const hasLexicons = hasText || corpus.overview?.lexicons.length > 0;
      element.classList.toggle('empty', !hasLexicons);
      collections.element.hidden = documents.element.hidden = !hasText;
      lexicons.element.hidden = !hasLexicons;
      if (hasLexicons) lexicons.load([{ path: 'lexicons' }, { path: 'stats' }]);
      if (!hasText) return;
      collections.load([{ path: 'overview' }], { name: ['collections'] });
      documents.load([{ path: 'docs', params: { in: listed(), ...pageOf(PAGE_ROWS) } }], { name: ['documents', chosenCollection()] });
    },
  };
}

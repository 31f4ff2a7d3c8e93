// @ts-check
// Word lists, n-grams, keywords and terms.

import { among, checkbox, bound, labelled, pager, select, shownIf, syncControls, table } from '../controls.js';
import { corpus, hasWords, lexicon } from '../corpus.js';
import { chosen, globOf, scope, scopeName } from '../documents.js';
import { h, rove } from '../dom.js';
import { number, t } from '../language.js';
import { linesLink } from '../lines.js';
import { Panel, notice } from '../panel.js';
import { marked, measureColumn, needsWords, scoreChoice, suggestions, tabs, unitChoice, wordLink } from '../questions.js';
import { declare, state } from '../state.js';
import '../strings/lists.js';
import { classChoice, namedTags } from '../tags.js';
import { term } from '../terms.js';

/** @typedef {import('../questions.js').Column} Column */

const PAGE = 100;
const ASKED = 1000; // rows at a time, since each request counts the whole text
const KINDS = ['words', 'ngrams', 'keywords', 'terms'];
const LENGTHS = ['2', '3', '4', '5', '2-5'];
const SCORES = ['ll', 'logratio', 'mi', 't'];
declare({ kind: 'words', listtag: '', bytag: 0, ngram: '2', least: '', against: '', keyscore: 'll', keyunit: '', unlisted: 0 }, { kind: KINDS, ngram: LENGTHS, keyscore: SCORES });

const is = (/** @type {string[]} */ ...kinds) => () => kinds.includes(state.kind);
const unit = unitChoice('keyunit');
const wordClass = classChoice('listtag', () => (state.kind === 'keywords' ? unit.isWords() : state.kind !== 'terms'));
const least = () => state.least || { words: '1', ngrams: '5' }[/** @type {string} */ (state.kind)] || '3';

/** @type {() => string[]} */
const collections = () => corpus.overview?.rows.map((/** @type {any} */ row) => row.collection) ?? [];
const references = () => [['', t('against.')], ...collections().slice(0, 500).filter((name) => !chosen('in').includes(name)).map((name) => [name, name])];
const against = among('against', references);

/** Selects the documents that keywords are compared with, or is null where no selection can say "all but the chosen". */
function referenceScope() {
  const { in: names, where } = scope();
  if (against() && names.length && names.every((name) => collections().includes(name.split('/')[0]) && name.split('/')[0] !== against())) return { in: against() };
  if (where.length || !names.every((name) => collections().includes(name))) return null;
  return { in: against(), where: names.map((name) => `collection!=${globOf(name)}`) };
}

/** @type {(count: number, text: string, params: Record<string, any>) => any} */
const lines = (count, text, params) => linesLink(count, { path: 'kwic', params: { pattern: text, ...params } }, text);
const asWords = () => ({ words: true, tag: wordClass.tag() });
const AS_STRING = { 'fixed-strings': true };

const wordList = {
  request: () => ({
    path: 'wordlist', params: { ngram: state.kind === 'ngrams' && state.ngram, tag: wordClass.tag(), by: state.bytag > 0 && 'tag', 'min-count': least() },
  }),
  /** @returns {Column[]} */
  columns: () => [
    { head: t(state.kind === 'words' ? 'word' : 'kind.ngrams'), kind: 'han word', cell: (row) => (state.kind === 'words' ? wordLink(row.word) : row.word) },
    ...(state.bytag ? [{ head: t('tag'), kind: 'faint', cell: (/** @type {any} */ row) => namedTags(row.tag) }] : []),
    { head: t('count'), kind: 'number', cell: (row) => lines(row.count, row.word, { ...asWords(), ...(state.bytag && { by: 'tag', form: row.tag }), ...scope() }) },
    measureColumn('perMillionWords', 'per_million'),
    { head: t('documents'), kind: 'number', cell: (row) => number(row.documents) },
    measureColumn('dp', 'dp'),
  ],
};

const keywords = {
  request: () => ({ path: 'keywords', params: { against: against(), ...unit.params(), tag: wordClass.tag(), score: state.keyscore, 'min-count': least() } }),
  /** @returns {Column[]} */
  columns() {
    const [item, reference] = [unit.isWords() ? asWords() : AS_STRING, referenceScope()];
    return [
      { head: t('kind.keywords'), kind: 'han word', cell: (row) => (unit.isWords() ? wordLink(row.text) : row.text) },
      { head: t('count'), kind: 'number', cell: (row) => lines(row.count, row.text, { ...item, ...scope() }) },
      { head: term('elsewhere'), kind: 'number', cell: (row) => (reference ? lines(row.elsewhere, row.text, { ...item, ...reference }) : number(row.elsewhere)) },
      measureColumn('expected', 'expected', 'number faint'),
      measureColumn(`score.${state.keyscore}`, 'score'),
    ];
  },
};

const terms = {
  request: () => ({ path: 'words', params: { by: 'term', exclude: state.unlisted > 0 && lexicon() } }),
  /** @returns {Column[]} */
  columns: () => [
    { head: t('kind.terms'), kind: 'han word', cell: (row) => row.word },
    { head: t('count'), kind: 'number', cell: (row) => lines(row.count, row.word, { ...AS_STRING, ...scope() }) },
    { head: term('termRating'), kind: 'number', cell: (row) => row.term.toPrecision(2) },
    { head: t('example'), kind: 'han example', cell: (row) => marked(row.example, row.word) },
  ],
};

/** @type {Record<string, { request: () => { path: string, params: object }, columns: () => Column[] }>} */
const LISTS = { words: wordList, ngrams: wordList, keywords, terms };

/** @param {{ rows: any[] }} answer */
function draw({ rows }) {
  const first = state.page * PAGE;
  const shown = rows.slice(first % ASKED, (first % ASKED) + PAGE);
  if (!shown.length) return notice(t(state.page ? 'noRows' : 'emptyList'));
  return table([{ head: '#', kind: 'number faint rank', cell: (/** @type {any} */ _, /** @type {number} */ i) => number(first + i + 1) }, ...LISTS[state.kind].columns()], shown);
}

/** The switch that leaves out known words, which new words have too. */
export function unlistedChoice() {
  const text = bound(h('span'), () => { text.textContent = t('unlisted', lexicon()); });
  return shownIf(lexicon, checkbox('unlisted', text));
}

const options = () => h('div.options', {},
  shownIf(is('ngrams'), labelled(t('ngram'), select('ngram', () => LENGTHS.map((n) => [n, t('ngram.words', n.replace('-', '–'))])))),
  shownIf(is('keywords'), h('div.options', {}, labelled(t('against'), select('against', references, against)), unit.element, scoreChoice('keyscore', ...SCORES))),
  wordClass.element,
  shownIf(is('words', 'ngrams', 'keywords'), labelled(t('least'), select('least', () => ['1', '2', '3', '5', '20', '100'].map((n) => [n, n]), least))),
  shownIf(is('words', 'ngrams'), checkbox('bytag', t('bytag'))),
  shownIf(is('terms'), h('div', {}, unlistedChoice())));

/** Returns what the list needs before it can be made, if anything. */
function obstacle() {
  if (is('words', 'ngrams')() && !hasWords()) return needsWords();
  if (state.kind !== 'keywords' || scopeName()) return null;
  const some = collections().length > 1 ? collections().slice(0, 8) : [];
  return notice(t('keywordsIntro'), suggestions([...some.map((name) => /** @type {[string, object]} */ ([name, { in: name }])), [t('chooseOthers'), { choosing: '1' }]]));
}

export function listsView() {
  /** @type {Panel} */
  const panel = new Panel('list', draw, { tools: pager(PAGE, () => panel.answer?.total) });
  panel.body.before(options());
  rove(panel.body, 'a');
  let [shownKind, shownPage] = ['', 0];
  panel.onsettle = () => {
    shownPage = state.page;
    panel.title.textContent = [t(`kind.${state.kind}`), panel.answer?.total > 0 && t('rowCount', number(panel.answer.total))].filter(Boolean).join(' · ');
    syncControls();
  };
  return {
    element: h('div.view.lists', {}, tabs('kind', KINDS), panel.element),
    panels: [panel],
    get usesLexicon() { return is('keywords', 'terms')(); },
    update() {
      const needed = obstacle();
      if (shownKind !== (shownKind = state.kind) || needed) panel.show(needed);
      if (needed) return;
      const { path, params } = LISTS[state.kind].request();
      const offset = Math.floor((state.page * PAGE) / ASKED) * ASKED;
      panel.load([{ path, params: { ...params, ...scope(), offset, limit: ASKED } }],
        { name: [t(`kind.${state.kind}`), wordClass.tag(), scopeName()], waiting: t(state.kind === 'terms' ? 'readingAll' : 'loading') });
      if (panel.answer && panel.element.ariaBusy === 'false' && shownPage !== (shownPage = state.page)) panel.redraw();
    },
  };
}

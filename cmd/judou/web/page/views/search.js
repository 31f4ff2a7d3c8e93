// A pattern's concordance, its distribution and its collocates.

import { bound, checkbox, mirrored, named, pageOf, pager, select, syncControls, table } from '../controls.js';
import { corpus, lexicon } from '../corpus.js';
import { scope } from '../documents.js';
import { h, rove } from '../dom.js';
import { figureOf, saveFigureButton } from '../figure.js';
import { decimal, language, number, t } from '../language.js';
import { concordanceTable } from '../lines.js';
import { Panel, hint, notice } from '../panel.js';
import { describe, paramsOf, setA } from '../siset.js';
import { change, declare, link, state } from '../state.js';
import '../strings/search.js';

declare({ q: '', literal: 0, anyscript: 0, sort: '', context: 'chars', per: 'collection', score: 'll', unit: 'chars' });

const PAGE = 50;
const EXAMPLES = { any: '越.越.', gap: '把$10给', clause: '洗*澡', repeat: '@A@A@B@B', set: '[的地得]确', not: '虽然(?!$30但)' };
const SCORES = [['ll', 'G²'], ['logdice', 'logDice'], ['mi', 'MI'], ['t', 't'], ['logratio', 'Log ratio']];

/** The link from the word in row i of a list to its concordance. */
export function searchLink(word, i) {
  const a = h('a', { lang: 'zh', tabindex: i ? -1 : 0, 'data-key': word }, word);
  // The state may change while the list stands, so the address is made when it is about to be used.
  const aim = () => { a.href = link({ view: 'search', q: word, literal: Number(/[ -/:-@[-`{-~]/.test(word)) }); };
  for (const name of ['pointerdown', 'focus', 'click']) a.addEventListener(name, aim);
  aim();
  return a;
}

const usesSet = () => !state.literal && state.q.includes('\\b');

function searchForm() {
  const field = h('input', { id: 'pattern', type: 'search', placeholder: t('pattern'), 'aria-label': t('pattern'), autocomplete: 'off', spellcheck: 'false' });
  const onsubmit = (event) => {
    event.preventDefault();
    change({ q: field.value.trim() });
  };
  return h('form.row.find', { role: 'search', onsubmit }, mirrored(field, () => state.q), h('button.primary', {}, t('find')),
    checkbox('literal', t('literal')), checkbox('anyscript', t('anyscript')),
    bound(h('span.faint', { id: 'boundary' }), (note) => { note.textContent = usesSet() ? t('boundary', describe(setA())) : ''; }));
}

const introduction = () => notice(t('searchIntro'), h('div.examples', {}, Object.entries(EXAMPLES).map(([name, q]) =>
  h('button', { onclick: () => change({ q, literal: 0 }) }, h('b', { lang: 'zh' }, q), t(`try.${name}`)))));

function concordance({ rows }) {
  if (!rows.length) return state.page ? notice(t('noRows')) : notice(t('noHits'), !state.anyscript && hint(t('noHitsHelp')));
  return concordanceTable(rows, { running: state.context === 'sentence', sort: state.sort, onsort: (sort) => change({ sort }) });
}

function distribution({ svg, count, groups }) {
  if (!count) return notice(t('noHits'));
  const figure = figureOf(svg);
  const bars = figure.querySelectorAll('[data-bar]').length;
  return [bars < groups && h('p.caption', {}, t('densest', bars, number(groups))), figure];
}

function collocates({ rows }) {
  return !rows.length ? notice(t('noCollocates')) : table([
    { head: t('collocate'), kind: 'han word', cell: (row, i) => searchLink(row.text, i) },
    { head: t('count'), kind: 'number', cell: (row) => number(row.count) },
    { head: t('expected'), kind: 'number faint', cell: (row) => decimal(row.expected) },
    { head: t('score'), kind: 'number', cell: (row) => decimal(row.score) },
  ], rows);
}

export function searchView() {
  const groupings = () => [...named('per', 'collection', 'doc')(), ...(corpus.overview?.keys ?? []).filter((key) => key !== 'collection' && key !== 'doc').map((key) => [key, key])];
  const spread = new Panel('distribution', distribution, {
    title: t('distribution'), tools: [select('per', groupings), saveFigureButton('distribution', () => spread.body.querySelector('svg'))],
  });
  const lines = new Panel('concordance', concordance, { tools: [pager(PAGE, () => spread.answer?.count), select('context', named('context', 'chars', 'sentence'))] });
  const unit = () => (lexicon() ? state.unit : 'chars');
  const near = new Panel('collocates', collocates, {
    title: t('collocates'), tools: [select('unit', () => named('unit', 'chars', ...(lexicon() ? ['words'] : []))(), unit), select('score', () => SCORES)],
  });
  rove(near.body, 'a');
  lines.body.tabIndex = spread.body.tabIndex = 0;
  lines.onsettle = spread.onsettle = () => {
    const total = lines.answer && spread.answer?.version === lines.answer.version && spread.answer;
    lines.title.textContent = total ? t('hits', number(total.count), number(total.documents)) : t('concordance');
    syncControls();
  };

  const panels = [lines, spread, near];
  const element = h('div.view.search', {}, searchForm(), panels.map((panel) => panel.element));
  let shown;
  return {
    element,
    panels,
    update() {
      element.classList.toggle('idle', !state.q);
      if (shown !== (shown = state.q)) panels.forEach((panel) => panel.show(panel === lines && !state.q && introduction()));
      if (!state.q) return;
      const params = {
        pattern: state.q, ...scope(), 'fixed-strings': state.literal > 0, 'any-script': state.anyscript > 0,
        ...(usesSet() && paramsOf(setA())),
      };
      lines.load([{ path: 'kwic', params: { ...params, sort: state.sort, context: state.context, width: 24, ...pageOf(PAGE) } }]);
      spread.load([{ path: 'chart/count', params: { ...params, per: state.per, lang: language, limit: 1 } }]);
      near.load([{ path: 'collocates', params: { ...params, score: state.score, lexicon: unit() === 'words' && lexicon(), limit: 100 } }]);
    },
  };
}

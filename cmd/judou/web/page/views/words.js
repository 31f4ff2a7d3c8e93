// The words behind each count of recall, and those that the lexicon lacks.

import { bound, filterField, labelled, linkTo, named, pageOf, pager, select, syncControls, table } from '../controls.js';
import { lexicon } from '../corpus.js';
import { scope, scopeName } from '../documents.js';
import { h, rove } from '../dom.js';
import { decimal, number, t } from '../language.js';
import { linesLink } from '../lines.js';
import { Panel, hint, notice } from '../panel.js';
import { marked } from '../questions.js';
import { baseParams, describe, recallParams, setB } from '../siset.js';
import { declare, link, state } from '../state.js';
import { term } from '../terms.js';
import { CATEGORIES, MEASURES, lexiconProblem, scriptWarning } from './recallparts.js';
import { searchLink } from './search.js';
import { subtitle } from './subtitle.js';

const PAGE = 100;
const NEW_WORDS = 2000; // asked for at once, since each search reads the whole corpus
const LISTS = ['all', 'recalled', 'missed', 'won', 'lost', 'new'];
const REASONS = ['piece', 'absent', 'cut', 'one_side', 'embedded'];

declare({ list: 'missed', category: 'total', reason: '', lookup: '' }, { list: LISTS, category: CATEGORIES, reason: REASONS });

const reasonOf = (row) => (row.reason === 'cut' && row.cut_by ? [t('cutBy'), h('mark', { lang: 'zh' }, row.cut_by)] : t(`reason.${row.reason}`));

function columnsOf(list) {
  const first = [
    { head: '#', kind: 'number faint rank', cell: (_, i) => number(state.page * PAGE + i + 1) },
    { head: t('word'), kind: 'han word', cell: (row, i) => searchLink(row.word, i) },
  ];
  if (list === 'new') {
    const lines = (row) => linesLink(row.count, { path: 'kwic', params: { pattern: row.word, 'fixed-strings': true, ...scope() } }, row.word);
    return [...first,
      { head: t('count'), kind: 'number', cell: lines },
      { head: term('wordScore'), kind: 'number', cell: (row) => decimal(row.score) },
      { head: term('cohesion'), kind: 'number detail', cell: (row) => decimal(row.cohesion) },
      { head: term('entropy'), kind: 'number detail', cell: (row) => `${decimal(row.left_entropy)} / ${decimal(row.right_entropy)}` },
      { head: t('example'), kind: 'han rest', cell: (row) => marked(row.example, row.word) }];
  }
  return [...first,
    { head: term('lexiconTags'), kind: 'faint detail', cell: (row) => row.tags.join(' ') },
    { head: term('lexiconFreq'), kind: 'number detail', cell: (row) => (row.freq ? number(row.freq) : '') },
    { head: term('why', t(list === 'won' ? 'whyBefore' : 'why')), kind: 'rest', cell: reasonOf }];
}

/** Says why a list is empty, and where a word that was looked up is. */
function emptyList(answer) {
  const word = state.lookup.trim();
  if (state.page) return notice(t('noRows'));
  if (state.list === 'new') return notice(t('none.new'));
  if (word && !answer.all && state.category === 'total') return notice(t('notInLexicon', word), hint(t('notInLexiconHelp')));
  if (!word && !state.reason && answer.all) return notice(t(`none.${state.list}`));
  return notice(t('noSuchWord'), linkTo({ list: 'all', category: 'total', reason: '' }, { id: 'everywhere' }, t('lookEverywhere')));
}

export function wordsView() {
  // The counts on the tabs are an answer of their own, so that every list has them.
  const tally = new Panel('tally', () => null);
  const sizeOf = (list) => {
    if (list === 'new') return shown === 'new' ? panel.answer?.rows.length : undefined;
    return tally.element.matches('.outdated, [aria-busy=true]') ? undefined : tally.answer?.[list];
  };
  let shown;
  let shownPage;
  const draw = (answer) => {
    shownPage = state.page;
    const rows = state.list === 'new' ? answer.rows.slice(state.page * PAGE, (state.page + 1) * PAGE) : answer.rows;
    return rows.length ? table(columnsOf(state.list), rows) : emptyList(answer);
  };
  const panel = new Panel('words', draw, { tools: pager(PAGE, () => (state.list === 'new' ? sizeOf('new') : panel.answer?.count)) });
  const about = subtitle(panel);
  const warning = scriptWarning();
  tally.follow(panel);
  tally.onsettle = syncControls;
  panel.onsettle = () => {
    warning.follow(panel);
    syncControls();
  };
  rove(panel.body, '.word a');

  const reasons = () => [['', t('reason.')], ...REASONS.flatMap((reason) => {
    const n = panel.answer?.reasons?.[reason] ?? 0;
    return n || reason === state.reason ? [[reason, `${t(`reason.${reason}`)} (${number(n)})`]] : [];
  })];
  const filters = h('fieldset.filters', {}, filterField('lookup'),
    labelled(t('category'), select('category', named('category', ...CATEGORIES))),
    labelled(t('reason'), select('reason', reasons)),
    labelled(t('measure'), select('measure', named('measure', ...MEASURES))));

  const tab = (list) => {
    const count = h('strong');
    return bound(h(`a.card.${list}`, { id: `list-${list}` }, h('h3', {}, t(`list.${list}`)), count), (a) => {
      a.href = link({ list, reason: '' });
      a.ariaCurrent = state.list === list ? 'page' : null;
      const n = sizeOf(list);
      const sign = n ? { won: '+', lost: '−' }[list] ?? '' : '';
      count.className = n === undefined ? 'unknown' : '';
      count.textContent = n === undefined ? (list === 'new' && shown !== 'new' ? t('findNew') : '…') : sign + number(n);
    });
  };

  return {
    element: h('div.view.words', {}, warning.element, filters, h('nav.cards', {}, LISTS.map(tab)), panel.element),
    panels: [panel, tally],
    usesSet: true,
    update() {
      const { list, category, measure, reason } = state;
      const problem = lexiconProblem();
      const params = { ...recallParams(), ...baseParams(), measure, category, find: state.lookup.trim() };
      panel.title.textContent = t(`list.${list}`);
      about.textContent = t(`about.${list}`, describe(setB() ?? undefined), number(NEW_WORDS));
      filters.disabled = list === 'new';
      if (shown !== (shown = list)) panel.show();

      const name = [t(`list.${list}`), lexicon(), scopeName()];
      if (problem && (list !== 'new' || lexicon())) {
        panel.show(problem);
      } else if (list === 'new') {
        panel.load([{ path: 'words', params: { ...scope(), exclude: lexicon(), evidence: state.evidence, limit: NEW_WORDS } }], { name, waiting: t('finding') });
        if (panel.answer && shownPage !== state.page) panel.redraw();
      } else {
        name.push(`N${state.top}`, category !== 'total' && t(`category.${category}`), reason && t(`reason.${reason}`), params.find);
        panel.load([{ path: 'recall/words', params: { ...params, list, reason, ...pageOf(PAGE) } }], { name });
      }
      if (problem) tally.show();
      else tally.load([{ path: 'recall/words', params: { ...params, limit: 1 } }]);
    },
  };
}

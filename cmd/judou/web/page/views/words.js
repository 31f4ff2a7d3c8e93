// The words that the set wins, loses and misses, and those that the lexicon lacks.

import { bound, pageOf, pager, syncControls, table } from '../controls.js';
import { lexicon } from '../corpus.js';
import { h, rove } from '../dom.js';
import { decimal, number, t } from '../language.js';
import { Panel, notice } from '../panel.js';
import { baseParams, describe, recallParams, setB } from '../siset.js';
import { link, state } from '../state.js';
import { noLexicon } from './recall.js';
import { searchLink } from './search.js';

const PAGE = 100;
const NEW_WORDS = 2000; // asked for at once, since each search reads the whole corpus

const reasonOf = (row) => [t(`reason.${row.reason}`), row.reason === 'cut' && [' ', row.cut_by ? h('mark', { lang: 'zh' }, row.cut_by) : t('aString')]];

function marked(text, word) {
  return text.split(word).map((part, i) => [i > 0 && h('mark', {}, word), part]);
}

function columnsOf(list) {
  const first = [
    { head: '#', kind: 'number faint rank', cell: (_, i) => number(state.page * PAGE + i + 1) },
    { head: t('word'), kind: 'han word', cell: (row, i) => searchLink(row.word, i) },
  ];
  if (list === 'new') {
    return [...first,
      { head: t('count'), kind: 'number', cell: (row) => number(row.count) },
      { head: t('score'), kind: 'number', cell: (row) => decimal(row.score) },
      { head: t('cohesion'), kind: 'number', cell: (row) => decimal(row.cohesion) },
      { head: t('entropy'), kind: 'number', cell: (row) => `${decimal(row.left_entropy)} / ${decimal(row.right_entropy)}` },
      { head: t('example'), kind: 'han rest', cell: (row) => marked(row.example, row.word) }];
  }
  return [...first,
    { head: t('tags'), kind: 'faint', cell: (row) => row.tags.join(' ') },
    { head: t('lexiconFreq'), kind: 'number', cell: (row) => (row.freq ? number(row.freq) : '') },
    { head: t(list === 'won' ? 'whyBefore' : 'why'), kind: 'rest', cell: reasonOf }];
}

export function wordsView() {
  // The counts on the tabs are an answer of their own, so that every list has them.
  const tally = new Panel('tally', () => null);
  const counts = () => {
    const a = tally.element.matches('.outdated') ? null : tally.answer;
    return { won: a?.won, lost: a?.lost, missed: a ? a.size - a.recalled : undefined, new: shown === 'new' ? panel.answer?.rows.length : undefined };
  };
  let shown;
  let shownPage;
  const draw = ({ rows }) => {
    shownPage = state.page;
    if (state.list === 'new') rows = rows.slice(state.page * PAGE, (state.page + 1) * PAGE);
    return rows.length ? table(columnsOf(state.list), rows) : notice(t(state.page ? 'noRows' : `none.${state.list}`));
  };
  const panel = new Panel('words', draw, { tools: pager(PAGE, () => counts()[state.list]) });
  tally.onsettle = panel.onsettle = syncControls;
  rove(panel.body, 'a');

  const tab = (list) => {
    const count = h('strong');
    return bound(h(`a.card.${list}`, { id: `list-${list}` }, h('h3', {}, t(`list.${list}`)), count), (a) => {
      a.href = link({ list });
      a.ariaCurrent = state.list === list ? 'page' : null;
      const n = counts()[list];
      const sign = n ? { won: '+', lost: '−' }[list] ?? '' : '';
      count.className = n === undefined ? 'unknown' : '';
      count.textContent = n === undefined ? (list === 'new' && shown !== 'new' ? t('findNew') : '…') : sign + number(n) + (list === 'new' && panel.answer.more ? '+' : '');
    });
  };

  return {
    element: h('div.view.words', {}, h('nav.cards', {}, ['won', 'lost', 'missed', 'new'].map(tab)), panel.element),
    panels: [tally, panel],
    usesSet: true,
    update() {
      const { list } = state;
      const both = { ...recallParams(), ...baseParams() };
      panel.title.textContent = t(`about.${list}`, describe(setB() ?? undefined), number(NEW_WORDS));
      if (shown !== (shown = list)) panel.show();
      if (lexicon()) tally.load([{ path: 'compare', params: { ...both, limit: 1 } }]);
      else tally.show();

      if (list === 'new') {
        panel.load([{ path: 'words', params: { in: state.in, exclude: lexicon(), evidence: state.evidence, limit: NEW_WORDS } }], { waiting: t('finding') });
        if (panel.answer && shownPage !== state.page) panel.redraw();
      } else if (!lexicon()) {
        panel.show(noLexicon());
      } else if (list === 'missed') {
        panel.load([{ path: 'missed', params: { ...recallParams(), ...pageOf(PAGE) } }]);
      } else {
        panel.load([{ path: 'compare', params: { ...both, words: list, ...pageOf(PAGE) } }]);
      }
    },
  };
}

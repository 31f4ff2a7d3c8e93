// @ts-check
// Patterns through time, and the words that are new in each period.

import { among, checkbox, labelled, pager, select, shownIf, syncControls, table } from '../controls.js';
import { lexicon } from '../corpus.js';
import { periods, undatedCaption } from '../distribution.js';
import { scope, scopeName } from '../documents.js';
import { h, put, rove } from '../dom.js';
import { figureOf, saveFigureButton } from '../figure.js';
import { helpButton } from '../help.js';
import { decimal, t } from '../language.js';
import { linesLink } from '../lines.js';
import { Panel, hint, notice } from '../panel.js';
import { marked, questionForm, suggestions, tabs } from '../questions.js';
import { MAX_ROWS, declare, state } from '../state.js';
import '../strings/trends.js';
import { term } from '../terms.js';
import { unlistedChoice } from './lists.js';

const PAGE = 100;
const NEW_IN_EACH = 15;
const MOST_NEW = 3000;
const KINDS = ['counts', 'new'];
declare({ trend: 'counts', series: '', period: '' }, { trend: KINDS });

const per = () => (periods().length ? among('period', periods)() : '');
const periodChoice = () => shownIf(per, labelled(t('period'), select('period', periods, per)));

/** White space and Chinese commas divide the patterns, but not within brackets. @returns {string[]} */
const patterns = () => [...new Set(/** @type {string} */ (state.series).match(/(?:\[[^\]]*\]|[^\s，、])+/g))];

/** @type {(count: number, params: Record<string, any>, period: string) => any} */
const linesIn = (count, params, period) => linesLink(count, { path: 'kwic', params: { ...params, ...scope(`${per()}==${period}`) } }, `${params.pattern} · ${period}`);

/** A row for each period that has text, with each pattern's count and rate. @param {any[]} rows */
const byPeriod = (rows) => [...Map.groupBy(rows.filter((row) => row.chars > 0), (row) => row.period).values()];

/** @param {any[]} rows */
function countsTable(rows) {
  const shown = byPeriod(rows).slice(state.page * PAGE, (state.page + 1) * PAGE);
  /** @type {(pattern: string, cell: (row: any) => any) => (period: any[]) => any} */
  const of = (pattern, cell) => (period) => period.filter((row) => row.query === pattern).map(cell);
  return table([
    { head: t('period'), cell: (/** @type {any[]} */ [row]) => row.period },
    ...patterns().flatMap((pattern) => [
      { head: pattern, kind: 'number', cell: of(pattern, (row) => linesIn(row.count, { pattern, 'any-script': state.anyscript > 0 }, row.period)) },
      { head: term('rate'), kind: 'number faint', cell: of(pattern, (row) => decimal(row.per_million)) },
    ]),
  ], shown);
}

function countsPanel() {
  const name = () => [t('view.trends'), ...patterns(), per(), scopeName()];
  const counts = h('div', { id: 'counts' });
  const draw = (/** @type {any} */ { svg, undated }) => [h('div.chart', {}, figureOf(svg)), undatedCaption(undated), counts];
  /** @type {Panel} */
  const panel = new Panel('trend', draw, {
    title: t('rateChart'),
    tools: [pager(PAGE, () => byPeriod(panel.answer?.rows ?? []).length),
      saveFigureButton(name, () => panel.body.querySelector('svg'), () => [patterns().join(t('listComma')), scopeName()])],
  });
  let shownPage = 0;
  panel.onsettle = () => {
    shownPage = state.page;
    put(counts, panel.answer && countsTable(panel.answer.rows));
    syncControls();
  };
  const update = () => {
    if (!patterns().length) return panel.show(notice(t('trendIntro'), suggestions(['互联网 人工智能', '改革 创新'].map((series) => [series, { series }]))));
    const params = { pattern: patterns(), 'any-script': state.anyscript > 0, per: per(), ...scope(), limit: MAX_ROWS };
    const width = Math.max(240, Math.min(1100, panel.body.clientWidth - 24));
    panel.load([{ path: 'chart/trend', params: { ...params, width } }], { key: JSON.stringify(params), name: name() });
    if (panel.element.ariaBusy === 'false' && shownPage !== state.page) panel.onsettle?.();
  };
  return { panel, update };
}

/** @param {{ rows: any[], more: boolean }} answer */
function newWords({ rows, more }) {
  if (!rows.length) return notice(t('noNewWords'));
  const string = (/** @type {any} */ row) => ({ pattern: row.word, 'fixed-strings': true });
  // A document that is dated only by its year is in no month, though it may lie before one.
  const earlier = (/** @type {any} */ row) => ({ path: 'kwic', params: { ...string(row), ...scope(`${per()}<${row.period}`, `${per()}!=`) } });
  /** @returns {import('../questions.js').Column[]} */
  const columns = () => [
    { head: t('word'), kind: 'han word', cell: (row) => row.word },
    { head: t('count'), kind: 'number', cell: (row) => linesIn(row.count, string(row), row.period) },
    { head: term('before'), kind: 'number', cell: (row) => linesLink(row.before, earlier(row), t('beforeTitle', row.word, row.period)) },
    { head: t('example'), kind: 'han example', cell: (row) => marked(row.example, row.word) },
  ];
  return [
    h('div.groups', {}, [...Map.groupBy(rows, (row) => row.period)].map(([period, words]) => h('section', { 'data-group': period }, h('h3', {}, period), table(columns(), words)))),
    more && h('p.caption', {}, t('firstPeriods')),
  ];
}

export function trendsView() {
  const counts = countsPanel();
  const fresh = new Panel('new-words', newWords, { title: t('trend.new') });
  fresh.body.before(h('div.options', {}, periodChoice(), unlistedChoice()));
  const panels = [counts.panel, fresh];
  for (const panel of panels) rove(panel.body, 'a');
  const form = questionForm({ series: 'series' }, t('follow'), periodChoice(), checkbox('anyscript', t('anyscript')), helpButton());
  return {
    element: h('div.view.trends', {}, tabs('trend', KINDS), form, panels.map((panel) => panel.element)),
    panels,
    get usesLexicon() { return state.trend === 'new'; },
    update() {
      const isNew = state.trend === 'new';
      [form.hidden, counts.panel.element.hidden, fresh.element.hidden] = [isNew, isNew, !isNew];
      const [shown, hidden] = isNew ? [fresh, counts.panel] : panels;
      hidden.pause();
      if (!per()) return shown.show(notice(t('noDates'), hint(t('noDatesHelp'))));
      if (!isNew) return counts.update();
      const params = { new: true, per: per(), each: NEW_IN_EACH, exclude: state.unlisted > 0 && lexicon(), ...scope(), limit: MOST_NEW };
      fresh.load([{ path: 'trend', params }], { name: [t('trend.new'), per(), scopeName()], waiting: t('readingAll') });
    },
  };
}

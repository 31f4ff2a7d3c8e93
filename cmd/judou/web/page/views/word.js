// @ts-check
// A word's page: its sketch, its distribution and its good examples.

import { named, select, table } from '../controls.js';
import { hasWords } from '../corpus.js';
import { distributionPanel } from '../distribution.js';
import { scope, scopeName } from '../documents.js';
import { h, put, rove } from '../dom.js';
import { decimal, t } from '../language.js';
import { concordanceTable, linesLink } from '../lines.js';
import { Panel, notice } from '../panel.js';
import { marked, measureColumn, needsWords, questionForm, quoted, suggestions, wordLink } from '../questions.js';
import { declare, state } from '../state.js';
import '../strings/word.js';
import { classChoice } from '../tags.js';
import { term } from '../terms.js';

const EXAMPLES = 20;
const AROUND = 3;
const SKETCH_ROWS = ['8', '25', '100'];
declare({ w: '', versus: '', wordtag: '', sketchrows: SKETCH_ROWS[0], spread: '' }, { sketchrows: SKETCH_ROWS });

const wordClass = classChoice('wordtag');

/** Finds the word itself, or its string in text that has no words. */
function wordParams() {
  if (!hasWords()) return { pattern: state.w, 'fixed-strings': true, ...scope() };
  // As in a sketch, a long word may have been cut as several.
  const [word, tag] = [quoted(state.w), wordClass.tag()];
  const pattern = tag ? `<${word}/${tag}>` : [...state.w].length > 2 ? `\\y${word}\\y` : `<${word}>`;
  return { pattern, syntax: 'judou', ...scope() };
}

/** @type {(word: string, field: string) => import('../questions.js').Column['cell']} */
const pairCount = (word, field) => (row) => linesLink(row[field],
  { path: 'kwic', params: { pattern: word, 'fixed-strings': true, relation: row.relation, near: row.collocate, tag: wordClass.tag(), ...scope() } },
  `${word} · ${t(`relation.${row.relation}`)} · ${row.collocate}`);

/** Keeps of a pair's example the pair and a little around it, so that it fits on one line. @param {any} row */
function shortExample({ example, collocate, count }) {
  const places = [count ? state.w : state.versus, collocate].flatMap((word) => [example.indexOf(word), example.lastIndexOf(word) + word.length]);
  if (places.includes(-1)) return example;
  const [from, to] = [Math.min(...places), Math.max(...places)];
  return [...example.slice(0, from)].slice(-AROUND).join('') + example.slice(from, to) + [...example.slice(to)].slice(0, AROUND).join('');
}

/** @returns {import('../questions.js').Column[]} */
function sketchColumns() {
  const collocate = { head: t('collocate'), kind: 'han word', cell: (/** @type {any} */ row) => wordLink(row.collocate) };
  const example = { head: t('example'), kind: 'han example', cell: (/** @type {any} */ row) => marked(shortExample(row), row.collocate) };
  if (!state.versus) return [collocate, { head: t('count'), kind: 'number', cell: pairCount(state.w, 'count') }, measureColumn('score.logdice', 'score', 'number faint'), example];
  return [collocate,
    { head: state.w, kind: 'number', cell: pairCount(state.w, 'count') },
    { head: state.versus, kind: 'number', cell: pairCount(state.versus, 'versus_count') },
    { head: term('score.logdice'), kind: 'number faint', cell: (row) => `${decimal(row.score)} : ${decimal(row.versus_score)}` }, example];
}

/** @param {{ rows: any[] }} answer */
function sketch({ rows }) {
  if (!rows.length) return notice(t('noSketch'));
  return h('div.groups', {}, [...Map.groupBy(rows, (row) => row.relation)].map(([relation, pairs]) =>
    h('section', { 'data-group': relation }, h('h3', {}, term(`relation.${relation}`)), table(sketchColumns(), pairs))));
}

const introduction = () => notice(t('wordIntro'), suggestions([
  ['环境', { w: '环境', versus: '' }], ['提高', { w: '提高', versus: '' }], ['改善 : 改进', { w: '改善', versus: '改进' }]]));

export function wordView() {
  const relations = new Panel('sketch', sketch, { title: term('sketch'), tools: select('sketchrows', named('sketchrows', ...SKETCH_ROWS)) });
  rove(relations.body, 'a');
  const spread = distributionPanel('spread', 'spread', relations, true);
  const all = h('span', { id: 'all-lines' });
  const good = new Panel('good', (/** @type {any} */ { rows }) => (rows.length ? concordanceTable(rows, { running: true }) : notice(t('noHits'))),
    { title: term('goodExamples'), tools: all, after: relations });
  good.onsettle = () => put(all, good.answer?.total > 0 && [t('allLines'), ' ', linesLink(good.answer.total, { path: 'kwic', params: wordParams() }, state.w)]);

  const panels = [relations, spread.panel, good];
  const element = h('div.view.word-page', {}, questionForm({ w: 'wordField', versus: 'versus' }, t('lookUp'), wordClass.element), panels.map((panel) => panel.element));
  let shown = '';
  return {
    element,
    panels,
    update() {
      element.classList.toggle('idle', !state.w);
      if (shown !== (shown = JSON.stringify([state.w, hasWords()]))) panels.forEach((panel) => panel.show());
      if (!state.w) return relations.body.firstChild || relations.show(introduction());
      if (hasWords()) {
        const params = { word: state.w, versus: state.versus, tag: wordClass.tag(), collocates: state.sketchrows, ...scope(), limit: 2000 };
        relations.load([{ path: 'sketch', params }], { name: [t('sketch'), state.w, state.versus, scopeName()] });
      } else if (!relations.body.firstChild) {
        relations.show(needsWords());
      }
      spread.load(state.w, wordParams());
      good.load([{ path: 'kwic', params: { ...wordParams(), sort: 'good', context: 'sentence', limit: EXAMPLES } }], { name: [t('goodExamples'), state.w, scopeName()] });
    },
  };
}

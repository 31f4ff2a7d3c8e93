// @ts-check
// The list beside a concordance: the pattern's collocates, or the forms that it matched.

import { checkbox, labelled, named, select, shownIf, table } from '../controls.js';
import { hasWords } from '../corpus.js';
import { scopeName } from '../documents.js';
import { h, rove } from '../dom.js';
import { t } from '../language.js';
import { linesLink } from '../lines.js';
import { Panel, notice } from '../panel.js';
import { measureColumn, scoreChoice, unitChoice, wordLink } from '../questions.js';
import { declare, state } from '../state.js';
import { classChoice, namedTags } from '../tags.js';
import { term } from '../terms.js';

const ROWS = 200;
const WINDOWS = ['5,5', '2,2', '10,10', '1,0', '0,1', '5,0', '0,5'];
const SCORES = ['ll', 'logdice', 'mi', 't', 'logratio'];
declare({ beside: 'collocates', unit: '', window: WINDOWS[0], neartag: '', score: 'll', slot: '', slottags: 0 },
  { beside: ['collocates', 'forms'], window: WINDOWS, score: SCORES });

/** The whole match, and each pair of parentheses that has a number. */
function slots() {
  const unquoted = state.literal ? '' : state.q.replace(/\\.|"[^"]*"|\[[^\]]*\]|\{[^}]*\}/g, '');
  const count = unquoted.match(/\((?!\?)/g)?.length ?? 0;
  return [['', t('slot.whole')], ...Array.from({ length: count }, (_, i) => [String(i + 1), t('slot.number', i + 1)])];
}

const slot = () => (Number(state.slot) < slots().length ? state.slot : '');
const byTag = () => state.slottags > 0 && hasWords();
const isForms = () => state.beside === 'forms';

/** @type {(after: Panel, searchParams: () => Record<string, any>) => { panel: Panel, update: () => void }} */
export function besidePanel(after, searchParams) {
  const unit = unitChoice('unit');
  const wordClass = classChoice('neartag', unit.isWords);
  const formParams = () => ({ ...searchParams(), group: slot(), by: byTag() && 'tag' });
  const nearParams = () => {
    const [left, right] = state.window.split(',');
    return { ...searchParams(), left, right, unit: unit.params().unit, tag: wordClass.tag() };
  };
  /** @type {(params: (row: any) => Record<string, any>, title: (row: any) => string) => import('../questions.js').Column} */
  const counts = (params, title) => ({ head: t('count'), kind: 'number', cell: (row) => linesLink(row.count, { path: 'kwic', params: params(row) }, title(row)) });

  const collocates = () => [
    { head: term('collocate'), kind: 'han word', cell: (/** @type {any} */ row) => (unit.isWords() ? wordLink(row.text) : row.text) },
    counts((row) => ({ ...nearParams(), near: row.text }), (row) => t('nearTitle', state.q, row.text)),
    measureColumn('expected', 'expected', 'number faint'),
    measureColumn(`score.${state.score}`, 'score'),
  ];
  const forms = () => [
    { head: term('form'), kind: byTag() ? 'running' : 'han running', cell: (/** @type {any} */ row) => (byTag() ? namedTags(row.text) : row.text) },
    counts((row) => ({ ...formParams(), form: row.text }), (row) => `${state.q} · ${row.text}`),
  ];
  const draw = (/** @type {{ rows: any[] }} */ { rows }) =>
    (rows.length ? table(isForms() ? forms() : collocates(), rows) : notice(t(isForms() ? 'noHits' : 'noCollocates')));

  const foot = h('footer', {},
    shownIf(() => !isForms(), h('div.options', {}, unit.element, labelled(t('window'), select('window', named('window', ...WINDOWS))), wordClass.element, scoreChoice('score', ...SCORES))),
    shownIf(isForms, h('div.options', {}, labelled(t('slot'), select('slot', slots, slot)), shownIf(hasWords, checkbox('slottags', t('slottags'))))));
  const panel = new Panel('collocates', draw, { title: select('beside', named('beside', 'collocates', 'forms')), foot, after });
  rove(panel.body, 'a');
  return {
    panel,
    update() {
      const request = isForms() ? { path: 'freq', params: { ...formParams(), limit: ROWS } }
        : { path: 'collocates', params: { ...nearParams(), ...unit.params(), score: state.score, limit: ROWS } };
      panel.load([request], { name: [t(`beside.${state.beside}`), state.q, scopeName()] });
    },
  };
}

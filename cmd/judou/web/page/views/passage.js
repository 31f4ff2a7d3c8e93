// A passage, cut by the present set. Each piece says from which N it stands apart.

import { scope } from '../documents.js';
import { h, put } from '../dom.js';
import { t } from '../language.js';
import { Panel, notice } from '../panel.js';
import { paramsOf, reach, setA } from '../siset.js';
import { change, state } from '../state.js';
import { subtitle } from './subtitle.js';

function piecesAt(top, rows) {
  const pieces = [];
  for (const row of rows) {
    if (row.cut_from > top && pieces.length) pieces.at(-1).text += row.text;
    else pieces.push({ text: row.text, line: row.line, isSI: row.si_from !== null && row.si_from <= top });
  }
  return pieces;
}

export function passagePanel(after) {
  const source = h('span.source');
  const text = h('div.passage', { lang: 'zh' });
  const another = h('button.quiet', { id: 'another', onclick: () => change({ seed: state.seed + 1 }) }, `↻ ${t('another')}`);
  const panel = new Panel('passage', ({ rows }) => (rows.length ? text : notice(t('noRows'))), { title: t('passage'), tools: [source, another], after });
  subtitle(panel, t('passage.about'));
  panel.body.tabIndex = 0;
  panel.onsettle = () => {
    const rows = panel.answer?.rows ?? [];
    source.textContent = source.title = rows.length ? `${rows[0].doc}:${rows[0].line}` : '';
    put(text, piecesAt(state.top, rows).map((piece, i, all) => [
      i > 0 && piece.line !== all[i - 1].line && h('span.line-end', { 'aria-hidden': true }, '¶'),
      h(piece.isSI ? 'span.si' : 'span.piece', {}, piece.text),
    ]));
  };
  panel.update = () => {
    const params = { ...paramsOf(setA()), ...scope(), seed: state.seed };
    panel.load([{ path: 'passage', params: { ...params, top: reach() } }], { file: { path: 'passage', params }, name: [t('passage'), `N${state.top}`] });
    panel.onsettle();
  };
  return panel;
}

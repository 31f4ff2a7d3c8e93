// The curves of recall. Their answers hold every N, so moving N asks for nothing.

import { named, select } from '../controls.js';
import { lexicon } from '../corpus.js';
import { h, put } from '../dom.js';
import { figureOf, moveSeries, placeCursor, placeMark, saveFigureButton, valueUnder } from '../figure.js';
import { language, number, percent, signed, t } from '../language.js';
import { Panel, hint, notice } from '../panel.js';
import { baseParams, reach, recallParams, setB } from '../siset.js';
import { adjust, state } from '../state.js';
import { passagePanel } from './passage.js';

export const noLexicon = () => notice(t('noLexicon'), hint(t('noLexiconHelp')),
  h('pre', {}, 'judou lexicon add NAME WORDS.txt\njudou lexicon derive NAME SEGMENTED.txt'));

/** A panel with a chart. follow is given the chart, and a function that finds a set's rows for one N. */
function curvePanel(kind, options, follow) {
  let rowsAt;
  const figure = () => panel.body.querySelector('svg');
  const panel = new Panel(`by-${kind}`, ({ svg, rows }, plain) => {
    const groups = Map.groupBy(rows, (row) => row.set + row.top).set('plain0', plain.rows.map((row) => ({ ...row, count: row[state.measure] })));
    rowsAt = (set, top) => groups.get(set + top);
    const drawn = figureOf(svg);
    if (kind === 'top' && setB()) placeMark(drawn, setB().top, 'B');
    return drawn;
  }, { ...options, tools: [options.tools, saveFigureButton(`recall-by-${kind}`, figure)] });
  panel.onsettle = () => follow(panel.answer && figure(), rowsAt);
  panel.update = () => {
    const params = { ...recallParams(), ...baseParams(), reach: reach(), measure: state.measure, lang: language };
    const plain = { path: 'recall', params: { in: state.in, lexicon: lexicon() } };
    panel.load([{ path: `chart/${kind}`, params }, plain], { key: JSON.stringify({ ...params, top: null }) });
    panel.onsettle();
  };
  return panel;
}

function card(row, before) {
  const gain = before && row.count - before.count;
  return h(`div.card.${row.category}`, {},
    h('h3', {}, t(`category.${row.category}`)),
    h('strong', {}, percent(row.rate)),
    before && h('b.gain', { 'data-sign': Math.sign(gain) }, signed(gain)),
    h('span.count', {}, t('ofWords', number(row.count), number(row.size))),
    before && h('span', {}, t(before.set === 'B' ? 'versusB' : 'versusPlain')));
}

export function recallView() {
  const cards = h('div.cards', { id: 'cards' });
  const byTop = curvePanel('top', { title: t('byTop'), tools: select('measure', named('measure', 'recalled', 'cumulative', 'one_side')) }, (figure, rowsAt) => {
    const rows = figure && rowsAt('A', state.top);
    if (!rows) return put(cards);
    const before = setB() ? rowsAt('B', setB().top) : rowsAt('plain', 0);
    put(cards, rows.map((row, i) => card(row, before?.[i])));
    placeCursor(figure, state.top, rows.map((row) => row.rate), `N = ${state.top}`);
  });
  const bySize = curvePanel('size', {}, (figure, rowsAt) => {
    bySize.title.textContent = t('bySize', state.top);
    const rows = figure && rowsAt('A', state.top);
    if (!rows) return;
    figure.querySelector('title').textContent = bySize.title.textContent;
    [...Map.groupBy(rows, (row) => row.category).values()].forEach((line, i) => moveSeries(figure, i, line.map((row) => [row.chars, row.rate])));
  });

  const drag = (event) => {
    const figure = event.target.closest('svg');
    if (figure && event.buttons === 1) adjust({ top: Math.max(0, Math.min(reach(), Math.round(valueUnder(figure, event)))) });
  };
  for (const name of ['pointerdown', 'pointermove']) byTop.body.addEventListener(name, drag);

  const passage = passagePanel();
  const missing = h('div.panel.missing', {}, noLexicon());
  return {
    element: h('div.view.recall', {}, missing, cards, byTop.element, bySize.element, passage.element),
    panels: [byTop, bySize, passage],
    usesSet: true,
    update() {
      missing.hidden = Boolean(lexicon());
      for (const panel of [byTop, bySize]) {
        panel.element.hidden = cards.hidden = !lexicon();
        if (lexicon()) panel.update();
        else panel.show();
      }
      passage.update();
    },
  };
}

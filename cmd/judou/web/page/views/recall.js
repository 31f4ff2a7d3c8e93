// The curves of recall. Their answers hold every N, so moving N asks for nothing.

import { linkTo, named, select } from '../controls.js';
import { lexicon } from '../corpus.js';
import { scope, scopeName } from '../documents.js';
import { h, put } from '../dom.js';
import { figureOf, isOnPlot, moveSeries, placeCursor, placeMark, saveFigureButton, valueUnder } from '../figure.js';
import { number, percent, signed, t } from '../language.js';
import { Panel } from '../panel.js';
import { baseParams, reach, recallParams, setB } from '../siset.js';
import { adjust, state } from '../state.js';
import { passagePanel } from './passage.js';
import { MEASURES, lexiconProblem, scriptWarning, setting } from './recallparts.js';
import { subtitle, withTerms } from './subtitle.js';

const measureName = () => t(`measure.${state.measure}`);

/** A panel with a chart. follow is given the chart, and a function that finds a set's rows for one N. */
function curvePanel(kind, follow, after) {
  let rowsAt;
  const figure = () => panel.body.querySelector('svg');
  const title = () => t(`curve.${kind}`, measureName(), state.top);
  const name = () => [title(), lexicon(), scopeName()];
  const panel = new Panel(`by-${kind}`, ({ svg, rows }, plain) => {
    const groups = Map.groupBy(rows, (row) => row.set + row.top).set('plain0', plain.rows.map((row) => ({ ...row, count: row[state.measure] })));
    rowsAt = (set, top) => groups.get(set + top);
    const drawn = figureOf(svg);
    if (kind === 'top' && setB()) placeMark(drawn, setB().top, `B: N = ${setB().top}`);
    return drawn;
  }, { after, tools: saveFigureButton(name, figure, () => [title(), ...setting()]) });
  subtitle(panel, t(`curve.${kind}.about`));
  panel.onsettle = () => follow(panel.answer && figure(), rowsAt);
  panel.update = () => {
    const params = { ...recallParams(), ...baseParams(), reach: reach(), measure: state.measure };
    const plain = { path: 'recall', params: { ...scope(), lexicon: lexicon(), 'any-script': params['any-script'] } };
    panel.title.textContent = title();
    panel.load([{ path: `chart/${kind}`, params }, plain], {
      key: JSON.stringify({ ...params, top: null }), file: { path: `chart/${kind}`, params: { ...params, drawn: true } }, name: name(),
    });
    panel.onsettle();
  };
  return panel;
}

function card(row, before) {
  const gain = before && row.count - before.count;
  const toWords = (kind, list, text) => linkTo({ view: 'words', list, category: row.category, reason: '', lookup: '' },
    { class: kind, title: t(`show.${kind}`), 'data-key': `${row.category}-${kind}` }, text);
  return h(`div.card.${row.category}`, {},
    h('h3', {}, t(`category.${row.category}`)),
    h('strong', {}, percent(row.rate)),
    h('span.count', {}, toWords('counted', 'recalled', number(row.count)), t('outOf'), toWords('size', 'all', number(row.size))),
    before && h('span.versus', { 'data-sign': Math.sign(gain) },
      toWords('gain', gain < 0 ? 'lost' : 'won', signed(gain)), ' ', t(before.set === 'B' ? 'versusB' : 'versusPlain')));
}

/** Lets a drag that starts between the axes move N. */
function dragToMoveN(body) {
  let dragging = false;
  const drag = (event) => {
    const figure = body.querySelector('svg');
    if (event.type === 'pointerdown') dragging = figure && isOnPlot(figure, event);
    if (dragging && figure && event.buttons === 1) adjust({ top: Math.max(0, Math.min(reach(), Math.round(valueUnder(figure, event)))) });
  };
  for (const name of ['pointerdown', 'pointermove']) body.addEventListener(name, drag);
  for (const name of ['pointerup', 'pointercancel']) addEventListener(name, () => { dragging = false; });
}

export function recallView() {
  const cards = h('div.cards', { id: 'cards' });
  const warning = scriptWarning();
  const byTop = curvePanel('top', (figure, rowsAt) => {
    warning.follow(byTop);
    const rows = figure && rowsAt('A', state.top);
    if (!rows) return put(cards);
    const before = setB() ? rowsAt('B', setB().top) : rowsAt('plain', 0);
    const focused = cards.contains(document.activeElement) && document.activeElement.dataset.key;
    put(cards, rows.map((row, i) => card(row, before?.[i])));
    if (focused) cards.querySelector(`[data-key="${focused}"]`)?.focus();
    placeCursor(figure, state.top, rows.map((row) => row.rate), `N = ${state.top}`);
  });
  const bySize = curvePanel('size', (figure, rowsAt) => {
    const rows = figure && rowsAt('A', state.top);
    if (!rows) return;
    [...Map.groupBy(rows, (row) => row.category).values()].forEach((line, i) => moveSeries(figure, i, line.map((row) => [row.chars, row.rate])));
  }, byTop);
  dragToMoveN(byTop.body);

  const meaning = h('span');
  const measure = h('div.measure', {}, select('measure', named('measure', ...MEASURES)), meaning);
  const passage = passagePanel(byTop);
  const missing = h('div.panel.missing');
  const curves = h('div.curves', {}, byTop.element, bySize.element);
  let explained;
  return {
    element: h('div.view.recall', {}, missing, warning.element, measure, cards, curves, passage.element),
    panels: [byTop, bySize, passage],
    usesSet: true,
    update() {
      const problem = lexiconProblem();
      put(missing, problem).hidden = !problem;
      measure.hidden = cards.hidden = curves.hidden = Boolean(problem);
      if (explained !== (explained = state.measure)) put(meaning, withTerms(t(`counts.${state.measure}`)));
      for (const panel of [byTop, bySize]) {
        if (problem) panel.show();
        else panel.update();
      }
      passage.update();
    },
  };
}

// Pasted text with its commas coloured by class, and the tree of one of its sentences.

import { mirrored, named, select } from '../controls.js';
import { h, rove } from '../dom.js';
import { saveFigureButton } from '../figure.js';
import { t, wholePercent } from '../language.js';
import { Panel, notice } from '../panel.js';
import { MAX_ROWS, adjust, change, state } from '../state.js';
import { drawTree } from './tree.js';

const COLOURS = { SB: '#b5361f', COORDIP: '#a05a00', COORDVP: '#0068a3', SentOBJ: '#7a3fa0', COMP: '#00745a', ADJ: '#a82872', OTHER: '#6b675f' };
const AS_TYPED = { 'input-format': 'text', encoding: 'utf-8', unwrap: 'never', limit: MAX_ROWS };
const EXAMPLE = '虽然天已经黑了，他还是出了门，沿着河边慢慢地走。\n专家认为，这座桥建于清代，保存得相当完好。\n去年，镇上修了新路，游客一下子多了起来。';

function coloured(element, name) {
  element.style.setProperty('--colour', COLOURS[name]);
  return element;
}

/** Gives each sentence its commas, by their place among its characters. */
function withCommas(sentences, commas) {
  const byLine = Map.groupBy(commas, (comma) => comma.line);
  return sentences.map((s) => {
    const chars = [...s.text];
    const own = (byLine.get(s.line) ?? []).filter((comma) => comma.column >= s.column && comma.column < s.column + chars.length);
    return { ...s, chars, commas: new Map(own.map((comma) => [comma.column - s.column, comma])) };
  });
}

function sentenceElement({ chars, commas }, i) {
  const mark = (char, { class: name, probability }) => coloured(
    h('span.comma', { 'data-class': name, title: `${t(`class.${name}`)} · ${t('probability', probability.toFixed(3))}` },
      h(char === ',' ? 'b' : 'b.wide', {}, char), h('small', {}, name, ' ', h('span', {}, wholePercent(probability)))), name);
  const choose = () => change({ sentence: i });
  const onkeydown = (event) => {
    if (event.key !== 'Enter' && event.key !== ' ') return;
    event.preventDefault();
    choose();
  };
  const element = h('span.sentence', { role: 'button', tabindex: i ? -1 : 0, onclick: choose, onkeydown },
    chars.map((char, at) => (commas.has(at) ? mark(char, commas.get(at)) : char)));
  element.normalize();
  return element;
}

export function commasView() {
  let sentences = [];
  const chosen = () => Math.min(state.sentence, sentences.length - 1);

  const legend = h('footer.legend', {}, Object.keys(COLOURS).map((name) => coloured(h('span', {}, h('b', {}, name), ' ', t(`class.${name}`)), name)));
  const classes = new Panel('classes', (commas, split) => {
    sentences = withCommas(split.rows, commas.rows);
    return h('div.marked', { lang: 'zh' }, sentences.map((s, i) => [i > 0 && s.line !== sentences[i - 1].line && h('br'), sentenceElement(s, i)]));
  }, { title: t('classes'), tools: select('method', named('method', 'fast', 'parse')), foot: legend });
  rove(classes.body, '.sentence');

  const tree = new Panel('tree', ({ rows }) => {
    const { chars, commas } = sentences[chosen()];
    const colours = chars.flatMap((char, at) => (/\s/.test(char) ? [] : [COLOURS[commas.get(at)?.class]]));
    return drawTree(rows[0].tree, colours);
  }, { tools: saveFigureButton('tree', () => tree.body.querySelector('svg')) });
  tree.body.tabIndex = 0;

  classes.onsettle = () => {
    const sentence = classes.answer && sentences[chosen()];
    classes.body.querySelectorAll('.sentence').forEach((element, i) => { element.ariaPressed = i === chosen(); });
    tree.title.textContent = sentence ? t('treeOf', chosen() + 1) : t('tree');
    if (!sentence) return tree.show(h('div.notice', {}, t('treeIntro')));
    tree.load([{ path: 'parse', params: AS_TYPED, body: sentence.text }], {
      file: { path: 'parse', params: AS_TYPED, body: state.text },
      key: JSON.stringify([sentence.text, ...sentence.commas.values()]),
    });
  };

  let typing;
  const field = h('textarea', { id: 'text', lang: 'zh', placeholder: t('paste'), 'aria-label': t('paste'), spellcheck: 'false' });
  const take = (event) => {
    clearTimeout(typing);
    if (!event.isComposing) typing = setTimeout(() => adjust({ text: field.value }), 200);
  };
  for (const name of ['input', 'compositionend']) field.addEventListener(name, take);
  const example = () => change({ text: EXAMPLE, sentence: 0 });
  const input = h('section.panel', { id: 'input' },
    h('header', {}, h('h2', {}, t('text')), h('div.tools', {}, h('button.quiet', { id: 'example', onclick: example }, t('useExample')))),
    mirrored(field, () => state.text));

  return {
    element: h('div.view.commas', {}, input, classes.element, tree.element),
    panels: [classes, tree],
    update() {
      if (!state.text.trim()) return classes.show(notice(t('commasIntro'), h('button', { onclick: example }, t('useExample'))));
      classes.load([
        { path: 'comma/classify', params: { ...AS_TYPED, method: state.method }, body: state.text },
        { path: 'sentences', params: AS_TYPED, body: state.text },
      ]);
      classes.onsettle();
    },
  };
}

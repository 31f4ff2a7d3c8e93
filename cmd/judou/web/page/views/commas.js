// Commas by class: those of the corpus, or those of pasted text with the tree of one of its sentences.

import { mirrored, named, select } from '../controls.js';
import { corpus } from '../corpus.js';
import { h, rove } from '../dom.js';
import { saveFigureButton } from '../figure.js';
import { t, wholePercent } from '../language.js';
import { Panel, notice } from '../panel.js';
import { tabs } from '../questions.js';
import { adjust, change, declare, pin, state } from '../state.js';
import '../strings/commas.js';
import { CLASSES, COLOURS, classExample, classLabel, coloured } from './commaclasses.js';
import { commaShares } from './commashares.js';
import { subtitle } from './subtitle.js';
import { drawTree } from './tree.js';

const ONE_SENTENCE = { 'input-format': 'text', encoding: 'utf-8', unwrap: 'never' };
const EXAMPLE = '虽然天已经黑了，他还是出了门，沿着河边慢慢地走。\n专家认为，这座桥建于清代，保存得相当完好。\n去年，镇上修了新路，游客一下子多了起来。';
const SOURCES = ['corpus', 'text'];

declare({ commas: '' }, { commas: SOURCES });

/** A sentence is its rows, each of which ends with a comma if it has a class. */
const textOf = (sentence) => sentence.map((row) => row.text).join('');
const opening = (text) => [...text.replace(/\s/g, '')].slice(0, 10).join('');

function sentenceElement(sentence, i) {
  const mark = (char, { class: name, probability }) => coloured(
    h('span.comma', { 'data-class': name, title: `${t(`class.${name}`)} · ${t('probability', wholePercent(probability))}` },
      h(char === ',' ? 'b' : 'b.wide', {}, char), h('small', {}, name, ' ', h('span', {}, wholePercent(probability)))), name);
  const choose = () => change({ sentence: i });
  const onkeydown = (event) => {
    if (event.key !== 'Enter' && event.key !== ' ') return;
    event.preventDefault();
    choose();
  };
  return h('span.sentence', { role: 'button', tabindex: i ? -1 : 0, onclick: choose, onkeydown },
    sentence.map((row) => (row.class ? [row.text.slice(0, -1), mark(row.text.at(-1), row)] : row.text)));
}

function pastedText() {
  let sentences = [];
  const chosen = () => Math.min(state.sentence, sentences.length - 1);

  const legend = h('footer.legend', {}, CLASSES.map((name) => h('span', {}, h('span', {}, classLabel(name)), classExample(name))));
  const classes = new Panel('classes', ({ rows }) => {
    sentences = [...Map.groupBy(rows, (row) => row.sentence).values()];
    return h('div.marked', { lang: 'zh' }, sentences.map((s, i) => [i > 0 && s[0].paragraph !== sentences[i - 1][0].paragraph && h('br'), sentenceElement(s, i)]));
  }, { title: t('classes'), tools: select('method', named('method', 'fast', 'parse')), foot: legend });
  subtitle(classes, t('classes.about'));
  rove(classes.body, '.sentence');

  let drawn = '';
  const treeName = () => [t('tree'), opening(drawn)];
  const tree = new Panel('tree', ({ rows }) => {
    const sentence = sentences[chosen()];
    const colours = sentence.flatMap((row) => [...row.text.replace(/\s/g, '')].map((_, at, chars) => (at === chars.length - 1 ? COLOURS[row.class] : undefined)));
    return drawTree(rows[0].tree, colours);
  }, { tools: saveFigureButton(treeName, () => tree.body.querySelector('svg'), () => [t('tree'), drawn]) });
  subtitle(tree, t('tree.about'));
  tree.body.tabIndex = 0;

  classes.onsettle = () => {
    const sentence = classes.answer && sentences[chosen()];
    classes.body.querySelectorAll('.sentence').forEach((element, i) => { element.ariaPressed = i === chosen(); });
    tree.title.textContent = sentence ? t('treeOf', chosen() + 1) : t('tree');
    if (!sentence) return tree.show(h('div.notice', {}, t('treeIntro')));
    drawn = textOf(sentence);
    tree.load([{ path: 'parse', params: ONE_SENTENCE, body: drawn }], { key: JSON.stringify(sentence), name: treeName() });
  };

  let typing;
  const field = h('textarea', { id: 'text', lang: 'zh', placeholder: t('paste'), 'aria-label': t('paste'), spellcheck: 'false' });
  const take = () => {
    clearTimeout(typing);
    adjust({ text: field.value });
  };
  const takeSoon = (event) => {
    clearTimeout(typing);
    if (!event.isComposing) typing = setTimeout(take, 200);
  };
  for (const name of ['input', 'compositionend']) field.addEventListener(name, takeSoon);
  field.addEventListener('change', take);
  const example = () => change({ text: EXAMPLE, sentence: 0 });
  const input = h('section.panel', { id: 'input' },
    h('header', {}, h('h2', {}, t('text')), h('div.tools', {}, h('button.quiet', { id: 'example', onclick: example }, t('useExample')))),
    mirrored(field, () => state.text));

  return {
    element: h('div.pasted', {}, input, classes.element, tree.element),
    panels: [classes, tree],
    update() {
      if (!state.text.trim()) return classes.show(notice(t('commasIntro'), h('button', { onclick: example }, t('useExample'))));
      classes.load([{ path: 'comma/text', params: { method: state.method }, body: state.text }], { name: [t('view.commas'), opening(state.text)] });
      classes.onsettle();
    },
  };
}

export function commasView() {
  const parts = { corpus: commaShares(), text: pastedText() };
  return {
    element: h('div.view.commas', {}, tabs('commas', SOURCES), parts.corpus.element, parts.text.element),
    panels: [...parts.corpus.panels, ...parts.text.panels],
    needsNoText: true,
    get ignoresChoice() { return state.commas !== 'corpus'; },
    update() {
      if (!state.commas && (corpus.overview || corpus.failure)) pin({ commas: state.text || !corpus.overview?.chars ? 'text' : 'corpus' });
      for (const [name, part] of Object.entries(parts)) {
        part.element.hidden = name !== state.commas;
        if (part.element.hidden) part.panels.forEach((panel) => panel.pause());
        else part.update();
      }
    },
  };
}

// The side bar in which the SI set is made: N, the classes, single characters, and the set to compare with.

import { ask } from '../api.js';
import { bound, checkbox, mirrored, named, rebuilt, select, table } from '../controls.js';
import { corpus } from '../corpus.js';
import { scope, scopeName } from '../documents.js';
import { h, rove } from '../dom.js';
import { language, t, wholePercent } from '../language.js';
import { linesLink } from '../lines.js';
import { Panel } from '../panel.js';
import { CLASSES, describe, hasClass, isIn, keepAsB, less, reach, resetSet, setB, setClass, stringsOf, swapSets, toggle } from '../siset.js';
import { MAX_TOP, adjust, change, state } from '../state.js';
import { term } from '../terms.js';
import { subtitle, withTerms } from './subtitle.js';

const twoDigits = new Intl.NumberFormat(language, { maximumSignificantDigits: 2 }).format;

/** An IWS is a tiny number that says little by itself, so it is shown as a share of the strongest. */
function strength(iws, strongest) {
  const share = 100 * iws / strongest;
  return share >= 0.01 ? twoDigits(share) : share > 0 ? `<${twoDigits(0.01)}` : '0';
}

function countLink({ char, freq }, i) {
  const link = linesLink(freq, { path: 'kwic', params: { pattern: char, 'fixed-strings': true, ...scope() } }, char);
  link.tabIndex = i ? -1 : 0;
  return link;
}

function topControl() {
  const set = ({ target }) => target.value !== '' && adjust({ top: Math.max(0, Math.min(MAX_TOP, Math.trunc(target.valueAsNumber))) });
  const slider = h('input', { id: 'top', type: 'range', min: 0, 'aria-label': t('top'), oninput: set });
  const field = h('input', { id: 'top-number', type: 'number', min: 0, max: MAX_TOP, 'aria-label': t('top'), oninput: set });
  // The slider keeps its range while it is in use, or the thumb would jump from under the pointer.
  bound(slider, () => { slider.max = document.activeElement === slider ? Math.max(slider.max, reach()) : reach(); });
  return h('div.top-n', {}, term('top'), mirrored(field, () => state.top), mirrored(slider, () => state.top));
}

function charsForm() {
  const field = h('input', { name: 'chars', placeholder: t('typeChars'), 'aria-label': t('typeChars'), autocomplete: 'off' });
  const move = (typed, to, from) => ({ [to]: [...new Set(state[to] + typed)].join(''), [from]: [...typed].reduce(less, state[from]) });
  const actions = {
    add: (typed) => move(typed.join(''), 'with', 'without'),
    drop: (typed) => move(typed.join(''), 'without', 'with'),
    addString: (typed) => ({ strings: [...new Set([...stringsOf(state), ...typed])].join(' ') }),
  };
  const onsubmit = async (event) => {
    event.preventDefault();
    const body = field.value;
    field.value = '';
    // If the server is gone, the panels say so.
    const folded = await ask({ path: 'fold', body }).then(({ rows }) => rows[0].text, () => body);
    const typed = folded.split(/\s+/).filter(Boolean);
    if (typed.length) change(actions[event.submitter.value](typed));
  };
  return h('form.row', { onsubmit }, field, Object.keys(actions).map((value) => h('button', { value, title: t(`${value}Help`) }, t(value))));
}

function chips() {
  const row = h('div.chips');
  const remove = (button, undo) => {
    const at = [...row.children].indexOf(button);
    change(undo());
    (row.children[at] ?? row.lastElementChild ?? row.parentElement.querySelector('[name=chars]')).focus();
  };
  const chip = (kind, text, undo) =>
    h(`button.chip.${kind}`, { 'aria-label': t('undo', text), title: t('undo', text), onclick: ({ target }) => remove(target, undo) }, text);
  return rebuilt(row, () => [state.with, state.without, state.strings], () => [
    [...state.with].map((char) => chip('added', `+ ${char}`, () => ({ with: less(state.with, char) }))),
    stringsOf(state).map((s) => chip('added', `+ ${s}`, () => ({ strings: stringsOf(state).filter((other) => other !== s).join(' ') }))),
    [...state.without].map((char) => chip('dropped', `− ${char}`, () => ({ without: less(state.without, char) }))),
  ]);
}

function comparison() {
  const keep = h('button.wide', { id: 'keep', onclick: () => { keepAsB(); swap.focus(); } }, t('keep'));
  const swap = h('button.quiet', { id: 'swap', title: t('swap'), 'aria-label': t('swap'), onclick: swapSets }, '⇄');
  const forget = h('button.quiet', { title: t('forget'), 'aria-label': t('forget'), onclick: () => { change({ base: '' }); keep.focus(); } }, '×');
  const text = h('span');
  return [keep, bound(h('div.row.base', {}, h('b', {}, 'B'), text, swap, forget), (row) => {
    row.hidden = !setB();
    keep.hidden = !row.hidden;
    text.textContent = row.hidden ? '' : describe(setB());
  })];
}

export function setEditor() {
  let characters = [];
  const mark = () => characters.forEach((c) => {
    c.button.ariaPressed = isIn(c);
    c.button.classList.toggle('dropped', state.without.includes(c.char));
  });
  const draw = ({ rows }) => {
    let iiws = 0;
    characters = rows.map((row, i) => ({
      ...row,
      level: row.class === 'other' && row.iws > 0 ? ++iiws : Infinity,
      button: h('button.char', { tabindex: i ? -1 : 0, 'data-key': row.char, title: t('toggleHelp'), lang: 'zh' }, row.char),
    }));
    mark();
    const ranking = table([
      { head: '#', kind: 'number faint', cell: (c) => c.rank },
      { head: t('char'), kind: 'centre', cell: (c) => c.button },
      { head: t('count'), kind: 'number', cell: countLink },
      { head: term('iwp', t('iwp.short')), kind: 'number', cell: (c) => wholePercent(c.iwp) },
      { head: term('iws', t('iws.short')), kind: 'number', cell: (c) => strength(c.iws, rows[0].iws) },
    ], characters);
    ranking.tBodies[0].addEventListener('click', ({ target }) => target.closest('a') || toggle(characters[target.closest('tr').sectionRowIndex]));
    return ranking;
  };
  const evidence = () => [...named('evidence', '', 'builtin', 'corpus')(), ...(corpus.overview?.lexicons ?? []).map((name) => [name, name])];
  const panel = new Panel('iws', draw, {
    title: t('ranking'),
    tools: select('chars', named('chars', 'iiw', 'all')),
    foot: h('footer', {},
      h('div.field', {}, term('power'), select('power', () => [['1', '1'], ['2', '2']])), h('div.field', {}, term('evidence'), select('evidence', evidence))),
  });
  subtitle(panel, t('ranking.about'));
  rove(panel.body, '.char');
  rove(panel.body, 'a');

  const editor = h('section.panel', { id: 'set', 'aria-label': t('set') },
    h('header', {}, bound(h('h2'), (title) => { title.textContent = t(setB() ? 'setA' : 'set'); }),
      h('div.tools', {}, h('button.quiet', { onclick: resetSet }, t('reset')))),
    h('p.subtitle', {}, withTerms(t('set.about'))),
    h('div.body', {},
      h('div.row.spread', {}, CLASSES.map((name) => checkbox(name, t(`si.${name}`), () => hasClass(name), (on) => setClass(name, on)))),
      topControl(), charsForm(), chips(), comparison(),
      h('div.row.spread', {}, checkbox('anyscript', t('bothScripts')), term('bothScripts', t('whatIsThis')))));

  return {
    element: h('aside.side', {}, editor, panel.element),
    panels: [panel],
    update() {
      const params = { ...scope(), power: state.power, evidence: state.evidence, iiw: state.chars !== 'all', limit: reach() };
      panel.load([{ path: 'iws', params }], { name: [t('ranking'), scopeName()] });
      mark();
    },
  };
}

// The two SI sets in the state: A, which the user edits, and B, which is kept to compare with.

import { queryOf } from './api.js';
import { lexicon } from './corpus.js';
import { scope } from './documents.js';
import { t } from './language.js';
import { MAX_TOP, change, declare, state } from './state.js';

declare({ anyscript: 0 });

export const CLASSES = ['punct', 'digit', 'latin'];
const PLAIN = { top: 0, si: CLASSES.join(), with: '', without: '', strings: '', power: '2', evidence: '' };

export const setA = () => Object.fromEntries(Object.keys(PLAIN).map((name) => [name, state[name]]));

export function setB() {
  if (!state.base) return null;
  const given = new URLSearchParams(state.base);
  const set = Object.fromEntries(Object.entries(PLAIN).map(([name, plain]) => [name, given.get(name) ?? plain]));
  return { ...set, top: Math.max(0, Math.min(MAX_TOP, Math.trunc(set.top) || 0)) };
}

const encode = (set) => queryOf(Object.fromEntries(Object.entries(set).filter(([name, value]) => name === 'top' || value !== PLAIN[name])));
export const keepAsB = () => change({ base: encode(setA()) });
export const swapSets = () => change({ ...setB(), base: encode(setA()) });
export const resetSet = () => change(PLAIN);

/** The greatest N for which the page holds rows. */
export const reach = () => (Math.max(state.top, setB()?.top ?? 0) > 500 ? MAX_TOP : 500);

export const stringsOf = (set) => set.strings.split(' ').filter(Boolean);

export function paramsOf({ strings, ...set }, prefix = '') {
  return Object.fromEntries(Object.entries({ ...set, 'with-string': stringsOf({ strings }) }).map(([name, value]) => [prefix + name, value]));
}

export const recallParams = () => ({ ...paramsOf(setA()), ...scope(), lexicon: lexicon(), 'any-script': state.anyscript > 0 });
export const baseParams = () => (setB() ? paramsOf(setB(), 'base-') : {});

export const hasClass = (name) => state.si.split(',').includes(name);
export const setClass = (name, on) => change({ si: CLASSES.filter((c) => (c === name ? on : hasClass(c))).join() || 'none' });

export const less = (chars, char) => chars.replaceAll(char, '');

/** A character is { char, class, level }, where level is its rank as an IIW, or Infinity. */
const inByItself = (c) => hasClass(c.class) || c.level <= state.top;
export const isIn = (c) => !state.without.includes(c.char) && (state.with.includes(c.char) || inByItself(c));

export function toggle(c) {
  const wanted = !isIn(c);
  const exception = wanted === inByItself(c) ? '' : c.char;
  change({ with: less(state.with, c.char) + (wanted ? exception : ''), without: less(state.without, c.char) + (wanted ? '' : exception) });
}

/** @param {Record<string, any>} set */
export function describe(set = PLAIN) {
  const classes = set.si === 'none' ? [] : set.si.split(',').map((name) => t(`si.${name}`) ?? name);
  return [
    classes.join(t('listComma')) || t('si.none'), `N = ${set.top}`,
    (set.with || set.strings) && `+ ${[set.with, set.strings].join(' ').trim()}`, set.without && `− ${set.without}`,
    set.power !== PLAIN.power && `${t('power')} ${set.power}`, set.evidence && `${t('evidence')} ${t(`evidence.${set.evidence}`) ?? set.evidence}`,
  ].filter(Boolean).join(' · ');
}

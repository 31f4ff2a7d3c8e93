// @ts-check
// The seven classes of comma: their colours, names and examples.

import { h } from '../dom.js';
import { t } from '../language.js';
import { term } from '../terms.js';

/** @type {Record<string, string>} each dark enough for white text */
export const COLOURS = { SB: '#b5361f', COORDIP: '#a05a00', COORDVP: '#0068a3', SentOBJ: '#7a3fa0', COMP: '#00745a', ADJ: '#a82872', OTHER: '#6b675f' };
export const CLASSES = Object.keys(COLOURS);

/**
 * @param {HTMLElement} element
 * @param {string} name of a class
 */
export function coloured(element, name) {
  element.style.setProperty('--colour', COLOURS[name]);
  return element;
}

/** @param {string} name */
export const classLabel = (name) => [coloured(h('b.code', {}, name), name), ' ', term(`class.${name}`)];

/**
 * Returns a class's example, in which the comma that is meant is marked.
 * @param {string} name
 */
export function classExample(name) {
  const [before, after] = t(`class.${name}.example`).split('[，]');
  return h('span.example', { lang: 'zh' }, before, coloured(h('b.code', {}, '，'), name), after);
}

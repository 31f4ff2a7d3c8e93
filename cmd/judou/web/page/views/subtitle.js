// @ts-check
// The sentence that says what a panel shows.

import { h } from '../dom.js';
import { term } from '../terms.js';

/**
 * Turns each [key] or [key|text] of a sentence into a term that explains itself.
 * @param {string} sentence
 */
export const withTerms = (sentence) => sentence.split(/\[(.+?)\]/).map((part, i) => {
  const [key, text] = part.split('|');
  return i % 2 ? term(key, text) : part;
});

/**
 * Puts a line under a panel's title, to say what it shows.
 * @param {import('../panel.js').Panel} panel
 * @param {string} [sentence]
 */
export function subtitle(panel, sentence = '') {
  const line = h('p.subtitle', {}, withTerms(sentence));
  panel.body.before(line);
  return line;
}

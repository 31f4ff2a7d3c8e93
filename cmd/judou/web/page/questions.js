// @ts-check
// What the views that count share: their form, their tabs, and their choices of unit and score.

import { among, bound, labelled, linkTo, mirrored, named, select } from './controls.js';
import { corpus, hasWords, lexicon } from './corpus.js';
import { h } from './dom.js';
import { decimal, t } from './language.js';
import { notice } from './panel.js';
import { change, link, state } from './state.js';
import './strings/search.js';
import { term } from './terms.js';

/** @typedef {{ head: any, kind: string, cell: (row: any, i: number) => any }} Column */

/**
 * A form whose fields change the state together, at Enter or at its button.
 * @param {Record<string, string>} fields for each name in the state, the field's id, which is also its string
 * @param {string} action the button's text
 * @param {...any} controls
 */
export function questionForm(fields, action, ...controls) {
  const inputs = Object.entries(fields).map(([name, id]) => mirrored(
    h('input', { id, name, type: 'search', placeholder: t(id), 'aria-label': t(id), autocomplete: 'off', spellcheck: 'false' }), () => state[name]));
  const onsubmit = (/** @type {Event} */ event) => {
    event.preventDefault();
    change(Object.fromEntries(inputs.map((input) => [input.name, input.value.trim()])));
    form.parentNode.querySelector('.panel:not([hidden]) .resume')?.click(); // the same question, if it was stopped
  };
  const form = h('form.row.find', { role: 'search', onsubmit }, h('div.row.fields', {}, inputs, h('button.primary', {}, action)), controls);
  return form;
}

/**
 * Cards that choose a view's question. Their strings are NAME.VALUE and NAME.VALUE.about.
 * @param {string} name
 * @param {string[]} values
 */
export const tabs = (name, values) => h('nav.cards.tabs', {}, values.map((value) =>
  bound(h('a.card', { id: `${name}-${value}` }, h('h3', {}, t(`${name}.${value}`)), h('p', {}, t(`${name}.${value}.about`))), (/** @type {HTMLAnchorElement} */ a) => {
    a.href = link({ [name]: value });
    a.ariaCurrent = state[name] === value ? 'page' : null;
  })));

/** @param {[string, Record<string, any>][]} choices a text, and the changes that it makes */
export const suggestions = (choices) => h('div.examples', {}, choices.map(([text, changes]) => h('button', { onclick: () => change(changes) }, h('b', {}, text))));

export const needsWords = () => notice(t('needsWords'), linkTo({ view: 'library' }, {}, t('needsWordsLink')));

/** The link from a word in a list to its own page. @param {string} word */
export const wordLink = (word) => linkTo({ view: 'word', w: word, versus: '', wordtag: '' }, { lang: 'zh', 'data-key': `word ${word}` }, word);

/**
 * Returns a choice between words and characters, and a function that gives its parameters.
 * @param {string} name in the state
 */
export function unitChoice(name) {
  const options = () => {
    const tagged = named('unit', 'words', 'chars')();
    const units = !hasWords() ? tagged.slice(1) : corpus.overview.tagged < corpus.overview.documents ? tagged.reverse() : tagged;
    return lexicon() ? [...units, ['lexicon', t('unit.lexicon', lexicon())]] : units;
  };
  const value = among(name, options);
  return {
    element: labelled(t('unit'), select(name, options, value)),
    isWords: () => value() === 'words',
    params: () => ({ unit: value() === 'words' ? 'word' : 'char', lexicon: value() === 'lexicon' && lexicon() }),
  };
}

/** @type {(name: string, ...measures: string[]) => HTMLElement} */
export const scoreChoice = (name, ...measures) => labelled(t('score'), select(name, named('score', ...measures)));

/** @type {(key: string, field: string, kind?: string) => Column} */
export const measureColumn = (key, field, kind = 'number') => ({ head: term(key), kind, cell: (row) => decimal(row[field]) });

/** Writes a string as the pattern that matches only it. @param {string} text */
export const quoted = (text) => text.replace(/[!-/:-@[-`{-~]/g, '\\$&');

/** Marks a word in its example. @type {(text: string, word: string) => any} */
export const marked = (text, word) => text.split(word).map((part, i) => [i > 0 && h('mark', {}, word), part]);

// @ts-check
// Parts of speech: their plain names, and text that is written with them.

import { among, labelled, select, shownIf } from './controls.js';
import { hasWords } from './corpus.js';
import { h } from './dom.js';
import { language, t } from './language.js';
import { CLASSES, PKU_TAGS, TREEBANK_TAGS } from './strings/tags.js';

const TAG = /\/([A-Za-z][\w-]*)(?: |$)/g;
const known = new Map([...CLASSES, ...TREEBANK_TAGS, ...PKU_TAGS].map((row) => [row[0], row]));

/** Returns a tag's or a class's name, or '' if it is a corpus's own. @param {string} tag */
export const tagName = (tag) => known.get(tag)?.[language === 'zh' ? 2 : 1] ?? '';

/** @param {string} tag */
const describe = (tag) => known.has(tag) && `${tagName(tag)} · ${t('forExample')}${known.get(tag)?.[3]}`;

/** Draws word/TAG with the tags small. @param {string} text */
export const withTags = (text) => text.split(TAG).map((part, i) => (i % 2 ? h('small.tag', { title: describe(part) }, part) : part));

/** @param {string} text */
export const withoutTags = (text) => text.replace(TAG, '');

/** Gives each of some tags, with spaces between them, its name. @param {string} tags */
export const namedTags = (tags) => tags.split(' ').map((tag) => h('span.named-tag', { title: describe(tag) }, h('b', {}, tag), ' ', tagName(tag), ' '));

/**
 * Returns a choice of word class, and a function that gives it as the parameter tag.
 * @param {string} name in the state
 * @param {() => boolean} [applies]
 */
export function classChoice(name, applies = hasWords) {
  const options = () => [['', t('anyClass')], ...CLASSES.filter(([tag]) => !['PUNCT', 'SYM', 'X'].includes(tag)).map(([tag]) => [tag, tagName(tag)])];
  const value = among(name, options);
  return { element: shownIf(applies, labelled(t('tag'), select(name, options, value))), tag: () => (applies() ? value() : '') };
}

// @ts-check
// Help on patterns: examples that run at a click, and the tags that they may name.

import { dialogOf } from './dialog.js';
import { h } from './dom.js';
import { t } from './language.js';
import { change, declare, state } from './state.js';
import './strings/help.js';
import { CLASSES, PKU_TAGS, TREEBANK_TAGS } from './strings/tags.js';
import { tagName } from './tags.js';

const CLOSED = { help: '' };
declare(CLOSED);

const EXAMPLES = {
  chars: {
    any: '越.越.', gap: '把$10给', clause: '洗*澡', repeat: '@A@A@B@B', set: '[的地得]确', not: '虽然(?!$30但)',
    notAfter: '(?<!不)得不', range: '把$[2-5]给', order: '因为#10所以', either: '美丽|漂亮', slots: '越(.)越(.)', digits: '\\d{4}年', escape: '\\d\\.\\d',
  },
  words: { word: '<才>', tagged: '<发展/VERB>', sequence: '<把></NOUN></VERB>', anyWord: '<很><><的>', twoChars: '<../VERB>', sameWord: '(</VERB>)不<\\1>' },
  cql: { word: '[word="才"]', tagged: '[word="发展" & pos="VERB"]', sequence: '"把" [pos="NOUN"] [pos="VERB"]', wordGap: '"把" []{0,5} "给" within s' },
  bcc: { tagged: '发展/v', sequence: '把n v', clause: '洗*澡', either: '[美丽 漂亮]', twoChars: '../v', sameWord: '(v)不(v){$1=$2}' },
};

/**
 * @param {keyof typeof EXAMPLES} kind
 * @param {number} [most]
 */
export function examples(kind, most) {
  const syntax = kind === 'cql' || kind === 'bcc' ? kind : '';
  return h('div.examples', {}, Object.entries(EXAMPLES[kind]).slice(0, most).map(([name, q]) =>
    h('button', { onclick: () => change({ ...CLOSED, view: 'search', q, syntax, literal: 0 }) }, h('b', { lang: 'zh' }, q), t(`try.${name}`))));
}

export const helpButton = () => h('button.quiet.help', { type: 'button', 'aria-haspopup': 'dialog', onclick: () => change({ help: '1', page: state.page }) }, t('help'));

export function helpDialog() {
  const body = h('div.body');
  const panel = h('section.panel', { id: 'help' }, h('header', {}, h('h2', { id: 'help-title' }, t('help')), h('div.tools')), body);
  const tags = (/** @type {string[][]} */ rows) => h('ul.tag-list', {}, rows.map(([tag, , , example]) =>
    h('li', {}, h('b', {}, tag), h('span', {}, tagName(tag), ' ', h('span.faint', { lang: 'zh' }, example)))));
  const sections = () => [
    h('p', {}, t('helpTry')),
    .../** @type {const} */ (['chars', 'words', 'cql', 'bcc']).flatMap((kind) => [h('h3', {}, t(`help.${kind}`)), examples(kind)]),
    ...Object.entries({ classes: CLASSES, treebank: TREEBANK_TAGS, pku: PKU_TAGS }).flatMap(([name, rows]) => [h('h3', {}, t(`help.${name}`)), tags(rows)]),
  ];
  return dialogOf(panel, CLOSED, { update: () => body.firstChild || body.append(...sections()), pause() {} });
}

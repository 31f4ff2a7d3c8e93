// @ts-check
// What the two views of the recall study share.

import { linkTo } from '../controls.js';
import { corpus, lexicon } from '../corpus.js';
import { scopeName } from '../documents.js';
import { h, put } from '../dom.js';
import { t } from '../language.js';
import { hint, notice } from '../panel.js';
import { describe, setA, setB } from '../siset.js';
import { change, pin, state } from '../state.js';

export const CATEGORIES = ['total', 'name', 'place', 'org'];
export const MEASURES = ['recalled', 'cumulative', 'one_side'];

/**
 * Returns a notice if there is no lexicon to measure, and otherwise null. The lexicon
 * in use goes into the address, or one that is added later could take its place in a bookmark.
 */
export function lexiconProblem() {
  if (!lexicon()) return notice(t('noLexicon'), hint(t('noLexiconHelp')), linkTo({ view: 'library' }, {}, t('addLexicon')));
  if (!state.lexicon) pin({ lexicon: lexicon() });
  if (state.lexicon === lexicon()) return null;
  return notice(t('lexiconGone', state.lexicon), h('button', { onclick: () => change({ lexicon: lexicon() }) }, t('useLexicon', lexicon())));
}

/** Returns a bar that offers to match both scripts, and a function that shows it if a panel's answer calls for it. */
export function scriptWarning() {
  const element = h('p.mismatch', { role: 'status', hidden: true });
  const matchBoth = () => {
    change({ anyscript: 1 });
    /** @type {HTMLElement | null} */ (document.querySelector('#set [name=anyscript]'))?.focus();
  };
  put(element, h('span', {}, t('mismatch')), h('button', { onclick: matchBoth }, t('matchBoth')));
  /** @param {import('../panel.js').Panel} panel */
  const follow = (panel) => {
    element.hidden = !panel.answer?.mismatch;
    if (!element.hidden) put(panel.notes); // the server's note says the same
  };
  return { element, follow };
}

/** Returns the lines that tell a saved figure's reader what was measured. */
export const setting = () => [
  t('setting', corpus.overview.store, scopeName() || t('allDocuments'), lexicon()) + (state.anyscript ? ` · ${t('bothScripts')}` : ''),
  setB() ? t('setIs', 'A', describe(setA())) : t('onlySetIs', describe(setA())),
  setB() && t('setIs', 'B', describe(setB() ?? undefined)),
  t('whatNIs'),
];

// @ts-check
// The choice of documents, which all views share.

import { labelled, mirrored } from './controls.js';
import { h } from './dom.js';
import { t } from './language.js';
import { change, declare, state } from './state.js';

declare({ in: '' });

/**
 * Returns the parameters that select the chosen documents, narrowed by further conditions such as year==2020.
 * @param {...string} conditions
 * @returns {{ in: string[], where: string[] }}
 */
export const scope = (...conditions) => ({ in: state.in.split('\n').filter(Boolean), where: conditions });

/** Names the choice in a few words, for a title or a file. It is empty for all documents. */
export const scopeName = () => scope().in.join(t('listComma'));

export function documentChooser() {
  const field = h('input', { name: 'in', onchange: () => change({ in: field.value.trim() }) });
  return labelled(t('in'), mirrored(field, () => state.in));
}

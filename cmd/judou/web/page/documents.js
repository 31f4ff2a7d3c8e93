// @ts-check
// The choice of documents, which all views share.

import { t } from './language.js';
import { declare, state } from './state.js';
import './strings/documents.js';

// in holds names and having holds KEY=VALUE, one to a line.
export const ALL_DOCUMENTS = { in: '', having: '', from: '', to: '' };
declare(ALL_DOCUMENTS);

/** @type {(name: 'in' | 'having') => string[]} */
export const chosen = (name) => state[name].split('\n').filter(Boolean);

/** @param {string} text */
export const globOf = (text) => text.replace(/[*?[\]{},\\]/g, '\\$&');

/** A document must have one of the chosen values of each key. */
function metadataConditions() {
  return [...Map.groupBy(chosen('having'), (pair) => pair.split('=')[0])].map(([key, pairs]) => {
    const values = pairs.map((pair) => pair.slice(key.length + 1));
    return values.length > 1 ? `${key}={${values.map(globOf)}}` : `${key}==${values[0]}`;
  });
}

/**
 * Returns the parameters that select the chosen documents, narrowed by further conditions such as year==2020.
 * @param {...string} conditions
 * @returns {{ in: string[], where: string[] }}
 */
export const scope = (...conditions) => ({
  in: chosen('in'),
  where: [state.from && `date>=${state.from}`, state.to && `date<=${state.to}`, ...metadataConditions(), ...conditions].filter(Boolean),
});

/** Names the choice in a few words, for a title or a file. It is empty for all documents. */
export function scopeName() {
  const names = [...chosen('in').map((name) => name.slice(name.lastIndexOf('/') + 1)), ...chosen('having')];
  const dates = (state.from || state.to) && `${state.from}–${state.to}`;
  return [names.length > 3 ? t('andMore', names[0], names.length - 1) : names.join(t('listComma')), dates].filter(Boolean).join(' ');
}

// Words and numbers in the page's language, which is fixed until the page loads again.

import { state } from './state.js';
import { strings } from './strings.js';

export const language = state.lang;

/** Adds strings, each a pair of English and Chinese. */
export const addStrings = (more) => Object.assign(strings, more);

/** Returns a string with {0}, {1}… filled in, or undefined if there is no such string. */
export const t = (key, ...values) => strings[key]?.[language === 'zh' ? 1 : 0].replace(/\{(\d)\}/g, (_, i) => values[i]);

const format = (options) => new Intl.NumberFormat(language, options).format;
const decimals = (n) => ({ minimumFractionDigits: n, maximumFractionDigits: n });

export const number = format();
const compact = format({ notation: 'compact', maximumSignificantDigits: 3 });
export const short = (n) => (n < 10_000 ? number(n) : compact(n));
export const signed = format({ signDisplay: 'exceptZero' });
export const decimal = format(decimals(2));
export const percent = format({ style: 'percent', ...decimals(2) });
export const wholePercent = format({ style: 'percent' });

// What the store holds, kept up to date as other processes change it.

import { ask } from './api.js';
import { state } from './state.js';

/** @type {{ version: string, overview: any, failure: any }} */
export const corpus = { version: '', overview: null, failure: null };
let listener = () => {};
let refreshing = null;

export function refresh() {
  refreshing ??= ask({ path: 'overview' })
    .then((overview) => ({ version: overview.version, overview, failure: null }))
    .catch((failure) => (failure.code === 'stopped' ? { failure } : { version: '', overview: null, failure }))
    .then((news) => {
      refreshing = null;
      Object.assign(corpus, news);
      listener();
    });
  return refreshing;
}

/** The chosen lexicon or, if the store lacks it, the first. */
export function lexicon() {
  const names = corpus.overview?.lexicons ?? [];
  return names.includes(state.lexicon) ? state.lexicon : names[0] ?? '';
}

export const hasWords = () => corpus.overview?.tagged > 0;
export const hasDates = () => corpus.overview?.years.length > 0;
export const folderKey = () => (corpus.overview?.folders ? ['folder'] : []);

/** The keys of the metadata, but for those that have a control of their own. */
export const metadataKeys = () => corpus.overview?.keys.filter((key) => !['collection', 'folder', 'doc', 'date', 'year', 'month', 'day'].includes(key)) ?? [];

const event = (target, name) => new Promise((resolve) => target.addEventListener(name, resolve, { once: true }));
const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/** Calls render now, and whenever the store changes. */
export async function watch(render) {
  listener = render;
  let waiting;
  // A browser has few connections to one server, so a hidden tab gives its own up.
  document.addEventListener('visibilitychange', () => waiting?.abort());
  for (;;) {
    await refresh();
    if (document.hidden) {
      await event(document, 'visibilitychange');
    } else if (corpus.failure) {
      await pause(1000);
    } else {
      waiting = new AbortController();
      await ask({ path: 'version', params: { after: corpus.version } }, waiting.signal).catch(() => pause(200));
    }
  }
}

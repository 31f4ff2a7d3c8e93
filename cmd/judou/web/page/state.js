// Everything that the user chose. It lives in the address, after the #, so a link or a reload restores it.

export const MAX_TOP = 2000;
export const MAX_ROWS = 100_000; // that the API's pages reach
const LONGEST_VALUE = 20_000; // browsers refuse very long addresses

const defaults = {
  view: 'recall', lang: navigator.language.startsWith('zh') ? 'zh' : 'en', in: '', lexicon: '',
  top: 10, si: 'punct,digit,latin', with: '', without: '', strings: '', power: '2', evidence: '', base: '',
  measure: 'recalled', chars: 'iiw', seed: 1, list: 'won', page: 0,
  q: '', literal: 0, anyscript: 0, sort: '', context: 'chars', per: 'collection', score: 'll', unit: 'chars',
  text: '', method: 'fast', sentence: 0,
};

const choices = {
  view: ['recall', 'words', 'search', 'commas'], lang: ['en', 'zh'], list: ['won', 'lost', 'missed', 'new'],
  measure: ['recalled', 'cumulative', 'one_side'],
};

export const state = read();
let listener = () => {};
let pendingWrite = 0;

// Such a value lives only in memory, and so stays when the address changes.
const isTooLong = (value) => String(value).length > LONGEST_VALUE;
const inAddress = (name) => new URLSearchParams(location.hash.slice(1)).has(name);

function read() {
  const given = new URLSearchParams(location.hash.slice(1));
  const values = { ...defaults };
  for (const [name, value] of given) {
    if (!Object.hasOwn(defaults, name) || choices[name]?.includes(value) === false) continue;
    if (typeof defaults[name] === 'string') values[name] = value;
    else if (/^\d{1,9}$/.test(value)) values[name] = Number(value);
  }
  return { ...values, top: Math.min(values.top, MAX_TOP) };
}

/** Returns the address of the present state with some changes. */
export function link(changes = {}) {
  const values = Object.entries({ ...state, page: 0, ...changes });
  return '#' + new URLSearchParams(values.filter(([name, value]) => value !== defaults[name] && !isTooLong(value)));
}

function write(method) {
  clearTimeout(pendingWrite);
  pendingWrite = 0;
  history[method](null, '', link({ page: state.page }));
}

/** Changes the state as one step of the browser's history. */
export function change(changes) {
  if (pendingWrite) write('replaceState');
  Object.assign(state, { page: 0 }, changes);
  write('pushState');
  listener();
}

/** Changes the state in passing, as a slider does. Browsers limit how often an address may change. */
export function adjust(changes) {
  Object.assign(state, { page: 0 }, changes);
  clearTimeout(pendingWrite);
  pendingWrite = setTimeout(() => write('replaceState'), 200);
  listener();
}

export function onChange(render) {
  listener = render;
  addEventListener('popstate', () => {
    clearTimeout(pendingWrite);
    pendingWrite = 0;
    Object.assign(state, read(), Object.fromEntries(Object.entries(state).filter(([name, value]) => isTooLong(value) && !inAddress(name))));
    render();
  });
}

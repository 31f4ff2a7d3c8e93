// Everything that the user chose. It lives in the address, after the #, so a link or a reload restores it.

export const MAX_TOP = 2000;
export const MAX_ROWS = 100_000; // that the API's pages reach
const LONGEST_VALUE = 20_000; // browsers refuse very long addresses
const GESTURE_PAUSE = 1000; // ms without a change, after which a drag or some typing counts as a new step

const defaults = {
  view: 'search', lang: navigator.language.startsWith('zh') ? 'zh' : 'en', lexicon: '', page: 0,
  top: 10, si: 'punct,digit,latin', with: '', without: '', strings: '', power: '2', evidence: '', base: '',
  measure: 'recalled', chars: 'iiw', seed: 1, text: '', method: 'fast', sentence: 0,
};

const choices = {
  view: ['search', 'word', 'lists', 'trends', 'commas', 'recall', 'words', 'library'], lang: ['en', 'zh'],
  measure: ['recalled', 'cumulative', 'one_side'],
};

// Such a value is kept with the step of the browser's history, and not in its address.
const isTooLong = (value) => String(value).length > LONGEST_VALUE;
const longValues = () => Object.fromEntries(Object.entries(state).filter(([, value]) => isTooLong(value)));

/** @type {Record<string, any>} */
export const state = read();
let listener = () => {};
let pendingWrite = 0;
let gesture = null;

/** Adds a view's own values to the state: strings or whole numbers, with their defaults and perhaps their only choices. */
export function declare(moreDefaults, moreChoices = {}) {
  Object.assign(defaults, moreDefaults);
  Object.assign(choices, moreChoices);
  Object.assign(state, read());
}

function read(kept = history.state) {
  const given = new URLSearchParams(location.hash.slice(1));
  const values = { ...defaults, ...kept };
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
  history[method](longValues(), '', link({ page: state.page }));
}

/** Changes the state as one step of the browser's history. */
export function change(changes) {
  if (pendingWrite) write('replaceState');
  gesture = null;
  const before = JSON.stringify(state);
  Object.assign(state, { page: 0 }, changes);
  if (JSON.stringify(state) !== before) write('pushState');
  listener();
}

/** Changes the state in passing, as a slider does. A run of such changes is one step. Browsers limit how often an address may change. */
export function adjust(changes) {
  const names = Object.keys(changes).join();
  if (Object.entries(changes).every(([name, value]) => state[name] === value)) return;
  if (gesture?.names === names && performance.now() - gesture.time < GESTURE_PAUSE) {
    Object.assign(state, { page: 0 }, changes);
    clearTimeout(pendingWrite);
    pendingWrite = setTimeout(() => write('replaceState'), 200);
    listener();
  } else {
    change(changes);
  }
  gesture = { names, time: performance.now() };
}

/** Writes down a choice that the page made for the user, so that a bookmark keeps it. It is no step, and draws nothing. */
export function pin(changes) {
  Object.assign(state, changes);
  write('replaceState');
}

export function onChange(render) {
  listener = render;
  addEventListener('popstate', () => {
    // A link or a typed address makes a step that has kept nothing yet.
    Object.assign(state, read(history.state ?? longValues()));
    gesture = null;
    write('replaceState');
    render();
  });
}

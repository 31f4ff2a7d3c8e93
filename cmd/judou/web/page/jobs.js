// @ts-check
// Changes to the corpus. The server runs one at a time, and this follows it, whichever tab started it.

import { ask } from './api.js';
import { refresh } from './corpus.js';
import { h } from './dom.js';
import { t, wholePercent } from './language.js';
import './strings/library.js';

/**
 * @typedef {object} Job
 * @property {number} [id] none until the server has it
 * @property {string} name
 * @property {'running' | 'done' | 'failed' | 'cancelled'} state
 * @property {string} [stage]
 * @property {number} [done]
 * @property {number} [total]
 * @property {string[]} [notes]
 * @property {Record<string, any>[]} [rows]
 * @property {{ file: string, reason: string }[]} [skipped]
 * @property {string} [code]
 * @property {string} [error]
 */

const POLL_PAUSE = 150; // ms

/** @type {Job | null} */
let job = null;
/** @type {((job: Job | null) => void)[]} */
const listeners = [];
/** @type {AbortController | null} while a job's files are on their way */
let sending = null;
/** @type {Promise<void> | null} */
let following = null;
let latestId = 0; // of the server's jobs; an answer about an earlier one, or about this one after its end, is stale

/** @param {Job | null} next */
function show(next) {
  job = next;
  for (const listener of listeners) listener(job);
}

/** @param {Job | null} news */
function hear(news) {
  if (!news?.id || news.id < latestId || (news.id === latestId && (job?.id !== news.id || job.state !== 'running'))) return;
  latestId = news.id;
  show(news);
}

/** @param {(job: Job | null) => void} listener */
export function onJob(listener) {
  listeners.push(listener);
  listener(job);
}

export const isBusy = () => job?.state === 'running';

async function look() {
  const news = /** @type {Job | null} */ ((await ask({ path: 'job' })).job);
  if (!news && job?.id && isBusy()) show({ name: job.name, state: 'failed', code: 'lost' }); // the server was started anew
  hear(news);
}

/** Asks for the latest job, and again until none is running. */
export function followJob() {
  following ??= (async () => {
    for (await look().catch(() => {}); isBusy(); await look().catch(() => {})) {
      await new Promise((resolve) => setTimeout(resolve, POLL_PAUSE));
    }
    following = null;
  })();
  return following;
}

/**
 * Starts a job, and returns it once it has ended. If another is running, it waits for that first.
 * @param {string} name its endpoint
 * @param {Record<string, any>} [params]
 * @param {FormData} [body]
 * @returns {Promise<Job>}
 */
export async function runJob(name, params = {}, body = undefined) {
  do await followJob(); while (isBusy());
  const { signal } = (sending = new AbortController());
  show({ name, state: 'running', stage: body && 'receiving' });
  followJob();
  try {
    hear((await ask({ path: name, params, body, method: 'POST' }, signal)).job);
  } catch (thrown) {
    const { code, message } = /** @type {Error & { code: string }} */ (thrown);
    // A browser reports a refusal that came before the end of its upload as a broken connection.
    if (code === 'stopped') await look().catch(() => {});
    if (code !== 'stopped' || !job?.id) {
      show(signal.aborted || code === 'cancelled' ? { name, state: 'cancelled' } : { name, state: 'failed', code: code === 'stopped' ? 'unsent' : code, error: message });
    }
  }
  sending = null;
  await followJob();
  const ended = /** @type {Job} */ (job);
  await refresh();
  return ended;
}

async function cancelJob() {
  const request = sending;
  if (job?.id) hear((await ask({ path: 'job/cancel', params: { id: job.id }, method: 'POST' }).catch(() => ({}))).job);
  if (job?.state !== 'done') request?.abort();
}

/** Returns an element that shows the running job, with its progress and a button to cancel it. */
export function jobStatus() {
  const label = h('span', { role: 'status' });
  const share = h('span.faint');
  const bar = h('progress', { 'aria-label': t('job.progress') });
  const element = h('div.job', {}, label, share, bar, h('button.cancel', { onclick: cancelJob }, t('job.cancel')));
  onJob((shown) => {
    element.hidden = !isBusy();
    const text = t(`job.stage.${shown?.stage}`) ?? t('job.working');
    if (label.textContent !== text) label.textContent = text;
    const part = shown?.total && shown.done ? Math.min(1, shown.done / shown.total) : null;
    share.textContent = part === null ? '' : wholePercent(part);
    if (part === null) bar.removeAttribute('value');
    else bar.value = part;
  });
  followJob();
  return element;
}

// Leaving would break an upload off. Once the files have arrived, the job goes on without the page.
addEventListener('beforeunload', (event) => sending && event.preventDefault());

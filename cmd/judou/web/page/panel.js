// A box that shows one answer of the API, with its loading, empty and error states.

import { ask, send } from './api.js';
import { corpus, refresh } from './corpus.js';
import { h, put, saveFile } from './dom.js';
import { t } from './language.js';

export const notice = (title, ...details) => h('div.notice', {}, h('strong', {}, title), details);
export const hint = (text) => h('p', {}, text);

export const failureNotice = (error, retry) => h('div.notice.failure', { role: 'alert' },
  h('strong', {}, t(`error.${error.code}`) ?? t('error.other')),
  error.message && hint(error.message),
  retry && !['wrong_request', 'no_documents', 'too_large', 'unanswerable'].includes(error.code) && h('button', { onclick: retry }, t('retry')));

const FORMATS = ['csv', 'xlsx'];

/** Joins what tells a file from others into a name that every system takes. */
export const fileName = (...parts) => ['judou', ...parts.flat()].filter(Boolean).join('-').replace(/[\\/:*?"<>|\s\p{C}]+/gu, '_').replace(/(?<=^.{60}).+/u, '');

export class Panel {
  #key;
  #version; // of the store, for what is shown
  #pending;
  #requests;
  #draw;
  #file;
  #name;
  #saving;
  #leader;
  #followers = new Set();
  #settled;
  /** @type {any} What the panel shows, or null. */
  answer = null;
  /** @type {any} The error that it shows, or null. */
  failure = null;
  /** @type {(() => void) | undefined} */
  onsettle;

  /**
   * draw turns the answers into the panel's content. after is a panel to follow.
   * @param {string} id
   * @param {(...answers: any[]) => any} draw
   * @param {{ title?: any, tools?: any, foot?: any, after?: Panel, formats?: string[] }} options
   */
  constructor(id, draw, { title, tools = [], foot, after, formats = FORMATS } = {}) {
    if (after) this.follow(after);
    this.#draw = draw;
    this.title = h('h2', { id: `${id}-title` }, title);
    this.body = h('div.body');
    this.notes = h('div.notes');
    this.saveButtons = formats.map((format) => h(`button.quiet.${format}`,
      { title: t('download', format.toUpperCase()), disabled: true, onclick: () => this.#save(format) }, `↓ ${format.toUpperCase()}`));
    this.stopButton = h('button.stop', { hidden: true, onclick: () => this.#stop() }, t('stop'));
    this.element = h('section.panel', { id, 'aria-labelledby': this.title.id },
      h('header', {}, this.title, h('div.tools', {}, tools, this.saveButtons)), this.stopButton, this.body, this.notes, foot);
  }

  /** Lets another panel have the server first, stops with it, and repeats none of its notes. @param {Panel} leader */
  follow(leader) {
    this.#leader = leader;
    leader.#followers.add(this);
  }

  /**
   * Shows the answers to some requests, unless it already does. file is, or makes from the answer, the request whose
   * rows download: all its pages if it has an offset, and otherwise those that it asks for. name lists the
   * parts of that file's name. key says which requests are the same; by default, equal ones.
   * @param {any[]} requests
   * @param {{ file?: any, name?: any[], key?: string, waiting?: string }} options
   */
  load(requests, { file = requests[0], name = file.path.split('/'), key = JSON.stringify(requests), waiting = t('loading') } = {}) {
    this.#requests = requests;
    this.#file = file;
    this.#name = name;
    const outdated = this.#version !== undefined && this.#version !== corpus.version;
    this.element.classList.toggle('outdated', outdated && Boolean(this.answer));
    // An answer that is on its way is left to arrive, or a busy store would never give one.
    if (key === this.#key && (this.#pending || !outdated)) return;
    this.#key = key;
    if (!this.answer) put(this.notes);
    if (!this.answer) put(this.body, h('div.notice.waiting', { role: 'status' }, waiting));
    this.#fetch();
  }

  /** Shows something in place of an answer. */
  show(...content) {
    this.#pending?.abort();
    this.#key = this.#version = undefined;
    this.#settle(null, content);
  }

  /** Draws the same answer again. */
  redraw() {
    put(this.body, this.#draw(this.answer)).scrollTop = 0;
  }

  /** Stops the server's work for a panel that is out of sight. */
  pause() {
    if (this.#pending) this.show();
  }

  async #fetch() {
    this.#pending?.abort();
    const { signal } = (this.#pending = new AbortController());
    const options = () => ({ file: this.#file, name: this.#name, key: this.#key });
    this.#showWork();
    this.#settled ??= Promise.withResolvers();
    try {
      if (this.#leader) await this.#leader.#settled?.promise;
      const answers = await Promise.all(this.#requests.map((request) => ask(request, signal)));
      const { version } = answers[0];
      if (answers.some((answer) => answer.version !== version)) return this.#fetch();
      if (version !== undefined && version !== corpus.version) await refresh();
      if (signal.aborted) return;
      this.#version = version;
      this.#settle(answers[0], this.#draw(...answers));
      this.load(this.#requests, options()); // asks again if the store has moved on
    } catch (error) {
      if (signal.aborted) return;
      this.#version = error.code === 'stopped' ? null : corpus.version; // null asks again once the server is back
      this.#settle(null, failureNotice(error, () => this.#fetch()), error);
    }
  }

  #showWork() {
    const busy = Boolean(this.#pending || this.#saving);
    this.element.ariaBusy = String(busy);
    this.stopButton.hidden = !busy;
    for (const button of this.saveButtons) button.disabled = Boolean(this.#pending) || !this.answer?.rows.length;
  }

  #stop() {
    for (const follower of this.#followers) follower.#stop();
    this.#saving?.abort();
    if (!this.#pending) return;
    this.#pending.abort();
    this.#version = undefined; // a change of the store does not start it again
    const resume = () => {
      if (this.#pending) return;
      put(this.body, h('div.notice.waiting', { role: 'status' }, t('loading')));
      this.#fetch();
      for (const follower of this.#followers) follower.body.querySelector('.resume')?.click();
    };
    const again = h('button.resume', { onclick: resume }, t('retry'));
    this.#settle(null, notice(t('stoppedByYou'), again));
    again.focus();
  }

  #settle(answer, content, failure = null) {
    const focused = this.body.contains(document.activeElement) && document.activeElement.dataset.key;
    this.#pending = null;
    this.#settled?.resolve();
    this.#settled = null;
    this.answer = answer;
    this.failure = failure;
    this.element.classList.remove('outdated');
    this.#showWork();
    put(this.body, content).scrollTop = 0;
    put(this.notes, answer?.notes.filter((note) => !this.#leader?.answer?.notes.includes(note)).map(hint));
    if (focused) this.body.querySelector(`[data-key="${CSS.escape(focused)}"]`)?.focus();
    this.onsettle?.();
  }

  async #save(format) {
    if (this.#saving) return;
    const file = typeof this.#file === 'function' ? this.#file(this.answer) : this.#file;
    const { offset, limit, ...params } = file.params ?? {};
    const request = { ...file, params: { ...params, limit: offset == null && limit, format } };
    const name = `${fileName(this.#name)}.${format}`;
    const { signal } = (this.#saving = new AbortController());
    this.#showWork();
    try {
      saveFile(name, await (await send(request, signal)).blob());
    } catch (error) {
      if (!signal.aborted) this.notes.append(h('p', { role: 'alert' }, error.message || t('error.stopped')));
    }
    this.#saving = null;
    this.#showWork();
  }
}

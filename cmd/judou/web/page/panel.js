// A box that shows one answer of the API, with its loading, empty and error states.

import { addressOf, ask, send } from './api.js';
import { corpus, refresh } from './corpus.js';
import { h, put, saveFile } from './dom.js';
import { t } from './language.js';

export const notice = (title, ...details) => h('div.notice', {}, h('strong', {}, title), details);
export const hint = (text) => h('p', {}, text);

export const failureNotice = (error, retry) => h('div.notice.failure', { role: 'alert' },
  h('strong', {}, t(`error.${error.code}`) ?? t('error.other')),
  error.message && hint(error.message),
  retry && !['wrong_request', 'no_documents', 'too_large'].includes(error.code) && h('button', { onclick: retry }, t('retry')));

export class Panel {
  #key;
  #version; // of the store, for what is shown
  #pending;
  #requests;
  #draw;
  #file;
  /** What the panel shows, or null. */
  answer = null;

  /** draw turns the answers into the panel's content. */
  constructor(id, draw, { title, tools = [], foot } = {}) {
    this.#draw = draw;
    this.title = h('h2', { id: `${id}-title` }, title);
    this.body = h('div.body');
    this.notes = h('div.notes');
    this.saveButton = h('button.quiet.csv', { title: t('download'), disabled: true, onclick: () => this.#save() }, '↓ CSV');
    this.element = h('section.panel', { id, 'aria-labelledby': this.title.id },
      h('header', {}, this.title, h('div.tools', {}, tools, this.saveButton)), this.body, this.notes, foot);
  }

  /**
   * Shows the answers to some requests, unless it already does. file is the request whose
   * rows download. key says which requests are the same; by default, equal ones.
   */
  load(requests, { file = requests[0], key = JSON.stringify(requests), waiting = t('loading') } = {}) {
    this.#requests = requests;
    this.#file = file;
    const outdated = this.#version !== undefined && this.#version !== corpus.version;
    this.element.classList.toggle('outdated', outdated);
    // An answer that is on its way is left to arrive, or a busy store would never give one.
    if (key === this.#key && (this.#pending || !outdated)) return;
    this.#key = key;
    if (!this.answer) put(this.body, h('div.notice.waiting', { role: 'status' }, waiting));
    this.#fetch();
  }

  /** Shows something in place of an answer. */
  show(...content) {
    this.#pending?.abort();
    this.#key = this.#version = undefined;
    this.element.classList.remove('outdated');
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
    const options = () => ({ file: this.#file, key: this.#key });
    this.element.ariaBusy = 'true';
    try {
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
      this.#fail(error);
    }
  }

  #fail(error) {
    this.#settle(null, failureNotice(error, () => this.#fetch()));
  }

  #settle(answer, content) {
    const focused = this.body.contains(document.activeElement) && document.activeElement.dataset.key;
    this.#pending = null;
    this.answer = answer;
    this.element.ariaBusy = 'false';
    this.saveButton.disabled = !answer?.rows.length;
    put(this.body, content).scrollTop = 0;
    put(this.notes, answer?.notes.filter((note) => !/^(word evidence|found |nothing occurs)/.test(note)).map(hint));
    if (focused) this.body.querySelector(`[data-key="${CSS.escape(focused)}"]`)?.focus();
    this.onsettle?.();
  }

  async #save() {
    const request = { ...this.#file, params: { ...this.#file.params, limit: null, offset: null, format: 'csv' } };
    if (request.body == null) return h('a', { href: addressOf(request), download: true }).click(); // the browser streams it to disk
    try {
      saveFile(`judou-${request.path.replace('/', '-')}.csv`, await (await send(request)).blob());
    } catch (error) {
      this.#fail(error);
    }
  }
}

// @ts-check
// The panel that adds text, and reports on the last change to the corpus.

import { bound, labelled, rebuilt, table } from '../controls.js';
import { corpus } from '../corpus.js';
import { h, put } from '../dom.js';
import { isBusy, jobStatus, onJob, runJob } from '../jobs.js';
import { number, t } from '../language.js';
import { hint } from '../panel.js';
import { change } from '../state.js';
import { droppedFiles, formOf, picker } from './libraryfiles.js';

/**
 * @typedef {import('../jobs.js').Job} Job
 * @typedef {import('./libraryfiles.js').Chosen} Chosen
 * @typedef {import('./library.js').Setup} Setup
 */

const ENCODINGS = ['utf-8', 'gb18030', 'big5', 'utf-16le', 'utf-16be'];

/** It also holds for word lists. */
export const chosenEncoding = () => /** @type {HTMLSelectElement} */ (document.querySelector('#add [name=encoding]')).value;

/** Splits at commas, but for those within a glob's braces. @param {string} text */
const listIn = (text) => text.split(/\s*[,，、](?![^{]*})\s*/);

/** @param {() => Setup | null} setup */
function optionsForm(setup) {
  /** @param {string} name @param {string[]} values */
  const choices = (name, values) => [h('option', { value: '' }, t('library.auto')), values.map((value) => h('option', { value }, t(`library.${name}.${value}`) ?? value))];
  /** @param {string} name @param {HTMLElement} field */
  const row = (name, field) => labelled(t(`library.${name}`), field);
  /** @param {string} name */
  const text = (name, more = {}) => row(name, h('input', { name, placeholder: t(`library.${name}.hint`), autocomplete: 'off', ...more }));
  const more = h('details', {}, h('summary', {}, t('library.options')),
    row('encoding', h('select', { name: 'encoding' }, choices('encoding', ENCODINGS))),
    row('input-format', rebuilt(h('select', { name: 'input-format' }), () => setup()?.formats, () => choices('input-format', setup()?.formats ?? []))),
    row('unwrap', h('select', { name: 'unwrap' }, choices('unwrap', ['always', 'never']))),
    ['field', 'id', 'meta', 'meta-from-path', 'drop-lines', 'exclude'].map((name) => text(name)),
    h('label.check', {}, h('input', { type: 'checkbox', name: 'dedupe', value: 'true' }), t('library.dedupe')));
  const collections = () => corpus.overview?.rows.map((/** @type {{ collection: string }} */ r) => r.collection) ?? [];
  const form = h('form.reading', { onsubmit: (/** @type {Event} */ event) => event.preventDefault() }, text('collection', { list: 'library-collections' }), more,
    rebuilt(h('datalist', { id: 'library-collections' }), collections, () => collections().map((/** @type {string} */ value) => h('option', { value }))));
  return { form, more };
}

/** @param {Job} job */
function outcome({ name, rows: [row] = [] }) {
  if (!name.startsWith('ingest')) return h('strong', {}, t(`job.done.${name}`, number(row?.removed ?? row?.commas ?? row?.words ?? 0), row?.name));
  const counts = ['added', 'replaced', 'unchanged', 'removed', 'skipped'].filter((key) => key === 'added' || row[key] > 0);
  return [
    h('strong', {}, t(row.added + row.replaced + row.removed > 0 ? 'job.done.ingest' : 'job.done.nothing')),
    h('div.row.summary', {},
      h('dl.counts', {}, counts.map((key) => h('div', {}, h('dt', {}, t(`library.${key}`)), h('dd', {}, number(row[key]))))),
      h('button.primary', { id: 'go-search', onclick: () => change({ view: 'search' }) }, t('library.search'))),
  ];
}

/** @param {Job} job */
function skippedList({ skipped = [], rows }) {
  const columns = ['file', 'reason'].map((key) => ({ head: t(`library.${key}`), cell: (/** @type {Record<string, string>} */ row) => row[key] }));
  const isCut = skipped.length === 1000 && rows?.[0].skipped > 1000;
  return skipped.length > 0 && h('div.skipped-files', {}, table(columns, skipped), isCut && hint(t('library.firstSkipped')));
}

/** @param {() => Setup | null} setup */
export function addPanel(setup) {
  const { form, more } = optionsForm(setup);
  const report = h('div.report', { id: 'report', role: 'status' });
  /** @type {Chosen[]} those of the last upload, which another try sends again */
  let chosen = [];
  let isAdding = false;

  /** @param {string | undefined} title @param {any[]} details */
  const showFailure = (title, ...details) => put(report, h('strong.failure', {}, title), details);

  /** @param {Chosen[]} files @param {{ replace?: boolean, forget?: boolean }} how */
  async function add(files, how = {}) {
    const limits = setup();
    if (isBusy() || !limits) return;
    change({ view: 'library' }); // or the first text would take the report out of sight
    if (files.length === 0) return void showFailure(t('library.noFiles'));
    if (files.length > limits.max_files || files.reduce((sum, { file }) => sum + file.size, 0) > limits.max_bytes) {
      return void showFailure(t('job.failed'), hint(t('library.tooLarge', number(limits.max_files), number(limits.max_bytes / 2 ** 20))));
    }
    const options = Object.fromEntries([...new FormData(form)].map(([name, value]) => [name, String(value).trim()]));
    [chosen, isAdding] = [files, true];
    const job = await runJob('ingest', { ...options, meta: listIn(options.meta).join(), exclude: listIn(options.exclude), ...how }, formOf(files));
    isAdding = false;
    if (job.state === 'done') {
      form.reset(); // an encoding or a field would misread the next files
      form.elements.collection.value = options.collection;
    }
    more.open = job.code === 'unanswerable';
    report.scrollIntoView({ block: 'nearest' });
  }

  /** @param {Job | null} job */
  function showJob(job) {
    if (!isAdding) chosen = []; // or another tab's job would offer to send this one's files
    if (!job || job.state === 'running') return put(report, job?.notes?.map(hint)); // such as that it waits for another writer
    const again = job.name === 'ingest' && chosen.length > 0 && h('div.row', {},
      job.code === 'name_taken' && h('button', { id: 'replace', onclick: () => add(chosen, { replace: true }) }, t('library.replace')),
      h('button', { id: 'again', onclick: () => add(chosen) }, t(job.state === 'done' ? 'library.readAgain' : 'library.again')),
      job.code !== 'name_taken' && h('button', { id: 'forget', onclick: () => add(chosen, { forget: true }) }, t('library.forget')));
    if (job.state === 'cancelled') return put(report, h('strong', {}, t('job.cancelled')), again);
    if (job.state === 'failed') return showFailure(t('job.failed'), hint(t(`job.failed.${job.code}`) ?? job.error), again);
    return put(report, outcome(job), skippedList(job), job.notes?.map(hint), again);
  }
  const status = jobStatus();
  let wasBusy = false;
  onJob((job) => {
    showJob(job);
    if (wasBusy !== (wasBusy = isBusy())) (wasBusy ? status : report).scrollIntoView({ block: 'nearest' }); // its button may be far away
  });

  const addSample = () => {
    change({ view: 'library' });
    runJob('ingest/sample');
  };
  const zone = h('div.drop', { id: 'drop' }, h('strong', {}, t('library.drop')), hint(t('library.kinds')),
    h('div.row', {}, picker('pick-files', t('library.pickFiles'), add), picker('pick-folder', t('library.pickFolder'), add, true)),
    bound(h('p', {}, t('library.noTexts'), h('button.change', { id: 'sample', onclick: addSample }, t('library.sample'))),
      (/** @type {HTMLElement} */ offer) => { offer.hidden = corpus.overview?.documents > 0; }));

  // A drop anywhere counts. Left to itself, the browser would leave the page to show the file.
  const holdsFiles = (/** @type {DragEvent} */ event) => event.dataTransfer?.types.includes('Files');
  addEventListener('dragover', (event) => {
    if (!holdsFiles(event) || !event.dataTransfer) return;
    event.preventDefault();
    const isWanted = zone.checkVisibility() && !isBusy();
    event.dataTransfer.dropEffect = isWanted ? 'copy' : 'none';
    zone.classList.toggle('over', isWanted);
  });
  addEventListener('dragleave', () => zone.classList.remove('over'));
  addEventListener('drop', (event) => {
    if (!holdsFiles(event) || !event.dataTransfer) return;
    event.preventDefault();
    zone.classList.remove('over');
    if (zone.checkVisibility()) droppedFiles(event.dataTransfer).then(add, () => showFailure(t('job.failed'), hint(t('job.failed.unsent'))));
  });

  return h('section.panel', { id: 'add', 'aria-labelledby': 'add-title' },
    h('header', {}, h('h2', { id: 'add-title' }, t('library.add'))),
    h('div.body', {}, zone, form, status, report));
}

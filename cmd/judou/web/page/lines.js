// @ts-check
// Concordance lines: their table, and the dialog that shows those behind a count.

import { queryOf } from './api.js';
import { linkTo, pageOf, pager, syncControls, table } from './controls.js';
import { dialogOf } from './dialog.js';
import { h, put, rove } from './dom.js';
import { number, t } from './language.js';
import { Panel, notice } from './panel.js';
import { change, declare, link, state } from './state.js';
import { withTags, withoutTags } from './tags.js';

/** @typedef {{ doc: string, line: number, column: number, left: string, match: string, right: string } & Record<string, any>} Line */
/** @typedef {{ path: string, params: Record<string, any> }} Request */
/** @typedef {{ head: any, kind?: string, cell: (row: Line, i: number) => any }} Column */

export const LINES_A_PAGE = 50;
export const WIDTH = 30;
const LONGEST_LABEL = 12;
const SHORT_NAME = 6;
const CLOSED = { lines: '', linesof: '', linespage: 0, linessort: '' };
declare(CLOSED);

/** @type {(text: string, most: number) => string} */
const cut = (text, most) => ([...text].length > most ? `${[...text].slice(0, most - 1).join('')}…` : text);

/**
 * Gives each document a short label that no other of them has.
 * @param {string[]} names
 */
function labelsOf(names) {
  /** @type {((name: string) => string)[]} from the shortest to the longest */
  const ways = [
    (name) => {
      const [file, folder] = name.replace(/\.\w+$/, '').split('/').reverse();
      // A short name, such as index or 第一回, may well recur in other folders.
      return folder && file.length <= SHORT_NAME ? `${cut(folder, SHORT_NAME)}/${file}` : cut(file, LONGEST_LABEL);
    },
    (name) => name.split('/').slice(-2).join('/'),
  ];
  const distinct = [...new Set(names)];
  return new Map(distinct.map((name) => [name, ways.find((way) => distinct.every((other) => other === name || way(other) !== way(name)))?.(name) ?? name]));
}

/**
 * Makes the table of some lines. Each leads to its place in its document.
 * @param {Line[]} rows
 * @param {object} [options]
 * @param {boolean} [options.running] whether a line is running text, as a sentence is
 * @param {string} [options.sort] the present order, which onsort changes
 * @param {(sort: string) => void} [options.onsort]
 * @param {Column[]} [options.columns] further columns, which follow the document's
 * @param {string} [options.near] a collocate, to make bold
 * @param {boolean} [options.tagged] whether the lines are written as word/TAG
 */
export function concordanceTable(rows, { running = false, sort, onsort, columns = [], tagged = false, near } = {}) {
  const stressed = (/** @type {string} */ part) => (near ? part.split(near).map((piece, i) => [i > 0 && h('b', {}, near), piece]) : part);
  const text = tagged ? withTags : stressed;
  const labels = labelsOf(rows.map((row) => row.doc));
  /** @type {(by: string, kind: string, cell: Column['cell']) => Column & { sort: string | false }} */
  const column = (by, kind, cell) => ({
    head: onsort ? h('button.sort', { 'data-key': `sort-${by}`, title: t('sortHelp'), onclick: () => onsort(by) }, t(`column.${by}`)) : t(`column.${by}`),
    sort: Boolean(onsort) && sort === by && 'ascending', kind, cell,
  });
  const lines = table([
    column('', 'doc faint', (row, i) => linkTo(
      () => ({ page: state.page, doc: row.doc, docline: row.line, doccolumn: row.column, docmatch: [...(tagged ? withoutTags(row.match) : row.match)].length }),
      { title: t('openDocument', `${row.doc}:${row.line}:${row.column}`), tabindex: i ? -1 : 0 }, `${labels.get(row.doc)}:${row.line}`)),
    ...columns,
    column('left', 'left han', (row) => h('div', { lang: 'zh' }, h('span', {}, text(row.left)))),
    column('match', 'match han', (row) => h('div', { lang: 'zh' }, text(row.match))),
    column('right', 'right han', (row) => h('div', { lang: 'zh' }, text(row.right))),
  ], rows);
  lines.className = running ? 'lines sentences' : 'lines';
  rove(lines, 'td.doc a');
  if (running) {
    rows.forEach((row, i) => {
      const line = lines.tBodies[0].rows[i];
      put(line, [...line.cells].slice(0, -3), h('td.han.running', { colspan: 3, lang: 'zh' }, text(row.left), h('mark', {}, text(row.match)), text(row.right)));
    });
  }
  return lines;
}

/** @type {(request: Request, title: string) => Record<string, any>} */
const opening = ({ path, params }, title) => ({ ...CLOSED, lines: `${path}?${queryOf(params)}`, linesof: title, page: state.page });

/**
 * Returns the address that shows some lines.
 * @param {Request} request whose rows are those lines, with the fields of kwic
 * @param {string} title says what was counted
 */
export const linesHref = (request, title) => link(opening(request, title));

/**
 * Shows a count as a link to the lines that it counted.
 * @param {number} count
 * @param {Request} request
 * @param {string} title
 */
export function linesLink(count, request, title) {
  if (!count) return number(count);
  return linkTo(() => opening(request, title), { class: 'to-lines', title: t('showLines'), 'data-key': opening(request, title).lines }, number(count));
}

/** @returns {Request} */
function requestInState() {
  const [, path = 'kwic', query = ''] = /^([a-z/]+)\?(.*)/s.exec(state.lines) ?? [];
  const given = new URLSearchParams(query);
  return { path, params: Object.fromEntries([...given.keys()].map((name) => [name, given.getAll(name)])) };
}

export function linesDialog() {
  const onsort = (/** @type {string} */ linessort) => change({ linessort, linespage: 0, page: state.page });
  const draw = (/** @type {{ rows: Line[] }} */ { rows }) => {
    const { path, params } = requestInState();
    if (!rows.length) return notice(t('noRows'));
    return concordanceTable(rows, {
      running: Boolean(params.context?.includes('sentence')), near: params.near?.[0], sort: state.linessort, onsort: path === 'kwic' ? onsort : undefined,
    });
  };
  /** @type {Panel} */
  const panel = new Panel('lines', draw, { tools: pager(LINES_A_PAGE, () => panel.answer?.total, 'linespage') });
  panel.onsettle = () => {
    put(panel.title, state.linesof, panel.answer?.total !== undefined && [' · ', h('span.total', {}, t('lines', number(panel.answer.total)))]);
    syncControls();
  };
  return dialogOf(panel.element, CLOSED, {
    update() {
      const { path, params } = requestInState();
      panel.load([{ path, params: { width: WIDTH, ...params, sort: state.linessort || params.sort, ...pageOf(LINES_A_PAGE, 'linespage') } }], { name: [state.linesof] });
      panel.onsettle?.();
    },
    pause: () => panel.show(),
  });
}

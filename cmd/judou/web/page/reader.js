// @ts-check
// The document behind a line of a concordance, a page at a time.

import { bound, pager, syncControls } from './controls.js';
import { dialogOf } from './dialog.js';
import { h, put } from './dom.js';
import { number, t } from './language.js';
import { Panel } from './panel.js';
import { declare, pin, state } from './state.js';

const OF_THE_HIT = 999_999_999; // the page, until the server has said which it is
const CLOSED = { doc: '', docline: 0, doccolumn: 0, docmatch: 0, docpage: OF_THE_HIT };
declare(CLOSED);

/** @param {{ line: number, text: string, at: number | null }} row */
function paragraph({ line, text, at }) {
  const chars = [...text];
  const part = (/** @type {number[]} */ ...range) => chars.slice(...range).join('');
  return h('p', { 'data-line': line }, at === null ? text : [part(0, at), h('mark', {}, part(at, at + state.docmatch)), part(at + state.docmatch)]);
}

/** @param {{ rows: any[], chars: number, meta: Record<string, string> | null }} answer */
const draw = ({ rows, chars, meta }) => [
  h('p.facts', {}, [t('characters', number(chars)), ...Object.entries(meta ?? {}).map(([key, value]) => `${key}: ${value}`)].join(' · ')),
  h('div.text', { lang: 'zh' }, rows.filter((row) => row.text).map(paragraph)),
];

export function readerDialog() {
  const pages = h('div', {}, pager(1, () => panel.answer?.pages, 'docpage'));
  /** @type {Panel} */
  const panel = new Panel('reader', draw, { tools: bound(pages, () => { pages.hidden = state.docpage === OF_THE_HIT; }), formats: [] });
  panel.onsettle = () => {
    if (panel.answer && state.docpage === OF_THE_HIT) pin({ docpage: panel.answer.page - 1 });
    panel.body.querySelector('mark')?.scrollIntoView({ block: 'center' });
    syncControls();
  };
  return dialogOf(panel.element, CLOSED, {
    update() {
      put(panel.title, state.doc).title = state.doc;
      const page = state.docpage !== OF_THE_HIT && state.docpage + 1;
      panel.load([{ path: 'document', params: { doc: state.doc, line: state.docline, column: state.doccolumn, page } }]);
    },
    pause: () => panel.show(),
  });
}

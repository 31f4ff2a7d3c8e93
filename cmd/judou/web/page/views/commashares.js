// @ts-check
// The corpus's commas, counted by class.

import { named, pageOf, pager, select, syncControls, table } from '../controls.js';
import { corpus, folderKey } from '../corpus.js';
import { periods } from '../distribution.js';
import { scope, scopeName } from '../documents.js';
import { h } from '../dom.js';
import { jobStatus, runJob } from '../jobs.js';
import { language, t, wholePercent } from '../language.js';
import { linesLink } from '../lines.js';
import { Panel, hint, notice } from '../panel.js';
import { declare, state } from '../state.js';
import { term } from '../terms.js';
import { CLASSES, classExample, classLabel, coloured } from './commaclasses.js';
import { subtitle } from './subtitle.js';

/** @typedef {{ group: string, source: string, class: string, count: number, share: number, low: number, high: number }} Share */
/** @typedef {{ rows: Share[], total: number, unclassified: boolean }} Answer */

const PAGE = 40 * CLASSES.length;
const THRESHOLDS = ['0.5', '0.6', '0.7', '0.8', '0.9'];

declare({ commaper: '', minprobability: '' }, { minprobability: THRESHOLDS });

const percent = new Intl.NumberFormat(language, { style: 'percent', minimumFractionDigits: 1, maximumFractionDigits: 1 }).format;
const interval = (/** @type {Share} */ row) => `${percent(row.low)}–${percent(row.high)}`;
const groupName = (/** @type {Share} */ row) => row.group || t('noGroup');

/** @param {Share} row */
function count(row) {
  const documents = state.commaper ? scope(`${state.commaper}==${row.group}`) : scope();
  const params = { class: row.class, source: row.source, 'min-probability': state.minprobability, ...documents };
  return linesLink(row.count, { path: 'comma/find', params }, [t(`class.${row.class}`), state.commaper && groupName(row)].filter(Boolean).join(' · '));
}

/** @param {Share} row */
function bar(row) {
  const element = coloured(h('div.share'), row.class);
  element.style.width = `${100 * row.share}%`;
  return element;
}

/** @param {Share[]} rows of one source */
const byClass = (rows) => table([
  { head: term(`source.${rows[0].source}`), kind: 'class', cell: (/** @type {Share} */ row) => [h('div', {}, classLabel(row.class)), classExample(row.class)] },
  { head: t('count'), kind: 'number', cell: count },
  { head: t('share'), kind: 'number', cell: (/** @type {Share} */ row) => percent(row.share) },
  { head: term('interval'), kind: 'number faint', cell: interval },
  { head: '', kind: 'bar', cell: bar },
], rows);

/** @param {Share[]} rows of one source */
const byGroup = (rows) => table([
  { head: term(`source.${rows[0].source}`), kind: 'group', cell: (/** @type {Share[]} */ group) => groupName(group[0]) },
  ...CLASSES.map((name) => ({
    head: classLabel(name),
    kind: 'of-class',
    cell: (/** @type {Share[]} */ group) => group.filter((row) => row.class === name)
      .map((row) => [h('b', {}, percent(row.share)), ' ', count(row), bar(row), h('small', { title: t('interval') }, interval(row))]),
  })),
], [...Map.groupBy(rows, (row) => row.group).values()]);

/** Offers to classify the chosen documents' commas, and shows how that goes. */
function offer() {
  const failure = h('span', { role: 'alert' });
  const classify = async () => {
    button.disabled = true;
    const job = await runJob('comma/annotate', scope()).catch((/** @type {Error} */ error) => ({ error: error.message || t('error.stopped') }));
    failure.textContent = job.error ?? '';
    button.disabled = false;
  };
  const button = h('button.primary', { id: 'classify', onclick: classify }, t('classify'));
  return h('div.offer', { hidden: true }, h('span', {}, t('unclassified')), button, failure, jobStatus());
}

export function commaShares() {
  const answer = () => /** @type {Answer | null} */ (panel.answer);
  const draw = (/** @type {Answer} */ { rows, unclassified }) => {
    if (rows.length) return [...Map.groupBy(rows, (row) => row.source).values()].map(state.commaper ? byGroup : byClass);
    if (!unclassified) return notice(t(state.page ? 'noRows' : 'noCommas'));
    return notice(t('sevenClasses'), h('div.classes', {}, CLASSES.map((name) => [h('span', {}, classLabel(name)), classExample(name)])));
  };
  const groupings = () => [['', t('ungrouped')], ...named('per', 'collection', ...folderKey(), 'doc')(), ...periods()];
  const thresholds = () => [['', t('anyProbability')], ...THRESHOLDS.map((least) => [least, `≥ ${wholePercent(Number(least))}`])];
  const panel = new Panel('shares', draw, {
    title: t('shares'),
    tools: [
      select('commaper', groupings),
      h('div.field', {}, term('minprobability'), select('minprobability', thresholds)),
      pager(PAGE, () => answer()?.total),
    ],
  });
  const classifying = offer();
  subtitle(panel, t('shares.about')).after(classifying);
  panel.onsettle = () => {
    classifying.hidden = !answer()?.unclassified;
    syncControls();
  };
  return {
    element: panel.element,
    panels: [panel],
    update() {
      if (!corpus.overview?.chars) return panel.show(notice(t('noCommas'), hint(t('noCommasHelp'))));
      const { commaper: per, minprobability: least } = state;
      panel.load([{ path: 'comma/shares', params: { ...scope(), per, 'min-probability': least, ...pageOf(PAGE) } }],
        { name: [t('shares'), scopeName(), t(`per.${per}`) ?? per, least] });
    },
  };
}

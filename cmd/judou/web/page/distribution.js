// @ts-check
// A chart of a pattern's hits in each group of documents. A bar leads to its lines.

import { among, linkTo, named, select, syncControls } from './controls.js';
import { corpus, folderKey, hasDates, metadataKeys } from './corpus.js';
import { scopeName } from './documents.js';
import { h } from './dom.js';
import { figureOf, linkBars, saveFigureButton } from './figure.js';
import { number, t } from './language.js';
import { linesHref } from './lines.js';
import { Panel, notice } from './panel.js';
import { quoted } from './questions.js';
import { state } from './state.js';
import './strings/trends.js';

const MOST_BARS = 100;

/** The ways to divide the documents by time, or by metadata such as a chapter's number. */
export const periods = () => [
  ...named('per', ...['year', 'month', 'day'].filter((key) => hasDates() || corpus.overview?.keys.includes(key)))(),
  ...metadataKeys().map((/** @type {string} */ key) => [key, key]),
];

/** Says how much text a chart of periods leaves out. @param {number} chars */
export const undatedCaption = (chars) => chars > 0 && h('p.caption', {}, t('undated', number(chars)));

/**
 * @param {string} id
 * @param {string} name of the grouping, in the state
 * @param {Panel} after
 * @param {boolean} [byTime] whether periods come first and are drawn as a line, if the documents have dates
 */
export function distributionPanel(id, name, after, byTime = false) {
  let search = { title: '', series: '', params: /** @type {Record<string, any>} */ ({}) };
  let undatedSearch = ''; // whose documents turned out to have no dates
  const groupings = () => {
    const byName = named('per', 'collection', ...folderKey(), 'doc')();
    return byTime && hasDates() && undatedSearch !== JSON.stringify(search.params) ? [...periods(), ...byName] : [...byName, ...periods()];
  };
  const per = among(name, groupings);
  const isLine = () => byTime && ['year', 'month', 'day'].includes(per());
  const fileName = () => [t('distribution'), search.title, per(), scopeName()];

  const draw = (/** @type {any} */ { svg, count, rows, undated, with: added }) => {
    if (count === 0) return notice(t('noHits'));
    const figure = figureOf(svg);
    if (!figure.querySelector('[data-bar]')) {
      return [figure, undatedCaption(undated), search.series !== '' && h('p.caption', {}, linkTo({ view: 'trends', trend: 'counts', series: search.series, period: per(), anyscript: Number(Boolean(search.params['any-script'])) }, {}, t('seeTrends')))];
    }
    const [key, { title, params }] = [per(), search];
    const sameSet = added && { top: 0, with: added }; // one group by itself would rank other characters first
    const linesOf = (/** @type {string} */ group) => ({ path: 'kwic', params: { ...params, ...sameSet, where: [...params.where, `${key}==${group}`] } });
    const hrefOf = (/** @type {number} */ i) => linesHref(linesOf(rows[i].group), `${title} · ${rows[i].group}`);
    // The state may change while the chart stands.
    const aim = () => figure.querySelectorAll('a').forEach((/** @type {Element} */ a, /** @type {number} */ i) => a.setAttribute('href', hrefOf(i)));
    return h('div', { onpointerdown: aim, onfocusin: aim, onclick: aim }, linkBars(figure, hrefOf));
  };
  /** @type {Panel} */
  const panel = new Panel(id, draw, {
    title: t('distribution'), after,
    tools: [select(name, groupings, per), saveFigureButton(fileName, () => panel.body.querySelector('svg'), () => [search.title, scopeName()])],
  });

  /** params include the chosen documents. @type {(title: string, params: Record<string, any>) => void} */
  const load = (title, params) => {
    // Trends take only patterns in judou's syntax or in CQL, with no spaces between their parts, and have no SI set.
    const series = params['fixed-strings'] ? quoted(params.pattern) : params.pattern;
    search = { title, params, series: params.syntax === 'bcc' || params.si || /\s/.test(series) ? '' : series };
    const asked = { ...params, per: per() };
    const room = panel.body.clientWidth - 16;
    const width = Math.max(240, Math.min(900, isLine() ? Math.round(1.25 * room) : room)); // a line chart is tall, so it is shown smaller
    const request = (/** @type {number} */ limit) => ({ path: isLine() ? 'chart/trend' : 'chart/count', params: { ...asked, limit, width } });
    panel.title.textContent = t(isLine() ? 'overTime' : 'distribution');
    panel.load([request(MOST_BARS)], { key: JSON.stringify(asked), name: fileName(), file: (/** @type {any} */ answer) => request(answer.drawn) });
  };
  // The user did not ask for periods, so their lack is no failure.
  if (byTime) {
    panel.onsettle = () => {
      if (panel.failure?.code !== 'wrong_request' || state[name] || !isLine()) return;
      undatedSearch = JSON.stringify(search.params);
      load(search.title, search.params);
      syncControls();
    };
  }
  return { panel, load };
}

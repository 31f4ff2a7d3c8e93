// A pattern's concordance, its distribution and its collocates.

import { among, bound, checkbox, labelled, linkTo, named, pageOf, pager, select, shownIf, syncControls } from '../controls.js';
import { folderKey, hasDates, hasWords, metadataKeys } from '../corpus.js';
import { distributionPanel } from '../distribution.js';
import { scope, scopeName } from '../documents.js';
import { h, put } from '../dom.js';
import { examples, helpButton } from '../help.js';
import { number, t } from '../language.js';
import { LINES_A_PAGE, WIDTH, concordanceTable } from '../lines.js';
import { Panel, hint, notice } from '../panel.js';
import { questionForm } from '../questions.js';
import { describe, paramsOf, setA } from '../siset.js';
import { change, declare, state } from '../state.js';
import { namedTags } from '../tags.js';
import { besidePanel } from './beside.js';

const SORTS = ['', 'left', 'match', 'right', 'good'];
const LINE_FIELDS = ['doc', 'line', 'column', 'left', 'match', 'right'];
declare({ q: '', literal: 0, anyscript: 0, syntax: '', sort: '', context: 'chars', showtags: 0, meta: '', per: '' },
  { syntax: ['', 'cql', 'bcc'], sort: SORTS, context: ['chars', 'sentence'] });

/** The link from the word in row i of a list to its concordance. */
export const searchLink = (word, i) => linkTo({ view: 'search', q: word, syntax: '', literal: Number(/[ -/:-@[-`{-~]/.test(word)) },
  { lang: 'zh', tabindex: i ? -1 : 0, 'data-key': word }, word);

const usesSet = () => !state.literal && state.q.includes('\\b');
const showsTags = () => state.showtags > 0 && hasWords();
const furtherColumns = () => [...named('meta', '', ...(hasDates() ? ['date'] : []), 'collection', ...folderKey())(), ...metadataKeys().map((key) => [key, key])];
const meta = among('meta', furtherColumns);

const searchParams = () => ({
  pattern: state.q, ...scope(), 'fixed-strings': state.literal > 0, 'any-script': state.anyscript > 0, syntax: !state.literal && state.syntax,
  ...(usesSet() && paramsOf(setA())),
});

const searchForm = () => questionForm({ q: 'pattern' }, t('find'),
  shownIf(() => !state.literal, labelled(t('syntax'), select('syntax', named('syntax', '', 'cql', 'bcc')))),
  checkbox('literal', t('literal')), checkbox('anyscript', t('anyscript')), helpButton(),
  bound(h('span.faint', { id: 'boundary' }), (note) => { note.textContent = usesSet() ? t('boundary', describe(setA())) : ''; }));

const introduction = () => notice(t('searchIntro'), examples('chars', 6), hasWords() && examples('words', 3));

function concordance({ rows }) {
  if (!rows.length) return state.page ? notice(t('noRows')) : notice(t('noHits'), !state.anyscript && hint(t('noHitsHelp')));
  // The field's name is not the key, if a line has a field of that name already.
  const further = { head: t(`meta.${meta()}`) ?? meta(), kind: 'meta faint', cell: (row) => Object.entries(row).find(([name]) => !LINE_FIELDS.includes(name))?.[1] };
  return concordanceTable(rows, {
    running: state.context === 'sentence', tagged: showsTags(), columns: meta() ? [further] : [], sort: state.sort, onsort: (sort) => change({ sort }),
  });
}

export function searchView() {
  // A change of how the lines look keeps their page, and the line at the top of it.
  let topRow = 0;
  const rowsShown = () => [...lines.body.querySelectorAll('tbody tr')];
  const restyle = (changes) => {
    topRow = rowsShown().findIndex((row) => row.offsetTop >= lines.body.scrollTop + rowsShown()[0].offsetTop - 1);
    change({ ...changes, page: state.page });
  };
  const legend = h('div.options.faint');
  const foot = h('footer', {}, h('div.options', {},
    select('sort', named('sort', ...SORTS), undefined, (sort) => change(sort === 'good' ? { sort, context: 'sentence' } : { sort })),
    select('context', named('context', 'chars', 'sentence'), undefined, (context) => restyle({ context })),
    select('meta', furtherColumns, meta, (key) => restyle({ meta: key })),
    shownIf(hasWords, checkbox('showtags', t('showtags'), undefined, (on) => restyle({ showtags: Number(on) })))), legend);
  const lines = new Panel('concordance', concordance, { tools: pager(LINES_A_PAGE, () => lines.answer?.total), foot });
  const spread = distributionPanel('distribution', 'per', lines);
  const beside = besidePanel(lines, searchParams);

  const showTotals = () => {
    const hits = lines.answer?.total;
    const documents = hits === spread.panel.answer?.count && spread.panel.element.ariaBusy === 'false' && spread.panel.answer?.documents;
    put(lines.title, hits === undefined ? t('concordance') : t('hits', number(hits)), documents > 0 && t('inDocuments', number(documents)));
    syncControls();
  };
  spread.panel.onsettle = showTotals;
  lines.onsettle = () => {
    const rows = rowsShown();
    if (rows[topRow]) lines.body.scrollTop = rows[topRow].offsetTop - rows[0].offsetTop;
    topRow = 0;
    const tags = new Set([...lines.body.querySelectorAll('.tag')].map((tag) => tag.textContent));
    put(legend, tags.size > 0 && namedTags([...tags].sort().join(' ')));
    showTotals();
  };

  const panels = [lines, spread.panel, beside.panel];
  const element = h('div.view.search', {}, searchForm(), panels.map((panel) => panel.element));
  let shown;
  return {
    element,
    panels,
    get usesLexicon() { return state.unit === 'lexicon'; },
    update() {
      element.classList.toggle('idle', !state.q);
      if (shown !== (shown = JSON.stringify([state.q, hasWords()]))) panels.forEach((panel) => panel.show(panel === lines && !state.q && introduction()));
      if (!state.q) return;
      const params = { ...searchParams(), sort: state.sort, context: state.context, width: WIDTH, tags: showsTags(), meta: meta(), ...pageOf(LINES_A_PAGE) };
      lines.load([{ path: 'kwic', params }], { name: [t('concordance'), state.q, scopeName()] });
      spread.load(state.q, searchParams());
      beside.update();
    },
  };
}

// Puts the page together, and draws it again whenever the state or the store changes.

import { bound, labelled, mirrored, rebuilt, select, syncControls } from './controls.js';
import { corpus, lexicon, watch } from './corpus.js';
import { h, put } from './dom.js';
import { language, number, short, t } from './language.js';
import { failureNotice, hint, notice } from './panel.js';
import { change, link, onChange, state } from './state.js';
import { commasView } from './views/commas.js';
import { recallView } from './views/recall.js';
import { searchView } from './views/search.js';
import { setEditor } from './views/seteditor.js';
import { wordsView } from './views/words.js';

// A view has an element, its panels, and update, which makes them follow the state.
const views = { recall: recallView(), words: wordsView(), search: searchView(), commas: commasView() };
const editor = setEditor();

function header() {
  const tab = (view) => bound(h('a', { id: `tab-${view}` }, t(`view.${view}`)), (a) => {
    a.href = link({ view });
    a.ariaCurrent = state.view === view ? 'page' : null;
  });
  const scope = h('input', { name: 'in', list: 'collections', placeholder: t('inAll'), title: t('inHelp'), autocomplete: 'off', onchange: () => change({ in: scope.value.trim() }) });
  const collections = () => corpus.overview?.rows.slice(0, 500).map((row) => row.collection) ?? [];
  const lexicons = () => corpus.overview?.lexicons.map((name) => [name, name]) ?? [];
  return h('header.top', {},
    h('h1', {}, h('img', { src: 'icon.svg', alt: '' }), h('span', { lang: 'zh' }, '句读'), 'judou'),
    h('nav', {}, Object.keys(views).map(tab)),
    bound(h('p', { id: 'summary', role: 'status' }), (p) => {
      const o = corpus.overview;
      const text = o ? `${o.store} · ${t('summary', number(o.documents), short(o.chars))}` : '';
      if (p.textContent !== text) p.textContent = text;
    }),
    bound(labelled(t('in'), mirrored(scope, () => state.in)), (label) => { label.hidden = !collections().length; }),
    rebuilt(h('datalist', { id: 'collections' }), collections, () => collections().map((value) => h('option', { value }))),
    bound(labelled(t('lexicon'), select('lexicon', lexicons, lexicon)), (label) => { label.hidden = !lexicon(); }),
    h('button.quiet', { id: 'language', onclick: () => change({ lang: language === 'zh' ? 'en' : 'zh', page: state.page }) }, t('otherLanguage')));
}

function withoutCorpus() {
  const { overview, failure } = corpus;
  if (failure && failure.code !== 'no_store') return failure.code !== 'stopped' && failureNotice(failure);
  if (!overview && !failure) return h('div.notice.waiting', {}, t('loading'));
  return notice(t('noText'), hint(t('noTextHelp')), h('pre', {}, 'judou ingest FOLDER'),
    h('a', { href: link({ view: 'commas' }) }, t('noTextCommas')));
}

const banner = h('p.banner', { role: 'alert', hidden: true }, t('error.stopped'));
const blank = rebuilt(h('div.blank', { id: 'blank' }), () => [corpus.failure?.message, Boolean(corpus.overview)], withoutCorpus);

function render() {
  if (state.lang !== language) return location.reload();
  const view = corpus.overview?.chars > 0 || state.view === 'commas' ? views[state.view] : null;
  const shown = [view, view?.usesSet && editor];
  document.title = `${t(`view.${state.view}`)} · judou`;
  banner.hidden = corpus.failure?.code !== 'stopped';
  blank.hidden = Boolean(view);
  for (const part of [editor, ...Object.values(views)]) {
    part.element.hidden = !shown.includes(part);
    if (part.element.hidden) part.panels.forEach((panel) => panel.pause());
    else part.update();
  }
  syncControls();
}

document.documentElement.lang = language === 'zh' ? 'zh-Hans' : 'en';
put(document.body, header(), banner, h('main', {}, blank, editor.element, Object.values(views).map((view) => view.element)));
onChange(render);
render();
watch(render);

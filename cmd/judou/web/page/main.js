// Puts the page together, and draws it again whenever the state or the store changes.

import { bound, labelled, rebuilt, select, syncControls } from './controls.js';
import { corpus, lexicon, watch } from './corpus.js';
import { choiceButton, choiceDialog } from './chooser.js';
import { h, put } from './dom.js';
import { language, number, short, t } from './language.js';
import { helpDialog } from './help.js';
import { linesDialog } from './lines.js';
import { failureNotice } from './panel.js';
import { readerDialog } from './reader.js';
import { change, link, onChange, pin, state } from './state.js';
import './strings/study.js';
import { commasView } from './views/commas.js';
import { libraryView } from './views/library.js';
import { listsView } from './views/lists.js';
import { recallView } from './views/recall.js';
import { searchView } from './views/search.js';
import { setEditor } from './views/seteditor.js';
import { trendsView } from './views/trends.js';
import { wordView } from './views/word.js';
import { wordsView } from './views/words.js';

// A view has an element, its panels with the main one first, and update, which makes them follow the state. It may
// say that it usesSet, usesLexicon, needsNoText, or ignoresChoice of documents.
const views = {
  search: searchView(), word: wordView(), lists: listsView(), trends: trendsView(),
  commas: commasView(), recall: recallView(), words: wordsView(), library: libraryView(),
};
const PARTS_OF_RECALL = ['recall', 'words'];
const editor = setEditor();
const dialogs = [choiceDialog(), helpDialog(), linesDialog(), readerDialog()];

/** A view that needs text gives way to the library while there is none. */
function current() {
  if (corpus.overview?.chars > 0 || views[state.view]?.needsNoText || state.view === 'commas') return state.view;
  return corpus.overview || corpus.failure?.code === 'no_store' ? 'library' : null;
}

const tab = (view, id, isCurrent) => bound(h('a', { id }, t(`view.${view}`)), (a) => {
  a.href = link({ view });
  a.ariaCurrent = isCurrent() ? 'page' : null;
});

function header() {
  const tabs = Object.keys(views).filter((view) => view !== 'words');
  return h('header.top', {},
    h('h1', {}, h('img', { src: 'icon.svg', alt: '' }), h('span', { lang: 'zh' }, '句读'), 'judou'),
    h('nav', {}, tabs.map((view) => tab(view, `tab-${view}`, () => view === (current() === 'words' ? 'recall' : current())))),
    bound(h('p', { id: 'summary', role: 'status' }), (p) => {
      const o = corpus.overview;
      const text = o ? `${o.store} · ${t('summary', number(o.documents), short(o.chars))}` : '';
      if (p.textContent !== text) p.textContent = text;
    }),
    h('button.quiet', { id: 'language', onclick: () => change({ lang: language === 'zh' ? 'en' : 'zh', page: state.page }) }, t('otherLanguage')));
}

/** Says what the view shows, and of which documents. */
function about() {
  const lexicons = () => corpus.overview?.lexicons.map((name) => [name, name]) ?? [];
  const only = (element, test) => bound(element, () => { element.hidden = !test(views[current()] ?? { ignoresChoice: true }); });
  return h('div.about', {},
    only(h('nav', {}, PARTS_OF_RECALL.map((view) => tab(view, `part-${view}`, () => view === current()))), () => PARTS_OF_RECALL.includes(current())),
    rebuilt(h('p', { id: 'about' }), current, () => t(`view.${current()}.about`)),
    only(choiceButton(), (view) => corpus.overview?.chars > 0 && !view.ignoresChoice),
    only(labelled(t('lexicon'), select('lexicon', lexicons, lexicon)), (view) => lexicon() && (view.usesSet || view.usesLexicon)));
}

function withoutCorpus() {
  const { failure } = corpus;
  return failure ? failure.code !== 'stopped' && failureNotice(failure) : h('div.notice.waiting', {}, t('loading'));
}

const banner = h('p.banner', { role: 'alert', hidden: true }, t('error.stopped'));
const blank = rebuilt(h('div.blank', { id: 'blank' }), () => [corpus.failure?.message, Boolean(corpus.overview)], withoutCorpus);

function render() {
  if (state.lang !== language) return location.reload();
  const view = views[current()];
  if (view?.usesLexicon && !state.lexicon && lexicon()) pin({ lexicon: lexicon() }); // or a bookmark would follow the store's first
  const shown = [view, view?.usesSet && editor];
  if (view?.usesSet) editor.panels[0].follow(view.panels[0]);
  document.title = `${t(`view.${current() ?? state.view}`)} · judou`;
  banner.hidden = corpus.failure?.code !== 'stopped';
  blank.hidden = Boolean(view);
  for (const part of [...Object.values(views), editor]) {
    part.element.hidden = !shown.includes(part);
    if (part.element.hidden || state.choosing) part.panels.forEach((panel) => panel.pause());
    else part.update();
  }
  dialogs.forEach((dialog) => dialog.update());
  syncControls();
}

document.documentElement.lang = language === 'zh' ? 'zh-Hans' : 'en';
put(document.body, header(), banner, about(), h('main', {}, blank, editor.element, Object.values(views).map((view) => view.element)),
  dialogs.map((dialog) => dialog.element));
onChange(render);
render();
watch(render);

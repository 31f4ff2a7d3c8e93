// @ts-check
// The view that builds a corpus. An empty store shows it in place of any view that needs text.

import { h } from '../dom.js';
import { t } from '../language.js';
import { hint, notice } from '../panel.js';

export function libraryView() {
  return { element: h('div.view', {}, notice(t('noText'), hint(t('noTextHelp')))), panels: [], needsNoText: true, ignoresChoice: true, update() {} };
}

// @ts-check
// A box over the view. The state says whether it is open, so Back closes it.

import { h } from './dom.js';
import { t } from './language.js';
import { change, state } from './state.js';

/**
 * Puts a panel in a dialog, and gives the panel a button that closes it.
 * @param {HTMLElement} panel
 * @param {Record<string, string | number>} closed the state when it is closed; its first value is set while it is open
 * @param {{ update: () => void, pause: () => void }} content
 */
export function dialogOf(panel, closed, content) {
  const [name] = Object.keys(closed);
  const close = () => state[name] && change({ ...closed, page: state.page });
  panel.querySelector('header')?.append(h('button.close', { onclick: close }, t('close')));
  // The focus starts on the content, where the arrow keys scroll and a held Enter closes nothing.
  Object.assign(panel.querySelector('.body') ?? {}, { tabIndex: 0, autofocus: true });
  const element = h('dialog', {
    'aria-labelledby': panel.querySelector('h2')?.id,
    onclose: () => element.open || close(),
    onclick: (/** @type {Event} */ event) => event.target === element && close(),
  }, panel);
  return {
    element,
    update() {
      if (state[name]) {
        if (!element.open) element.showModal();
        content.update();
      } else if (element.open) {
        element.close();
        content.pause();
      }
    },
  };
}

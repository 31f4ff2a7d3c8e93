// @ts-check
// A term that explains itself. Its strings are KEY, KEY.about and, if it has one, KEY.example.

import { h } from './dom.js';
import { t } from './language.js';

const MARGIN = 8;

/** @param {string} key */
const explanation = (key) => [h('p', {}, t(`${key}.about`)), t(`${key}.example`) && h('p', {}, t('forExample'), t(`${key}.example`))];

/**
 * Returns the term's name, as a button that opens its explanation.
 * @param {string} key
 * @param {string} [text] what the button says in place of the name
 */
export function term(key, text = t(key)) {
  const open = () => {
    const box = h('div.explanation', { popover: 'auto', role: 'status', ontoggle: () => box.matches(':popover-open') || box.remove() },
      h('strong', {}, t(key)), explanation(key));
    (button.closest('dialog') ?? document.body).append(box);
    box.showPopover();
    const { left, top, bottom } = button.getBoundingClientRect();
    box.style.left = `${Math.max(MARGIN, Math.min(left, innerWidth - box.offsetWidth - MARGIN))}px`;
    box.style.top = `${Math.max(MARGIN, bottom + box.offsetHeight + MARGIN < innerHeight ? bottom + 4 : top - box.offsetHeight - 4)}px`;
  };
  const button = h('button.term', { type: 'button', title: t('explain', t(key)), onclick: open }, text);
  return button;
}

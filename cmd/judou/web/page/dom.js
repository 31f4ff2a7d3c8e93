// Builds elements. A string only ever becomes a text node, so corpus text stays text.

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith('on')) element.addEventListener(name.slice(2), value);
    else if (value !== false && value != null) element.setAttribute(name, value === true ? '' : value);
  }
  return put(element, ...children);
}

/** Replaces an element's children. It flattens lists, and leaves out false and null. */
export function put(element, ...children) {
  const content = document.createDocumentFragment();
  for (const child of children.flat(Infinity)) if (child !== false && child != null) content.append(child);
  element.replaceChildren(content);
  return element;
}

/** Makes an HTML element. The tag may carry classes: 'div.card.wide'. */
export function h(tag, attributes = {}, ...children) {
  const [name, ...classes] = tag.split('.');
  const element = fill(document.createElement(name), attributes, children);
  element.classList.add(...classes);
  return element;
}

export function svg(tag, attributes = {}, ...children) {
  return fill(document.createElementNS('http://www.w3.org/2000/svg', tag), attributes, children);
}

export function saveFile(name, blob) {
  const href = URL.createObjectURL(blob);
  h('a', { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** Makes the buttons in a container one stop for Tab, with the arrow keys to move among them. */
export function rove(container, selector) {
  container.addEventListener('keydown', (event) => {
    const items = [...container.querySelectorAll(selector)];
    const at = items.indexOf(event.target);
    const to = { ArrowDown: at + 1, ArrowRight: at + 1, ArrowUp: at - 1, ArrowLeft: at - 1, PageDown: at + 10, PageUp: at - 10, Home: 0, End: items.length }[event.key];
    if (at < 0 || to === undefined || event.altKey) return;
    event.preventDefault();
    items[Math.max(0, Math.min(items.length - 1, to))].focus();
  });
  container.addEventListener('focusin', ({ target }) => {
    if (!target.matches(selector)) return;
    for (const item of container.querySelectorAll(selector)) item.tabIndex = -1;
    target.tabIndex = 0;
  });
}

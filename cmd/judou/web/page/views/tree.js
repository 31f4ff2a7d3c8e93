// Draws a bracketed tree, with its words along the bottom.

import { svg } from '../dom.js';

const ROW = 29;
const MARGIN = 14;
const WORD_SIZE = 16;
const LABEL_SIZE = 11;

function read(bracketed) {
  const open = [{ children: [] }];
  for (const [token, label] of bracketed.matchAll(/\(([^ ()]*)|\)|[^ ()]+/g)) {
    if (label !== undefined) open.push({ label, children: [] });
    else if (token === ')') open.at(-2).children.push(open.pop());
    else open.at(-1).word = token.replaceAll('-LRB-', '(').replaceAll('-RRB-', ')');
  }
  return open[0].children[0];
}

const widthOf = (text, size) => [...text].reduce((sum, char) => sum + (char < '\u0370' ? 0.68 : 1) * size, 0);

/** colours has one for each character of the words: that of its class, if it is a comma. */
export function drawTree(bracketed, colours) {
  const top = read(bracketed);
  const root = top.children.length === 1 ? top.children[0] : top;
  let width = MARGIN;
  let chars = 0;
  const place = (node) => {
    node.children.forEach(place);
    if (node.children.length) {
      node.x = (node.children[0].x + node.children.at(-1).x) / 2;
      node.height = 1 + Math.max(...node.children.map((child) => child.height));
      return;
    }
    node.word ??= '';
    const room = Math.max(widthOf(node.word, WORD_SIZE), widthOf(node.label, LABEL_SIZE), 26) + 14;
    Object.assign(node, { x: width + room / 2, height: 0, colour: colours[chars] });
    width += room;
    chars += [...node.word].length;
  };
  place(root);

  const yOf = (node) => MARGIN + LABEL_SIZE + (root.height - node.height) * ROW;
  const draw = (node) => {
    const [x, y] = [node.x, yOf(node)];
    if (!node.children.length) {
      return [
        svg('text', { x, y, fill: '#6b675f' }, node.label),
        node.colour && svg('rect', { x: x - 12, y: y + 7, width: 24, height: 24, rx: 4, fill: node.colour }),
        svg('text', { x, y: y + 24, 'font-size': WORD_SIZE, fill: node.colour ? '#fff' : '#1f1d1a' }, node.word),
      ];
    }
    const branches = node.children.map((child) => `M${x} ${y + 4}v6H${child.x}V${yOf(child) - LABEL_SIZE - 1}`).join('');
    return [
      svg('path', { d: branches, fill: 'none', stroke: '#b3ada1', 'stroke-linejoin': 'round' }),
      svg('text', { x, y, fill: '#1f1d1a', 'font-weight': 600 }, node.label),
      node.children.map(draw),
    ];
  };
  width += MARGIN;
  const height = yOf({ height: 0 }) + 30 + MARGIN;
  const figure = svg('svg', {
    class: 'figure', width, height, viewBox: `0 0 ${width} ${height}`, role: 'img', 'aria-label': bracketed, 'text-anchor': 'middle', 'font-size': LABEL_SIZE,
    'font-family': "Helvetica, Arial, 'PingFang SC', 'Microsoft YaHei', 'Noto Sans CJK SC', sans-serif",
  }, svg('rect', { width, height, fill: '#ffffff' }), draw(root));
  figure.style.setProperty('--least', `${0.8 * height}px`); // it shrinks to fit while it stays legible, and then scrolls
  return figure;
}

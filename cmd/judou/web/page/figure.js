// Works with the charts that the server draws: reads their scale, moves marks on them, and saves them.

import { h, saveFile, svg } from './dom.js';
import { t } from './language.js';
import { fileName } from './panel.js';

export function figureOf(source) {
  const figure = document.adoptNode(new DOMParser().parseFromString(source, 'image/svg+xml').documentElement);
  figure.classList.add('figure');
  return figure;
}

/** Makes each bar a link. hrefOf is given the bar's number. */
export function linkBars(figure, hrefOf) {
  figure.setAttribute('role', 'group'); // an img would hide its links from a screen reader
  for (const bar of figure.querySelectorAll('[data-bar]')) {
    const anchor = svg('a', { href: hrefOf(Number(bar.dataset.bar)) });
    bar.replaceWith(anchor);
    anchor.append(bar);
  }
  return figure;
}

function wrap(text, font, room) {
  const pen = Object.assign(document.createElement('canvas').getContext('2d'), { font });
  const lines = [''];
  for (const { segment } of new Intl.Segmenter('zh', { granularity: 'word' }).segment(text)) {
    if (/[\p{L}\p{N}]/u.test(segment) && pen.measureText(lines.at(-1) + segment).width > room) lines.push('');
    lines[lines.length - 1] += segment;
  }
  return lines.filter(Boolean);
}

/** Returns a copy that can stand alone: under its title and some lines, and with no cursor or link. */
function captioned(figure, [title, ...lines]) {
  const [margin, pitch] = [8, 19];
  const copy = figure.cloneNode(true);
  copy.querySelector('.cursor')?.remove();
  for (const anchor of copy.querySelectorAll('a')) anchor.replaceWith(...anchor.childNodes);
  for (const name of ['class', 'style']) copy.removeAttribute(name);

  const width = Math.max(figure.viewBox.baseVal.width, 320);
  const texts = [title, ...lines].filter(Boolean).flatMap((text, i) => {
    const [weight, size] = i ? [400, 12] : [700, 14];
    return wrap(text, `${weight} ${size}px ${figure.getAttribute('font-family')}`, 0.94 * width - 2 * margin)
      .map((line) => svg('text', { x: margin, 'text-anchor': 'start', 'font-weight': weight, 'font-size': size }, line));
  });
  const head = texts.length * pitch + 2 * margin;
  const height = figure.viewBox.baseVal.height + head;
  texts.forEach((text, i) => text.setAttribute('y', (i + 1) * pitch + margin / 2 - head));
  for (const [name, value] of Object.entries({ width, height, viewBox: `0 ${-head} ${width} ${height}` })) copy.setAttribute(name, value);
  copy.querySelector(':scope > title')?.remove();
  copy.prepend(svg('title', {}, title), svg('rect', { y: -head, width, height, fill: '#ffffff' }), ...texts);
  return copy;
}

/**
 * name returns the parts of the file's name. caption returns the title, and lines that say what was chosen.
 * @type {(name: () => any[], figure: () => any, caption: () => any[]) => HTMLElement}
 */
export function saveFigureButton(name, figure, caption) {
  const save = () => {
    if (!figure()) return;
    const source = new XMLSerializer().serializeToString(captioned(figure(), caption()));
    saveFile(`${fileName(name())}.svg`, new Blob([source], { type: 'image/svg+xml' }));
  };
  return h('button.quiet.svg', { title: t('saveFigure'), onclick: save }, '↓ SVG');
}

function scale(kind, min, max, from, to) {
  const [bend, unbend] = kind === 'log1p' ? [Math.log1p, Math.expm1] : [Number, Number];
  const slope = (to - from) / (bend(max) - bend(min));
  return { at: (value) => from + (bend(value) - bend(min)) * slope, valueAt: (place) => unbend(bend(min) + (place - from) / slope) };
}

const xScale = ({ dataset: d }) => scale(d.xScale, +d.xMin, +d.xMax, +d.left, +d.right);
const yScale = ({ dataset: d }) => scale(d.yScale, +d.yMin, +d.yMax, +d.bottom, +d.top);
const seriesOf = (figure, i) => figure.querySelector(`[data-series="${i}"]`);

const pointUnder = (figure, { clientX, clientY }) => new DOMPoint(clientX, clientY).matrixTransform(figure.getScreenCTM().inverse());

export const valueUnder = (figure, event) => xScale(figure).valueAt(pointUnder(figure, event).x);

/** Reports whether the pointer is between the axes, and not on their labels or on the legend. */
export function isOnPlot(figure, event) {
  const { x, y } = pointUnder(figure, event);
  const { top, bottom, left, right } = figure.dataset;
  return +left <= x && x <= +right && +top <= y && y <= +bottom;
}

/** Draws a rule at x with a label, and a dot on each of the first series, at its y. */
export function placeCursor(figure, x, ys, label) {
  const { top, bottom, left, right } = figure.dataset;
  const cx = xScale(figure).at(x);
  const onLeft = cx > (+left + +right) / 2;
  figure.querySelector('.cursor')?.remove();
  figure.append(svg('g', { class: 'cursor' },
    svg('path', { d: `M${cx} ${top}V${bottom}`, stroke: '#b5361f', 'stroke-width': 1.3 }),
    svg('text', { x: cx + (onLeft ? -6 : 6), y: +top + 11, 'text-anchor': onLeft ? 'end' : 'start', fill: '#b5361f', 'font-weight': 600, stroke: '#ffffff', 'stroke-width': 3, 'paint-order': 'stroke' }, label),
    ys.map((y, i) => svg('circle', { cx, cy: yScale(figure).at(y), r: 4.5, fill: '#ffffff', stroke: seriesOf(figure, i).dataset.colour, 'stroke-width': 2.2 }))));
}

/** Draws a dashed rule at x, which stays. */
export function placeMark(figure, x, label) {
  const { top, bottom, right } = figure.dataset;
  const cx = xScale(figure).at(x);
  figure.append(svg('g', { fill: '#6b675f' },
    svg('path', { d: `M${cx} ${top}V${bottom}`, stroke: '#6b675f', 'stroke-dasharray': '3 3' }),
    svg('text', { x: Math.min(cx, right - 16), y: top - 2, 'text-anchor': 'middle', 'font-size': 11 }, label)));
}

/** Moves a series' line and markers up or down, to points at the same values of x. */
export function moveSeries(figure, i, points) {
  const placed = points.map(([x, y]) => [xScale(figure).at(x), yScale(figure).at(y)]);
  const heightAt = (x) => placed.reduce((a, b) => (Math.abs(b[0] - x) < Math.abs(a[0] - x) ? b : a))[1];
  for (const path of seriesOf(figure, i).children) {
    path.setAttribute('d', path.getAttribute('d').replace(/([ML])([\d.]+) [\d.]+/g, (_, move, x) => `${move}${x} ${heightAt(x).toFixed(2)}`));
  }
}

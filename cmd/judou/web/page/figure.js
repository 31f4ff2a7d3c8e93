// Works with the charts that the server draws: reads their scale, moves marks on them, and saves them.

import { h, saveFile, svg } from './dom.js';
import { t } from './language.js';

export function figureOf(source) {
  return document.adoptNode(new DOMParser().parseFromString(source, 'image/svg+xml').documentElement);
}

export function saveFigureButton(name, figure) {
  const save = () => figure() && saveFile(`judou-${name}.svg`, new Blob([new XMLSerializer().serializeToString(figure())], { type: 'image/svg+xml' }));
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

export function valueUnder(figure, { clientX, clientY }) {
  return xScale(figure).valueAt(new DOMPoint(clientX, clientY).matrixTransform(figure.getScreenCTM().inverse()).x);
}

/** Draws a rule at x with a label, and a dot on each of the first series, at its y. */
export function placeCursor(figure, x, ys, label) {
  const { top, bottom, left, right } = figure.dataset;
  const cx = xScale(figure).at(x);
  const onLeft = cx > (+left + +right) / 2;
  figure.querySelector('.cursor')?.remove();
  figure.append(svg('g', { class: 'cursor' },
    svg('path', { d: `M${cx} ${top}V${bottom}`, stroke: '#b5361f', 'stroke-width': 1.3 }),
    svg('text', { x: cx + (onLeft ? -6 : 6), y: +top + 11, 'text-anchor': onLeft ? 'end' : 'start', fill: '#b5361f', 'font-weight': 600, stroke: '#fff', 'stroke-width': 3, 'paint-order': 'stroke' }, label),
    ys.map((y, i) => svg('circle', { cx, cy: yScale(figure).at(y), r: 4.5, fill: '#fff', stroke: seriesOf(figure, i).dataset.colour, 'stroke-width': 2.2 }))));
}

/** Draws a dashed rule at x, which stays. */
export function placeMark(figure, x, label) {
  const { top, bottom } = figure.dataset;
  const cx = xScale(figure).at(x);
  figure.append(svg('g', { fill: '#6b675f' },
    svg('path', { d: `M${cx} ${top}V${bottom}`, stroke: '#6b675f', 'stroke-dasharray': '3 3' }),
    svg('text', { x: cx, y: top - 2, 'text-anchor': 'middle', 'font-size': 11 }, label)));
}

/** Moves a series' line and markers up or down, to points at the same values of x. */
export function moveSeries(figure, i, points) {
  const placed = points.map(([x, y]) => [xScale(figure).at(x), yScale(figure).at(y)]);
  const heightAt = (x) => placed.reduce((a, b) => (Math.abs(b[0] - x) < Math.abs(a[0] - x) ? b : a))[1];
  for (const path of seriesOf(figure, i).children) {
    path.setAttribute('d', path.getAttribute('d').replace(/([ML])([\d.]+) [\d.]+/g, (_, move, x) => `${move}${x} ${heightAt(x).toFixed(2)}`));
  }
}

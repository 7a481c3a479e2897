import { boxOf, isCrossOrigin } from '../page/tree.ts';
import type { Rect } from '../protocol/target.ts';
import { h } from './elements.ts';
import { labelOf } from './label.ts';
import { spotBeside } from './placement.ts';

const LABEL_HEIGHT_PX = 24;
const LABEL_PADDING_PX = 8;

export function wordsFor(element: Element): [name: string, place: string] {
  const [name, place] = labelOf(element);
  return [isCrossOrigin(element) ? 'cross-origin frame' : name, place];
}

function cornersOf(element: Element, { width, height }: Rect): DOMPointInit[] {
  return getComputedStyle(element)
    .borderRadius.replace(/ \/.*/, '')
    .split(' ', 4)
    .map((written) => {
      const size = Number.parseFloat(written) || 0;
      return written.endsWith('%') ? { x: (size * width) / 100, y: (size * height) / 100 } : { x: size, y: size };
    });
}

/**
 * The box and label that follow the pointer. They are drawn on a canvas: when an element changes its size or text,
 * the browser paints the whole page again, which on 10,000 nodes takes three times as long.
 */
export class Highlight {
  /** Inside a canvas it is read out, but neither laid out nor painted. */
  readonly #words = h('p', { class: 'label', 'aria-live': 'polite' });
  readonly #canvas = h('canvas', { class: 'highlight', width: '0' }, this.#words);
  element: Element | undefined;

  constructor(layer: HTMLElement) {
    layer.append(this.#canvas);
  }

  show(element: Element | undefined): void {
    const canvas = this.#canvas;
    const [width, height] = [innerWidth, innerHeight].map((px) => (element ? Math.round(px * devicePixelRatio) : 0));
    this.element = element;
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    if (!element) return;
    const pen = canvas.getContext('2d') as CanvasRenderingContext2D;
    const { color, font } = getComputedStyle(canvas);
    const target = boxOf(element);
    const [name, place] = wordsFor(element);
    this.#words.textContent = `${name} ${place}`;
    pen.reset();
    pen.scale(devicePixelRatio, devicePixelRatio);
    drawBox(pen, target, cornersOf(element, target), color);
    drawLabel(pen, target, name, place, font);
  }
}

function drawBox(
  pen: CanvasRenderingContext2D,
  { x, y, width, height }: Rect,
  corners: DOMPointInit[],
  color: string,
): void {
  pen.roundRect(x, y, width, height, corners);
  Object.assign(pen, { strokeStyle: color, fillStyle: color, lineWidth: 6 }).stroke();
  // A light edge keeps it visible on a dark page, and on one of its own colour.
  Object.assign(pen, { strokeStyle: '#fff', lineWidth: 2 }).stroke();
  // The inner half of each stroke is rubbed out, and a tint takes its place.
  Object.assign(pen, { globalCompositeOperation: 'destination-out' }).fill();
  Object.assign(pen, { globalCompositeOperation: 'source-over', globalAlpha: 0.09 }).fill();
  pen.globalAlpha = 1;
}

function drawLabel(pen: CanvasRenderingContext2D, target: Rect, name: string, place: string, font: string): void {
  pen.font = font;
  const width = pen.measureText(`${name} ${place}`.trim()).width + 2 * LABEL_PADDING_PX;
  const [x, y] = spotBeside(target, width, LABEL_HEIGHT_PX);
  pen.translate(x, y);
  pen.beginPath();
  pen.roundRect(0, 0, width, LABEL_HEIGHT_PX, 6);
  Object.assign(pen, { strokeStyle: '#ffffff40' }).stroke();
  Object.assign(pen, { fillStyle: '#1b1b21' }).fill();
  Object.assign(pen, { fillStyle: '#c9c9d6', textAlign: 'right' }).fillText(place, width - LABEL_PADDING_PX, 16);
  Object.assign(pen, { fillStyle: '#fff', textAlign: 'left', font: `bold ${font}` }).fillText(
    name,
    LABEL_PADDING_PX,
    16,
  );
}

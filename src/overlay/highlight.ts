import { boxOf, isCrossOrigin } from '../page/tree.ts';
import type { Rect } from '../protocol/target.ts';
import { h } from './elements.ts';
import { labelOf } from './label.ts';
import { moveTo, spotBeside } from './placement.ts';

const RING_PX = 4;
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
  readonly #canvas = h('canvas', { class: 'highlight' }, this.#words);
  element: Element | undefined;

  constructor(layer: HTMLElement) {
    layer.append(this.#canvas);
  }

  show(element: Element | undefined): void {
    const canvas = this.#canvas;
    if (!element && !this.element) return;
    this.element = element;
    if (!element) {
      canvas.width = canvas.height = 0;
      return;
    }
    const pen = canvas.getContext('2d') as CanvasRenderingContext2D;
    const { color, font } = getComputedStyle(canvas);
    const target = boxOf(element);
    const [name, place] = wordsFor(element);
    const words = `${name} ${place}`.trim();
    pen.font = font;
    const width = pen.measureText(words).width + 2 * LABEL_PADDING_PX;
    const [x, y] = spotBeside(target, width, LABEL_HEIGHT_PX);
    const left = this.#span('width', innerWidth, target.x, target.x + target.width, x, x + width);
    const top = this.#span('height', innerHeight, target.y, target.y + target.height, y, y + LABEL_HEIGHT_PX);
    this.#words.textContent = words;
    canvas.style.width = `${canvas.width / devicePixelRatio}px`;
    moveTo(canvas, left, top);
    pen.reset();
    pen.scale(devicePixelRatio, devicePixelRatio);
    pen.translate(-left, -top);
    drawBox(pen, target, cornersOf(element, target), color);
    pen.translate(x, y);
    drawLabel(pen, width, name, place, font);
  }

  /** Makes room for these edges along one side, and gives the start. Each pixel costs, but so does each new size. */
  #span(side: 'width' | 'height', viewport: number, ...edges: number[]): number {
    const start = Math.max(0, Math.round(Math.min(...edges)) - RING_PX);
    const needed = (Math.min(viewport, Math.max(...edges) + RING_PX) - start) * devicePixelRatio;
    if (this.#canvas[side] < needed) this.#canvas[side] = Math.min(needed * 2, viewport * devicePixelRatio + 1);
    return start;
  }
}

function drawBox(
  pen: CanvasRenderingContext2D,
  { x, y, width, height }: Rect,
  corners: DOMPointInit[],
  color: string,
): void {
  pen.roundRect(x, y, width, height, corners);
  pen.fillStyle = pen.strokeStyle = color;
  pen.lineWidth = 6;
  pen.stroke();
  // A light edge keeps it visible on a dark page, and on one of its own colour.
  pen.strokeStyle = '#fff';
  pen.lineWidth = 2;
  pen.stroke();
  // The inner half of each stroke gives way to a tint.
  pen.save();
  pen.clip();
  pen.globalCompositeOperation = 'copy';
  pen.globalAlpha = 0.09;
  pen.fill();
  pen.restore();
}

function drawLabel(pen: CanvasRenderingContext2D, width: number, name: string, place: string, font: string): void {
  pen.beginPath();
  pen.roundRect(0, 0, width, LABEL_HEIGHT_PX, 6);
  pen.strokeStyle = '#fff4';
  pen.stroke();
  pen.fillStyle = '#1b1b21';
  pen.fill();
  pen.font = `bold ${font}`;
  pen.fillStyle = '#fff';
  pen.fillText(name, LABEL_PADDING_PX, 16);
  pen.font = font;
  pen.fillStyle = '#c9c9d6';
  pen.textAlign = 'right';
  pen.fillText(place, width - LABEL_PADDING_PX, 16);
}

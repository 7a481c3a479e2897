import type { Shot } from '../../protocol/drive-calls.ts';
import { DeixisError } from '../../protocol/errors.ts';
import { MAX_PICTURE_PX } from '../../protocol/limits.ts';
import type { Rect } from '../../protocol/target.ts';
import { ancestorsOf, boxOf } from '../tree.ts';
import { Assets } from './assets.ts';
import { rasterize } from './rasterize.ts';
import { Replica } from './replica.ts';
import { View } from './view.ts';

export interface PictureOptions {
  /** With none, the viewport. */
  element?: Element;
  /** From 0 to 1. */
  quality?: number;
  /** Room around the element, and a size past which it is cut off and not shrunk. */
  crop?: { margin: number; maxPx: number };
}

function frameOf({ element, crop }: PictureOptions): Rect {
  if (!element) return { x: 0, y: 0, width: document.documentElement.clientWidth, height: innerHeight };
  const { x, y, width, height } = boxOf(element);
  if (width === 0 || height === 0)
    throw new DeixisError(
      'not_found',
      'That element is not drawn: it is hidden or has no size.',
      'Take its parent, or the viewport.',
    );
  const { margin = 0, maxPx = Number.POSITIVE_INFINITY } = crop ?? {};
  return {
    x: x - margin,
    y: y - margin,
    width: Math.min(width + 2 * margin, maxPx),
    height: Math.min(height + 2 * margin, maxPx),
  };
}

/** What shows through the element, back to front. */
function backdropOf(element: Element): string[] {
  const root = document.documentElement;
  const { colorScheme } = getComputedStyle(root);
  const dark =
    colorScheme.includes('dark') &&
    (!colorScheme.includes('light') || matchMedia('(prefers-color-scheme:dark)').matches);
  const behind = new Set([root, document.body ?? root, ...ancestorsOf(element).reverse()]);
  return [dark ? '#121212' : '#fff', ...[...behind].map((each) => getComputedStyle(each).backgroundColor)];
}

/** A masked picture of an element or of the viewport. */
export async function takePicture(options: PictureOptions): Promise<Shot> {
  const root = options.element ?? document.documentElement;
  const frame = frameOf(options);
  const assets = new Assets();
  const { markup, css } = new Replica(new View(frame, root), assets).draw(root);
  const styles = (await assets.embed(css)).replaceAll('&', '&amp;').replaceAll('<', '&lt;');
  const [width, height] = [Math.ceil(frame.width), Math.ceil(frame.height)];
  const svg = `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}"><style>${styles}</style><foreignObject width="100%" height="100%">${markup}</foreignObject></svg>`;
  // Control characters are legal in HTML and fatal in XML.
  const image = await rasterize(svg.toWellFormed().replace(/(?![\t\n\r])[\p{Cc}\ufffe\uffff]/gu, ''));

  const scale = Math.min(devicePixelRatio, MAX_PICTURE_PX / Math.max(width, height));
  const canvas = Object.assign(document.createElement('canvas'), {
    width: Math.round(width * scale) || 1,
    height: Math.round(height * scale) || 1,
  });
  const context = canvas.getContext('2d', { willReadFrequently: true }) as CanvasRenderingContext2D;
  for (const colour of backdropOf(root)) {
    context.fillStyle = colour;
    context.fillRect(0, 0, canvas.width, canvas.height);
  }
  context.drawImage(image, 0, 0, canvas.width, canvas.height);
  // Not `toBlob`, which waits for an idle moment.
  const data = canvas.toDataURL('image/webp', options.quality ?? 0.85).split(',')[1] ?? '';
  return { data, width: canvas.width, height: canvas.height, missing: [...assets.missing] };
}

import { MAX_REFERENCE_CHARS } from '../../protocol/limits.ts';
import { fromBase64 } from '../../ui/bytes.ts';
import { h } from '../elements.ts';

const MAX_SIDE_PX = 1600;
const SHRINK = 0.8;

/** Draws a picture on a canvas, no larger than `maxPx` a side. A canvas needs no leave from the page's CSP. */
export async function drawn(picture: Blob, maxPx: number, canvas = h('canvas')): Promise<HTMLCanvasElement> {
  const bitmap = await createImageBitmap(picture);
  const scale = Math.min(1, maxPx / Math.max(bitmap.width, bitmap.height));
  canvas.width = Math.ceil(bitmap.width * scale);
  canvas.height = Math.ceil(bitmap.height * scale);
  canvas.getContext('2d')?.drawImage(bitmap, 0, 0, canvas.width, canvas.height);
  bitmap.close();
  return canvas;
}

/** In base64, small enough to wait in the page's storage with its note. Drawing it also drops its metadata. */
export async function encodeReference(picture: Blob, maxPx = MAX_SIDE_PX): Promise<string> {
  const [, data = ''] = (await drawn(picture, maxPx)).toDataURL('image/webp', 0.85).split(',');
  return data.length > MAX_REFERENCE_CHARS ? encodeReference(picture, maxPx * SHRINK) : data;
}

export function decodeReference(data: string): Blob {
  return new Blob([fromBase64(data)]);
}

import { OVERLAY_TAG } from '../../protocol/constants.ts';
import { DeixisError } from '../../protocol/errors.ts';
import { boot } from '../runtime.ts';

/** The document that loads our drawings: the page's, or where its CSP allows no data: image, a blank one of ours. */
let studio: Document | null | undefined = document;

function loaded(element: HTMLElement): Promise<boolean> {
  return new Promise((resolve) => {
    element.onload = () => resolve(true);
    element.onerror = () => resolve(false);
  });
}

async function openStudio(): Promise<Document | null> {
  const frame = Object.assign(document.createElement('iframe'), {
    src: new URL('blank.html', import.meta.url).href,
    hidden: true,
  });
  document.querySelector(OVERLAY_TAG)?.shadowRoot?.append(frame);
  await loaded(frame);
  return frame.contentDocument;
}

async function draw(svg: string): Promise<HTMLImageElement | undefined> {
  const image = studio?.defaultView && studio.createElement('img');
  if (!image) return undefined;
  // Only from a data: URL may a drawing with HTML in it be read back.
  const url = `data:image/svg+xml;charset=utf-8,${encodeURIComponent(svg)}`;
  if (boot.loadImage) boot.loadImage(image, url);
  else image.src = url;
  return (await loaded(image)) ? image : undefined;
}

export async function rasterize(svg: string): Promise<HTMLImageElement> {
  let image = await draw(svg);
  if (!image) {
    studio = await openStudio();
    image = await draw(svg);
  }
  if (image) return image;
  throw new DeixisError(
    'forbidden',
    "The page's CSP allows neither a data: image nor a frame of ours, so it cannot be pictured.",
    'Allow data: in its img-src while you develop.',
  );
}

import { boot } from '../runtime.ts';

const FETCH_TIMEOUT_MS = 3000;
const MAX_IMAGE_PX = 1200;
const URLS = /url\("(?!data:|#)((?:[^"\\]|\\.)*)"\)/g;

/** Fonts rarely change while a page is open, and are the bulk of a picture. */
const fonts = new Map<string, Promise<string | undefined>>();

async function download(url: string): Promise<Response | undefined> {
  const response = await boot
    .fetch(url, { cache: 'force-cache', signal: AbortSignal.timeout(FETCH_TIMEOUT_MS) })
    .catch(() => undefined);
  return response?.ok ? response : undefined;
}

async function asDataUrl(url: string): Promise<string | undefined> {
  const blob = await (await download(url))?.blob().catch(() => undefined);
  if (!blob) return undefined;
  const reader = new FileReader();
  reader.readAsDataURL(blob);
  await new Promise((resolve) => reader.addEventListener('loadend', resolve));
  return reader.result as string;
}

function bare(family: string): string {
  return family.replace(/["']/g, '').trim().toLowerCase();
}

function faceKey(family: string, weight: string, style: string, range: string): string {
  return [
    bare(family),
    weight.replace(/^(normal|)$/, '400').replace('bold', '700'),
    style || 'normal',
    range || 'U+0-10FFFF',
  ].join();
}

/** What a picture needs inside it, since an SVG image loads nothing, and what it could not get. */
export class Assets {
  readonly missing = new Set<string>();
  readonly #families = new Set<string>();

  noticeFont(families: string): void {
    this.#families.add(families);
  }

  pixelsOf(source: HTMLImageElement | HTMLVideoElement | HTMLCanvasElement): string {
    const { naturalWidth, naturalHeight, videoWidth, videoHeight, width, height, clientWidth } =
      source as HTMLImageElement & HTMLVideoElement;
    const [fullWidth, fullHeight] = [naturalWidth || videoWidth || width, naturalHeight || videoHeight || height];
    const scale = Math.min(1, MAX_IMAGE_PX / Math.max(fullWidth, fullHeight), (2 * clientWidth) / fullWidth);
    const canvas = Object.assign(document.createElement('canvas'), {
      width: Math.ceil(fullWidth * scale) || 1,
      height: Math.ceil(fullHeight * scale) || 1,
    });
    try {
      canvas.getContext('2d')?.drawImage(source, 0, 0, canvas.width, canvas.height);
      return canvas.toDataURL();
    } catch {
      this.missing.add(
        source.localName === 'canvas'
          ? 'a canvas that the page may not read'
          : 'an image from another origin, or one that failed to load',
      );
      return 'data:image/svg+xml,<svg xmlns="http://www.w3.org/2000/svg" style="background:%239994"/>';
    }
  }

  /** The style sheet with its images and the web fonts in use put inside it. */
  async embed(css: string): Promise<string> {
    const urls = [...new Set([...css.matchAll(URLS)].map(([, url]) => url as string))];
    const images = new Map(await Promise.all(urls.map(async (url) => [url, await asDataUrl(url)] as const)));
    const inlined = css.replace(URLS, (_, url: string) => {
      if (!images.get(url)) this.missing.add('a background image');
      return `url("${images.get(url) ?? 'data:,'}")`;
    });
    return inlined + (await this.#fontFaces());
  }

  async #fontFaces(): Promise<string> {
    const used = new Set([...this.#families].flatMap((families) => families.split(',').map(bare)));
    const loaded = [...document.fonts].filter((face) => face.status === 'loaded' && used.has(bare(face.family)));
    const wanted = new Map(
      loaded.map(({ family, weight, style, unicodeRange }) => [faceKey(family, weight, style, unicodeRange), family]),
    );
    if (wanted.size === 0) return '';
    const rules = (await Promise.all([...document.styleSheets].map((sheet) => fontRules(sheet)))).flat();
    const faces = rules.map(async ([{ style }, base]) => {
      const [family, weight, slant, range, src] = [
        'font-family',
        'font-weight',
        'font-style',
        'unicode-range',
        'src',
      ].map((name) => style.getPropertyValue(name)) as [string, string, string, string, string];
      const key = faceKey(family, weight, slant, range);
      const files = [...src.matchAll(/url\("([^"]+)"\)/g)].map(([, file]) => new URL(file as string, base).href);
      const file = files.find((each) => /woff2/.test(each)) ?? files.find((each) => !/\.(eot|svg)/.test(each));
      if (!wanted.has(key) || !file) return '';
      if (!fonts.has(file)) fonts.set(file, asDataUrl(file));
      const data = await fonts.get(file);
      if (data) wanted.delete(key);
      return data
        ? `@font-face{font-family:${family};font-weight:${weight};font-style:${slant};unicode-range:${range};src:url("${data}")}`
        : '';
    });
    const css = (await Promise.all(faces)).join('');
    for (const family of wanted.values()) this.missing.add(`the font ${family.slice(0, 60)}`);
    return css;
  }
}

/** A sheet from another origin cannot be read in place, but font services let it be fetched. */
async function fontRules(sheet: CSSStyleSheet): Promise<[CSSFontFaceRule, base: string][]> {
  let rules: CSSRuleList;
  try {
    rules = sheet.cssRules;
  } catch {
    const fetched = new CSSStyleSheet();
    fetched.replaceSync((await (await download(sheet.href ?? ''))?.text()) ?? '');
    rules = fetched.cssRules;
  }
  const found: [CSSFontFaceRule, string][] = [];
  for (const rule of rules) {
    if (rule instanceof CSSFontFaceRule) found.push([rule, sheet.href ?? document.baseURI]);
    else if (rule instanceof CSSImportRule && rule.styleSheet) found.push(...(await fontRules(rule.styleSheet)));
  }
  return found;
}

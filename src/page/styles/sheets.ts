// The style sheets that are in force in a document or shadow root, in the cascade's order, with their layers.
import { read, sendable } from '../served.ts';
import type { Root } from '../tree.ts';
import { type Context, kindOf, SheetIndex } from './sheet-index.ts';

export interface ActiveSheet {
  sheet: CSSStyleSheet;
  index: SheetIndex;
  /** The layer that it was imported into. */
  layer: Layer;
}

export class Layer {
  readonly name: string;
  /** Its place at each level of nesting. */
  readonly path: number[];
  readonly #inner = new Map<string | CSSRule, Layer>();

  constructor(name = '', path: number[] = []) {
    this.name = name;
    this.path = path;
  }

  /** Layers rank in the order in which they are first asked for. One with no name is known by its rule. */
  inner(name: string, rule: CSSRule): Layer {
    return name.split('.').reduce((outer: Layer, part) => {
      const layer = outer.#inner.get(part || rule) ?? new Layer(part, [...outer.path, outer.#inner.size]);
      outer.#inner.set(part || rule, layer);
      return layer;
    }, this);
  }

  at(context: Context | undefined): Layer {
    if (!context) return this;
    const { rule, outer } = context;
    return kindOf(rule) === 'LayerBlock'
      ? this.at(outer).inner((rule as CSSLayerBlockRule).name, rule)
      : this.at(outer);
  }
}

const indexes = new WeakMap<CSSStyleSheet, Promise<SheetIndex | undefined>>();
const owners = new Map<string, WeakRef<Node>>();

/** The text of a `<style>` element, by its index's id. */
export function inlineText(id: string): string | null {
  return sendable(owners.get(id)?.deref()?.textContent ?? '');
}

/** A sheet from a dev server on another port is closed to scripts, but the server may hand out its text. */
async function indexOfCopy({ href }: CSSStyleSheet): Promise<SheetIndex | undefined> {
  const text = await read({ url: href ?? '', copy: 'current' });
  return text === null ? undefined : SheetIndex.of(await new CSSStyleSheet().replace(text));
}

async function indexOf(sheet: CSSStyleSheet): Promise<SheetIndex | undefined> {
  const known = indexes.get(sheet);
  if (known && (await known)?.isCurrent() !== false) return known;
  // Of several elements described at once, only the first builds it anew.
  if (indexes.get(sheet) === known)
    indexes.set(
      sheet,
      SheetIndex.of(sheet).catch(() => indexOfCopy(sheet)),
    );
  const index = await indexes.get(sheet);
  if (index && !sheet.href && sheet.ownerNode) owners.set(index.id, new WeakRef(sheet.ownerNode));
  return index;
}

function mediaHolds(view: Window, media: MediaList): boolean {
  return !media.mediaText || view.matchMedia(media.mediaText).matches;
}

/** Whether the `@media` and `@supports` conditions around a rule hold. */
export function conditionsHold(view: Window, context: Context | undefined): boolean {
  if (!context) return true;
  const kind = kindOf(context.rule);
  const rule = context.rule as CSSMediaRule;
  const holds =
    kind === 'Media' ? mediaHolds(view, rule.media) : kind !== 'Supports' || CSS.supports(rule.conditionText);
  return holds && conditionsHold(view, context.outer);
}

/** Adds to `unread` the URLs of sheets that the page may not read. */
export async function sheetsOf(root: Root, unread: Set<string>): Promise<ActiveSheet[]> {
  const view = (root.ownerDocument ?? root).defaultView ?? window;
  const active: ActiveSheet[] = [];

  async function add(sheet: CSSStyleSheet, layer: Layer): Promise<void> {
    if (sheet.disabled || !mediaHolds(view, sheet.media)) return;
    const index = await indexOf(sheet);
    if (!index) return void unread.add(sheet.href ?? '');
    for (const { rule, outer } of index.structure) {
      if (!conditionsHold(view, outer)) continue;
      if (kindOf(rule) === 'Import') {
        const { styleSheet, layerName, media, supportsText } = rule as CSSImportRule;
        if (styleSheet && mediaHolds(view, media) && (!supportsText || CSS.supports(supportsText)))
          await add(styleSheet, layerName === null ? layer : layer.inner(layerName, rule));
      } else {
        for (const name of (rule as CSSLayerStatementRule).nameList ?? [(rule as CSSLayerBlockRule).name])
          layer.at(outer).inner(name, rule);
      }
    }
    active.push({ sheet, index, layer });
  }

  const top = new Layer();
  for (const sheet of [...root.styleSheets, ...root.adoptedStyleSheets]) await add(sheet, top);
  return active;
}

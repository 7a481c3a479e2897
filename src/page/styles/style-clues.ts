// What the page knows of an element's styles: its own rules, then those that set the custom properties that they use,
// then those that its text inherits from. The hub finds where each is written (source/styles).
import { selectorKey, variablesIn } from '../../core/css-text.ts';
import { hash32 } from '../../core/hash.ts';
import { maskUrl } from '../../core/mask.ts';
import { maskCss } from '../../core/mask-css.ts';
import { clip } from '../../core/text.ts';
import { MAX_DECLARATIONS, MAX_STYLE_BLOCKS } from '../../protocol/limits.ts';
import { STAMP_ATTRIBUTE } from '../../protocol/stamp.ts';
import type { BlockClue, SheetClue, StyleClues } from '../../protocol/style-clues.ts';
import { isWithheld } from '../privacy.ts';
import { parentOf, type Root } from '../tree.ts';
import { type Block, cascade, type Declaration } from './cascade.ts';
import { matchesOf } from './matching.ts';
import { type ActiveSheet, sheetsOf } from './sheets.ts';

const MAX_VARIABLES = 24;
/** A rule with more is a table of settings, of which only those in use are of interest. */
const MAX_UNUSED_VARIABLES = 8;
/** Their sheets hold no style rules. */
const FONT_SERVICE = /^https?:\/\/(fonts\.|use\.typekit\.)/;
const CONTROLS = 'button,input,select,textarea';
/** Inherited properties that people ask about, each with the elements for which the browser's own sheet sets it. */
const INHERITED = {
  color: `${CONTROLS},a[href],mark,dialog,[popover]`,
  'font-size': `${CONTROLS},h1,h2,h3,h4,h5,h6`,
  'font-family': `${CONTROLS},code,pre,kbd,samp`,
  'font-weight': `${CONTROLS},h1,h2,h3,h4,h5,h6,b,strong,th`,
  'text-align': `${CONTROLS},th,caption`,
};

interface Setting {
  block: Block;
  declaration: Declaration;
}

/** Inheritance passes through slots, and not into frames. */
function styleParent(element: Element): Element | null {
  const parent = element.assignedSlot ?? parentOf(element);
  return parent?.ownerDocument === element.ownerDocument ? parent : null;
}

class Cascades {
  readonly unread = new Set<string>();
  readonly #sheets = new Map<Root, Promise<ActiveSheet[]>>();
  readonly #blocks = new Map<Element, Block[]>();

  async of(element: Element): Promise<Block[]> {
    const blocks = this.#blocks.get(element) ?? cascade(element, await matchesOf(element, (root) => this.#in(root)));
    this.#blocks.set(element, blocks);
    return blocks;
  }

  /** The declaration that gives an element an inherited property. `passes` says whether a step up is sound. */
  async setting(
    from: Element,
    name: string,
    passes?: (child: Element, parent: Element) => boolean,
  ): Promise<Setting | undefined> {
    const own = (await this.of(from))
      .flatMap((block) => block.declarations.map((declaration) => ({ block, declaration })))
      .find(({ declaration: { wins } }) => wins.includes(name) || (passes && wins.includes('all')));
    if (own && !/^(inherit|unset)$/.test(own.declaration.value)) return own;
    const parent = styleParent(from);
    return parent && (own || !passes || passes(from, parent)) ? this.setting(parent, name, passes) : undefined;
  }

  #in(root: Root): Promise<ActiveSheet[]> {
    const sheets = this.#sheets.get(root) ?? sheetsOf(root, this.unread);
    this.#sheets.set(root, sheets);
    return sheets;
  }
}

async function inheritedSettings(element: Element, cascades: Cascades): Promise<Setting[]> {
  const settings: Setting[] = [];
  for (const [name, setByBrowser] of Object.entries(INHERITED)) {
    const valueAt = (each: Element): string => getComputedStyle(each).getPropertyValue(name);
    const passes = (child: Element, parent: Element): boolean =>
      !child.matches(setByBrowser) && valueAt(child) === valueAt(parent);
    const setting = await cascades.setting(element, name, passes);
    if (setting && setting.block.element !== element) settings.push(setting);
  }
  return settings;
}

async function variableSettings(users: Setting[], cascades: Cascades): Promise<Setting[]> {
  const queue = [...users];
  for (const { block, declaration } of queue) {
    for (const name of queue.length - users.length < MAX_VARIABLES ? variablesIn(declaration.value) : []) {
      const setting = await cascades.setting(block.element, name);
      if (setting && !queue.some((known) => known.declaration === setting.declaration)) queue.push(setting);
    }
  }
  return queue.slice(users.length);
}

function sheetClue({ sheet, index }: ActiveSheet): SheetClue {
  const owner = sheet.ownerNode as Element | null;
  const attribute = (name: string): string | undefined => owner?.getAttribute?.(name)?.slice(0, 2000);
  return {
    id: index.id,
    href:
      sheet.href && !sheet.href.startsWith('data:')
        ? sheet.href.slice(0, 2000).replace(/\?.*/, (query) => maskUrl(query))
        : undefined,
    stamp: attribute(STAMP_ATTRIBUTE),
    module: attribute('data-vite-dev-id'),
  };
}

export async function styleCluesOf(element: Element): Promise<StyleClues> {
  const cascades = new Cascades();
  const own = (await cascades.of(element)).slice(0, MAX_STYLE_BLOCKS / 2);
  const winning = own.flatMap((block) =>
    block.declarations.flatMap((declaration) =>
      declaration.beatenBy || declaration.property.startsWith('--') ? [] : { block, declaration },
    ),
  );
  const inherited = await inheritedSettings(element, cascades);
  const variables = await variableSettings([...winning, ...inherited], cascades);
  const used = new Set(variables.map(({ declaration }) => declaration));
  const sheets: ActiveSheet[] = [];

  function clueOf(block: Block, declarations: Declaration[], role: BlockClue['role']): BlockClue {
    const { match, element: holder } = block;
    if (match && !sheets.includes(match.sheet)) sheets.push(match.sheet);
    // A private region's style attributes are its data: a bar's width, a picture's address.
    const shown = match || !isWithheld(holder) ? declarations : [];
    return {
      role,
      tag: holder.localName,
      important: block.important,
      rule: match && {
        sheet: sheets.indexOf(match.sheet),
        selector: maskCss(match.selector, 300),
        key: hash32(selectorKey(match.rule.written)),
        twin: match.rule.twin,
        twins: match.sheet.index.twins.get(match.rule.written) ?? 1,
        layer: clip(match.layer.name, 100),
      },
      stamp: match ? undefined : (holder.getAttribute(STAMP_ATTRIBUTE) ?? undefined),
      declarations: shown.slice(0, MAX_DECLARATIONS).map(({ property, value, beatenBy }) => ({
        property: clip(property, 100),
        value: maskCss(value, 200, property),
        beatenBy: beatenBy && own.indexOf(beatenBy),
      })),
    };
  }

  const blocks = own.map((block) => {
    const custom = block.declarations.filter(({ property }) => property.startsWith('--'));
    const unused = custom.length > MAX_UNUSED_VARIABLES ? custom.filter((each) => !used.has(each)) : [];
    return clueOf(
      block,
      block.declarations.filter((each) => !unused.includes(each)),
      'own',
    );
  });
  for (const { block, declaration } of variables) {
    if (block.element !== element) blocks.push(clueOf(block, [declaration], 'variable'));
  }
  // Nearest first, and for each ancestor strongest first, so that the first rule to name a property is still its winner.
  for (let each = styleParent(element); each && inherited.length > 0; each = styleParent(each)) {
    const here = inherited.filter(({ block }) => block.element === each).map(({ declaration }) => declaration);
    for (const block of here.length > 0 ? await cascades.of(each) : []) {
      const declarations = block.declarations.filter((declaration) => here.includes(declaration));
      if (declarations.length > 0) blocks.push(clueOf(block, declarations, 'inherited'));
    }
  }
  return {
    blocks: blocks.slice(0, MAX_STYLE_BLOCKS),
    sheets: sheets.slice(0, MAX_STYLE_BLOCKS).map(sheetClue),
    unread: [...cascades.unread]
      .filter((url) => !FONT_SERVICE.test(url))
      .slice(0, 10)
      .map((url) => maskUrl(url)),
  };
}

// Turns a page's style clues into rules with their places.
//
// To learn what overrides what, describe the element (the page's `describe` call, or any capture), then:
//   await (await resolver.tracing()).overridden(capture, tab)
// It gives each matching declaration that loses, as `{ property, value, rule, by }`: `rule` is where it is written,
// and `by` is the rule that beats it. Both are in the files as they are now.
import { loneClass } from '../../core/css-text.ts';
import { maskCss } from '../../core/mask-css.ts';
import type { BlockClue, SheetClue, StyleClues } from '../../protocol/style-clues.ts';
import type { Overridden, Place, Position, Rule } from '../../protocol/target.ts';
import type { PageReader } from '../page-reader.ts';
import { workCache } from '../work-cache.ts';
import { familyOf, type Located } from './authored-rule.ts';
import { CACHED_SHEET_CHARS, outlineOfFile, type WrittenDeclaration, type WrittenRule } from './css-outline.ts';
import { SheetSource, type Tools } from './sheet-source.ts';

const STYLE_ATTRIBUTE = 'element.style';
const MAX_TAG_LINES = 30;
const MAX_PLAIN_COLUMN = 200;

type RulePlace = Place & { column?: number };

/** One target's view of its page. */
export interface StyleQuery {
  page: PageReader;
  clues: StyleClues;
  /** Where the element itself is written. */
  written: Position | undefined;
  stamped(stamp: string | undefined, tag: string): Position | undefined;
}

/** Makes an author's spelling of a value comparable with a browser's. */
function respelled(value: string): string {
  return value
    .toLowerCase()
    .replace(/#([\da-f]{6}|[\da-f]{3})\b/g, (_, hex: string) => {
      const parts = hex.length === 3 ? [...hex].map((digit) => digit + digit) : (hex.match(/../g) ?? []);
      return `rgb(${parts.map((part) => Number.parseInt(part, 16))})`;
    })
    .replace(/\b0px\b/g, '0')
    .replace(/\b0(?=\.)|["'\s]/g, '');
}

/** A declaration as its author spelled it, where that is known to say the same. */
function asWritten(
  { property, value }: BlockClue['declarations'][number],
  written: WrittenDeclaration[],
): [string, string] {
  // A browser shows no value for the parts of a shorthand that has a variable in it and is partly set again.
  const shorthand =
    !value && written.find((each) => property.startsWith(`${familyOf(each.property)}-`) && each.value.includes('var('));
  if (shorthand) return [shorthand.property, maskCss(shorthand.value, 200)];
  const same = written.find((each) => each.property === property && respelled(each.value) === respelled(value));
  return [property, same ? same.value.replace(/\s+/g, ' ') : value];
}

/** A custom property is given at its own line, since the rule that sets it is often a long table. */
function placeOf(found: Located | Position, { role, declarations }: BlockClue): RulePlace {
  if (!('rule' in found)) return { file: found.file, line: found.line };
  const outline = outlineOfFile(found.source);
  const variable =
    role === 'variable' &&
    outline.declarations(found.rule).findLast(({ property }) => property === declarations[0]?.property);
  const { line, column } = outline.lines.pointAt(variable ? variable.offset : found.rule.start);
  return { file: found.source.file, line, column: column > MAX_PLAIN_COLUMN ? column : undefined };
}

export class StyleOrigins {
  readonly #tools: Tools;
  readonly #sheets = workCache<SheetSource>(CACHED_SHEET_CHARS, ({ outline }) => outline.text.length);
  readonly #loading = new Map<string, Promise<SheetSource | undefined>>();

  constructor(tools: Tools) {
    this.#tools = tools;
  }

  /** Winning first, without the declarations that lose. */
  async rules(query: StyleQuery): Promise<Rule[]> {
    const rules: Rule[] = [];
    let last: BlockClue | undefined;
    for (const block of query.clues.blocks) {
      const winning = block.declarations.filter(({ beatenBy }) => beatenBy === undefined);
      if (winning.length === 0) continue;
      const rule = await this.#rule(query, block, winning);
      const previous = rules.at(-1);
      // A rule's important declarations and its others are one entry, unless another rule ranks between them.
      const isRest =
        last?.important &&
        !block.important &&
        last.role === 'own' &&
        block.role === 'own' &&
        JSON.stringify(last.rule) === JSON.stringify(block.rule);
      if (previous && isRest) Object.assign(previous.declarations, rule.declarations);
      else rules.push(rule);
      last = block;
    }
    return rules;
  }

  async overridden(query: StyleQuery): Promise<Overridden[]> {
    const found: Overridden[] = [];
    for (const block of query.clues.blocks) {
      for (const declaration of block.role === 'own' ? block.declarations : []) {
        const winner = query.clues.blocks[declaration.beatenBy ?? -1];
        if (!winner) continue;
        const rule = await this.#rule(query, block, [declaration]);
        const kin = winner.declarations.filter(({ property }) => familyOf(property) === familyOf(declaration.property));
        const by = await this.#rule(query, winner, kin.length > 0 ? kin : winner.declarations);
        const [property, value] = Object.entries(rule.declarations)[0] ?? [];
        if (property && value) found.push({ property, value, rule, by });
      }
    }
    return found;
  }

  async #rule(query: StyleQuery, block: BlockClue, shown: BlockClue['declarations']): Promise<Rule> {
    const clue = block.rule && query.clues.sheets[block.rule.sheet];
    const styleTag = query.stamped(clue?.stamp, 'style');
    const sheet = clue && (await this.#sheet(query.page, clue, styleTag));
    const served = sheet?.find(block);
    const found =
      sheet && served && (this.#underTag(styleTag, sheet, served) ?? (await sheet.locate(query.page, served)));
    const place = block.rule ? found && placeOf(found, block) : this.#attributePlace(query, block);
    const written = sheet && served ? sheet.outline.declarations(served) : [];
    const entries = shown
      .map((declaration) => asWritten(declaration, written))
      .filter(([, value]) => value)
      .map(([property, value]) => [property, block.important ? `${value} !important` : value]);
    const outermost = (rule: WrittenRule): WrittenRule => (rule.parent ? outermost(rule.parent) : rule);
    const name = loneClass(served ? outermost(served).selector : (block.rule?.selector ?? ''));
    const isUtility =
      block.rule?.layer === 'utilities' || (served && (sheet?.generated ? !place : sheet?.isUtility(served)));
    return {
      selector: block.rule?.selector ?? STYLE_ATTRIBUTE,
      file: place?.file ?? null,
      line: place?.line ?? null,
      column: place?.column,
      declarations: Object.fromEntries(entries),
      utility: isUtility && name ? maskCss(name, 100) : undefined,
      inheritedFrom: block.role === 'own' ? undefined : block.tag,
    };
  }

  async #sheet(page: PageReader, clue: SheetClue, styleTag: Position | undefined): Promise<SheetSource | undefined> {
    const { id } = clue;
    const known = this.#sheets.get(id);
    if (!known && !this.#loading.has(id))
      this.#loading.set(
        id,
        this.#load(page, clue, styleTag).finally(() => this.#loading.delete(id)),
      );
    const sheet = known ?? (await this.#loading.get(id));
    // One that cannot be had now may be later, from a tab that is there to ask.
    if (sheet) this.#sheets.set(id, sheet);
    return sheet;
  }

  async #load(
    page: PageReader,
    { id, href, module }: SheetClue,
    styleTag: Position | undefined,
  ): Promise<SheetSource | undefined> {
    const text = href ? await page.read(href, 'current') : (this.#textUnder(styleTag) ?? (await page.inlineSheet(id)));
    if (text === undefined) return undefined;
    const served = await this.#tools.maps.withMap(page, text, href ?? module ?? '', 'current');
    return new SheetSource(served, this.#tools);
  }

  #textUnder(styleTag: Position | undefined): string | undefined {
    const source = styleTag && this.#tools.files.read(styleTag.file);
    if (!source) return undefined;
    const { text, lines } = outlineOfFile(source);
    return /^<style\b[^>]*>([\s\S]*?)(?:<\/style|$)/i.exec(text.slice(lines.offsetAt(styleTag)))?.[1] || undefined;
  }

  /** A stamped `<style>` element's rules are as far into it in the file as they are in the sheet. */
  #underTag(styleTag: Position | undefined, sheet: SheetSource, served: WrittenRule): Located | undefined {
    const source = styleTag && this.#tools.files.read(styleTag.file);
    if (!source) return undefined;
    const outline = outlineOfFile(source);
    const start = outline.text.indexOf('>', outline.lines.offsetAt(styleTag)) + 1;
    const rule = outline.text.startsWith(sheet.outline.text, start) ? outline.ruleAt(start + served.start) : undefined;
    return rule && { source, rule };
  }

  /** Only if the tag's own `style` can have set it: a script's doing has no place. */
  #attributePlace({ stamped, written }: StyleQuery, block: BlockClue): RulePlace | undefined {
    const tag = block.role === 'own' ? written : stamped(block.stamp, block.tag);
    const lines = tag && this.#tools.files.read(tag.file)?.lines.slice(tag.line - 1, tag.line + MAX_TAG_LINES);
    if (!tag || !lines) return undefined;
    const markup = lines.join('\n').slice(tag.column - 1, tag.column + 5000);
    const [, before, value] =
      /^(<(?:"[^"]*"|'[^']*'|=>|[^"'>])*?[\s:[])style\]?=("[^"]*"|'[^']*'|\{)/i.exec(markup) ?? [];
    if (!before || !value) return undefined;
    const isComputed = !/\s$/.test(before) || /\{|<[%?]/.test(value);
    const setsIt = block.declarations.some(({ property }) => value.toLowerCase().includes(familyOf(property)));
    return isComputed || setsIt ? { file: tag.file, line: tag.line + before.split('\n').length - 1 } : undefined;
  }
}

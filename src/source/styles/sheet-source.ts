import { loneClass } from '../../core/css-text.ts';
import type { BlockClue } from '../../protocol/style-clues.ts';
import type { Position } from '../../protocol/target.ts';
import { isLibrary } from '../file-finder.ts';
import type { PageReader } from '../page-reader.ts';
import type { WordIndex } from '../search/word-index.ts';
import type { SourceFile, SourceFiles } from '../source-files.ts';
import type { Served, SourceMaps } from '../source-maps.ts';
import { authoredRule, familyOf, isServedIn, type Located, plainSelectors } from './authored-rule.ts';
import { type CssOutline, outlineOfFile, outlineOfSheet, type WrittenRule } from './css-outline.ts';

const HOLDS_STYLES = /(?<!\.min)\.(css|scss|less|pcss)$/i;
const NEVER_HOLDS_STYLES = /\.(json|ya?ml|toml|po|properties|xlf|csv|md|min\.\w+)$/i;
const SEARCHED_FILES = 30;
/** A sheet with this many one-class, all-important rules is a framework's. */
const MIN_UTILITIES = 50;

export interface Tools {
  files: SourceFiles;
  maps: SourceMaps;
  words: WordIndex;
}

/** One sheet of a page: finds its rules in its text, and from there on disk. */
export class SheetSource {
  readonly outline: CssOutline;
  /** Tailwind or UnoCSS wrote it, so it is no place to edit. */
  readonly generated: boolean;
  readonly #served: Served;
  readonly #tools: Tools;
  /** Rules that the project was searched for in vain, as a framework's always are. */
  readonly #unfound = new Set<WrittenRule>();
  #hasUtilities: boolean | undefined;

  constructor(served: Served, tools: Tools) {
    this.#served = served;
    this.#tools = tools;
    this.outline = outlineOfSheet(served.text);
    this.generated = /tailwindcss v\d|--tw-ring-offset-width ?:|\/\* layer: \w+ \*\//.test(
      served.text.slice(0, 200_000),
    );
  }

  /** By its place among the rules that are written alike; if the text has more or fewer than the page, by what it sets. */
  find({ rule, declarations }: BlockClue): WrittenRule | undefined {
    const alike = rule ? this.outline.withKey(rule.key) : [];
    const setsIt = (written: WrittenRule): boolean =>
      this.outline
        .declarations(written)
        .some(({ property }) => declarations.some((each) => familyOf(each.property) === familyOf(property)));
    if (alike.length === rule?.twins) return alike[rule.twin];
    const [only, other] = alike.filter(setsIt);
    return other ? undefined : only;
  }

  isUtility(rule: WrittenRule): boolean {
    const isForced = ({ selector, statements }: WrittenRule): boolean =>
      statements.length <= 8 &&
      /! ?important\s*$/.test(this.outline.text.slice(statements[0] ?? 0, statements[1] ?? 0)) &&
      !!loneClass(selector);
    if (!isForced(rule)) return false;
    this.#hasUtilities ??= this.outline.rules.filter(isForced).length >= MIN_UTILITIES;
    return this.#hasUtilities;
  }

  /** Where a rule is written: by the map, else in the file that was served, else by its selector and values. */
  async locate(page: PageReader, rule: WrittenRule): Promise<Located | Position | undefined> {
    const { maps } = this.#tools;
    const { name, map } = this.#served;
    // The last part of the selector: Less maps each part of a nested one to the level that it comes from.
    const mapped = map && (await maps.place(page, this.#served, this.outline.lines.pointAt(rule.brace - 1)));
    if (mapped && /\.(sass|styl)$/.test(mapped.file)) return mapped;
    const byMap = mapped && (this.#ruleAt(mapped) ?? authoredRule(this.#read([mapped.file]), this.outline, rule));
    if (byMap) return byMap;
    const onDisk = await maps.placeAsServed(page, this.#served, this.outline.lines.pointAt(rule.start));
    const asServed = onDisk && this.#ruleAt(onDisk);
    if (asServed && !this.generated) return asServed;
    for await (const group of name && !asServed ? maps.finder.namesakes(page, name) : []) {
      const named = authoredRule(group, this.outline, rule, (source) => isServedIn(source, this.outline));
      if (named) return named;
    }
    const found =
      isLibrary(name ?? '') || this.#unfound.has(rule) ? undefined : await this.#search(page, rule, onDisk?.file);
    if (!found) this.#unfound.add(rule);
    return found ?? (loneClass(rule.selector) ? undefined : asServed);
  }

  async #search(page: PageReader, rule: WrittenRule, except: string | undefined): Promise<Located | undefined> {
    // A linked sheet is made from style sheets; only a `<style>` element can come from markup or a script.
    const isLinked =
      /^https?:.*\.css(\?|$)/.test(this.#served.name ?? '') &&
      !/\/(_next|_nuxt|_astro|assets)\//.test(this.#served.name ?? '');
    const wanted = (file: string): boolean =>
      file !== except && (isLinked ? HOLDS_STYLES.test(file) : !NEVER_HOLDS_STYLES.test(file));
    const properties = this.outline.declarations(rule).map(({ property }) => property);
    const ranked = await this.#tools.words.rank(page, wanted, [plainSelectors(rule)[0] ?? '', ...properties].join(' '));
    return authoredRule(this.#read(ranked.slice(0, SEARCHED_FILES)), this.outline, rule, (source) =>
      isServedIn(source, this.outline),
    );
  }

  #ruleAt(position: Position): Located | undefined {
    const [source] = this.#read([position.file]);
    const rule = source && outlineOfFile(source).ruleAt(outlineOfFile(source).lines.offsetAt(position));
    return rule && { source, rule };
  }

  #read(files: string[]): SourceFile[] {
    return files.flatMap((file) => this.#tools.files.read(file) ?? []);
  }
}

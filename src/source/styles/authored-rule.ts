// Finds a served rule in the files that it was compiled from, when no source map leads there.
import { fillParent, selectorKey, splitTop } from '../../core/css-text.ts';
import type { SourceFile } from '../source-files.ts';
import { type CssOutline, groupBy, outlineOfFile, type WrittenRule } from './css-outline.ts';

const MAX_SELECTORS = 200;
/** How much of a file must be in a sheet for the sheet to count as made from it. */
const MIN_SHARE_SERVED = 0.5;

/** What compilers add to keep a component's styles to itself, and how authors opt out. */
const SCOPING: [RegExp, string][] = [
  [/\[_nghost-[\w-]+\]/g, ':host'],
  [/\[(data-v|data-astro-cid|_ngcontent)-[\w-]+\]|\.(svelte|astro|jsx)-[a-z\d]{5,}(?![\w-])/g, ''],
  [/:where\(\)|::ng-deep/g, ''],
  [/:(?:deep|global|slotted)\(([^()]*)\)/g, ' $1'],
  // CSS modules, as Vite, Turbopack and Next's webpack name their classes.
  [/\._([\w-]+)_[a-z\d]{5}_\d+(?![\w-])/g, '.$1'],
  [/\.[\w-]+?-module_{2,3}[\w-]{5,7}__([\w-]+)/g, '.$1'],
  [/\.[A-Za-z\d-]+_([A-Za-z][\w-]*?)__[\w-]{5}(?![\w-])/g, '.$1'],
];

export interface Located {
  source: SourceFile;
  rule: WrittenRule;
}

function fullSelectors({ selector, parent }: WrittenRule): string[] {
  const own = splitTop(selector, ',');
  if (!parent) return own;
  return fullSelectors(parent)
    .flatMap((outer) => own.map((each) => fillParent(each.includes('&') ? each : `& ${each}`, outer)))
    .slice(0, MAX_SELECTORS);
}

/** A rule's selectors, with nesting resolved and scoping taken off. */
export function plainSelectors(rule: WrittenRule): string[] {
  return fullSelectors(rule).map((full) =>
    selectorKey(SCOPING.reduce((text, [from, to]) => text.replace(from, to), full)),
  );
}

const indexes = new WeakMap<CssOutline, Map<string, WrittenRule[]>>();

function bySelector(outline: CssOutline): Map<string, WrittenRule[]> {
  const index =
    indexes.get(outline) ??
    groupBy(
      outline.rules.filter(({ statements }) => statements.length > 0),
      plainSelectors,
    );
  indexes.set(outline, index);
  return index;
}

export function familyOf(property: string): string {
  return property.startsWith('--') ? property : (property.replace(/^-\w+-/, '').split('-')[0] as string).toLowerCase();
}

/** Two lengths in one unit, or two colours of one length: a compiler may respell anything else. */
function plainlyDiffer(a: string, b: string): boolean {
  const [unitA, unitB] = [a, b].map((value) => /^-?[\d.]+([a-z%]*)$/.exec(value)?.[1]);
  if (unitA !== undefined && unitA === unitB) return Math.abs(Number.parseFloat(a) - Number.parseFloat(b)) > 0.001;
  return /^#\w+$/.test(a) && /^#\w+$/.test(b) && a.length === b.length && a.toLowerCase() !== b.toLowerCase();
}

/** How many values the two share; -1 if the served rule cannot have come from the authored one. */
function agreement({ source, rule }: Located, sheet: CssOutline, served: WrittenRule): number {
  const compiled = sheet.declarations(served);
  let shared = 0;
  let families = 0;
  const authored = outlineOfFile(source)
    .declarations(rule)
    .filter(({ property }) => property !== 'composes');
  for (const { property, value } of authored) {
    const same = compiled.filter((each) => each.property === property);
    if (same.length > 0 && same.every((each) => plainlyDiffer(each.value, value))) return -1;
    if (same.some((each) => each.value === value)) shared++;
    if (compiled.some((each) => familyOf(each.property) === familyOf(property))) families++;
  }
  // Sass splits a rule at a nested @media, so the served one may hold only a part.
  return authored.length > 0 && families === 0 ? -1 : shared;
}

export function isServedIn(source: SourceFile, sheet: CssOutline): boolean {
  const selectors = [...bySelector(outlineOfFile(source)).keys()];
  return selectors.filter((selector) => bySelector(sheet).has(selector)).length >= selectors.length * MIN_SHARE_SERVED;
}

/** The one rule in these files that `served` was compiled from. `admits` is asked only of files that have a likely one. */
export function authoredRule(
  sources: SourceFile[],
  sheet: CssOutline,
  served: WrittenRule,
  admits = (_: SourceFile): boolean => true,
): Located | undefined {
  const selectors = plainSelectors(served);
  const [first = ''] = selectors;
  const fits = (rule: WrittenRule): boolean => {
    // Svelte drops unused selectors from a list, and @extend adds to it.
    const own = plainSelectors(rule);
    return own.every((each) => selectors.includes(each)) || selectors.every((each) => own.includes(each));
  };
  const alike = sources.flatMap((source) => {
    const rules = (bySelector(outlineOfFile(source)).get(first) ?? []).filter(fits);
    return rules.length > 0 && admits(source) ? rules.map((rule) => ({ source, rule })) : [];
  });
  const twins = (bySelector(sheet).get(first) ?? []).filter(fits);
  const inOrder = alike.length === twins.length && alike.every(({ source }) => source === alike[0]?.source);
  const [best, next] = (inOrder ? alike.filter((_, index) => twins[index] === served) : alike)
    .map((located) => ({ located, shared: agreement(located, sheet, served) }))
    .filter(({ shared }) => shared >= 0)
    .sort((a, b) => b.shared - a.shared);
  return best && best.shared !== next?.shared ? best.located : undefined;
}

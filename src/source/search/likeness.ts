// How well a template's element explains an element of the page. What is fixed in the template and found in the page
// speaks for it; what is fixed and not found, or found and not possible, speaks against it. Scripts change pages, so
// no single difference rules a place out.
import { MASKED, maskText } from '../../core/mask.ts';
import type { PageNode, Surroundings } from '../../protocol/surroundings.ts';
import { fixedParts, hasCode, type TemplateNode } from './template.ts';
import { ANY_TAG, CONTROL } from './template-syntax.ts';

const MISMATCH = 4;
/** How much less each step away from the element counts. */
const FADE = 0.7;
const CLASS_WORD = new RegExp(`[^\\s${CONTROL}]+`, 'g');
/** What scripts commonly set, and what masking drops. */
const VOLATILE = /^(style|value|tabindex|hidden|disabled|open|checked|selected|key|ref|on\w+|(aria|data)-.*)$/;

export class Likeness {
  for = 0;
  against = 0;

  add(other: { for: number; against: number }, weight = 1): this {
    this.for += other.for * weight;
    this.against += other.against * weight;
    return this;
  }

  /** Evidence counts for less as it piles up, so a place with much markup around it cannot outweigh a contradiction. */
  get score(): number {
    return 3 * Math.log(1 + this.for) - this.against;
  }
}

function weightOf(text: string): number {
  return Math.min(6, text.length / 4);
}

function compareText(written: TemplateNode, { text }: PageNode, likeness: Likeness): void {
  if (text === null) return;
  const parts = fixedParts(written.text).map((part) => (MASKED.test(text) ? maskText(part.slice(0, 1000)) : part));
  const isCut = text.endsWith('…');
  const found = parts.filter((part) => text.includes(isCut ? part.slice(0, 100) : part));
  const literals = written.literals.filter((literal) => literal === text);
  for (const part of [...found, ...literals]) likeness.for += weightOf(part);
  const bare = (words: string): number => words.replaceAll(' ', '').length;
  const lacksText = found.length < parts.length && !isCut && !written.text.includes(CONTROL);
  const hasOtherText = !hasCode(written.text) && (isCut ? found.length === 0 : bare(found.join('')) < bare(text));
  if (lacksText || hasOtherText) likeness.against += MISMATCH;
  // Of two branches with words in them, the one whose words are not shown is the less likely.
  else if (parts.length > 0 && found.length === 0 && text) likeness.against += 1;
}

function compareClasses(written: TemplateNode, shown: PageNode, likeness: Likeness): void {
  const value = written.attributes.class ?? '';
  const classes = new Set((shown.attributes.class ?? '').split(/\s+/).filter(Boolean));
  const count = classes.size;
  const [first, last] = [value.indexOf(CONTROL), value.lastIndexOf(CONTROL)];
  let missing = 0;
  for (const { 0: word, index } of value.matchAll(CLASS_WORD)) {
    const parts = fixedParts(word);
    if (parts.length === 0) continue;
    const isOptional = written.optional.has('class') || (first < index && index < last);
    // Code that touches a word may add to it.
    const isOpen = hasCode(value.slice(Math.max(0, index - 1), index + word.length + 1));
    const plain = parts.join('');
    const longer = isOpen && [...classes].find((name) => parts.every((part) => name.includes(part)));
    if (classes.delete(plain)) likeness.for += 2;
    else if (longer && classes.delete(longer))
      likeness.add(hasCode(word) ? { for: 1.5, against: 0 } : { for: 0, against: 2 });
    else if (!isOptional) missing++;
  }
  if (MASKED.test(shown.attributes.class ?? '')) return;
  likeness.against += Math.min(2 * MISMATCH, (classes.size === count ? 6 : 3) * missing);
  // A computed class list is often put together in the same file.
  if (hasCode(value)) likeness.for += Number([...classes].some((name) => written.strings.has(name))) * 1.5;
  // A script may add a class, but seldom to an element that shares none.
  else if (classes.size > 0 && (value || !written.hasCodeInTag)) likeness.against += classes.size === count ? 3 : 2;
}

function compareAttributes(written: TemplateNode, page: PageNode, likeness: Likeness): void {
  const attributes = new Map(Object.entries(page.attributes).map(([name, value]) => [name.toLowerCase(), value]));
  for (const [name, value] of Object.entries(written.attributes)) {
    if (name === 'class') continue;
    const shown = attributes.get(name);
    const doubt = written.optional.has(name) ? 0 : VOLATILE.test(name) ? 1 : MISMATCH;
    if (shown === undefined) likeness.against += name === 'value' ? 0 : doubt;
    else if (!shown || MASKED.test(shown)) likeness.for += 0.5;
    else {
      const parts = fixedParts(value);
      const found = parts.filter((part) => shown.replace(/\s+/g, ' ').includes(part));
      const agrees = hasCode(value)
        ? value.includes(CONTROL) || found.length === parts.length
        : value.trim() === shown.trim();
      if (agrees) likeness.for += 0.5 + weightOf(found.join('')) * (name === 'id' ? 1.5 : 0.5);
      else likeness.against += doubt;
    }
  }
  for (const name of attributes.keys()) {
    if (name === 'class' || name in written.attributes) continue;
    likeness.against +=
      (name.startsWith('data-') ? 1 : VOLATILE.test(name) ? 0.5 : 2) * (written.hasCodeInTag ? 0.25 : 1);
  }
}

function mayBe({ tag }: TemplateNode, shown: PageNode): boolean {
  return tag === ANY_TAG || tag === shown.tag.toLowerCase();
}

function within(count: number, [min, max]: [number, number]): boolean {
  return min <= count && count <= max;
}

/** Compares templates with one part of a page. Page nodes are named by their place in its list. */
export class Comparison {
  readonly #nodes: PageNode[];
  readonly #children: number[][];
  readonly #known: Map<TemplateNode, Likeness>[];
  readonly #above: Map<TemplateNode, Likeness>[];

  constructor({ nodes }: Surroundings) {
    this.#nodes = nodes;
    this.#children = nodes.map((_, parent) => nodes.flatMap((node, index) => (node.parent === parent ? index : [])));
    this.#known = nodes.map(() => new Map());
    this.#above = nodes.map(() => new Map());
  }

  childrenOf(at: number): number[] {
    return this.#children[at] ?? [];
  }

  /** The element itself, its place among its siblings, and what is in it. */
  ofElement(written: TemplateNode, at: number): Likeness {
    const known = this.#known[at]?.get(written) ?? this.#compare(written, at).add(this.#ofChildren(written, at), FADE);
    this.#known[at]?.set(written, known);
    return known;
  }

  /** Its siblings and ancestors, as far as its file has them. */
  ofContext({ parent: written }: TemplateNode, from: number): Likeness {
    const at = this.#nodes[from]?.parent ?? -1;
    const shown = this.#nodes[at];
    const known = written && this.#above[from]?.get(written);
    if (!written || !shown || known) return known ?? new Likeness();
    const likeness = new Likeness();
    if (written.tag && !mayBe(written, shown)) likeness.against += 1.5 * MISMATCH;
    else {
      likeness.add(this.#ofChildren(written, at, from), FADE);
      if (written.tag) likeness.add(this.#compare(written, at)).add(this.ofContext(written, at), FADE).for += 0.5;
    }
    this.#above[from]?.set(written, likeness);
    return likeness;
  }

  /** The children of a template's element that could be this child of the page's, best first. */
  rankChildren(written: TemplateNode, child: number): { node: TemplateNode; likeness: Likeness }[] {
    return written.children
      .filter((node) => mayBe(node, this.#nodes[child] as PageNode))
      .map((node) => ({ node, likeness: this.ofElement(node, child) }))
      .sort((a, b) => b.likeness.score - a.likeness.score);
  }

  #compare(written: TemplateNode, at: number): Likeness {
    const shown = this.#nodes[at] as PageNode;
    const likeness = new Likeness();
    compareText(written, shown, likeness);
    compareClasses(written, shown, likeness);
    compareAttributes(written, shown, likeness);
    if (shown.text !== null && !within(shown.childCount, written.inside)) likeness.against += 2;
    const siblings = this.#nodes[shown.parent]?.childCount;
    if (siblings === undefined) return likeness;
    // Scripts append, so an exact place from the start is enough.
    const fitsEnd = written.before[0] === written.before[1] || within(siblings - 1 - shown.index, written.after);
    if (!within(shown.index, written.before) || !fitsEnd) likeness.against += MISMATCH;
    return likeness;
  }

  #ofChildren(written: TemplateNode, at: number, except?: number): Likeness {
    const total = new Likeness();
    const counted = new Set<TemplateNode>();
    const isOpen = written.inside[1] === Number.POSITIVE_INFINITY;
    for (const child of this.childrenOf(at)) {
      if (child === except) continue;
      const [best] = this.rankChildren(written, child);
      const against = best?.likeness.against ?? MISMATCH;
      // Where code may have printed the child, only a place that must hold it is held to it.
      const isPinned =
        best && best.node.before[1] === this.#nodes[child]?.index && best.node.before[0] === best.node.before[1];
      if (!isOpen || isPinned) total.against += Math.min(MISMATCH, against);
      if (!best || counted.has(best.node) || against >= MISMATCH) continue;
      counted.add(best.node);
      total.for += (0.5 + best.likeness.for) / (1 + against);
    }
    return total;
  }
}

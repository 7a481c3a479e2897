import { fillParent, splitTop, unescapeCss } from '../../core/css-text.ts';
import { newKey } from '../runtime.ts';

const RULES_PER_SLICE = 1500;

/** By a message, since a hidden tab's timers wait a second or more. */
function nextTask(): Promise<unknown> {
  return new Promise((resolve) => {
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = resolve;
    port2.postMessage(null);
  });
}

/** What a rule stands inside, innermost first. */
export interface Context {
  rule: CSSRule;
  outer?: Context;
}

export interface IndexedRule {
  style: CSSStyleDeclaration;
  /** As the sheet has it; bare declarations in a nested rule have their parent's. */
  written: string;
  /** With nesting resolved. */
  selector: string;
  /** Its place among the sheet's rules, and among those that are written alike. */
  order: number;
  twin: number;
  context?: Context;
}

/** A sheet's rules by what an element must have to match them, so that a large sheet costs little more than a small one. */
export class SheetIndex {
  readonly id = newKey();
  /** `@layer` and `@import` rules, in order. */
  readonly structure: Context[] = [];
  readonly twins = new Map<string, number>();
  readonly #byKey = new Map<string, IndexedRule[]>();
  readonly #lists: [list: CSSRuleList, length: number, first?: CSSRule, last?: CSSRule][] = [];
  #count = 0;

  /** Built in slices, since the person is typing meanwhile. Fails on a sheet that the page may not read. */
  static async of(sheet: CSSStyleSheet): Promise<SheetIndex> {
    const index = new SheetIndex();
    for (const _ of index.#walk(sheet.cssRules)) await nextTask();
    return index;
  }

  /** Scripts add and remove rules with no event. */
  isCurrent(): boolean {
    return this.#lists.every(
      ([list, length, first, last]) => list.length === length && list[0] === first && list[length - 1] === last,
    );
  }

  candidatesFor(element: Element): Set<IndexedRule> {
    // Not by `id`: a form's field of that name takes its place.
    const keys = [
      '',
      element.localName,
      `#${element.getAttribute('id')}`,
      ...[...element.classList].map((name) => `.${name}`),
    ];
    return new Set(keys.flatMap((key) => this.#byKey.get(key.toLowerCase()) ?? []));
  }

  *#walk(list: CSSRuleList, context?: Context, parent?: IndexedRule): Generator<void> {
    const { length } = list;
    this.#lists.push([list, length, list[0], list[length - 1]]);
    for (let index = 0; index < list.length; index++) {
      const rule = list[index] as CSSStyleRule;
      const kind = kindOf(rule);
      if (kind === 'Style') {
        const written = rule.selectorText;
        const selector = parent ? fillParent(written, `:is(${parent.selector})`) : written;
        const twin = this.twins.get(written) ?? 0;
        this.twins.set(written, twin + 1);
        const indexed = this.#add({ style: rule.style, written, selector, order: this.#count++, twin, context });
        if (rule.cssRules?.length) yield* this.#walk(rule.cssRules, context, indexed);
        if (this.#count % RULES_PER_SLICE === 0) yield;
      } else if (kind === 'NestedDeclarations') {
        if (parent) this.#add({ ...parent, style: rule.style, order: this.#count++, context });
      } else {
        if (/^(Layer|Import)/.test(kind)) this.structure.push({ rule, outer: context });
        if (/^(Media|Supports|LayerBlock|Container|Scope)$/.test(kind))
          yield* this.#walk(rule.cssRules, { rule, outer: context }, kind === 'Scope' ? undefined : parent);
      }
    }
  }

  #add(rule: IndexedRule): IndexedRule {
    for (const key of keysOf(rule.selector)) {
      const known = this.#byKey.get(key);
      if (known) known.push(rule);
      else this.#byKey.set(key, [rule]);
    }
    return rule;
  }
}

/** `Media` for a CSSMediaRule. No `instanceof`: a frame has its own classes. */
export function kindOf(rule: CSSRule): string {
  return rule.constructor.name.replace(/^CSS|Rule$/g, '');
}

/** For each selector of a list, an id, class or tag that its subject must have; '' if there is none. */
function keysOf(list: string): string[] {
  const plain = !/[\\([]/.test(list);
  return (plain ? list.split(',') : splitTop(list, ',')).map((selector) => {
    const subject = plain ? selector.slice(selector.lastIndexOf(' ') + 1) : (splitTop(selector, ' ').at(-1) ?? '');
    if (!plain && /::(part|slotted)\(/.test(subject)) return '';
    const key = /^[\w-]*([.#](?:[\w\u0080-\uffff-]|\\[\da-f]{1,6} ?|\\.)+)|^[\w-]+(?![\w|\\-])/i.exec(subject);
    const found = key?.[1] ?? key?.[0] ?? '';
    return (plain ? found : unescapeCss(found)).toLowerCase();
  });
}

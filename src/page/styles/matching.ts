// Which rules match an element, and how each ranks.
import { fillParent, splitTop } from '../../core/css-text.ts';
import { ancestorsOf, hostOf, type Root, rootOf } from '../tree.ts';
import { disengaged } from './engaged.ts';
import { type Context, type IndexedRule, kindOf } from './sheet-index.ts';
import { type ActiveSheet, conditionsHold, type Layer } from './sheets.ts';
import { specificity } from './specificity.ts';

const PROBE = '--deixis-probe';
/** Further than any scope's root. */
const UNSCOPED = 1e6;

export interface Match {
  rule: IndexedRule;
  sheet: ActiveSheet;
  /** The selector of the rule's list that counts. */
  selector: string;
  /** It matches only while the element is hovered or focused, as a picked one is. */
  passing: boolean;
  layer: Layer;
  /** Greater for a rule from an outer tree. */
  tree: number;
  /** Specificity, nearness of scope, sheet, order: the greater wins. */
  rank: number[];
}

type Test = (selector: string) => boolean;

function matches(element: Element, selector: string): boolean {
  try {
    return element.matches(selector);
  } catch {
    // Valid in a sheet only, such as one with a namespace.
    return false;
  }
}

/** The trees whose sheets can style an element, innermost first, each with the way that its selectors do. */
function treesOf(element: Element): [Root, Test][] {
  const trees: [Root, Test][] = [];
  const { shadowRoot, assignedSlot } = element;
  const host = (rootOf(element) as ShadowRoot).host && hostOf(element);
  const via =
    (pattern: RegExp, test: (before: string, inside: string) => boolean): Test =>
    (selector) => {
      const [whole, before = '', inside = '*', after = ''] = pattern.exec(selector) ?? [];
      return !!whole && test(/(^| )$/.test(before) ? `${before}*` : before, inside) && matches(element, `*${after}`);
    };
  if (shadowRoot) trees.push([shadowRoot, via(/^():host(?:\((.*)\))?$/, (_, inside) => matches(element, inside))]);
  if (assignedSlot) {
    const test = via(
      /^(.*)::slotted\((.*)\)$/,
      (slot, inside) => matches(assignedSlot, slot) && matches(element, inside),
    );
    trees.push([rootOf(assignedSlot), test]);
  }
  trees.push([rootOf(element), (selector) => matches(element, selector)]);
  if (host && element.part.length > 0) {
    const hasParts = (names: string): boolean => names.split(' ').every((name) => element.part.contains(name));
    trees.push([
      rootOf(host),
      via(/^(.*)::part\(([^)]*)\)(.*)$/, (owner, names) => matches(host, owner) && hasParts(names)),
    ]);
  }
  return trees;
}

function enclosing<T extends CSSRule>(context: Context | undefined, kind: string): T[] {
  if (!context) return [];
  return [...(kindOf(context.rule) === kind ? [context.rule as T] : []), ...enclosing<T>(context.outer, kind)];
}

/** How many steps up the root of an `@scope` is, or -1 if the selector does not match in any. */
function scopeDistance(element: Element, selector: string, scope: CSSScopeRule): number {
  const within = (root: Element, list: string): Element[] =>
    splitTop(fillParent(list, ':scope'), ',').flatMap((each) => {
      if (!each.includes(':scope')) return [...root.querySelectorAll(`:scope ${each}`)];
      return [...(matches(root, each) ? [root] : []), ...root.querySelectorAll(each)];
    });
  return [element, ...ancestorsOf(element)].findIndex(
    (root) =>
      (scope.start ? matches(root, scope.start) : root === scope.parentStyleSheet?.ownerNode?.parentNode) &&
      within(root, selector).includes(element) &&
      !within(root, scope.end ?? '').some((limit) => limit.contains(element)),
  );
}

/** No API evaluates a container query, so a sheet that sets nothing visible asks it, and is gone before any paint. */
function containersHold(element: Element, containers: CSSContainerRule[]): boolean {
  if (containers.length === 0) return true;
  const root = rootOf(element);
  const probe = new (element.ownerDocument.defaultView ?? window).CSSStyleSheet();
  const asked = containers.reduce(
    (inner, { conditionText }) => `@container ${conditionText}{${inner}}`,
    `*{${PROBE}:1}`,
  );
  probe.replaceSync(`*{${PROBE}:0}${asked}`);
  root.adoptedStyleSheets.push(probe);
  const holds = getComputedStyle(element).getPropertyValue(PROBE) === '1';
  root.adoptedStyleSheets.pop();
  return holds;
}

export async function matchesOf(element: Element, sheetsIn: (root: Root) => Promise<ActiveSheet[]>): Promise<Match[]> {
  const view = element.ownerDocument.defaultView ?? window;
  const found: Match[] = [];
  for (const [tree, [root, test]] of treesOf(element).entries()) {
    for (const [position, sheet] of (await sheetsIn(root)).entries()) {
      for (const rule of sheet.index.candidatesFor(element)) {
        const [scope] = enclosing<CSSScopeRule>(rule.context, 'Scope');
        if (!scope && root === rootOf(element) && !test(rule.selector)) continue;
        const distanceOf = (selector: string): number =>
          scope ? scopeDistance(element, selector, scope) : test(selector) ? UNSCOPED : -1;
        const [best] = splitTop(rule.selector, ',')
          .map((selector) => ({ selector, distance: distanceOf(selector) }))
          .filter(({ distance }) => distance >= 0)
          .map(({ selector, distance }) => {
            const atRest = disengaged(selector);
            const passing = atRest !== selector && distanceOf(atRest) < 0;
            return { selector, distance, passing, weight: specificity(selector) };
          })
          .sort((a, b) => Number(a.passing) - Number(b.passing) || b.weight - a.weight);
        if (
          !best ||
          !conditionsHold(view, rule.context) ||
          !containersHold(element, enclosing(rule.context, 'Container'))
        )
          continue;
        const rank = [best.weight, -best.distance, position, rule.order];
        const { selector, passing } = best;
        found.push({ rule, sheet, selector, passing, layer: sheet.layer.at(rule.context), tree, rank });
      }
    }
  }
  return found;
}

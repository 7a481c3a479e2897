import { isOurs, type Root } from './tree.ts';

/** `:hover`, with the simple selector before it where that can be told at a glance. */
const HOVER = /(?:(?:^|[\s,>+~(])((?:[\w.#-]|\\.)+))?(?<!\\):hover/g;
/** What a menu or a tooltip is shown by. A mere hover colour is let go, so that the element is seen as it rests. */
const REVEALING =
  /[ {](display|visibility|opacity|transform|translate|scale|(max-)?(height|width)|top|right|bottom|left|inset|content|clip-path|grid-template-\w+):/;

function styleRulesIn(list: Iterable<CSSStyleSheet | CSSRule>, found: CSSStyleRule[] = []): CSSStyleRule[] {
  for (const each of list) {
    if ('selectorText' in each) found.push(each as CSSStyleRule);
    try {
      styleRulesIn(((each as CSSImportRule).styleSheet ?? (each as CSSStyleSheet)).cssRules ?? [], found);
    } catch {
      // A sheet from another origin cannot be read.
    }
  }
  return found;
}

function pathOf(element: Element): string {
  const parent = element.parentNode as Element;
  const step = `:nth-child(${[...parent.childNodes].filter((node) => (node as Element).localName).indexOf(element) + 1})`;
  return element.parentElement ? `${pathOf(parent)}>${step}` : `${step}:not(*>*)`;
}

/** Holds the page as it is while the person points and types. The DOM is not touched, so the app notices nothing. */
export class Stillness {
  readonly #undo: (() => void)[] = [];
  readonly #hoverRules = new Map<Root, [rule: CSSStyleRule, written: string][]>();
  readonly #hovered = new Set<Element>();

  /** Keeps what is hovered now hovered, as well as what was before. */
  hold(root: Root): void {
    const rules = this.#hoverRules.get(root) ?? this.#enter(root);
    if (rules.length === 0) return;
    for (const element of root.querySelectorAll(':hover')) if (!isOurs(element)) this.#hovered.add(element);
    const held = [...this.#hovered].filter((element) => element.getRootNode() === root);
    const paths = held.map(pathOf);
    for (const [rule, written] of rules) {
      // Rewriting a rule restyles all that it could match, so the rules of other elements are left alone.
      const applies = [...written.matchAll(HOVER)].some(([, own = '*']) => held.some((each) => each.matches(own)));
      if (!applies) continue;
      // In place, so that the cascade stays exact. Whoever reads the rule still gets the selector that was written.
      Reflect.deleteProperty(rule, 'selectorText');
      rule.selectorText = written.replace(/(?<!\\):hover/g, () => `:is(:hover,:where(${paths}))`);
      Object.defineProperty(rule, 'selectorText', { value: written, configurable: true });
      this.#undo.push(
        () => Reflect.deleteProperty(rule, 'selectorText') && Object.assign(rule, { selectorText: written }),
      );
    }
  }

  release(): void {
    for (const undo of this.#undo.splice(0)) undo();
    this.#hoverRules.clear();
    this.#hovered.clear();
  }

  #enter(root: Root): [CSSStyleRule, string][] {
    for (const animation of root.getAnimations()) {
      const { playbackRate } = animation;
      // A transition is let finish, or a menu would stay half open. `pause()` would outrank the page's CSS for good.
      if ('transitionProperty' in animation || animation.playState !== 'running') continue;
      animation.playbackRate = 0;
      this.#undo.push(() => Object.assign(animation, { playbackRate }));
    }
    const rules = styleRulesIn([...root.styleSheets, ...root.adoptedStyleSheets]);
    // Tooltips and badges let the pointer through to what they cover. An animation overrides that without a trace.
    const passive = rules.filter(({ style }) => style.pointerEvents === 'none').map((rule) => rule.selectorText);
    for (const element of root.querySelectorAll(`:is(${passive},[style*=pointer-events])`)) {
      if (!/fixed|absolute/.test(getComputedStyle(element).position)) continue;
      const override = element.animate({ pointerEvents: 'auto' }, { fill: 'forwards' });
      this.#undo.push(() => override.cancel());
    }
    const hoverRules = rules
      .map((rule): [CSSStyleRule, string] => [rule, rule.selectorText])
      .filter(([rule, written]) => written.includes(':hover') && REVEALING.test(rule.cssText));
    this.#hoverRules.set(root, hoverRules);
    return hoverRules;
  }
}

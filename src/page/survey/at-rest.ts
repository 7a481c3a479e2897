import { withoutCssPreviews } from '../css-preview.ts';
import { disengaged } from '../styles/engaged.ts';

/** Rules that apply only because of where the pointer or focus happens to be. False if some sheet cannot be read. */
function engagedRules(sheet: CSSStyleSheet | CSSGroupingRule, found: CSSStyleRule[]): boolean {
  let readable = true;
  try {
    for (const rule of sheet.cssRules) {
      const { selectorText, styleSheet, cssRules } = rule as CSSStyleRule & CSSImportRule;
      if (selectorText && disengaged(selectorText) !== selectorText && inPlay(selectorText))
        found.push(rule as CSSStyleRule);
      if (styleSheet || cssRules?.length)
        readable = engagedRules(styleSheet ?? (rule as CSSGroupingRule), found) && readable;
    }
  } catch {
    return false;
  }
  return readable;
}

function inPlay(selector: string): boolean {
  try {
    return (
      selector.includes('&') ||
      selector.includes(':not(') ||
      !!document.querySelector(selector.replace(/::[\w-]+(\(.*?\))?/g, ''))
    );
  } catch {
    return true;
  }
}

function finishTransitions(): void {
  for (const animation of document.getAnimations()) if (animation instanceof CSSTransition) animation.finish();
}

/**
 * Reads the page as its source alone makes it: with no previewed CSS, no hover or focus, and no transition half
 * done. A person's pointer rests on what they picked, and has moved on by the check. Nothing is painted meanwhile.
 */
export function atRest<T>(read: (exact: boolean) => T): T {
  const rules: CSSStyleRule[] = [];
  const readable = [...document.styleSheets, ...document.adoptedStyleSheets].map((sheet) => engagedRules(sheet, rules));
  // Through the prototype, since a rule that is being held still hides its real selector.
  const { prototype } = CSSStyleRule;
  const selectors = rules.map((rule) => Reflect.get(prototype, 'selectorText', rule));
  for (const rule of rules) Reflect.set(prototype, 'selectorText', disengaged(rule.selectorText), rule);
  try {
    return withoutCssPreviews(() => {
      finishTransitions();
      return read(!readable.includes(false));
    });
  } finally {
    for (const [index, rule] of rules.entries()) Reflect.set(prototype, 'selectorText', selectors[index], rule);
    finishTransitions();
  }
}

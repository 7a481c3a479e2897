import { looksRandom } from '../core/mask.ts';
import { safeAttributes, TEST_ID } from './privacy.ts';
import { ancestorsOf, childrenOf, hostOf, rootOf } from './tree.ts';

const SCOPE_DEPTH = 12;
const MAX_CLASSES_TRIED = 4;
const STATE_CLASS = /^(is-|has-|ng-)|^(active|hover|focus|focused|open|show|selected|collapsed|disabled|checked)$/;

export interface Candidate {
  kind: 'testid' | 'id' | 'attribute' | 'class' | 'tag';
  css: string;
}

export interface Selector {
  css: string;
  /** `own`: by what the element itself is; `scoped`: with one ancestor; `position`: by counting siblings. */
  by: 'own' | 'scoped' | 'position';
}

/** Names that a build or a framework makes up, and will make differently next time. */
export function isGenerated(name: string): boolean {
  return (
    /^[:«_].*[:»_]$|^(css|sc|jsx|svelte|astro|radix|headlessui|mui)-|^ember\d|\d{4}/.test(name) ||
    name.split(/[-_]+/).some((word) => word.length > 4 && looksRandom(word))
  );
}

export function stableClasses(attributes: Record<string, string>): string[] {
  return (attributes.class?.split(/\s+/) ?? []).filter((name) => name && !isGenerated(name) && !STATE_CLASS.test(name));
}

/** Plain CSS for the element itself, the most lasting first. Nothing that masking would alter is used. */
export function candidatesFor(element: Element): Candidate[] {
  const attributes = safeAttributes(element);
  const tag = CSS.escape(element.localName);
  const usable = Object.keys(attributes).filter((name) => {
    const value = attributes[name];
    return (
      value && value === element.getAttribute(name) && /^[^\p{C}>]{1,80}$/u.test(value) && !/\s\s|[^\S ]/.test(value)
    );
  });
  const byAttribute = (name: string): string => `[${name}=${JSON.stringify(attributes[name])}]`;
  const classes = stableClasses(attributes)
    .filter((name) => element.classList.contains(name))
    .slice(0, MAX_CLASSES_TRIED)
    .map((name) => `.${CSS.escape(name)}`);
  const of = (kind: Candidate['kind'], list: string[]): Candidate[] => list.map((css) => ({ kind, css }));
  return [
    ...of('testid', usable.filter((name) => TEST_ID.test(name)).map(byAttribute)),
    ...of(
      'id',
      usable.includes('id') && !isGenerated(attributes.id ?? '') ? [`#${CSS.escape(attributes.id ?? '')}`] : [],
    ),
    ...of('tag', /^(html|body|main)$/.test(tag) ? [tag] : []),
    ...of(
      'attribute',
      ['name', 'aria-label', 'alt', 'for', 'href', 'placeholder']
        .filter((name) => usable.includes(name) && attributes[name] !== '#')
        .map((name) => tag + byAttribute(name)),
    ),
    ...of(
      'class',
      [...classes, ...(classes.length > 1 ? [classes.join('')] : [])].map((css) => tag + css),
    ),
    ...of('tag', [tag]),
  ];
}

/** Makes selectors against the page as it is now. It remembers its queries, so use one for one moment only. */
export class SelectorMaker {
  readonly #matches = new Map<Node, Map<string, NodeListOf<Element>>>();
  readonly #made = new Map<Element, Selector>();

  matches(element: Element, css: string): NodeListOf<Element> {
    const root = rootOf(element);
    const known = this.#matches.get(root) ?? new Map<string, NodeListOf<Element>>();
    const found = known.get(css) ?? root.querySelectorAll(css);
    this.#matches.set(root, known.set(css, found));
    return found;
  }

  /** CSS that matches this element alone. */
  make(element: Element): Selector {
    const host = hostOf(element);
    const local = this.#local(element);
    return host ? { ...local, css: `${this.make(host).css} >>> ${local.css}` } : local;
  }

  #own(element: Element, candidates = candidatesFor(element)): string | undefined {
    return candidates.find(({ css }) => this.matches(element, css).length === 1)?.css;
  }

  #local(element: Element): Selector {
    const made = this.#made.get(element) ?? this.#search(element);
    this.#made.set(element, made);
    return made;
  }

  #search(element: Element): Selector {
    const candidates = candidatesFor(element);
    const own = this.#own(element, candidates);
    if (own) return { css: own, by: 'own' };
    for (const ancestor of ancestorsOf(element).slice(0, SCOPE_DEPTH)) {
      const inner =
        ancestor.contains(element) && candidates.find(({ css }) => ancestor.querySelectorAll(css).length === 1);
      // If it is not alone under this ancestor, it is not under a wider one.
      if (!inner) break;
      const scope = this.#own(ancestor);
      if (scope) return { css: `${scope} ${inner.css}`, by: 'scoped' };
    }
    const parent = element.parentElement;
    const likes = childrenOf(element.parentNode).filter((sibling) => sibling.localName === element.localName);
    const step =
      CSS.escape(element.localName) + (likes.length > 1 ? `:nth-of-type(${likes.indexOf(element) + 1})` : '');
    return { css: parent ? `${this.#local(parent).css} > ${step}` : `${step}:not(* > *)`, by: 'position' };
  }
}

import { quote } from '../core/text.ts';
import type { Slot } from '../protocol/artifact.ts';
import { type Mutation, Refusal } from './answer.ts';
import type { Element } from './document.ts';
import { VOID } from './fragment.ts';

/** All that happens at one element. */
export interface Plan extends Partial<Record<Slot, string>> {
  ref: string;
  attributes?: Record<string, string | null>;
}

export function badTarget(ref: string, cause: string): Refusal {
  return new Refusal({ code: 'bad_target', message: `${ref} ${cause}` });
}

function add(plan: Plan, mutation: Mutation): void {
  const html = 'html' in mutation ? mutation.html.toWellFormed() : '';
  const { op } = mutation;
  if (op === 'set_attributes') plan.attributes = { ...plan.attributes, ...mutation.attributes };
  else if (op === 'before' || op === 'append') plan[op] = (plan[op] ?? '') + html;
  else if (op === 'after' || op === 'prepend') plan[op] = html + (plan[op] ?? '');
  else if (op === 'replace_inner') Object.assign(plan, { inner: html, prepend: undefined, append: undefined });
  else plan.outer = html;
}

/** Folds mutations, in their order, into one plan for each target. */
export function planMutations(mutations: Mutation[], refs: ReadonlyMap<string, Element>): Map<Element, Plan> {
  const plans = new Map<Element, Plan>();
  for (const mutation of mutations) {
    const { op, target_ref: ref } = mutation;
    const element = refs.get(ref);
    if (!element)
      throw new Refusal({ code: 'unknown_ref', message: `${quote(ref)} is not a ref. Use a key of the job's refs.` });
    const plan = plans.get(element) ?? { ref };
    const isInside = op === 'append' || op === 'prepend' || op === 'replace_inner';
    if (plan.outer !== undefined) throw badTarget(ref, 'is already removed or replaced. Change it once.');
    if (isInside && (VOID.test(element.tagName) || isSelfClosed(element)))
      throw badTarget(ref, 'has no inside. Use before, after or replace_outer.');
    if (!isInside && op !== 'set_attributes' && /^(head|body)$/.test(element.tagName))
      throw badTarget(ref, 'has to stay. Use append, prepend or replace_inner.');
    add(plan, mutation);
    plans.set(element, plan);
  }
  return plans;
}

/** As in `<path/>`. */
export function isSelfClosed({ namespaceURI, sourceCodeLocation, childNodes }: Element): boolean {
  return !namespaceURI.endsWith('xhtml') && !sourceCodeLocation?.endTag && childNodes.length === 0;
}

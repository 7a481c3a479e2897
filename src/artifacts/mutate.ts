import type { Patch, Point } from '../protocol/artifact.ts';
import { stampHtml } from '../source/stamp-html.ts';
import { type Mutation, Refusal } from './answer.ts';
import { type ArtifactDocument, childrenOf, type Element, isElement } from './document.ts';
import { misplaced } from './fragment.ts';
import { type Plan, planMutations } from './plan.ts';
import { type Splice, shapeOf, splicesFor } from './splices.ts';
import { validateArtifact } from './validate.ts';

export interface Mutated {
  document: ArtifactDocument;
  /** Absent when a script that has already run is changed or removed: only a new load can undo that. */
  patch?: Patch;
}

function hasScript(element: Element): boolean {
  return element.tagName === 'script' || childrenOf(element).filter(isElement).some(hasScript);
}

function touchesScript({ element, slot }: Splice): boolean {
  if (slot === 'before' || slot === 'after') return false;
  return slot === 'inner' || slot === 'outer' ? hasScript(element) : element.tagName === 'script';
}

/** Stamps a fragment with the places that it has in the whole file. */
function stampAt({ line, column }: Point, html: string, file: string, version: string): string {
  const lead = '\n'.repeat(line - 1) + ' '.repeat(column - 1);
  return stampHtml(Buffer.from(lead + html), 'utf-8', file, version).toString('utf8', lead.length);
}

function patchOf(
  before: ArtifactDocument,
  after: ArtifactDocument,
  splices: Splice[],
  plans: ReadonlyMap<Element, Plan>,
  file: string,
): Patch {
  const patch: Patch = { from: before.stamp, to: after.stamp, steps: [], shifts: [] };
  let growth = 0;
  for (const { element, slot, start, end, closers, html } of splices) {
    const offset = start + growth + closers.length;
    growth += closers.length + html.length - (end - start);
    const newEnd = after.pointAt(offset + html.length);
    patch.shifts.push({ start: before.pointAt(start), end: before.pointAt(end), newEnd });
    const place = before.pointAt(element.sourceCodeLocation?.startOffset ?? 0);
    const target = element === before.head ? 'head' : element === before.body ? 'body' : place;
    const isText = /^(style|textarea|title)$/.test(element.tagName) && /^(prepend|inner|append)$/.test(slot);
    if (slot === 'attributes') patch.steps.push({ target, attributes: plans.get(element)?.attributes ?? {} });
    else
      patch.steps.push({ target, slot, html: isText ? html : stampAt(after.pointAt(offset), html, file, after.stamp) });
  }
  return patch;
}

/** All or nothing: gives a valid document whose other bytes are untouched, or throws a Refusal. */
export function mutate(
  before: ArtifactDocument,
  mutations: Mutation[],
  refs: ReadonlyMap<string, Element>,
  file: string,
): Mutated {
  const plans = planMutations(mutations, refs);
  const { splices, shape } = splicesFor(before, plans);
  let text = '';
  let copied = 0;
  for (const { start, end, closers, html } of splices) {
    if (start < copied) throw misplaced();
    text += before.text.slice(copied, start) + closers + html;
    copied = end;
  }
  const { document, problems } = validateArtifact(before.withText(text + before.text.slice(copied)));
  if (!document || problems.length > 0) throw new Refusal(...problems);
  // This is what makes the live frame and the next load show the same page.
  if (shapeOf([document.root]) !== shape) throw misplaced();
  return { document, patch: splices.some(touchesScript) ? undefined : patchOf(before, document, splices, plans, file) };
}

import { movePoint } from '../../core/points.ts';
import type { Patch, Slot } from '../../protocol/artifact.ts';
import { parseStamp, STAMP_ATTRIBUTE } from '../../protocol/stamp.ts';
import { captureState, controlsNow, restoreState } from './page-state.ts';

const PLACE: Record<Slot, (element: Element, content: DocumentFragment) => void> = {
  before: (element, content) => element.before(content),
  prepend: (element, content) => element.prepend(content),
  inner: (element, content) => element.replaceChildren(content),
  append: (element, content) => element.append(content),
  after: (element, content) => element.after(content),
  outer: (element, content) => element.replaceWith(content),
};

/** Undefined if a script has taken it away or copied it: a new load is then the only true picture of the file. */
function targetOf({ target }: Patch['steps'][number], version: string): Element | undefined {
  if (typeof target === 'string') return document[target];
  const matches = document.querySelectorAll(`[${STAMP_ATTRIBUTE}$=":${target.line}:${target.column}@${version}"]`);
  return matches.length === 1 && matches[0]?.localName !== 'template' ? matches[0] : undefined;
}

/** Makes the live page the next version, with its scripts' state untouched. False if it cannot; nothing is then done. */
export function applyPatch({ from, steps }: Patch): boolean {
  const targets = steps.map((step) => targetOf(step, from));
  if (targets.includes(undefined)) return false;
  const replaces = steps.some((step) => 'slot' in step && (step.slot === 'inner' || step.slot === 'outer'));
  const before = replaces ? { state: captureState(), controls: controlsNow() } : undefined;
  const scripts: [place: Comment, script: Element][] = [];
  const lastly: (() => void)[] = [];
  for (const [index, step] of steps.entries()) {
    const element = targets[index] as Element;
    if ('attributes' in step) {
      for (const [name, value] of Object.entries(step.attributes))
        value === null ? element.removeAttribute(name) : element.setAttribute(name, value);
      continue;
    }
    const range = document.createRange();
    if (step.slot === 'before' || step.slot === 'after' || step.slot === 'outer') range.selectNode(element);
    else range.selectNodeContents(element);
    const content = range.createContextualFragment(step.html);
    for (const script of content.querySelectorAll('script')) {
      const place = document.createComment('');
      script.replaceWith(place);
      scripts.push([place, script]);
    }
    // What goes after an element needs it to be still there.
    if (step.slot === 'outer') lastly.push(() => PLACE.outer(element, content));
    else PLACE[step.slot](element, content);
  }
  for (const replace of lastly) replace();
  // Each runs as it goes in, and finds all the new markup there.
  for (const [place, script] of scripts) place.replaceWith(script);
  if (before) restoreState(before.state, before.controls);
  return true;
}

/** Moves the older stamps to where their tags are now, so that refs and notes keep their exact lines. */
export function restamp({ from, to, shifts }: Patch, root: ParentNode = document): void {
  for (const element of root.querySelectorAll(`[${STAMP_ATTRIBUTE}$="@${from}"]`)) {
    const value = element.getAttribute(STAMP_ATTRIBUTE) ?? '';
    const stamp = parseStamp(value);
    const moved = stamp && movePoint(stamp, shifts);
    if (moved)
      element.setAttribute(STAMP_ATTRIBUTE, value.replace(/\d+:\d+@\w+$/, `${moved.line}:${moved.column}@${to}`));
    if (element instanceof HTMLTemplateElement) restamp({ from, to, shifts, steps: [] }, element.content);
  }
}

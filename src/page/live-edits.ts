import { maskClip } from '../core/mask.ts';
import { squeeze } from '../core/text.ts';
import { MAX_TEXT_CHARS } from '../protocol/constants.ts';
import type { Snapshot } from '../protocol/target.ts';
import { ownTexts } from './hit-test.ts';
import { previews } from './previews.ts';
import { isWithheld } from './privacy.ts';

export type Edit = NonNullable<Snapshot['edits']>[number];

/** The one run of text that an element shows, if it has just one and it may be read. */
export function textNodeOf(element: Element): Text | undefined {
  const texts = ownTexts(element);
  return texts.length === 1 && !isWithheld(element) ? texts[0] : undefined;
}

/** A value that is read in the middle of a transition is nobody's. */
function settle(element: Element): void {
  for (const animation of element.getAnimations()) if ('transitionProperty' in animation) animation.finish();
}

export function currentValue(element: Element, property: string): string {
  if (property === 'text') return squeeze(textNodeOf(element)?.data ?? '');
  settle(element);
  return getComputedStyle(element).getPropertyValue(property);
}

function retype(node: Text, words: string): () => void {
  const written = node.data;
  const shown = written.replace(/\S(.*\S)?/s, () => words);
  node.data = shown;
  // What the app has written since is its own.
  return () => node.data === shown && Object.assign(node, { data: written });
}

function restyle(element: HTMLElement, edits: Edit[]): () => void {
  const { style } = element;
  const written = element.getAttribute('style');
  // Utility classes are `!important` too.
  for (const { property, after } of edits) style.setProperty(property, after, 'important');
  const shown = element.getAttribute('style');
  settle(element);
  return () => {
    if (element.getAttribute('style') !== shown) for (const { property } of edits) style.removeProperty(property);
    else if (written === null) element.removeAttribute('style');
    else style.cssText = written;
    settle(element);
  };
}

/** Shows changes in the page, and takes them off again. */
export class LiveEdits {
  #undo: (() => void)[] = [];

  readonly takeOff = (): void => {
    for (const undo of this.#undo.splice(0).reverse()) undo();
    previews.delete(this.takeOff);
  };

  /** Replaces what was shown. Gives, for each element, what really differs from how it was. */
  show(elements: Element[], values: ReadonlyMap<string, string>): Edit[][] {
    this.takeOff();
    previews.add(this.takeOff);
    // All are read before any is written: one may inherit from another.
    const all = elements.map((element) =>
      [...values]
        .map(([property, after]) => ({ property, before: currentValue(element, property), after }))
        .filter(
          ({ property, before, after }) =>
            before !== after && (property === 'text' ? textNodeOf(element) : CSS.supports(property, after)),
        ),
    );
    for (const [index, element] of elements.entries()) {
      const edits = all[index] ?? [];
      const text = edits.find(({ property }) => property === 'text');
      const styles = edits.filter((edit) => edit !== text);
      const node = textNodeOf(element);
      if (text && node) this.#undo.push(retype(node, text.after));
      if (styles.length > 0) this.#undo.push(restyle(element as HTMLElement, styles));
    }
    return all.map((edits) => edits.map((edit) => ({ ...edit, before: maskClip(edit.before, MAX_TEXT_CHARS) })));
  }
}

import { currentValue, LiveEdits, textNodeOf } from '../../page/live-edits.ts';
import { capturesOf, type Pick } from '../selection.ts';
import { PROPERTIES } from './adjuster.tsx';

function isOnOffer(element: Element, property: string): boolean {
  if (property === 'text') return !!textNodeOf(element);
  return property !== 'gap' || (/flex|grid/.test(getComputedStyle(element).display) && element.childElementCount > 1);
}

/**
 * The changes that the person is trying on the selection. They show only while the note is being written, so the
 * agent, the pictures and the check all see the page as its source makes it.
 */
export class Adjustments {
  readonly values = new Map<string, string>();
  #before: Map<string, string> | undefined;
  readonly #live = new LiveEdits();
  #picks: Pick[] = [];

  /** Only whole elements can be adjusted. */
  get element(): Element | undefined {
    return this.#picks.some(({ part }) => part) ? undefined : this.#picks[0]?.element;
  }

  /** Read when first shown, which is before anything has been tried, and with the pointer off the element. */
  readBefore(): ReadonlyMap<string, string> {
    const { element } = this;
    if (!element) return new Map();
    const offered = Object.keys(PROPERTIES).filter((property) => isOnOffer(element, property));
    this.#before ??= new Map(offered.map((property) => [property, currentValue(element, property)]));
    return this.#before;
  }

  /** Values stay while their element stays among the picks, and come back with a restored note. */
  async follow(picks: Pick[]): Promise<void> {
    if (picks.length === this.#picks.length && picks.every((pick, index) => pick === this.#picks[index])) return;
    if (!picks.some(({ element }) => element === this.element)) this.values.clear();
    for (const { property, after } of picks[0]?.edits ?? []) this.values.set(property, after);
    for (const pick of this.#picks) pick.edits &&= [];
    this.#live.takeOff();
    this.#before = undefined;
    this.#picks = picks;
    if (this.values.size > 0) await this.#show();
  }

  set(property: string, value: string | undefined): Promise<void> {
    if (value === undefined) this.values.delete(property);
    else this.values.set(property, value);
    return this.#show();
  }

  async #show(): Promise<void> {
    const picks = this.#picks;
    // Both must see the elements as their source makes them.
    this.readBefore();
    await capturesOf(picks);
    if (picks !== this.#picks) return;
    const placed = picks.filter(({ element }) => element);
    const edits = this.#live.show(
      placed.flatMap(({ element }) => element ?? []),
      this.values,
    );
    for (const [index, pick] of placed.entries()) pick.edits = edits[index];
  }
}

import type { Channel } from '../page/channel.ts';
import { captureOf } from '../page/describe.ts';
import { ignore, later } from '../page/runtime.ts';
import { MAX_TARGETS } from '../protocol/constants.ts';
import type { Capture, Rect, Snapshot } from '../protocol/target.ts';

export interface Pick {
  /** Missing when a restored pick has not been found again. */
  element?: Element;
  capture: Promise<Capture>;
  /** When it is not the element itself that is meant: what it is called, and what to outline. */
  part?: { kind: 'text' | 'area' | 'page'; name: string; rects(): Rect[] };
  /** What the person has tried on it. */
  edits?: Snapshot['edits'];
}

/** Describing waits a turn, so that the comment box has focus first. */
export function pickOf(element: Element): Pick {
  return { element, capture: later().then(() => captureOf(element)) };
}

export function capturesOf(picks: Pick[]): Promise<Capture[]> {
  return Promise.all(
    picks.map(async ({ capture, edits }) => {
      const taken = await capture;
      return edits ? { ...taken, snapshot: { ...taken.snapshot, edits } } : taken;
    }),
  );
}

/** What the person has pointed at. The hub hears at once, so "make this blue" works with no note. */
export class Selection {
  single: Pick | undefined;
  multi: Pick[] = [];
  readonly #channel: Channel;
  readonly #onChange: () => void;
  /** Settles once the hub has been told of the latest change. */
  told: Promise<unknown> = Promise.resolve();

  constructor(channel: Channel, onChange: () => void) {
    this.#channel = channel;
    this.#onChange = onChange;
  }

  /** What a note would be about. */
  get picks(): Pick[] {
    if (this.single?.part?.kind === 'area') return [this.single, ...this.multi].slice(0, MAX_TARGETS);
    return this.multi.length > 0 || !this.single ? this.multi : [this.single];
  }

  set(single: Pick | undefined, multi: Pick[] = []): Promise<unknown> {
    this.single = single;
    this.multi = multi;
    this.#onChange();
    return this.publish();
  }

  /** False if the selection is full. */
  toggle(element: Element): boolean {
    const others = this.multi.filter((pick) => pick.element !== element);
    if (others.length >= MAX_TARGETS) return false;
    // Once its elements are chosen by hand, an area no longer says what is meant.
    this.set(
      this.single?.part ? undefined : this.single,
      others.length < this.multi.length ? others : [...others, pickOf(element)],
    );
    return true;
  }

  /** In order, though a later pick may be described sooner. */
  publish(): Promise<unknown> {
    const { single, multi } = this;
    this.told = this.told
      .then(async () =>
        this.#channel.tell('select', { single: (await single?.capture) ?? null, multi: await capturesOf(multi) }),
      )
      .catch(ignore);
    return this.told;
  }
}

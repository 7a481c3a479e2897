import { clip } from '../core/text.ts';
import { boot } from '../page/runtime.ts';
import { boxOf } from '../page/tree.ts';
import type { Capture } from '../protocol/target.ts';
import styles from './agent-marks.css';
import { button, h } from './elements.ts';
import type { Overlay } from './overlay.ts';
import { coverRect, placeBeside } from './placement.ts';
import { capturesOf } from './selection.ts';

const SHOWN_MS = 6000;
const MAX_MARKS = 200;

function words(agent: string, message: string): HTMLElement {
  return h('p', {}, h('b', {}, agent || 'Agent'), ' ', clip(message, 400));
}

/** The agent points back: it lights elements up, or asks the person to pick. */
export class AgentMarks {
  readonly #overlay: Overlay;
  readonly #removers = new Map<string, () => void>();
  #endAsk: ((answer: Promise<Capture[]> | null) => void) | undefined;

  constructor(overlay: Overlay) {
    this.#overlay = overlay;
    overlay.stage.addStyles(styles);
  }

  /** Replaces that agent's last highlight, and leaves other agents' alone. */
  highlight(matches: Element[], agent: string, message = '', ms = SHOWN_MS): void {
    const { stage, onMove } = this.#overlay;
    this.#removers.get(agent)?.();
    const marks = matches
      .filter((match) => match.checkVisibility())
      .slice(0, MAX_MARKS)
      .map((element) => ({ element, box: h('div', { class: 'box agent' }) }));
    const first = marks[0]?.element;
    if (!first) return;
    const callout = h('div', { class: 'card callout', role: 'status' }, words(agent, message));
    const parts = [...marks.map(({ box }) => box), ...(message ? [callout] : [])];
    const place = (): void => {
      for (const { box, element } of marks) coverRect(box, boxOf(element), getComputedStyle(element).borderRadius);
      placeBeside(callout, boxOf(first));
    };
    const remove = (): void => {
      boot.clearTimeout(timer);
      onMove.delete(place);
      for (const part of parts) part.remove();
    };
    const timer = boot.setTimeout(remove, ms);
    this.#removers.set(agent, remove);
    first.scrollIntoView({ block: 'nearest', inline: 'nearest', behavior: 'instant' });
    stage.layer.prepend(...parts);
    onMove.add(place);
    place();
  }

  /** A plain click answers at once; after Ctrl+clicks, Enter or the button does. */
  ask(message: string, agent: string, timeoutMs: number): Promise<Capture[] | null> {
    const overlay = this.#overlay;
    const { selection, stage, onRender, onInput } = overlay;
    this.endAsk();
    const earlier = new Set([selection.single, ...selection.multi]);
    const fresh = (): boolean => selection.picks.some((pick) => !earlier.has(pick));
    const answer = (): void => this.#endAsk?.(fresh() ? capturesOf(selection.picks) : null);
    const action = button({}, answer, 'Not now');
    const banner = h('div', { class: 'card ask row', role: 'alert' }, words(agent, message), action);
    // A person in the middle of a comment keeps it; their next click answers.
    if (overlay.mode === 'idle') overlay.enter('picking');
    stage.layer.append(banner);

    const watch = (): void => {
      action.textContent = fresh() ? 'Done' : 'Not now';
      // After the gesture has run its course, which opens the comment box.
      if (overlay.mode === 'idle' || (fresh() && selection.multi.length === 0)) queueMicrotask(answer);
    };
    const onKey = (event: Event): void => {
      if (event.type === 'keydown' && (event as KeyboardEvent).key === 'Enter' && fresh()) answer();
    };
    onRender.add(watch);
    onInput.add(onKey);
    return new Promise((resolve) => {
      const timer = boot.setTimeout(() => this.endAsk(), timeoutMs);
      this.#endAsk = (picked) => {
        this.#endAsk = undefined;
        boot.clearTimeout(timer);
        onRender.delete(watch);
        onInput.delete(onKey);
        banner.remove();
        resolve(picked);
        // Not before the click that answered has ended, or the page would get the rest of it.
        boot.setTimeout(() => this.#endAsk || !overlay.composer.isEmpty || overlay.enter('idle'), 50);
      };
    });
  }

  endAsk(): void {
    this.#endAsk?.(null);
  }
}

// What the comment box offers beyond words. Loaded once the box is open.
import { type JSX, render } from 'preact';
import { useEffect, useRef } from 'preact/hooks';
import { type Likeness, likenessesOf } from '../../page/alike.ts';
import { boot, coalesce, ignore } from '../../page/runtime.ts';
import { MAX_TARGETS } from '../../protocol/constants.ts';
import { CROSS, IconButton } from '../../ui/icon.tsx';
import { h } from '../elements.ts';
import type { Overlay } from '../overlay.ts';
import { step } from '../picking-keys.ts';
import { pickOf } from '../selection.ts';
import { Adjuster } from './adjuster.tsx';
import { Adjustments } from './adjustments.ts';
import { copyAsPrompt } from './copy.ts';
import { decodeReference, drawn, encodeReference } from './reference.ts';
import styles from './tools.css';

const RECOUNT_MS = 300;
const MARGINS_PX = 24;
const MIN_FIELDS_PX = 108;
const THUMBNAIL_PX = 240;

function Thumbnail({ data }: { data: string }): JSX.Element {
  const canvas = useRef<HTMLCanvasElement>(null);
  useEffect(() => {
    if (canvas.current) drawn(decodeReference(data), THUMBNAIL_PX, canvas.current).catch(ignore);
  }, [data]);
  return <canvas ref={canvas} />;
}

class Tools {
  readonly #overlay: Overlay;
  readonly #adjustments = new Adjustments();
  readonly #file = h('input', { type: 'file', accept: 'image/*', hidden: '' });
  /** Keeps the count of "all like this" true, and only while the box is open. */
  readonly #observer = new MutationObserver(
    coalesce(
      () => this.#render(true),
      (run) => boot.setTimeout(run, RECOUNT_MS),
    ),
  );
  #adjusting = false;

  constructor(overlay: Overlay) {
    const { stage, box } = overlay;
    this.#overlay = overlay;
    stage.addStyles(styles);
    // Fetched now, so that this note gets its pin even if the hub goes away before it is sent.
    import('../pin-layer.ts').catch(ignore);
    box.element.append(this.#file);
    this.#file.addEventListener('change', () => this.#attach(this.#file.files?.[0]));
    box.element.addEventListener('paste', (event) => {
      const picture = [...(event.clipboardData?.files ?? [])].find(({ type }) => type.startsWith('image/'));
      // An office program puts a picture of copied words beside the words.
      if (!picture || event.clipboardData?.types.includes('text/rtf')) return;
      event.preventDefault();
      this.#attach(picture);
    });
    // Counting can wait until the box has been painted.
    const soon = coalesce(
      () => this.#render(),
      (run) => boot.requestFrame(() => boot.setTimeout(run)),
    );
    const follow = (): void => {
      const picks = overlay.mode === 'commenting' ? overlay.selection.picks : [];
      // A restored note shows what it will ask for.
      this.#adjusting ||= !!picks[0]?.edits?.length;
      this.#adjustments.follow(picks).then(soon, ignore);
    };
    overlay.onRender.add(follow);
    follow();
  }

  async #attach(picture: File | undefined): Promise<void> {
    const { composer, toasts, box } = this.#overlay;
    try {
      composer.reference = picture && (await encodeReference(picture));
    } catch {
      toasts.show('The browser cannot read that picture. Try a PNG, JPEG or WebP.', 'error');
    }
    this.#file.value = '';
    box.focus();
    this.#changed();
  }

  #changed(stayPut = false): void {
    this.#overlay.composer.keep();
    this.#render(stayPut);
  }

  #selectAll({ elements }: Likeness): void {
    const { selection, toasts } = this.#overlay;
    const [own] = selection.picks;
    const others = elements.filter((element) => element !== own?.element).slice(0, MAX_TARGETS - 1);
    if (elements.length > MAX_TARGETS) toasts.show(`The note names the first ${MAX_TARGETS} of them.`);
    if (own) this.#overlay.commentOn(own, [own, ...others.map(pickOf)]);
  }

  #render(stayPut = false): void {
    const { box, marks, mode } = this.#overlay;
    if (mode !== 'commenting') {
      this.#adjusting = false;
      render(null, box.extras);
      return this.#observer.disconnect();
    }
    this.#observer.observe(document, { subtree: true, childList: true });
    render(this.#buttons(), box.tools);
    render(this.#extras(), box.extras);
    marks.place();
    this.#fit();
    // It stays where it is while the element changes size, or the buttons would run from the pointer.
    if (!stayPut || !box.element.matches(':hover')) box.place();
  }

  /** Where the whole box has no room beside its target, the fields scroll: the target must stay in sight. */
  #fit(): void {
    const { box, marks } = this.#overlay;
    const fields = box.extras.querySelector<HTMLElement>('.adjuster');
    if (!fields || !marks.bounds) return;
    const { x, y, width, height } = marks.bounds;
    const hasSide = Math.max(x, innerWidth - x - width) > box.element.offsetWidth + MARGINS_PX;
    const room = (hasSide ? innerHeight : Math.max(y, innerHeight - y - height)) - MARGINS_PX;
    fields.style.maxHeight = `${Math.max(room - box.element.scrollHeight + fields.offsetHeight, MIN_FIELDS_PX)}px`;
  }

  #buttons(): JSX.Element {
    const { composer } = this.#overlay;
    const toggle = (): void => {
      this.#adjusting = !this.#adjusting;
      this.#render();
    };
    return (
      <>
        <IconButton
          title="Select the parent (↑)"
          shape="M2.5 7V2.5H7m-4.5 0L7 7m2 2h4.5v4.5H9z"
          onClick={() => step(this.#overlay, 'ArrowUp')}
        />
        {this.#adjustments.element && (
          <IconButton
            title="Adjust it live"
            expanded={this.#adjusting}
            shape="M2 5h6.5m4 0H14M2 11h1.5m4 0H14M8.5 5a2 2 0 1 0 4 0 2 2 0 1 0-4 0m-5 6a2 2 0 1 0 4 0 2 2 0 1 0-4 0"
            onClick={toggle}
          />
        )}
        <IconButton
          title="Attach a picture (or paste one)"
          shape="M2.5 3h11v10h-11zm0 8L6 7.5l5.5 5.5M10.5 6h.01"
          onClick={() => this.#file.click()}
        />
        <IconButton
          title="Hold for a batch (Ctrl+Enter)"
          shape="m8 2 6 3-6 3-6-3zM2 8l6 3 6-3M2 11l6 3 6-3"
          onClick={() => composer.hold()}
        />
        <IconButton
          title="Copy as prompt"
          shape="M6 6h7.5v7.5H6zM10 3.5v-1H2.5V10h1"
          onClick={() => copyAsPrompt(this.#overlay)}
        />
      </>
    );
  }

  #extras(): JSX.Element {
    const { composer, selection } = this.#overlay;
    const adjustments = this.#adjustments;
    const { element } = adjustments;
    const likenesses = element && selection.picks.length === 1 ? likenessesOf(element) : [];
    return (
      <>
        {likenesses.length > 0 && (
          <div class="chips row">
            {likenesses.map((likeness) => (
              <button
                key={likeness.words}
                type="button"
                title="Select all like this"
                onClick={() => this.#selectAll(likeness)}
              >
                All {likeness.elements.length} <span class="grow muted">{likeness.words}</span>
              </button>
            ))}
          </div>
        )}
        {this.#adjusting && element && (
          <Adjuster
            before={adjustments.readBefore()}
            values={adjustments.values}
            onSet={(property, value) => adjustments.set(property, value).then(() => this.#changed(true), ignore)}
            onSubmit={({ ctrlKey, metaKey }) => (ctrlKey || metaKey ? composer.hold() : composer.send())}
          />
        )}
        {composer.reference && (
          <div class="reference row">
            <Thumbnail data={composer.reference} />
            <span class="grow muted">Reference picture</span>
            <IconButton title="Remove the picture" shape={CROSS} onClick={() => this.#attach(undefined)} />
          </div>
        )}
      </>
    );
  }
}

let tools: Tools | undefined;

export function showTools(overlay: Overlay): void {
  if (tools) return;
  tools = new Tools(overlay);
  // A press on the box's own background must not leave the next keys to the page.
  overlay.box.element.addEventListener('click', ({ target }) => {
    if ((target as Element).isConnected && !(target as Element).closest('button,input,label')) overlay.box.focus();
  });
}

import type { Arrival, ArtifactView, Interaction } from '../../protocol/artifact.ts';
import { FRAME_SANDBOX } from '../../protocol/constants.ts';
import type { FromFrame, PageState, Seed, ToFrame } from '../frame-messages.ts';
import { FrameStorage } from './frame-storage.ts';
import { PageRelay } from './page-relay.ts';

/** A frame that is stuck in a loop never answers. */
const ANSWER_WITHIN_MS = 1500;
const MAX_ESCAPES = 3;
const ESCAPE_WINDOW_MS = 10_000;

export interface FrameListener {
  interaction(event: Interaction): void;
  responded(key: string): void;
  link(url: string): void;
  trouble(words: string): void;
}

const isUnsentNote = (key: string): boolean => key.includes(':outbox:');

/** The sandboxed frame. It follows the view: by a patch where there is one, and else by loading again. */
export class Frame {
  readonly element = Object.assign(document.createElement('div'), { className: 'frame' });
  readonly #listener: FrameListener;
  readonly #relay = new PageRelay();
  #storage: FrameStorage | undefined;
  #view: ArtifactView | undefined;
  #arrivals: Arrival[] = [];
  #iframe: HTMLIFrameElement | undefined;
  #port: MessagePort | undefined;
  /** The version in the frame. Undefined while it is loading, or being patched or retired. */
  #stamp: string | undefined;
  #patchingTo: string | undefined;
  #watchdog: number | undefined;
  #state: PageState | undefined;
  #escapes: number[] = [];
  #online = true;

  constructor(listener: FrameListener) {
    this.#listener = listener;
    addEventListener('message', ({ source, ports: [port] }) => {
      // The bridge runs before anything else in the frame, so the first port is its own.
      if (!port || this.#port || source !== this.#iframe?.contentWindow) return;
      this.#port = port;
      port.onmessage = ({ data }) => this.#port === port && this.#hear(data, port);
    });
  }

  show(view: ArtifactView, arrival?: Arrival): void {
    const isNew = view.shown?.stamp !== this.#view?.shown?.stamp;
    this.#view = view;
    this.#online = true;
    if (arrival && isNew) this.#arrivals.push(arrival);
    if (isNew) this.#escapes = [];
    // A version that hangs as it loads never says that it is ready for the next.
    if (isNew && this.#iframe && !wasReady.has(this.#iframe))
      this.#unlessAnswered(ANSWER_WITHIN_MS, () => this.#load());
    if (this.#iframe) this.#iframe.title = view.title;
    else if (this.#escapes.length < MAX_ESCAPES) this.#load();
    this.#catchUp();
  }

  /** With the hub away nobody would ever end a freeze. */
  offline(): void {
    this.#online = false;
    this.#catchUp();
  }

  pick(): void {
    this.#focus();
    this.#tell({ type: 'pick' });
  }

  /** Focusing a frame that has the focus blurs it first, and that can land after its own element has taken it. */
  #focus(): void {
    if (document.activeElement !== this.#iframe) this.#iframe?.focus();
  }

  #tell(message: ToFrame): void {
    this.#port?.postMessage(message);
  }

  #catchUp(): void {
    const wanted = this.#view?.shown?.stamp;
    this.#tell({ type: 'freeze', frozen: this.#online && this.#view?.status.state === 'frozen' });
    if (!this.#stamp || !this.#online) return;
    if (this.#stamp === wanted) return void this.#arrivals.splice(0);
    const [next] = this.#arrivals;
    if (next?.patch?.from === this.#stamp) {
      this.#patchingTo = next.patch.to;
      if (next.focus && document.hasFocus()) this.#focus();
      this.#tell({ type: 'patch', patch: next.patch, focus: next.focus });
      this.#stamp = undefined;
      this.#unlessAnswered(ANSWER_WITHIN_MS * 4, () => this.#retire());
    } else this.#retire();
  }

  #retire(): void {
    this.#stamp = undefined;
    this.#tell({ type: 'retire' });
    this.#unlessAnswered(ANSWER_WITHIN_MS, () => this.#load());
  }

  /** One at a time: an earlier one would go off in the next frame. */
  #unlessAnswered(ms: number, act: () => void): void {
    clearTimeout(this.#watchdog);
    this.#watchdog = setTimeout(act, ms);
  }

  unload(): void {
    clearTimeout(this.#watchdog);
    this.#relay.close();
    this.#iframe?.remove();
    this.#iframe = this.#port = this.#stamp = undefined;
  }

  #load(): void {
    const hadFocus = !this.#iframe || document.activeElement === this.#iframe;
    this.unload();
    const view = this.#view;
    if (!view?.shown || !this.#online) return;
    this.#storage ??= new FrameStorage(view.project.id, view.id);
    const storage = this.#storage.read();
    this.#relay.touched ||= Object.keys(storage['client-local']).some(isUnsentNote);
    const seed: Seed = {
      project: view.project.id,
      tab: this.#storage.tab,
      storage,
      state: this.#state,
      focus: this.#arrivals.at(-1)?.focus,
    };
    this.#arrivals = [];
    const iframe = Object.assign(document.createElement('iframe'), { title: view.title, name: JSON.stringify(seed) });
    iframe.setAttribute('sandbox', FRAME_SANDBOX);
    iframe.src = view.frameUrl;
    let loads = 0;
    iframe.onload = () => {
      if (++loads > 1) this.#escaped();
      else if (hadFocus && document.activeElement === document.body) iframe.focus();
    };
    this.#iframe = iframe;
    this.element.append(iframe);
    // If it left before it was ever ready, there will be no word of that.
    iframe.addEventListener('load', () => {
      setTimeout(() => this.#iframe === iframe && !wasReady.has(iframe) && this.#escaped(), ANSWER_WITHIN_MS);
    });
  }

  /** The frame has left the artifact. The policy kept it from going anywhere, so it shows an error page. */
  #escaped(): void {
    this.#escapes = [...this.#escapes.filter((at) => at > Date.now() - ESCAPE_WINDOW_MS), Date.now()];
    if (this.#escapes.length < MAX_ESCAPES) return this.#load();
    this.unload();
    this.#listener.trouble(
      'This artifact keeps trying to leave its page, so it was stopped. Restore an earlier version.',
    );
  }

  #hear(message: FromFrame, port: MessagePort): void {
    if (message.type === 'ready' || message.type === 'patched') {
      clearTimeout(this.#watchdog);
      if (message.type === 'patched' && !message.ok) return this.#retire();
      if (message.type === 'patched') this.#arrivals.shift();
      if (this.#iframe) wasReady.add(this.#iframe);
      this.#stamp = message.type === 'ready' ? message.stamp : this.#patchingTo;
      this.#catchUp();
    } else if (message.type === 'state' || message.type === 'leaving') {
      this.#state = message.state;
      if (message.type === 'state') this.#load();
      // A moment later, so that what the page stores as it leaves has arrived.
      else this.#unlessAnswered(50, () => this.#escaped());
    } else if (message.type === 'interaction') {
      // Only a page that leaves unprompted is in a loop. A "start again" button may be pressed any number of times.
      this.#escapes = [];
      this.#listener.interaction(message.event);
    } else if (message.type === 'responded') this.#listener.responded(message.key);
    else if (message.type === 'link') this.#listener.link(message.url);
    else if (message.type === 'touched') this.#relay.touched = true;
    else if (message.type === 'socket') this.#relay.carry(message, (reply) => port.postMessage(reply));
    else this.#store(message);
  }

  #store({ area, key, value }: Extract<FromFrame, { type: 'store' }>): void {
    if (area === 'client-local' && isUnsentNote(key) && !this.#relay.touched) return;
    try {
      this.#storage?.write(area, key, value);
    } catch {
      this.#listener.trouble(
        "The browser's storage is full, so what this artifact saves now will not outlast a reload.",
      );
    }
  }
}

const wasReady = new WeakSet<HTMLIFrameElement>();

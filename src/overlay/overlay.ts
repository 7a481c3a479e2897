import { Channel } from '../page/channel.ts';
import { Outbox } from '../page/outbox.ts';
import { Recorder } from '../page/recorder.ts';
import { boot, ignore } from '../page/runtime.ts';
import { Stillness } from '../page/stillness.ts';
import { Shelf } from '../page/storage.ts';
import { CommentBox } from './comment-box.ts';
import { Composer } from './composer.ts';
import { h } from './elements.ts';
import { FrameCovers } from './frame-covers.ts';
import { Highlight } from './highlight.ts';
import { DEFAULT_HOTKEY } from './hotkey.ts';
import { answerHub } from './hub-calls.ts';
import { Marks } from './marks.ts';
import { commenting } from './modes/commenting.ts';
import { idle } from './modes/idle.ts';
import type { Mode, ModeName } from './modes/mode.ts';
import { picking } from './modes/picking.ts';
import { PageNotes } from './page-notes.ts';
import type { PanelView } from './panel/panel.tsx';
import { Pill } from './pill.ts';
import type { Presence } from './presence.ts';
import { type Pick, Selection } from './selection.ts';
import { Stage } from './stage.ts';
import { Toasts } from './toasts.ts';

const MODES: Record<ModeName, Mode> = { idle, picking, commenting };

/** Puts the overlay's parts together and switches between its modes. Behaviour belongs in those, not here. */
export class Overlay {
  mode: ModeName = 'idle';
  /** The person's own choice outranks the project's. */
  readonly ownHotkey = new Shelf<string>('localStorage', 'hotkey');
  hotkey = this.ownHotkey.get() ?? boot.config.hotkey ?? DEFAULT_HOTKEY;
  /** The note to show once its route has loaded. */
  readonly jumping = new Shelf<string>('sessionStorage', 'jump');
  presence: Presence = { project: '', listeners: [], workers: [] };
  #keys: typeof import('./picking-keys.ts') | undefined;
  /** Parts that load later join in through these: every input event; scrolls and resizes; changes of mode or state. */
  readonly onInput = new Set<(event: Event) => void>();
  readonly onMove = new Set<() => void>();
  readonly onRender = new Set<() => void>();

  readonly stage = new Stage();
  readonly glow = this.stage.layer.appendChild(h('div', { class: 'glow', hidden: '' }));
  readonly highlight = new Highlight(this.stage.layer);
  readonly notes = new PageNotes(this);
  readonly stillness = new Stillness();
  readonly frames = new FrameCovers(this.stage.layer);
  readonly marks = new Marks(this.stage.layer);
  readonly composer = new Composer(this);
  readonly pill = new Pill(this);
  readonly box = new CommentBox(this);
  readonly toasts = new Toasts(this.stage.layer);

  readonly channel: Channel = new Channel({
    call: answerHub(this),
    connected: ({ project, listeners, notes }) => {
      this.setPresence({ project, listeners, away: undefined });
      this.notes.update(notes);
      this.outbox.flush();
      this.recorder.flush();
      if (this.selection.picks.length > 0) this.selection.publish();
    },
    disconnected: (refusal = 'Deixis is offline.') => this.setPresence({ away: refusal, listeners: [] }),
  });
  readonly recorder: Recorder = new Recorder(this.channel);
  readonly selection = new Selection(this.channel, () => this.render());
  readonly outbox = new Outbox(this.channel, {
    delivered: (cards) => this.notes.update(cards.filter(({ key }) => !this.notes.all.get(key)?.card)),
    refused: (reason, letter, kept) => {
      this.toasts.show(`Not sent${kept ? ' yet' : ''}: ${reason}`, 'error');
      if (kept) return;
      if ('drafts' in letter) this.composer.takeBack(letter.drafts);
      else this.notes.loadThread().then((thread) => thread.takeBack(letter.answer), ignore);
    },
  });

  get current(): Mode {
    return MODES[this.mode];
  }

  enter(mode: ModeName): void {
    if (mode !== this.mode) this.current.leave?.(this, mode);
    this.mode = mode;
    this.current.enter?.(this);
    this.render();
  }

  togglePicking(): void {
    this.enter(this.mode === 'idle' ? 'picking' : 'idle');
  }

  commentOn(single: Pick | undefined, multi?: Pick[]): void {
    this.selection.set(single, multi);
    this.enter('commenting');
  }

  /** Once its code is there it acts at once, or the keys that follow would overtake it. */
  pointByKey(event: KeyboardEvent): void {
    if (this.#keys) return this.#keys.onKey(this, event);
    this.load(import('./picking-keys.ts'), (keys) => {
      this.#keys = keys;
      keys.onKey(this, event);
    });
  }

  openPanel(view: PanelView): void {
    this.load(import('./panel/panel.tsx'), ({ togglePanel }) => togglePanel(this, view));
  }

  /** Uses a part that loads on demand. */
  load<Part>(part: Promise<Part>, use: (part: Part) => void): void {
    part.then(use).catch(() => this.toasts.show('That needs Deixis running. Start it, then reload the page.', 'error'));
  }

  /** False if there is nowhere to go back to. */
  stepBack(): boolean {
    const { back } = this.current;
    if (back) this.enter(back);
    return back !== undefined;
  }

  setPresence(change: Partial<Presence>): void {
    Object.assign(this.presence, change);
    this.render();
  }

  render(): void {
    this.presence.workers = [...this.notes.all.values()].flatMap(({ card }) => card?.holder ?? []);
    const { multi, picks } = this.selection;
    this.pill.show();
    this.marks.show({ idle: [], picking: multi, commenting: picks }[this.mode], multi.length > 0);
    this.box.render();
    for (const listener of this.onRender) listener();
  }
}

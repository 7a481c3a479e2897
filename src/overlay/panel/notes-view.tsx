import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { pathOf, subject } from '../../core/brief.ts';
import { plural } from '../../core/plural.ts';
import { currentRoute } from '../../page/location.ts';
import { MAX_COMMENT_CHARS } from '../../protocol/constants.ts';
import type { NoteCard } from '../../protocol/note.ts';
import type { Draft } from '../../protocol/page-calls.ts';
import { CROSS, IconButton } from '../../ui/icon.tsx';
import { statusLabel } from '../../ui/status.ts';
import { Thread } from '../../ui/thread.tsx';
import { replies, sendAnswer } from '../answer.ts';
import { wholePage } from '../parts.ts';
import { isReachable, jumpTo } from './jump.ts';
import type { ViewProps } from './panel.tsx';

const PAGE_LENGTH = 50;

function Held({ overlay, draft }: ViewProps & { draft: Draft }): JSX.Element {
  const { composer, notes } = overlay;
  const [first] = draft.captures;
  const about =
    first && draft.captures.length === 1 ? subject(first.snapshot) : plural(draft.captures.length, 'target');
  const drop = (): void => {
    composer.batch.set(undefined, draft.key);
    notes.all.delete(draft.key);
    notes.update([]);
  };
  return (
    <li class="held">
      <div class="row">
        <small class="grow">
          {about} · {pathOf(draft.page.url)}
        </small>
        <IconButton title={`Drop the note on ${about}`} shape={CROSS} onClick={drop} />
      </div>
      <textarea
        aria-label={`Held note on ${about}`}
        rows={1}
        maxLength={MAX_COMMENT_CHARS}
        defaultValue={draft.comment}
        placeholder="Add words…"
        onInput={(event) => composer.batch.set({ ...draft, comment: event.currentTarget.value }, draft.key)}
      />
    </li>
  );
}

function Row({ overlay, close, card, placed }: ViewProps & { card: NoteCard; placed: boolean }): JSX.Element {
  const [open, setOpen] = useState(false);
  const [reply, setReply] = useState(() => replies.get(card.key) ?? '');
  const type = (text: string): void => {
    replies.set(text || undefined, card.key);
    setReply(text);
  };
  const jump = (): void => {
    close();
    jumpTo(overlay, card);
  };
  return (
    <li>
      <div class="row">
        <button type="button" class="summary" aria-expanded={open} onClick={() => setOpen(!open)}>
          <span class="number" data-status={card.status}>
            {card.id}
          </span>
          <span class="grow">
            {card.comment || 'Changes shown live'}
            <small class="grow">
              {statusLabel(card)} · {card.subject}
            </small>
          </span>
        </button>
        {placed && isReachable(card) && (
          <IconButton title={`Go to note ${card.id}`} shape="M3 8h10M9 4l4 4-4 4" onClick={jump} />
        )}
      </div>
      {open && (
        <Thread
          note={card}
          reply={reply}
          loadPicture={(which) => overlay.channel.call('getPicture', { id: card.id, which })}
          onType={type}
          onAnswer={(action, message) => {
            sendAnswer(overlay, card.id, action, message);
            type('');
          }}
        />
      )}
    </li>
  );
}

const HERE = 'This page';
const UNPLACED = 'Not on the page now';

/** The held batch, then every note of the site, newest first, under its route. */
export function NotesView(props: ViewProps): JSX.Element {
  const { overlay, close } = props;
  const [limit, setLimit] = useState(PAGE_LENGTH);
  const { held } = overlay.composer;
  const route = currentRoute();
  const notes = [...overlay.notes.all.values()]
    .flatMap(({ card, element }) => (card && !card.accepted ? { card, element } : []))
    .sort((a, b) => Number(b.card.route === route) - Number(a.card.route === route) || b.card.id - a.card.id);
  const groups = new Map<string, NoteCard[]>([
    [HERE, []],
    [UNPLACED, []],
  ]);
  for (const { card, element } of notes.slice(0, limit)) {
    const title = card.route !== route ? pathOf(card.url) : element?.checkVisibility() ? HERE : UNPLACED;
    groups.set(title, [...(groups.get(title) ?? []), card]);
  }
  const after = (action: () => void) => (): void => {
    close();
    action();
  };
  return (
    <>
      {held.length > 0 && (
        <section>
          <div class="row">
            <h2 class="grow">Held</h2>
            <button type="button" class="primary" onClick={after(() => overlay.composer.sendHeld())}>
              {held.length > 1 ? `Send all ${held.length}` : 'Send it'}
            </button>
          </div>
          <ul>
            {held.map((draft) => (
              <Held key={draft.key} {...props} draft={draft} />
            ))}
          </ul>
        </section>
      )}
      {[...groups].map(
        ([title, cards]) =>
          cards.length > 0 && (
            <section key={title}>
              <h2 class="grow">{title}</h2>
              <ul>
                {cards.map((card) => (
                  <Row key={card.key} {...props} card={card} placed={title !== UNPLACED} />
                ))}
              </ul>
            </section>
          ),
      )}
      {notes.length > limit && (
        <button type="button" class="wide" onClick={() => setLimit(limit + PAGE_LENGTH)}>
          Show more ({notes.length - limit})
        </button>
      )}
      {notes.length + held.length === 0 && (
        <p class="empty muted">
          No notes yet. Press <kbd>{overlay.hotkey}</kbd>, point at something, and say what should change.
        </p>
      )}
      <button type="button" class="wide" onClick={after(() => overlay.commentOn(wholePage()))}>
        Write about the whole page
      </button>
    </>
  );
}

import type { ComponentChildren, JSX } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { isSettled } from '../core/lifecycle.ts';
import type { NoteCard, PersonAnswer } from '../protocol/note.ts';
import { isSendKey } from './keys.ts';
import { type LoadPicture, Outcome } from './outcome.tsx';
import { statusLabel } from './status.ts';

export interface ThreadProps {
  note: NoteCard;
  /** The half-typed reply. Its owner keeps it, so that it outlasts this view. */
  reply: string;
  onType(reply: string): void;
  onAnswer(action: PersonAnswer['action'], message?: string): void;
  loadPicture: LoadPicture;
  /** Shown under the messages. */
  children?: ComponentChildren;
}

/** A note's conversation, and the person's ways to answer it. */
export function Thread({ note, reply, onType, onAnswer, loadPicture, children }: ThreadProps): JSX.Element {
  const list = useRef<HTMLOListElement>(null);
  const settled = isSettled(note);
  const message = reply.trim();
  useLayoutEffect(() => {
    // Also when the list shrinks, as it does when pictures arrive.
    const showLatest = new ResizeObserver(() => list.current?.scrollTo(0, list.current.scrollHeight));
    if (list.current) showLatest.observe(list.current);
    return () => showLatest.disconnect();
  }, [note.thread.length]);

  function onKeyDown(event: KeyboardEvent): void {
    if (!isSendKey(event)) return;
    event.preventDefault();
    if (message) onAnswer('reply', message);
  }

  return (
    <div class="thread">
      <div class="row" data-status={note.status}>
        <span class="dot" />
        <b>{statusLabel(note)}</b>
        <span class="grow muted">
          Note {note.id} · {note.subject}
        </span>
      </div>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: a list that scrolls must be reachable by keyboard */}
      <ol ref={list} tabIndex={0} aria-label="Messages">
        <li>
          <small>You</small>
          {note.comment}
        </li>
        {note.thread.map((entry) => (
          <li key={entry.at} class={entry.from}>
            <small>{entry.agent ?? 'You'}</small>
            {entry.message || `Marked it ${entry.status}.`}
          </li>
        ))}
      </ol>
      <Outcome note={note} load={loadPicture} />
      {children}
      <textarea
        aria-label="Reply"
        rows={1}
        placeholder={note.status === 'question' ? 'Answer…' : settled ? 'Not right? Say why…' : 'Add more…'}
        value={reply}
        onInput={(event) => onType(event.currentTarget.value)}
        onKeyDown={onKeyDown}
      />
      <div class="row">
        {!settled && (
          <button type="button" class="muted" onClick={() => onAnswer('dismiss')}>
            Withdraw
          </button>
        )}
        <span class="grow" />
        <button
          type="button"
          class={message || !settled ? 'primary' : ''}
          disabled={!message && !settled}
          onClick={() => onAnswer('reply', message || 'This is not right yet.')}
        >
          {settled ? 'Reopen' : 'Reply'}
        </button>
        {settled && !note.accepted && (
          <button type="button" class={message ? '' : 'primary'} onClick={() => onAnswer('accept')}>
            Accept
          </button>
        )}
      </div>
    </div>
  );
}

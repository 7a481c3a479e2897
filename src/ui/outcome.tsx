import type { JSX } from 'preact';
import { useEffect, useRef } from 'preact/hooks';
import type { PictureKind } from '../protocol/drive-calls.ts';
import type { Picture } from '../protocol/link-calls.ts';
import type { Check, NoteCard } from '../protocol/note.ts';
import { fromBase64 } from './bytes.ts';

export type LoadPicture = (which: PictureKind) => Promise<Picture | undefined>;

const SHOWN_CHANGES = 3;
const VERDICTS: Record<Check['verdict'], [status: string, words: string]> = {
  changed: ['done', 'The page changed'],
  unchanged: ['question', 'The page did not change'],
  unknown: ['dismissed', 'Could not check the page'],
};
const CAPTIONS: Record<PictureKind, string> = { before: 'Before', after: 'After', reference: 'Reference' };

/** On a canvas, since the page's CSP may allow no image of ours. */
function Figure({ which, load, revision }: { which: PictureKind; load: LoadPicture; revision: number }): JSX.Element {
  const canvas = useRef<HTMLCanvasElement>(null);
  useEffect(() => {
    load(which)
      .then(async (picture) => {
        const bitmap = await createImageBitmap(new Blob([fromBase64(picture?.data ?? '')]));
        if (!canvas.current) return;
        Object.assign(canvas.current, { width: bitmap.width, height: bitmap.height });
        canvas.current.getContext('2d')?.drawImage(bitmap, 0, 0);
      })
      // The thread is whole without it.
      .catch(() => {});
  }, [which, revision]);
  return (
    <figure>
      <figcaption>{CAPTIONS[which]}</figcaption>
      <canvas ref={canvas} height={40} role="img" aria-label={`${CAPTIONS[which]} picture`} />
    </figure>
  );
}

/** What the check found, with the note's pictures. */
export function Outcome({ note, load }: { note: NoteCard; load: LoadPicture }): JSX.Element {
  const { check, pictures = [], thread } = note;
  const shown = (['reference', 'before', 'after'] as const).filter(
    (which) => pictures.includes(which) && (check || which === 'reference'),
  );
  const [status, words] = check ? VERDICTS[check.verdict] : [];
  return (
    <>
      {shown.length > 0 && (
        <div class="pictures">
          {shown.map((which) => (
            <Figure key={which} which={which} load={load} revision={thread.length} />
          ))}
        </div>
      )}
      {check && (
        <div class="verdict">
          <p class="row" data-status={status}>
            <span class="dot" />
            <b>{words}</b>
          </p>
          {check.reason && <p class="muted">{check.reason}</p>}
          {check.changes.slice(0, SHOWN_CHANGES).map(({ what, before, after }) => (
            <p key={what} class="change muted" title={`${before} → ${after}`}>
              {what}: {before} → {after}
            </p>
          ))}
          {check.errors.map((error) => (
            <p key={error} class="grow fault" title={error}>
              {error}
            </p>
          ))}
        </div>
      )}
    </>
  );
}

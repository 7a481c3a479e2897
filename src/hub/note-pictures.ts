import type { PictureKind } from '../protocol/drive-calls.ts';
import { DeixisError } from '../protocol/errors.ts';
import type { Picture } from '../protocol/link-calls.ts';
import { decodePicture, PictureStore } from '../store/picture-store.ts';
import type { Hub } from './hub.ts';

export function attachPicture(hub: Hub, id: number, which: PictureKind, base64: string): void {
  hub.pictures.saveForNote(id, which, decodePicture(base64));
  const note = hub.notes.get(id);
  hub.notes.commit({ ...note, pictures: [...new Set([...(note.pictures ?? []), which])] });
}

export function notePicture(hub: Hub, id: number, which: PictureKind): Picture {
  hub.notes.get(id);
  const picture = hub.pictures.read(PictureStore.nameOf(id, which));
  if (!picture)
    throw new DeixisError(
      'not_found',
      `Note ${id} has no ${which} picture.`,
      'Take a screenshot of its target in its place.',
    );
  return picture;
}

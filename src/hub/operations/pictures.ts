import * as z from 'zod';
import { oneLine } from '../../core/text.ts';
import { PICTURE_KINDS } from '../../protocol/drive-calls.ts';
import { DeixisError } from '../../protocol/errors.ts';
import type { Picture } from '../../protocol/link-calls.ts';
import { apiBase } from '../../store/address.ts';
import { PictureStore } from '../../store/picture-store.ts';
import { notePicture } from '../note-pictures.ts';
import { Bytes, type Context, operation } from '../operation.ts';
import { noteId, selector } from './fields.ts';

const SCREENSHOT_TIMEOUT_MS = 30_000;

interface Taken {
  name: string;
  filePath: string;
  caption: string;
}

function asBytes({ mimeType, data }: Picture): Bytes {
  return new Bytes(mimeType, Buffer.from(data, 'base64'));
}

function picturesOfNote({ hub }: Context, id: number): Taken[] {
  const kinds = hub.notes.get(id).pictures ?? [];
  if (kinds.length === 0)
    throw new DeixisError('not_found', `Note ${id} has no picture.`, 'Pass a selector in its place.');
  return kinds.map((which) => {
    const name = PictureStore.nameOf(id, which);
    return { name, filePath: hub.pictures.pathOf(name), caption: `Note ${id}, ${which}` };
  });
}

const takeScreenshot = operation({
  summary: 'Takes a masked WebP picture of the viewport or an element, both sides under 2,000 px.',
  rest: 'POST /screenshot',
  page: true,
  readOnly: true,
  input: z.object({
    type: z.enum(['viewport', 'element']).optional(),
    selector: selector.optional(),
    quality: z.number().min(0).max(100).optional().describe('From 0 to 1, or a percentage'),
  }),
  async run(context, { type, selector, quality }) {
    if (type === 'element' && !selector)
      throw new DeixisError('bad_input', 'An element screenshot needs a selector.', 'Pass `selector`.');
    const { hub } = context;
    const tab = await context.tab();
    const view = {
      selector: type === 'viewport' ? undefined : selector,
      quality: quality && quality > 1 ? quality / 100 : quality,
    };
    const { data, width, height, missing } = await tab.call('screenshot', view, SCREENSHOT_TIMEOUT_MS);
    const name = hub.pictures.saveScreenshot(data);
    const url = `${apiBase(hub.address)}/screenshots/${name}`;
    return { success: true, filePath: hub.pictures.pathOf(name), url, name, width, height, missing, tab: tab.id };
  },
});

export const pictureOperations = {
  takeScreenshot,

  getScreenshot: operation({
    summary: 'Gives a screenshot; the last 200 are kept.',
    rest: 'GET /screenshots/:name',
    readOnly: true,
    input: z.object({ name: z.string() }),
    run({ hub }, { name }) {
      const picture = hub.pictures.read(name);
      if (!picture) throw new DeixisError('not_found', 'There is no such screenshot.', 'Take another.');
      return asBytes(picture);
    },
  }),

  noteImage: operation({
    summary: "Gives a note's picture.",
    rest: 'GET /notes/:id/image',
    readOnly: true,
    input: z.object({ id: noteId, which: z.enum(PICTURE_KINDS).default('before') }),
    async run({ hub }, { id, which }) {
      await hub.evidence.complete(id);
      return asBytes(notePicture(hub, id, which));
    },
  }),

  screenshot: operation({
    summary: "A masked picture of the viewport or an element; or a note's own pictures.",
    tool: { positional: 'selector' },
    page: true,
    readOnly: true,
    input: z.object({ selector: selector.optional(), note: noteId.optional() }),
    async run(context, { selector, note }) {
      if (note) {
        await context.hub.evidence.complete(note);
        const pictures = picturesOfNote(context, note);
        return { success: true, filePath: pictures[0]?.filePath, pictures };
      }
      const shot = await takeScreenshot.run(context, { selector });
      const missing = shot.missing.length > 0 ? `, without ${oneLine(shot.missing.join(', '), 400)}` : '';
      const caption = `Tab ${shot.tab}, ${shot.width}×${shot.height}${missing}`;
      return { ...shot, pictures: [{ name: shot.name, filePath: shot.filePath, caption }] };
    },
    text: ({ pictures }, { hub }) => ({
      text: pictures.map(({ caption, filePath }) => `${caption}: ${filePath}`).join('\n'),
      pictures: pictures.flatMap(({ name }) => hub.pictures.read(name) ?? []),
    }),
  }),
};

import { basename } from 'node:path';
import launchEditor from 'launch-editor';
import guessEditor from 'launch-editor/guess.js';
import { DeixisError } from '../protocol/errors.ts';
import type { Position } from '../protocol/target.ts';
import type { Hub } from './hub.ts';
import type { Tab } from './tab.ts';

/** The hub has no terminal to show these in. */
const TERMINAL_EDITOR = /^(n?vim?|nano|pico|micro|hx|kak|joe|ed)(\.exe)?$/;
const MIN_GAP_MS = 500;
const NAME_AN_EDITOR = 'Set LAUNCH_EDITOR, to `code` for instance, and restart Deixis.';

let lastOpenedAt = 0;

/**
 * Opens a place of the tab's selection. `label` only chooses among those places, which have been checked against
 * the disk, so a page can name no path of its own.
 */
export async function openInEditor(hub: Hub, tab: Tab, label: string): Promise<void> {
  const kept = await hub.selections.of(tab).single;
  const { source, usedAt = [] } = kept ? hub.resolver.cite(kept).target : {};
  const places: Position[] = [...(source ? [source] : []), ...usedAt];
  const shown = label.replace(/^in /, '');
  const place =
    places.find(({ file, line }) => `${basename(file)}:${line}` === shown) ??
    places.find(({ file }) => basename(file) === shown.replace(/:\d+$/, '')) ??
    places[0];
  const path = place && hub.resolver.files.permit(place.file);
  if (!place || !path) throw new DeixisError('not_found', 'The source of this element is unknown.', 'Reload the page.');
  if (Date.now() - lastOpenedAt < MIN_GAP_MS) return;
  lastOpenedAt = Date.now();
  const [editor] = guessEditor();
  if (!editor) throw new DeixisError('not_found', 'No editor is running.', NAME_AN_EDITOR);
  if (TERMINAL_EDITOR.test(basename(editor)))
    throw new DeixisError('bad_input', `${basename(editor)} needs a terminal.`, NAME_AN_EDITOR);
  launchEditor(`${path}:${place.line}:${place.column}`, (_file: string, cause: string | null) =>
    tab.tell('toast', {
      message: `The editor did not open ${cause ?? ''}. ${NAME_AN_EDITOR}`,
      status: 'error',
      agent: 'Deixis',
    }),
  );
}

import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { ViewProps } from './panel.tsx';

const IS_APPLE = /Mac|iP/.test(navigator.platform);
const COMMAND = IS_APPLE ? '⌘' : 'Ctrl';

const KEYS: Record<string, [does: string, keys: string][]> = {
  Pointing: [
    ['Select', 'click Enter'],
    ['Add or remove', `${COMMAND}+click Space`],
    ['Clear the selection', 'Alt+click'],
    ['An area, or text', 'drag'],
    ['Parent, child, siblings', '↑ ↓ ← →'],
    ['The whole page', 'N'],
    ['List the notes', 'L'],
  ],
  Writing: [
    ['Send', 'Enter'],
    ['New line', 'Shift+Enter'],
    ['Hold for a batch', `${COMMAND}+Enter`],
    ['Step back', 'Esc'],
  ],
};

/** A plain letter would be taken from every field of the page. */
function hotkeyOf(event: KeyboardEvent): string | undefined {
  const key = /^[a-z\d]+$/i.test(event.key) ? event.key : event.code.replace(/^(Key|Digit)/, '');
  const held = (['Ctrl', 'Alt', 'Meta', 'Shift'] as const).filter((name) => event[`${name.toLowerCase() as 'alt'}Key`]);
  const usable =
    /^F\d+$/.test(key) || (held.some((name) => name !== 'Shift') && !/^(Control|Alt|Meta|Shift)/.test(key));
  return usable ? [...held, key.length === 1 ? key.toUpperCase() : key].join('+') : undefined;
}

/** The keys, and the person's settings. */
export function KeysView({ overlay }: ViewProps): JSX.Element {
  const { pill } = overlay;
  const [recording, setRecording] = useState(false);

  function record(event: KeyboardEvent): void {
    const hotkey = recording && hotkeyOf(event);
    if (!hotkey) return;
    event.preventDefault();
    event.stopPropagation();
    overlay.hotkey = hotkey;
    overlay.ownHotkey.set(hotkey);
    setRecording(false);
    overlay.render();
  }

  function nextCorner(): void {
    const { x, y, width, height } = pill.element.getBoundingClientRect();
    const [right, low] = [x + width / 2 > innerWidth / 2, y + height / 2 > innerHeight / 2];
    pill.moveTo([Number(!low), Number(right)]);
    overlay.render();
  }

  function toggleHiding(): void {
    pill.hiding.set(!pill.hiding.get());
    overlay.render();
  }

  return (
    <>
      <div class="row setting">
        <span class="grow">Start and stop pointing</span>
        <button
          type="button"
          class="outlined"
          title="Change the hotkey"
          onClick={() => setRecording(!recording)}
          onKeyDown={record}
          onBlur={() => setRecording(false)}
        >
          {recording ? 'Press the new keys…' : `${overlay.hotkey} · Change`}
        </button>
      </div>
      {Object.entries(KEYS).map(([title, rows]) => (
        <section key={title}>
          <h2>{title}</h2>
          <dl>
            {rows.map(([does, keys]) => (
              <div key={does} class="row">
                <dt class="grow">{does}</dt>
                <dd class="row">
                  {keys.split(' ').map((key) => (
                    <kbd key={key}>{key}</kbd>
                  ))}
                </dd>
              </div>
            ))}
          </dl>
        </section>
      ))}
      <div class="row setting">
        <span class="grow">The pill</span>
        <button type="button" class="outlined" title="To the next corner. It can be dragged too." onClick={nextCorner}>
          Move
        </button>
        <button
          type="button"
          class="outlined"
          title={`In this tab. ${overlay.hotkey} shows it while you point.`}
          onClick={toggleHiding}
        >
          {pill.hiding.get() ? 'Show' : 'Hide'}
        </button>
      </div>
    </>
  );
}

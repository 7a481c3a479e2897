import type { JSX } from 'preact';
import { MAX_COMMENT_CHARS } from '../../protocol/constants.ts';
import { IconButton } from '../../ui/icon.tsx';
import { isSendKey } from '../../ui/keys.ts';
import { h } from '../elements.ts';

export const PROPERTIES = {
  text: 'Text',
  color: 'Colour',
  'background-color': 'Fill',
  'font-size': 'Size',
  padding: 'Padding',
  margin: 'Margin',
  gap: 'Gap',
  'border-radius': 'Radius',
};

interface AdjusterProps {
  /** How the element is, for each property on offer. */
  before: ReadonlyMap<string, string>;
  values: ReadonlyMap<string, string>;
  /** Undefined goes back to how it was. */
  onSet(property: string, value: string | undefined): void;
  onSubmit(event: KeyboardEvent): void;
}

/** Moves every length in a value such as `8px 16px`. Only a margin can be negative. */
function nudged(value: string, by: number, property: string): string {
  const least = property === 'margin' ? -Infinity : 0;
  return value.replace('normal', '0px').replace(/(-?[\d.]+)([a-z%]*)/g, (_all, number: string, unit: string) => {
    const moved = Number(number) + (unit.endsWith('em') ? by / 16 : by);
    return `${Number(Math.max(moved, least).toFixed(4))}${unit || 'px'}`;
  });
}

/** A colour input knows only `#rrggbb`, and a page may use any notation. */
function toHex(colour: string): string {
  const context = h('canvas', { width: '1', height: '1' }).getContext('2d', { willReadFrequently: true });
  if (!context) return '#000000';
  for (const fillStyle of ['#fff', colour]) Object.assign(context, { fillStyle }).fillRect(0, 0, 1, 1);
  const channels = [...context.getImageData(0, 0, 1, 1).data].slice(0, 3);
  return `#${channels.map((channel) => channel.toString(16).padStart(2, '0')).join('')}`;
}

function Field({ property, before, values, onSet, onSubmit }: AdjusterProps & { property: string }): JSX.Element {
  const name = PROPERTIES[property as keyof typeof PROPERTIES];
  const isColour = property.endsWith('color');
  const isLength = !isColour && property !== 'text';
  const was = before.get(property) ?? '';
  const value = values.get(property) ?? (isColour && was.startsWith('rgb(') ? toHex(was) : was);
  const nudge = (by: number): void => onSet(property, nudged(value, by, property));
  const type = (event: { currentTarget: HTMLInputElement }): void => onSet(property, event.currentTarget.value);

  function onKeyDown(event: KeyboardEvent): void {
    const direction = isLength ? ['ArrowDown', '', 'ArrowUp'].indexOf(event.key) : -1;
    if (direction >= 0) nudge((direction - 1) * (event.shiftKey ? 10 : 1));
    else if (isSendKey(event)) onSubmit(event);
    else return;
    event.preventDefault();
  }

  return (
    <div class={values.has(property) ? 'field row changed' : 'field row'}>
      <label for={`adjust-${property}`}>{name}</label>
      <input
        id={`adjust-${property}`}
        value={value === 'rgba(0, 0, 0, 0)' ? 'transparent' : value}
        maxLength={MAX_COMMENT_CHARS}
        aria-invalid={property !== 'text' && !CSS.supports(property, value)}
        spellcheck={false}
        autocomplete="off"
        onInput={type}
        onKeyDown={onKeyDown}
      />
      {values.has(property) && (
        <IconButton
          title={`Undo ${name}`}
          shape="M3 6h6.5a3.5 3.5 0 0 1 0 7H6M5.5 3.5 3 6l2.5 2.5"
          onClick={() => onSet(property, undefined)}
        />
      )}
      {isColour && <input type="color" aria-label={`${name} swatch`} value={toHex(value)} onInput={type} />}
      {isLength && <IconButton title={`Less ${name}`} shape="M4.5 8h7" onClick={() => nudge(-1)} />}
      {isLength && <IconButton title={`More ${name}`} shape="M4.5 8h7M8 4.5v7" onClick={() => nudge(1)} />}
    </div>
  );
}

/** Show rather than tell: fields that change the element as they are typed in. */
export function Adjuster(props: AdjusterProps): JSX.Element {
  return (
    <div class="adjuster">
      {[...props.before.keys()].map((property) => (
        <Field key={property} property={property} {...props} />
      ))}
    </div>
  );
}

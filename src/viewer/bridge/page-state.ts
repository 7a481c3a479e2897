import type { PageState } from '../frame-messages.ts';

type Control = HTMLInputElement & HTMLSelectElement & HTMLDetailsElement;

const CONTROLS = 'input,textarea,select,details,button,a[href],summary';

/** By id, or else by what it is called and its place among those called the same. */
function keyed(): Map<string, Control> {
  const found = new Map<string, Control>();
  const counts = new Map<string, number>();
  for (const element of document.querySelectorAll<Control>(CONTROLS)) {
    const said = element.matches('details,summary,button,a') ? element.textContent?.trim().slice(0, 20) : '';
    const names = ['type', 'name', 'aria-label', 'placeholder'].map((name) => element.getAttribute(name));
    const name = element.id ? `#${element.id}` : [element.localName, ...names, said].join('|');
    counts.set(name, (counts.get(name) ?? 0) + 1);
    found.set(`${name}@${counts.get(name)}`, element);
  }
  return found;
}

/** Undefined if it is as the file has it, so that a new default shows. */
function changedValue(control: Control): PageState['controls'][string] | undefined {
  if (control.localName === 'details') return control.open;
  if (control.localName === 'select') {
    const options = [...control.options];
    const initial = options.some((option) => option.defaultSelected || control.multiple) ? undefined : options[0];
    const changed = options.some((option) => option.selected !== (option.defaultSelected || option === initial));
    return changed ? [...control.selectedOptions].map(({ value }) => value) : undefined;
  }
  if (!control.matches('input:not([type=file]),textarea')) return undefined;
  if (/^(checkbox|radio)$/.test(control.type))
    return control.checked === control.defaultChecked ? undefined : control.checked;
  return control.value === control.defaultValue ? undefined : control.value;
}

/** Elements with an id that the person has scrolled. Asking every element would cost a layout of each. */
const scrolled = new Set<Element>();
addEventListener('scroll', ({ target }) => (target as Element).id && scrolled.add(target as Element), true);

export function captureState(): PageState {
  const state: PageState = { scroll: [scrollX, scrollY], controls: {}, scrollers: {} };
  for (const [key, control] of keyed()) {
    const value = changedValue(control);
    if (value !== undefined) state.controls[key] = value;
    if (control === document.activeElement && document.hasFocus()) state.focused = key;
  }
  for (const { id, scrollLeft, scrollTop, isConnected } of scrolled)
    if (isConnected) state.scrollers[id] = [scrollLeft, scrollTop];
  return state;
}

export function controlsNow(): Set<Element> {
  return new Set(document.querySelectorAll(CONTROLS));
}

/** Puts it back, on every control but those that have `survived` and so still have theirs. */
export function restoreState({ controls, scrollers, focused }: PageState, survived = new Set<Element>()): void {
  for (const [key, control] of keyed()) {
    if (survived.has(control)) continue;
    const value = controls[key];
    if (key === focused) control.focus({ preventScroll: true });
    if (value === undefined) continue;
    if (Array.isArray(value))
      for (const option of control.options ?? []) option.selected = value.includes(option.value);
    else if (typeof value === 'string') control.value = value;
    else control[control.localName === 'details' ? 'open' : 'checked'] = value;
    // So that the artifact's filters and totals follow.
    if (control.localName !== 'details')
      for (const type of ['input', 'change']) control.dispatchEvent(new Event(type, { bubbles: true }));
  }
  for (const [id, [left, top]] of Object.entries(scrollers))
    document.getElementById(id)?.scrollTo({ left, top, behavior: 'instant' });
}

// What leaves the frame about one interaction. It is read through the page client's masking.

import { hintOf } from '../../core/hints.ts';
import { isSecretName, maskClip } from '../../core/mask.ts';
import { clip } from '../../core/text.ts';
import { nameOf, roleOf } from '../../page/naming.ts';
import { isWithheld, safeText } from '../../page/privacy.ts';
import { newKey } from '../../page/runtime.ts';
import { ancestorsOf, childrenOf } from '../../page/tree.ts';
import { withoutTyped } from '../../page/typed.ts';
import type { Interaction } from '../../protocol/artifact.ts';
import { PRIVATE_ATTRIBUTE } from '../../protocol/constants.ts';
import { STAMP_ATTRIBUTE } from '../../protocol/stamp.ts';
import { findView } from './views.ts';

export const CHOICE = 'select,input:is([type=checkbox],[type=radio],[type=range])';
const PRIVATE = `[${PRIVATE_ATTRIBUTE}]`;

/** A page may show what was typed elsewhere, as a list shows a new item. */
function safe(text: string, max: number): string {
  return maskClip(withoutTyped(text), max);
}

/** A form's hint is for its submit, and not for every click inside it. */
export function hintAt(element: Element, type: Interaction['type']): Interaction['hint'] {
  const carriers = [element, ...ancestorsOf(element)].filter((each) => type === 'submit' || each.localName !== 'form');
  const hint = carriers.map((each) => hintOf((name) => each.getAttribute(name))).find(Boolean);
  if (!hint) return null;
  return { target: clip(hint.target, 200), request: safe(hint.request, 500), missing: !findView(hint.target) };
}

function wordAt({ clientX, clientY, detail }: MouseEvent, element: Element): string | null {
  const caret = detail > 0 ? document.caretPositionFromPoint?.(clientX, clientY) : null;
  const node = caret?.offsetNode;
  if (!caret || !(node instanceof Text) || !element.contains(node) || isWithheld(node.parentElement)) return null;
  const before = /\S{0,60}$/.exec(node.data.slice(Math.max(0, caret.offset - 60), caret.offset));
  const run = `${before?.[0]}${/^\S{0,60}/.exec(node.data.slice(caret.offset))?.[0]}`;
  const word = run.replace(/^[^\p{L}\p{N}]+|[^\p{L}\p{N}]+$/gu, '');
  // One word of an address or a card number has no shape of its own to be known by, so it is judged in its text.
  const around = node.data.slice(Math.max(0, caret.offset - 500), caret.offset + 500);
  const count = (text: string): number => text.split(word).length;
  return word && count(safe(around, 2000)) === count(around) ? word : null;
}

function choiceOf(control: HTMLInputElement & HTMLSelectElement): string {
  return control.localName === 'select'
    ? [...control.selectedOptions].map(({ label }) => label).join(', ')
    : control.value;
}

function fieldsOf(form: HTMLFormElement): { name: string; value: string }[] {
  return [...form.querySelectorAll<HTMLInputElement & HTMLSelectElement>('input,textarea,select')]
    .filter(
      (field) => !/^(hidden|password|file|button|submit|reset|image)$/.test(field.type) && !field.closest(PRIVATE),
    )
    .filter((field) => !/^(checkbox|radio)$/.test(field.type) || field.checked)
    .slice(0, 20)
    .map((field) => {
      const name = field.name || field.id || nameOf(field);
      const isSecret = isSecretName(name) || /cc-|password|one-time/.test(field.autocomplete);
      return { name: maskClip(name, 60), value: isSecret ? '[secret]' : maskClip(choiceOf(field), 1000) };
    });
}

function controlOf(element: Element, hinted: boolean): Interaction['control'] {
  if (element instanceof HTMLFormElement) return { type: 'form', fields: hinted ? fieldsOf(element) : undefined };
  if (!element.matches('input,select,textarea,button')) return null;
  const control = element as HTMLInputElement & HTMLSelectElement;
  if (!element.matches(CHOICE) || element.closest(PRIVATE)) return { type: control.type };
  const checked = /^(checkbox|radio)$/.test(control.type) ? control.checked : undefined;
  return { type: control.type, value: safe(choiceOf(control), 200), checked };
}

function stepOf(element: Element): string {
  // A form's fields shadow its properties, so its id is read as an attribute.
  const id = element.getAttribute('id');
  const twins = childrenOf(element.parentElement).filter(({ localName }) => localName === element.localName);
  return element.localName + (id ? `#${id}` : twins.length > 1 ? `:nth-of-type(${twins.indexOf(element) + 1})` : '');
}

export function describeEvent(event: Event, element: Element, responded: boolean): Interaction {
  const type = event.type as Interaction['type'];
  const lineage = [element, ...ancestorsOf(element)].filter((each) => each !== document.documentElement);
  const hint = type === 'input' ? null : hintAt((event as SubmitEvent).submitter ?? element, type);
  const hidden = lineage.findLastIndex((each) => each.matches(PRIVATE));
  const shown = lineage.slice(Math.max(0, hidden));
  return {
    key: newKey(),
    type,
    anchors: shown
      .filter((each) => each.hasAttribute(STAMP_ATTRIBUTE))
      .slice(0, 6)
      .map((each) => ({
        stamp: clip(each.getAttribute(STAMP_ATTRIBUTE) ?? '', 500),
        id: clip(each.getAttribute('id') ?? '', 200),
      })),
    path: safe(shown.slice(0, 5).reverse().map(stepOf).join(' > '), 200),
    role: roleOf(element),
    // Text is scrubbed before it is cut short: half of a typed value would not be known again.
    name: hidden >= 0 ? '' : safe(nameIn(element, type), 100),
    word: type === 'click' ? wordAt(event as MouseEvent, element) : null,
    control: controlOf(element, !!hint),
    hint,
    viewport: { width: innerWidth, height: innerHeight, scrollY: Math.round(scrollY) },
    responded,
  };
}

function nameIn(element: Element, type: Interaction['type']): string {
  const name = nameOf(element);
  return type === 'click' && (!name || name.endsWith('…')) ? safeText(element, 5000) : name;
}

import { boot } from '../../page/runtime.ts';
import { isOurs } from '../../page/tree.ts';
import type { Interaction } from '../../protocol/artifact.ts';
import { STAMP_ATTRIBUTE } from '../../protocol/stamp.ts';
import { CHOICE, describeEvent, hintAt } from './describe-event.ts';
import { isOnOverlay } from './freeze.ts';
import { post } from './host-link.ts';
import { findView, reveal } from './views.ts';

const CONTROL =
  'a[href],button,input,select,textarea,summary,label,[onclick],[contenteditable],[tabindex]:not([tabindex="-1"]),[role=button],[role=tab],[role=link],[role=switch],[role=checkbox],[role=menuitem],[role=option]';
/** The browser itself responds to these. */
const SELF_RESPONDING =
  'input:not([type=button],[type=submit],[type=image]),textarea,summary,[contenteditable],[popovertarget],[commandfor],[type=reset],[role=tab][aria-selected=true],[aria-pressed=true]';
const RESPONSE_MS = 600;
const SUBMIT_WITHIN_MS = 1000;

/** The control that a click hit. A thing that shows the hand counts, since that is what the person goes by. */
function controlAt(element: Element): Element | undefined {
  return element.closest(CONTROL) ?? (getComputedStyle(element).cursor === 'pointer' ? element : undefined);
}

/** Calls back if the page changes soon after. What also changes by itself, such as a clock, does not count. */
function responseWatcher(): (onResponse: () => void) => void {
  const restless = new WeakMap<Node, number>();
  let waiting: { until: number; onResponse(): void } | undefined;
  new MutationObserver((records) => {
    const now = Date.now();
    const changed = records.filter(({ target, attributeName }) => attributeName !== STAMP_ATTRIBUTE && !isOurs(target));
    if (!waiting || now > waiting.until) for (const { target } of changed) restless.set(target, now);
    else if (changed.some(({ target }) => now - (restless.get(target) ?? 0) > 1500)) {
      waiting.onResponse();
      waiting.onResponse = () => {};
    }
  }).observe(document, { subtree: true, childList: true, attributes: true, characterData: true });
  return (onResponse) => {
    waiting = { until: Date.now() + RESPONSE_MS, onResponse };
  };
}

/** Keeps a link from taking the frame away. Says whether the click has an effect by itself. */
function follow(link: Element, event: Event): boolean {
  const href = (link.getAttribute('href') ?? '').trim();
  if (href.startsWith('#')) return href.length > 1 && !!findView(href.slice(1));
  if (/^javascript:/i.test(href)) return false;
  event.preventDefault();
  const leadsOut = /^(https?|mailto):/i.test(href);
  if (leadsOut && event.isTrusted) post({ type: 'link', url: href });
  return leadsOut;
}

/**
 * Reports what the person does, and nothing that a script does. `isTrusted` cannot tell them apart alone: a script's
 * `checkbox.click()` and `requestSubmit()` cause trusted events. So those must follow real input at the same place.
 */
export function watchPerson(): void {
  const awaitResponse = responseWatcher();
  let real: { element: Element; at: number; spent?: boolean } | undefined;
  let typingIn: Element | undefined;

  function report(event: Event, element: Element, responds: boolean | 'maybe'): Interaction {
    const described = describeEvent(event, element, responds === true);
    if (described.hint?.missing) described.responded = false;
    else if (responds === 'maybe') awaitResponse(() => post({ type: 'responded', key: described.key }));
    post({ type: 'interaction', event: described });
    return described;
  }

  function onClick(event: Event, element: Element): void {
    const link = element.closest('a[href],area[href]');
    const leads = !!link && follow(link, event);
    // A script's click on what the person last touched must not pass for theirs.
    if (!event.isTrusted) return void (real?.element === element && Object.assign(real, { spent: true }));
    real = { element, at: Date.now() };
    const control = controlAt(element) as (HTMLButtonElement & HTMLLabelElement) | undefined;
    const submits = control?.form && /^(submit|image)$/.test(control.type);
    // These are reported as the change or the submit that follows.
    if (submits || control?.control || control?.matches(CHOICE)) return;
    const hint = hintAt(element, 'click');
    const responds = leads || !!hint || !!control?.matches(SELF_RESPONDING) || (control ? 'maybe' : false);
    report(event, control ?? element, responds);
    // After the artifact's own listener, which may have to show it first.
    if (hint && !hint.missing) boot.setTimeout(() => reveal(hint.target));
  }

  function onEdit(event: Event, element: Element): void {
    const isChoice = element.matches(CHOICE);
    const touched = real && !real.spent && (element.contains(real.element) || real.element.contains(element));
    if (!event.isTrusted || !touched || event.type !== (isChoice ? 'change' : 'input') || typingIn === element) return;
    report(event, element, true);
    if (isChoice) return;
    typingIn = element;
    boot.setTimeout(() => {
      typingIn = undefined;
    }, 1000);
  }

  function onSubmit(event: Event, form: Element): void {
    if (form.getAttribute('method')?.toLowerCase() !== 'dialog') event.preventDefault();
    const from = real?.element.closest<HTMLButtonElement>('button,input');
    if (!event.isTrusted || !real || real.spent || Date.now() - real.at > SUBMIT_WITHIN_MS) return;
    if (from?.form !== form && !form.contains(real.element)) return;
    real.spent = true;
    // A hinted form asks a new thing each time, whatever its script shows meanwhile.
    report(event, form, hintAt((event as SubmitEvent).submitter ?? form, 'submit') ? false : 'maybe');
  }

  function onPress(event: Event, element: Element): void {
    if (event.isTrusted) real = { element, at: Date.now() };
  }

  const handlers = {
    pointerdown: onPress,
    keydown: onPress,
    click: onClick,
    input: onEdit,
    change: onEdit,
    submit: onSubmit,
  };
  for (const [type, handle] of Object.entries(handlers)) {
    const listener = (event: Event): void => {
      const [element] = event.composedPath();
      if (element instanceof Element && !isOnOverlay(event)) handle(event, element);
    };
    addEventListener(type, listener, true);
  }
}

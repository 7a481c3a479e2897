import type { EvalOutcome } from '../protocol/drive-calls.ts';
import { MAX_EVAL_RESULT_CHARS } from '../protocol/limits.ts';
import { safeText } from './privacy.ts';
import { scripting } from './scripting.ts';
import { SelectorMaker } from './selector.ts';
import { serialize } from './serialize.ts';
import { isOurs, type Root } from './tree.ts';

const AsyncFunction = (async () => {}).constructor as new (body: string) => () => Promise<unknown>;
const SECRET_FIELD = /password|one-time-code|\bcc-|\b(otp|cv[vc]|card.?n(o|um\w*))\b/i;
/** Shorter values would blank out ordinary text; they are still hidden where they stand alone. */
const MIN_SCRUBBED_CHARS = 4;

/** Trying again would only add another violation to the page's console. */
let cspForbidsStrings = false;

function secretValues(root: Root = document): string[] {
  const values = [...root.querySelectorAll('input')]
    .filter(
      ({ type, autocomplete, name, id, value }) =>
        value && SECRET_FIELD.test(`${type} ${autocomplete} ${name} ${id}`.replaceAll('_', ' ')),
    )
    .map(({ value }) => value);
  for (const frame of root.querySelectorAll<HTMLIFrameElement>('iframe,frame,object'))
    if (frame.contentDocument) values.push(...secretValues(frame.contentDocument));
  // No selector finds a shadow host. This walk is most of an eval's time, so it reads one property of each element.
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_ELEMENT);
  for (let node = walker.nextNode(); node; node = walker.nextNode()) {
    const { shadowRoot } = node as Element;
    if (shadowRoot && !isOurs(node)) values.push(...secretValues(shadowRoot));
  }
  return values;
}

function scrubber(secrets: string[]): (text: string) => string {
  const long = secrets.filter((secret) => secret.length >= MIN_SCRUBBED_CHARS).sort((a, b) => b.length - a.length);
  const forms = long.flatMap((secret) => [
    secret,
    JSON.stringify(secret).slice(1, -1),
    encodeURIComponent(secret.toWellFormed()),
  ]);
  return (text) =>
    secrets.includes(text) ? '[secret]' : forms.reduce((rest, form) => rest.replaceAll(form, '[secret]'), text);
}

async function compile(js: string, module: string | undefined): Promise<(() => Promise<unknown>) | undefined> {
  if (module) return (await import(new URL(module, import.meta.url).href)).default;
  try {
    return cspForbidsStrings ? undefined : new AsyncFunction(js);
  } catch (thrown) {
    if (thrown instanceof SyntaxError) throw thrown;
    cspForbidsStrings = true;
    return undefined;
  }
}

/** Runs an agent's script: a string, or where the page's CSP forbids that, a one-use module of the site. */
export async function evaluate({ js, module }: { js: string; module?: string }): Promise<EvalOutcome> {
  // Before as well as after: the script may clear the field that it has read.
  const secrets = secretValues();
  let scrubAll: ((text: string) => string) | undefined;
  const scrub = (text: string): string => {
    scrubAll ??= scrubber([...secrets, ...secretValues()]);
    return scrubAll(text);
  };
  const changes = new MutationObserver(() => {
    scripting.changedPage = true;
  });
  try {
    const script = await compile(js, module);
    if (!script) return { blocked: true };
    scripting.ran = true;
    changes.observe(document, { subtree: true, childList: true, attributes: true, characterData: true });
    const value = await script();
    const maker = new SelectorMaker();
    const element = (each: Element): object => ({
      tag: each.localName,
      selector: maker.make(each).css,
      text: safeText(each, 100),
    });
    const result = serialize(value, { text: scrub, element, maxDepth: 50, maxValues: MAX_EVAL_RESULT_CHARS / 2 });
    if (JSON.stringify(result).length <= MAX_EVAL_RESULT_CHARS) return { ok: true, result };
    return {
      ok: false,
      error: `The script ran, but its result is over ${MAX_EVAL_RESULT_CHARS} characters. Return less.`,
    };
  } catch (thrown) {
    const error =
      thrown instanceof Error
        ? String(thrown)
        : JSON.stringify(serialize(thrown, { text: String, maxDepth: 3, maxValues: 50 }));
    return { ok: false, error: scrub(error).slice(0, 4000) };
  } finally {
    changes.disconnect();
  }
}

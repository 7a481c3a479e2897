import { MAX_ARTIFACT_BYTES, type Problem } from '../protocol/artifact.ts';
import { errorBody, hasCode } from '../protocol/errors.ts';
import { checkCss } from './check-css.ts';
import { checkScript } from './check-script.ts';
import { ArtifactDocument, attributeOf, type Element, ownText } from './document.ts';
import { externalMessage, isExternal, type Report } from './findings.ts';

const MAX_PROBLEMS = 20;

const FRAMES = /^(iframe|frame|frameset|fencedframe|portal|object|embed|applet)$/;
const LOADED = /^(src|poster|background|manifest|ping|attributionsrc)$/;
const LOADS_HREF = /^(link|script|use|image|feImage)$/;
const IDLE_LINK = /^(canonical|author|license|help|alternate|me)$/i;
const CSS_ATTRIBUTE = /^(style|fill|stroke|filter|mask|clip-path|cursor|marker-(start|mid|end))$/;
const CLASSIC_SCRIPT = /^((text|application)\/(x-)?(java|ecma)script)?$/;
const SECRET_AUTOCOMPLETE = /(^|\s)(cc-[\w-]+|(current|new)-password|one-time-code)(\s|$)/i;
const SECRET_FIELD = /^(pass(word|wd|code|phrase)|cv[vc]2?|iban|(credit|debit)card(number)?|(card|cc)(number|num|no))$/;
const TYPED_INPUT = /^(text|tel|number|search)$/;

function isSecretField(element: Element): boolean {
  const type = attributeOf(element, 'type')?.trim().toLowerCase() ?? 'text';
  const names = ['name', 'id'].map((name) => attributeOf(element, name)?.replace(/[\W_]/g, '').toLowerCase() ?? '');
  return (
    type === 'password' ||
    SECRET_AUTOCOMPLETE.test(attributeOf(element, 'autocomplete') ?? '') ||
    (TYPED_INPUT.test(type) && names.some((name) => SECRET_FIELD.test(name)))
  );
}

/** A candidate's URL runs to the next space, so the commas of a data: URL stay in it. */
function urlsInSrcset(srcset: string): string[] {
  return [...srcset.matchAll(/[\s,]*(\S*[^\s,])(?:,+(?=\s|$)|[^,]*)/g)].map(([, url]) => url ?? '');
}

function checkAttribute(element: Element, name: string, value: string, report: Report): void {
  const tag = element.tagName;
  const loads = (url: string): void => {
    if (isExternal(url)) report('external', externalMessage(`<${tag} ${name}>`, url));
  };
  if (LOADED.test(name) && !FRAMES.test(tag)) loads(value);
  else if (name === 'srcset' || name === 'imagesrcset') urlsInSrcset(value).forEach(loads);
  else if (name === 'href' && LOADS_HREF.test(tag) && !IDLE_LINK.test(attributeOf(element, 'rel') ?? '')) loads(value);
  else if (CSS_ATTRIBUTE.test(name)) checkCss(value, report);
  else if (/^on[a-z]{3,}$/.test(name)) checkScript(value, 'handler', report);
  else if (name === 'href' && /^\s*javascript:/i.test(value)) checkScript(value, 'handler', report);
  else if ((name === 'formaction' || (name === 'action' && tag === 'form')) && !/^#?$/.test(value.trim()))
    report('navigation', `<${tag} ${name}> would leave the page. Remove it, and handle submit in a script.`);
}

function checkContent(element: Element, report: Report): void {
  if (element.tagName === 'style') return checkCss(ownText(element), report);
  const type = attributeOf(element, 'type')?.trim().toLowerCase() ?? '';
  if (type === 'module') checkScript(ownText(element), 'module', report);
  else if (CLASSIC_SCRIPT.test(type)) checkScript(ownText(element), 'classic', report);
  else if (type === 'speculationrules' || (type === 'importmap' && /:\s*"(?!data:)/.test(ownText(element))))
    report('external', `<script type="${type}"> names files to load. Remove it, and put the code in the file.`);
}

function checkElement(element: Element, reportFrom: (line: number | undefined) => Report): void {
  const { tagName: tag, sourceCodeLocation: place } = element;
  const report = reportFrom(place?.startLine);
  if (FRAMES.test(tag)) report('frame', `<${tag}> embeds another document. Write its content in the page itself.`);
  else if (tag === 'base') report('navigation', '<base> redirects every link. Remove it.');
  else if (tag === 'meta' && attributeOf(element, 'http-equiv')?.trim().toLowerCase() === 'refresh')
    report('navigation', '<meta http-equiv="refresh"> would leave the page. Remove it.');
  else if (/^(input|textarea|select)$/.test(tag) && isSecretField(element))
    report('secret', 'This field asks for a password or payment details, which an artifact never does. Remove it.');
  else if (tag === 'script' || tag === 'style') checkContent(element, reportFrom(place?.startTag?.endLine));
  for (const { name, value } of element.attrs)
    checkAttribute(element, name, value, reportFrom((place?.attrs?.[name] ?? place)?.startLine));
}

export interface Validated {
  /** Absent when it is too large to parse. */
  document?: ArtifactDocument;
  problems: Problem[];
}

/** Parses the HTML, CSS and scripts, so that prose and code samples are never mistaken for code. */
export function validateArtifact(bytes: Buffer): Validated {
  const tooLarge = (message: string): Validated => ({ problems: [{ code: 'too_large', message, line: 1 }] });
  if (bytes.length > MAX_ARTIFACT_BYTES)
    return tooLarge(`It is over ${MAX_ARTIFACT_BYTES >> 20} MiB. Shrink its data and pictures, or split it.`);
  const problems: Problem[] = [];
  const enough = new Error('enough');
  const reportFrom =
    (line = 1): Report =>
    (code, message, linesIn = 0) => {
      if (problems.push({ code, message, line: line + linesIn }) === MAX_PROBLEMS) throw enough;
    };
  let document: ArtifactDocument | undefined;
  try {
    document = new ArtifactDocument(bytes);
    if (!/^\s*<!doctype\s+html[\s>]/i.test(document.text))
      reportFrom(1)('incomplete', 'It is not a whole document. Start it with <!doctype html>.');
    for (const element of document.elements) checkElement(element, reportFrom);
  } catch (thrown) {
    if (hasCode(thrown, 'too_large')) return tooLarge(errorBody(thrown).error);
    if (thrown !== enough) throw thrown;
  }
  return { document, problems };
}

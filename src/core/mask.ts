import { clip } from './text.ts';

const SECRET_WORDS =
  /(^|-)(pass(word|wd|code|phrase)?|pwd|secret|token|(api|access|private|secret|licen[sc]e|deixis)-?key|auth(orization)?|credentials?|session(-?id)?|sid|csrf|xsrf|nonce|jwt|otp|sig(nature)?|cookie|ssn|cv[vc]|card-?number)(-|$)|(password|token|secret|sessid)-?$/;
// In a URL these short names carry OAuth codes and API keys; elsewhere they are everyday words.
const SECRET_PARAMETERS = /^(key|code|state|ticket)$/i;

const PIECES = /[A-Z]?[a-z]+|[A-Z]+|\d+/g;
const KNOWN_TOKENS =
  /(?<![\w-])eyJ[\w-]{6,}\.[\w-]{4,}\.[\w-]*|\b(?:[spr]k[-_](?:live|test|proj|ant)[-_]|gh[pousr]_|github_pat_|glpat-|xox[a-z]-|whsec_|AKIA|AIza)[\w-]{8,}|(?<=\bBearer |uthorization: \w+ )[\w.~+/=-]{12,}|\b[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}\b/g;
// The look-behinds start a match only at the start of a run, which keeps long inputs linear.
const LONG_WORD = /(?<![A-Za-z\d])[A-Za-z\d]{20,}(?![A-Za-z\d]|\.[a-z][a-z\d]{1,4}\b)/g;
const HEX_OR_BASE36 = /^(?=.*\d)[\da-f]+$|\d[a-z]+\d+[a-z]+\d/i;
// Base64 has - and _, or + and /. It is taken from its first capital's word on, so that a path before it stays.
const BASE64 = /(?<![A-Za-z\d])[a-z\d]*[A-Z][\w+/-]{22,}(\.[a-z][a-z\d]{1,4}\b)?/g;
const URL_LOGIN = /(?<=\/\/)[^/?#\s]+(?=@)/g;
const EMAIL =
  /(?<![\wÀ-ž.+-])[\wÀ-ž.+-][\wÀ-ž.+'-]{0,63}(?:@|%40)(?!\d+(?:x|\.\d))[\p{L}\d-]{1,63}(?:\.[\p{L}\d-]{1,63}){0,5}\.[a-z]{2,24}\b/giu;
const DIGIT_RUN = /(?<![\w.,$€£¥/-])\+?\(?\d(?:(?:[ .-]|\) ?| \()?\d){8,18}(?![\w/]|[.,:-]\d|[.][a-z]| ?[$€£¥])/g;
const NOT_A_NUMBER_TO_HIDE =
  /^\d{4}-\d\d-\d\d|^\d\d?[.-]\d\d?[.-]\d{4}|^\d+\.\d+$|^(\d+\.){3}\d+$|^\d{1,3}([ .]\d{3})+$|(^| )\d \d( |$)|\.\d* /;
const NAME = /(?<![\w-])([\w-]{3,40})\]?\\?["']?(?:=|(?<=["']):|: ?(?=["'])) ?/g;
/** Put after a secret name. Names are found first, since a harmless one's value can hold a secret one. */
const MARK = '\uffff';
const MARKED_VALUE = /\uffff(?:(")(?:\\.|[^"\\])*|(\\")[^\\]*|(')[^']*|(?![[{])[^\s"'&,;)<>}]+)|(\uffff)/g;

/** Matches text that masking has altered or cut, and that therefore is no longer what the page has. */
export const MASKED = /\[(email|number|token|secret|typed)]|…$/;

export function isSecretName(name: string): boolean {
  return SECRET_WORDS.test(
    name
      .replace(/([a-z\d])([A-Z])/g, '$1-$2')
      .replace(/[\W_]+/g, '-')
      .toLowerCase(),
  );
}

/** Generated strings flip between cases and digits far more often than words run together do. */
export function looksRandom(word: string): boolean {
  const pieces = word.match(PIECES) ?? [];
  return pieces.length > 2 && pieces.length / word.length > 0.3;
}

/** Words have vowels, and the numbers in a name stand between separators. A token is full of pieces that do neither. */
function isToken(run: string): boolean {
  const odd = (run.match(PIECES) ?? []).filter((piece) => !/[aeiouy]/i.test(piece) || !/.[a-z]/.test(piece));
  return odd.length - run.split(/[_/-]+/).length > run.length * 0.13;
}

export function maskTokens(text: string): string {
  return text
    .replace(URL_LOGIN, '[secret]')
    .replace(KNOWN_TOKENS, '[token]')
    .replace(BASE64, (run, extension) => (!extension && isToken(run) ? '[token]' : run))
    .replace(LONG_WORD, (word) => (isToken(word) || HEX_OR_BASE36.test(word) ? '[token]' : word))
    .replace(NAME, (whole, name: string) => (isSecretName(name) ? whole + MARK : whole))
    .replace(MARKED_VALUE, (_whole, double, escaped, single, empty) =>
      empty ? '' : `${double ?? escaped ?? single ?? ''}[secret]`,
    );
}

export function maskText(text: string): string {
  return maskTokens(text)
    .replace(EMAIL, '[email]')
    .replace(DIGIT_RUN, (run) => (NOT_A_NUMBER_TO_HIDE.test(run) ? run : '[number]'));
}

/** Masks before cutting: half a token no longer has a token's shape. */
export function maskClip(text: string, max: number): string {
  return clip(maskText(text.slice(0, max + 500)), max);
}

export function decodeParameter(text: string): string {
  return new URLSearchParams(`v=${text}`).get('v') ?? '';
}

/** `isTyped` names parameters that carry what was typed in a form. */
export function maskUrl(url: string, isTyped?: (name: string, value: string) => boolean): string {
  if (url.startsWith('data:')) return 'data:…';
  const masked = url.replace(/([?&#;])([^=&#?;]+)=([^&#]+)/g, (whole, lead: string, name: string, value: string) => {
    if (isSecretName(decodeParameter(name)) || SECRET_PARAMETERS.test(name)) return `${lead}${name}=[secret]`;
    if (isTyped?.(name, value)) return `${lead}${name}=[typed]`;
    // Encoding hides a shape, and a value can be a URL with parameters of its own.
    const plain = decodeParameter(value).slice(0, 2000);
    const inner = maskUrl(plain);
    return inner === plain ? whole : `${lead}${name}=${inner}`;
  });
  return maskClip(masked, 2000);
}

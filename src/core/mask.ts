import { clip } from './text.ts';

const SECRET_WORDS =
  /(^|-)(pass(word|wd|code|phrase)?|pwd|secret|token|(api|access|private|secret|licen[sc]e|deixis)-?key|auth(orization)?|credentials?|session(-?id)?|sid|csrf|xsrf|nonce|jwt|otp|sig(nature)?|cookie|ssn|cv[vc]|card-?number)(-|$)|(password|token|secret)$/;
// In a URL these short names carry OAuth codes and API keys; elsewhere they are everyday words.
const SECRET_PARAMETERS = /^(key|code|state|ticket)$/i;

const KNOWN_TOKENS =
  /\beyJ[\w-]{6,}\.[\w-]{4,}\.[\w-]*|\b(?:[spr]k[-_](?:live|test|proj|ant)[-_]|gh[pousr]_|github_pat_|glpat-|xox[a-z]-|whsec_|AKIA|AIza)[\w-]{8,}|(?<=\bBearer )[\w.~+/=-]{12,}|\b[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}\b/g;
// The look-behinds start a match only at the start of a run, which keeps long inputs linear.
const LONG_WORD = /(?<![A-Za-z\d])[A-Za-z\d]{20,}(?![A-Za-z\d]|\.[a-z][a-z\d]{1,4}\b)/g;
const EMAIL =
  /(?<![\w.+-])[\w.+-]{1,64}(?:@|%40)(?!\d+(?:x|\.\d))[\p{L}\d-]{1,63}(?:\.[\p{L}\d-]{1,63}){0,5}\.[a-z]{2,24}\b/giu;
const DIGIT_RUN = /(?<![\w.,$€£¥/-])\+?\(?\d(?:(?:[ .-]|\) ?| \()?\d){8,18}(?![\w/]|[.,:-]\d|[.][a-z]| ?[$€£¥])/g;
const NOT_A_NUMBER_TO_HIDE =
  /^\d{4}-\d\d-\d\d|^\d\d?[.-]\d\d?[.-]\d{4}|^\d+\.\d+$|^(\d+\.){3}\d+$|^\d{1,3}([ .]\d{3})+$|(^| )\d \d( |$)|\.\d* /;
const NAMED_VALUE = /(?<![\w-])([\w-]{3,40})(["']?(?:=|(?<=["']):|: ?(?=["'])) ?)("[^"]*"|'[^']*'|[^\s"'&,;)<>}]+)/g;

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
  const pieces = word.match(/[A-Z]?[a-z]+|[A-Z]+|\d+/g) ?? [];
  return pieces.length > 2 && pieces.length / word.length > 0.3;
}

export function maskTokens(text: string): string {
  return text
    .replace(KNOWN_TOKENS, '[token]')
    .replace(LONG_WORD, (word) => (looksRandom(word) || /^(?=.*\d)[\da-f]+$/i.test(word) ? '[token]' : word))
    .replace(NAMED_VALUE, (whole, name: string, sign: string, value: string) => {
      if (!isSecretName(name) || /^[[{]/.test(value)) return whole;
      const mark = /^["']/.test(value) ? value[0] : '';
      return `${name}${sign}${mark}[secret]${mark}`;
    });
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

/** `isTyped` names parameters that carry what was typed in a form. */
export function maskUrl(url: string, isTyped?: (name: string, value: string) => boolean): string {
  if (url.startsWith('data:')) return 'data:…';
  const masked = url
    .replace(/\/\/[^/@\s]*@/, '//[secret]@')
    .replace(/([?&#;])([^=&#?;]+)=([^&#]+)/g, (whole, lead: string, name: string, value: string) => {
      if (isSecretName(name) || SECRET_PARAMETERS.test(name)) return `${lead}${name}=[secret]`;
      return isTyped?.(name, value) ? `${lead}${name}=[typed]` : whole;
    });
  return maskClip(masked, 2000);
}

/** For a selector or a property's value. Only strings and URLs can hold a secret: other numbers are lengths. */
export function maskCss(text: string, max: number, property = ''): string {
  const masked = text
    .slice(0, max + 500)
    .replace(/url\(\s*["']?([^"')]*)["']?\)?|"[^"]*"?|'[^']*'?/g, (whole, url?: string) =>
      url === undefined ? maskText(whole) : `url(${maskUrl(url)})`,
    );
  if (!property.startsWith('--')) return clip(masked, max);
  // A custom property can hold anything, though "token" in its name mostly means a design token.
  const isStyle = /^(#[\da-f]{3,8}|-?[\d.]+[a-z%]{1,4}|[a-z-]+\(.*\))$/i.test(masked);
  return isSecretName(property) && !isStyle ? '[secret]' : clip(isStyle ? masked : maskTokens(masked), max);
}

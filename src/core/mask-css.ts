import { isSecretName, maskText, maskTokens, maskUrl } from './mask.ts';
import { clip } from './text.ts';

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

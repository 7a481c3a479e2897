import { isSecretName, maskTokens } from '../core/mask.ts';
import { clip } from '../core/text.ts';
import { PRIVATE_ATTRIBUTE } from '../protocol/constants.ts';

const EXCERPT_CHARS = 160;

/** Markup can hold what the page's masking withheld: hidden values, secret meta tags and private regions. */
function maskMarkup(code: string): string {
  const privateAt = code.indexOf(PRIVATE_ATTRIBUTE);
  const shown = privateAt < 0 ? code : `${code.slice(0, privateAt + PRIVATE_ATTRIBUTE.length)}…`;
  return shown
    .replace(/<(?:input|meta)\b[^>]*/gi, (tag) => {
      const name = /\bname=["']?([^\s"']+)/i.exec(tag)?.[1] ?? '';
      const secret = /\btype=["']?(hidden|password)/i.test(tag) || isSecretName(name);
      return secret ? tag.replace(/\b(value|content)=("[^"]*"?|'[^']*'?|[^\s{]+)/gi, '$1="[secret]"') : tag;
    })
    .replace(/(?<=[?&](?:key|code|state|ticket)=)[^&"'\s<>{$]+/gi, '[secret]');
}

/** The line as an agent may see it. A long one is shown from the column on. */
export function excerptOf(line: string, column: number): string {
  const from = line.trim().length > EXCERPT_CHARS ? column - 1 : 0;
  return clip(maskTokens(maskMarkup(line.slice(from, from + 2000))).trim(), EXCERPT_CHARS);
}

import type { Cited } from '../core/brief.ts';
import { isSecretName, maskTokens } from '../core/mask.ts';
import { clip } from '../core/text.ts';
import { PRIVATE_ATTRIBUTE } from '../protocol/constants.ts';
import type { Position, Target } from '../protocol/target.ts';
import type { SourceFiles } from './source-files.ts';

const EXCERPT_CHARS = 160;
const MAX_TAG_LINES = 12;
const BARE_USE = /^[^<]*<[\w.:-]+\s*(\/>|><\/)/;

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

/** A tag's line as an agent may see it: a long one from the column on, and with the rest of a tag that runs over several. */
function excerptAt(files: SourceFiles, { file, line, column }: Position): Cited['excerpt'] {
  const [first, ...next] = files.read(file)?.lines.slice(line - 1, line + MAX_TAG_LINES) ?? [];
  if (!first) return undefined;
  const from = first.trim().length > EXCERPT_CHARS ? column - 1 : 0;
  const endsTag = (text: string): boolean => /(?<!=)>/.test(text);
  const rest = endsTag(first.slice(column)) ? [] : next.slice(0, next.findIndex(endsTag) + 1);
  const code = [first.slice(from, from + 2000), ...rest.map((text) => text.trim().slice(0, 2000))].join(' ');
  return { file, line, text: clip(maskTokens(maskMarkup(code)).trim(), EXCERPT_CHARS) };
}

/** The line that best shows a target: the one with more of its words; else its component's use, if that passes anything. */
export function excerptFor({ source, usedAt: [use], text, name, id }: Target, files: SourceFiles): Cited['excerpt'] {
  const written = source ? excerptAt(files, source) : undefined;
  const used = use && excerptAt(files, use);
  if (!used || !written || source?.via === 'ancestor') return used ?? written;
  const words = [text, name, id].join(' ').match(/[\p{L}\d-]{3,}/gu) ?? [];
  const count = (code: string): number => words.filter((word) => code.includes(word)).length;
  const lead = count(used.text) - count(written.text);
  return lead > 0 || (lead === 0 && !BARE_USE.test(used.text)) ? used : written;
}

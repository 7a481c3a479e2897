import { MagicString, type SourceMap } from 'magic-string';
import { STAMP_ATTRIBUTE } from '../../protocol/stamp.ts';
import { encodeStampFile } from '../../protocol/stamp-file.ts';
import { formatUse, type UseStamp } from '../../protocol/use-stamp.ts';
import { LineTable } from '../../source/line-table.ts';
import { jsxTags } from './jsx-tags.ts';
import type { Tag } from './tag.ts';
import { svelteTags, vueTags } from './template-tags.ts';
import { RECORDER, RECORDER_NAME } from './use-recorder.ts';

/** The file that stamps name: its text on disk, which an earlier transform may have changed since. */
export interface Original {
  path: string;
  /** From the project's root. */
  file: string;
  text: string;
  version: string;
}

export interface Stamped {
  code: string;
  map: SourceMap;
  /** Every use of a component, in the order in which they are written. */
  uses: UseStamp[];
}

function tagsOf(text: string, path: string): Tag[] {
  try {
    return (path.endsWith('.vue') ? vueTags : path.endsWith('.svelte') ? svelteTags : jsxTags)(text, path);
  } catch {
    // The framework's own compiler will report what is wrong with it.
    return [];
  }
}

/** For each tag of changed code, the same tag in the original; none where that cannot be told. */
function pair(tags: Tag[], code: string, { text, path }: Original): (Tag | undefined)[] {
  const originals = tagsOf(text, path);
  const wording = (source: string, tag: Tag): string => source.slice(tag.start, tag.attributeAt).replace(/[\s'"]/g, '');
  if (originals.length === tags.length && tags.every(({ name }, index) => name === originals[index]?.name))
    return originals;
  const group = (all: Tag[], source: string): Map<string, Tag[]> => {
    const groups = new Map<string, Tag[]>();
    for (const tag of all) groups.get(wording(source, tag))?.push(tag) ?? groups.set(wording(source, tag), [tag]);
    return groups;
  };
  const [before, after] = [group(originals, text), group(tags, code)];
  const pairs = new Map<Tag, Tag | undefined>();
  for (const [words, alike] of after) {
    const earlier = before.get(words);
    if (earlier?.length === alike.length) for (const [index, tag] of alike.entries()) pairs.set(tag, earlier[index]);
  }
  return tags.map((tag) => pairs.get(tag));
}

/** Stamps a JSX, Vue or Svelte module. No line moves. Undefined if there is nothing to stamp, or it does not parse. */
export function stampModule(code: string, original: Original): Stamped | undefined {
  const { path, file, text, version } = original;
  const tags = tagsOf(code, path);
  if (tags.length === 0) return undefined;
  const written = code === text ? tags : pair(tags, code, original);
  const lines = new LineTable(text);
  const encoded = encodeStampFile(file);
  const edited = new MagicString(code);
  const uses: UseStamp[] = [];
  let records = false;
  for (const [index, tag] of tags.entries()) {
    const source = written[index];
    if (!source) continue;
    const { line, column } = lines.pointAt(source.start);
    const stamp = `${encoded}:${line}:${column}@${version}`;
    if (tag.isDom) {
      edited.appendLeft(tag.attributeAt, ` ${STAMP_ATTRIBUTE}="${stamp}"`);
      continue;
    }
    const scope = source.jsx?.scope?.map((offset) => lines.pointAt(offset).line) as UseStamp['scope'];
    const use = { stamp, name: tag.name, scope };
    uses.push(use);
    if (tag.jsx) {
      const [open, close] = tag.jsx.needsBraces ? ['{', '}'] : [' ', ''];
      edited.appendRight(tag.start, `${open}${RECORDER_NAME}(`);
      edited.prependLeft(tag.jsx.end, `, "${formatUse(use)}")${close}`);
      records = true;
    } else if (path.endsWith('.vue')) {
      // Vue reserves this name, so it is neither a prop nor an attribute that falls through.
      edited.appendLeft(tag.attributeAt, ` ref_key="${formatUse(use)}"`);
    }
  }
  if (records) edited.append(RECORDER);
  const map = edited.generateMap({ source: path, includeContent: true, hires: 'boundary' });
  return { code: edited.toString(), map, uses };
}

import { basename } from 'node:path';
import * as z from 'zod';
import { DeixisError } from '../protocol/errors.ts';
import { type Mark, mark, type Position } from '../protocol/target.ts';
import type { Resolver } from '../source/resolver.ts';
import type { Tab } from './tab.ts';

/** No CSS selector looks like this, since a pseudo-class cannot start with a digit. */
const PLACE = /^(.+\.\w+):(\d+)(?::(\d+))?$/;

export interface WantedPlace {
  file: string;
  line: number;
  column?: number;
}

export function parsePlace(query: string): WantedPlace | undefined {
  const [, file, line, column] = PLACE.exec(query.trim()) ?? [];
  return file ? { file, line: Number(line), column: column ? Number(column) : undefined } : undefined;
}

/** A line with no tag of its own may go on with the attributes or the text of the last tag before it. */
function continues({ line, column }: Position, lines: string[], wanted: number): boolean {
  const between = [lines[line - 1]?.slice(column), ...lines.slice(line, wanted)].join('\n');
  const [last = ''] = between.split('\n').slice(-1);
  return (
    line < wanted &&
    !!last.trim() &&
    !/<[\w/]|\/>/.test(between.slice(0, between.length - last.length)) &&
    !/<\w/.test(last)
  );
}

/** The marks in a tab that stand for a place, which is counted in the file as it is now. */
export async function marksAt(resolver: Resolver, tab: Tab, wanted: WantedPlace): Promise<string[]> {
  const name = wanted.file.replaceAll('\\', '/');
  const known = resolver.files.read(name)?.file;
  const offered = z.array(z.string()).parse(await tab.call('marksIn', { stem: basename(name).replace(/\.\w+$/, '') }));
  const found = await Promise.all(
    offered.map(async (json) => {
      const each: Mark = mark.parse(JSON.parse(json));
      const position = each.stamp ? resolver.position(each.stamp, each.name) : await resolver.runtime(tab, each);
      // The hover label shows only a file's name, so an end of the path will do.
      const isWanted = position && (known ? position.file === known : position.file.endsWith(`/${name}`));
      return isWanted ? [{ json, position }] : [];
    }),
  ).then((all) => all.flat());
  const files = [...new Set(found.map(({ position }) => position.file))];
  if (files.length > 1)
    throw new DeixisError('bad_input', `${name} could be ${files.slice(0, 5).join(' or ')}.`, 'Give the whole path.');
  if (!known && files.length === 0)
    throw new DeixisError('not_found', `No source file is at ${name}.`, "Give its path from the project's root.");
  const lines = resolver.files.read(files[0] ?? name)?.lines ?? [];
  return found
    .filter(({ position }) =>
      position.line === wanted.line
        ? (wanted.column ?? position.column) === position.column
        : wanted.line <= lines.length && continues(position, lines, wanted.line),
    )
    .map(({ json }) => json);
}

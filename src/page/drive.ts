// What the hub can ask of the page without any interface. Loaded on first use.

import type { DriveCalls } from '../protocol/page-calls.ts';
import type { Handlers } from '../protocol/rpc.ts';
import { captureOf } from './describe.ts';
import { find } from './find.ts';
import { refresh } from './refresh.ts';
import { SelectorMaker } from './selector.ts';
import { read, scripts } from './served.ts';

async function describeAll(matches: Element[], limit: number): Promise<ReturnType<DriveCalls['describe']>> {
  const maker = new SelectorMaker();
  return {
    count: matches.length,
    captures: await Promise.all(matches.slice(0, limit).map((match) => captureOf(match, maker))),
  };
}

export const drive: Handlers<DriveCalls> = {
  describe: ({ selector, limit }) => describeAll(find(selector), limit),
  marksIn: async ({ stem }) => (await import('./components/rendered.ts')).marksIn(stem),
  describeMarked: async ({ marks, limit }) =>
    describeAll((await import('./components/rendered.ts')).marked(marks), limit),
  read,
  scripts,
  inlineSheet: async ({ id }) => (await import('./styles/sheets.ts')).inlineText(id),
  refresh,
};

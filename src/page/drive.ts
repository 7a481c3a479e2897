// What the hub can ask of the page without any interface. Loaded on first use.

import type { DriveCalls } from '../protocol/page-calls.ts';
import type { Handlers } from '../protocol/rpc.ts';
import { captureOf } from './describe.ts';
import { find } from './find.ts';
import { refresh } from './refresh.ts';
import { SelectorMaker } from './selector.ts';
import { read, scripts } from './served.ts';

export const drive: Handlers<DriveCalls> = {
  async describe({ selector, limit }) {
    const matches = find(selector);
    const maker = new SelectorMaker();
    return {
      count: matches.length,
      captures: await Promise.all(matches.slice(0, limit).map((match) => captureOf(match, maker))),
    };
  },
  read,
  scripts,
  inlineSheet: async ({ id }) => (await import('./styles/sheets.ts')).inlineText(id),
  refresh,
};

// What the hub can ask of the page without any interface. Loaded on first use.
import { DeixisError } from '../protocol/errors.ts';
import type { DriveCalls } from '../protocol/page-calls.ts';
import type { Handlers } from '../protocol/rpc.ts';
import { captureOf } from './describe.ts';
import { refresh, resources } from './refresh.ts';
import { SelectorMaker } from './selector.ts';
import { read, scripts } from './served.ts';
import { queryAll } from './tree.ts';

export function find(selector: string): Element[] {
  try {
    return queryAll(selector);
  } catch {
    throw new DeixisError(
      'bad_input',
      `${JSON.stringify(selector)} is not a valid selector.`,
      'Use CSS; " >>> " crosses a shadow root or a frame.',
    );
  }
}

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
  resources,
  refresh,
};

import type { Handlers } from '../../protocol/rpc.ts';
import type { SurveyCalls } from '../../protocol/survey-calls.ts';
import { removeCss } from '../css-preview.ts';
import { queryAll } from '../find.ts';
import { picked } from '../picked.ts';
import { previews, takeOffPreviews } from '../previews.ts';
import { safeText } from '../privacy.ts';
import { boot } from '../runtime.ts';
import { SelectorMaker } from '../selector.ts';
import { atRest } from './at-rest.ts';
import { layoutOf } from './layout.ts';
import { lookOf } from './look.ts';
import { pulse } from './pulse.ts';

/** The hub asks about a survey at once, or not at all. */
const KEPT_MS = 5000;

const surveys = new Map<number, Element[]>();
let lastId = 0;

function base64(pieces: number[]): string {
  const bytes = new Uint8Array(Uint32Array.from(pieces).buffer);
  let binary = '';
  for (let at = 0; at < bytes.length; at += 8192)
    binary += String.fromCharCode.apply(null, bytes.subarray(at, at + 8192) as never);
  return btoa(binary);
}

export const surveyCalls: Handlers<SurveyCalls> = {
  survey({ keys, selectors }) {
    const { pieces, elements } = layoutOf(document.documentElement);
    const id = ++lastId;
    surveys.set(id, elements);
    boot.setTimeout(() => surveys.delete(id), KEPT_MS);
    const indexOf = (element: Element | undefined): number => (element ? elements.indexOf(element) : -1);
    const matchesOf = (selector: string): number[] => {
      try {
        return queryAll(selector).slice(0, 2).map(indexOf);
      } catch {
        return [];
      }
    };
    return {
      id,
      pieces: base64(pieces),
      picked: keys.map((key) => indexOf(picked.get(key)?.deref())),
      matches: selectors.map(matchesOf),
      previewing: [...previews].some((undo) => undo !== removeCss),
      pulse: pulse(false),
    };
  },

  examine({ survey, indexes, looks }) {
    const maker = new SelectorMaker();
    const read = (exact: boolean): ReturnType<SurveyCalls['examine']> =>
      indexes.map((index) => {
        const element = surveys.get(survey)?.[index];
        if (!element?.isConnected) return null;
        return {
          selector: maker.make(element).css,
          text: safeText(element, 500),
          look: looks ? lookOf(element, exact) : undefined,
        };
      });
    return looks ? atRest(read) : read(true);
  },

  pulse: () => pulse(true),
  takeOffPreviews,
};

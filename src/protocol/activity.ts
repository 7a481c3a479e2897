import * as z from 'zod';
import { KEPT_EVENTS } from './constants.ts';
import { KEPT_CONSOLE_LINES } from './limits.ts';
import { longText, selectorText, shortText } from './page-text.ts';

const pageEvent = z.object({
  timestamp: z.number(),
  type: shortText,
  selector: selectorText,
  tag: shortText,
  text: shortText,
  pageUrl: longText,
  scrollY: z.number(),
});
const consoleLine = z.object({ type: shortText, args: z.array(longText).max(10), timestamp: z.number() });
const failedRequest = z.object({ method: shortText, url: longText, status: z.number(), timestamp: z.number() });

/** What has happened in a page since it last said. */
export const activity = z.object({
  events: z.array(pageEvent).max(KEPT_EVENTS),
  console: z.array(consoleLine).max(KEPT_CONSOLE_LINES),
  network: z.array(failedRequest).max(KEPT_CONSOLE_LINES),
});

export type Activity = z.infer<typeof activity>;
export type PageEvent = z.infer<typeof pageEvent> & { seq: number };
export type ConsoleLine = z.infer<typeof consoleLine>;
export type FailedRequest = z.infer<typeof failedRequest>;

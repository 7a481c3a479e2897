// Masks console calls and failed requests. Loaded with the first of them.
import { isSecretName, maskClip } from '../core/mask.ts';
import type { Activity, ConsoleLine, FailedRequest } from '../protocol/activity.ts';
import { KEPT_CONSOLE_LINES } from '../protocol/limits.ts';
import type { RawFailure, RawLog } from './boot.ts';
import { serialize } from './serialize.ts';
import { safeUrl, withoutTyped } from './typed.ts';

function safeLine(text: string): string {
  return maskClip(withoutTyped(text.slice(0, 3000)).replace(/\b(?:https?|wss?):\/\/[^\s"')]+/g, safeUrl), 2000);
}

function consoleLine({ type, args, timestamp }: RawLog): ConsoleLine {
  const style = { text: safeLine, hides: isSecretName, maxDepth: 4, maxValues: 60 };
  const texts = args.slice(0, 10).map((arg) => {
    const value = arg === undefined ? 'undefined' : serialize(arg, style);
    return maskClip(typeof value === 'string' ? value : JSON.stringify(value), 2000);
  });
  return { type, args: texts, timestamp };
}

function failedRequest({ method, url, status, timestamp }: RawFailure): FailedRequest {
  const absolute = URL.canParse(url, document.baseURI) ? new URL(url, document.baseURI).href : url;
  // An image or script that fails tells nothing more, but its timing entry has the status.
  const timing = status
    ? undefined
    : (performance.getEntriesByName(absolute).at(-1) as PerformanceResourceTiming | undefined);
  return {
    method: String(method).toUpperCase().slice(0, 20),
    url: safeUrl(absolute),
    status: timing?.responseStatus ?? status,
    timestamp,
  };
}

export function maskReports(reports: (RawLog | RawFailure)[]): Omit<Activity, 'events'> {
  const kept = reports.slice(-KEPT_CONSOLE_LINES);
  return {
    console: kept.filter((entry) => 'args' in entry).map(consoleLine),
    network: kept.filter((entry) => 'url' in entry).map(failedRequest),
  };
}

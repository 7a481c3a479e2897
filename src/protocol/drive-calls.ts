import type { Capture } from './target.ts';

export type EvalResult = { ok: true; result: unknown } | { ok: false; error: string };
/** `blocked`: the page's CSP forbids running strings, and nothing ran. */
export type EvalOutcome = EvalResult | { blocked: true };

export interface Shot {
  /** Base64. */
  data: string;
  width: number;
  height: number;
  /** What is on screen but not in the picture. */
  missing: string[];
}

export const PICTURE_KINDS = ['before', 'after', 'reference'] as const;
export type PictureKind = (typeof PICTURE_KINDS)[number];

export interface ScriptRun {
  agent: string;
  js: string;
  at: number;
}

export const TOAST_STATUSES = ['info', 'progress', 'done', 'error'] as const;
export type ToastStatus = (typeof TOAST_STATUSES)[number];

/** Hub to page: an agent at work in it. The code for these loads on first use. */
export interface AgentCalls {
  toast(toast: { message: string; status: ToastStatus; agent: string }): void;
  evaluate(script: { js: string; module?: string }): EvalOutcome;
  /** Adds to that agent's CSS, or with `replace` takes its place. Gives the number of rules. */
  addCss(preview: { agent: string; css: string; replace: boolean }): number;
  /** With no agent, everybody's. */
  removeCss(preview: { agent?: string }): void;
  /** `key` names an element by its capture. */
  screenshot(view: { selector?: string; key?: string; quality?: number; crop?: boolean }): Shot;
  /** With no selector, turns pick mode on. Gives the number of matches. */
  select(query: { selector?: string; type: 'css' | 'xpath' }): number;
  /** Answers once the hub has heard of the latest click. */
  flushSelection(none: null): void;
  clearSelections(none: null): void;
  highlight(mark: { selector: string; message?: string; ms?: number; agent: string }): number;
  /** Null if the person declines, or the time runs out. */
  ask(question: { message: string; agent: string; timeoutMs: number }): Capture[] | null;
  endAsk(none: null): void;
  xpaths(selectors: string[]): string[];
}

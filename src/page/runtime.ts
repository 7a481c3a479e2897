import { type Boot, bootOf } from './boot.ts';

export const boot = bootOf(window) as Boot;

export function later(ms = 0): Promise<void> {
  return new Promise((resolve) => boot.setTimeout(resolve, ms));
}

/** Returns a function that asks for `work` to run soon; however often it is asked, it runs once. */
export function coalesce(work: () => void, schedule: (run: () => void) => unknown = boot.requestFrame): () => void {
  let asked = false;
  return () => {
    if (asked) return;
    asked = true;
    schedule(() => {
      asked = false;
      work();
    });
  };
}

/** Unique enough, and available on plain HTTP, where `randomUUID` is not. */
export function newKey(): string {
  return [...crypto.getRandomValues(new Uint32Array(3))].map((part) => part.toString(36)).join('');
}

export function ignore(): void {}

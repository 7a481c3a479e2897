/** `globalThis[Symbol.for(USES_KEY)]` is where stamped JSX records its use stamps. */
export const USES_KEY = 'deixis.uses';

/** Where a component is used. It travels beside the component's props, never among them. */
export interface UseStamp {
  stamp: string;
  /** The tag, as it is written. */
  name: string;
  /** The lines of the top-level declaration around it. None where a component uses itself. */
  scope?: [from: number, to: number];
}

export function formatUse({ stamp, name, scope = [0, 0] }: UseStamp): string {
  return [stamp, name, ...scope].join(' ');
}

export function parseUse(value: unknown): UseStamp | undefined {
  const [, stamp, name, from, to] = (typeof value === 'string' && /^(\S+) (\S+) (\d+) (\d+)$/.exec(value)) || [];
  return stamp && name ? { stamp, name, scope: [Number(from), Number(to)] } : undefined;
}

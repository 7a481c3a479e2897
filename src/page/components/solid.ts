import { parentOf } from '../tree.ts';
import { type Recorded, recorded, type Tracer, writersAmong } from './trail.ts';

/** For each node that components have returned, their uses, innermost first. */
function usesByNode({ uses, results }: Recorded): Map<unknown, string[]> {
  const found = new Map<unknown, string[]>();
  function descend(value: unknown, outer: string[]): void {
    const chain = [...(uses.get(value as object) ?? []), ...outer];
    if (Array.isArray(value)) for (const each of value) descend(each, chain);
    // Reading a memo changes nothing; any other function might render.
    else if (typeof value === 'function') value.name === 'bound readSignal' && descend(value(), chain);
    else if (chain.length > (found.get(value)?.length ?? 0)) found.set(value, chain);
  }
  for (const result of results) descend(result.deref(), []);
  return found;
}

/** Solid keeps no tree, so the components around an element are those that returned it or an ancestor. */
export function solidTracer(): Tracer {
  const kept = recorded();
  let found: Map<unknown, string[]> | undefined;
  return (element) => {
    if (!kept) return undefined;
    found ??= usesByNode(kept);
    const around: string[] = [];
    // A portal's container names the place that it belongs to.
    for (let node: Element | null = element; node; node = (node as { _$host?: Element })._$host ?? parentOf(node))
      around.push(...(found.get(node) ?? kept.uses.get(node) ?? []));
    return around.length > 0 ? { uses: writersAmong(around, element) } : undefined;
  };
}

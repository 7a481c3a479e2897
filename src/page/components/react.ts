import { STAMP_ATTRIBUTE } from '../../protocol/stamp.ts';
import type { Mark } from '../../protocol/target.ts';
import { positionMarker } from './loaded-at.ts';
import { recorded, type Tracer, useMark, writersAmong } from './trail.ts';

interface Origin {
  /** React 19: made where the JSX is, in compiled code. */
  _debugStack?: Error;
  /** React 18. */
  _debugSource?: { fileName: string; lineNumber: number; columnNumber: number };
}

/** A server component, or (with `deixis`) the use stamp of the component that comes next. */
interface ServerInfo {
  name?: string;
  key?: string | null;
  owner?: Owner;
  debugStack?: Error;
  deixis?: string;
}

interface Fiber extends Origin {
  tag: number;
  key: string | null;
  type: { displayName?: string; name?: string } | string | null;
  stateNode: { current?: Fiber } | null;
  memoizedProps: { children?: unknown } | null;
  return: Fiber | null;
  child: Fiber | null;
  sibling: Fiber | null;
  alternate: Fiber | null;
  _debugOwner?: Owner;
  _debugInfo?: ServerInfo[] | null;
}

type Owner = Fiber | ServerInfo | null;

const MAX_OWNERS = 60;

function isFiber(owner: Fiber | ServerInfo): owner is Fiber {
  return 'memoizedProps' in owner;
}

/** React keeps two copies of each fiber, and a node or an owner may point at the one from the render before. */
function currentFinder(): (fiber: Fiber) => Fiber {
  const found = new Map<Fiber | null, Fiber>();
  /** For each parent, the first child not yet looked at: a hover in a long list need not go through all of it. */
  const unseen = new Map<Fiber, Fiber | null>();
  return function current(fiber): Fiber {
    if (!fiber.return) return fiber.stateNode?.current ?? fiber;
    if (!found.has(fiber)) {
      const parent = current(fiber.return);
      let child = unseen.has(parent) ? unseen.get(parent) : parent.child;
      for (; child && !found.has(fiber); child = child.sibling) found.set(child, child).set(child.alternate, child);
      unseen.set(parent, child ?? null);
    }
    return found.get(fiber) ?? fiber;
  };
}

/** The use stamp just before the entry at `index`, unless another server component lies between. */
function serverUse(infos: ServerInfo[], index: number): string | undefined {
  return infos.slice(0, index).findLast(({ name, deixis }) => name || deixis)?.deixis;
}

function frameMark(name: string, stack: Error | undefined, reused = false): Mark | undefined {
  // The first frame is React's own function that made the element.
  const frames = String(stack?.stack).matchAll(/(?:^\s*at (?:.*? \()?|^[^@\n]*@)(.+?):(\d+):(\d+)\)?$/gm);
  const [, url, line, column] = [...frames][1] ?? [];
  return url ? { name, frame: { url, line: Number(line), column: Number(column), reused } } : undefined;
}

export function reactTracer(): Tracer {
  const current = currentFinder();
  const markAt = positionMarker();
  const uses = recorded()?.uses;
  const siblings = new Map<Fiber, Map<unknown, Origin>>();

  function stampedUse(fiber: Fiber): string | undefined {
    const infos = fiber._debugInfo ?? [];
    const kept =
      uses?.get(fiber.memoizedProps as object) ?? uses?.get((fiber._debugStack ?? fiber._debugSource) as object);
    return kept?.[0] ?? serverUse(infos, infos.length);
  }

  /** A fiber keeps the stack of its first element, though another branch may have taken it over since. */
  function elementOf(fiber: Fiber): Origin | undefined {
    if (!fiber.return) return undefined;
    const parent = current(fiber.return);
    if (!siblings.has(parent)) {
      const props = parent.memoizedProps;
      const children = [Array.isArray(props) ? props : props?.children].flat() as (Origin & { props?: object })[];
      siblings.set(parent, new Map(children.map((child) => [child?.props, child])));
    }
    return siblings.get(parent)?.get(fiber.memoizedProps);
  }

  function runtimeMark(owner: Fiber | ServerInfo): Mark | undefined {
    if (!isFiber(owner)) return frameMark(owner.name ?? '', owner.debugStack);
    const { type, _debugSource: source } = owner;
    const name = typeof type === 'string' ? type : (type?.displayName ?? type?.name ?? '');
    if (source) return markAt(name, source.fileName, source.lineNumber, source.columnNumber);
    const stack = elementOf(owner)?._debugStack;
    const reused = !stack && !!owner.alternate && owner.alternate.memoizedProps !== owner.memoizedProps;
    return frameMark(name, stack ?? owner._debugStack, reused);
  }

  return (element) => {
    const field = Object.keys(element).find((name) => name.startsWith('__reactFiber$'));
    if (!field) return undefined;
    const host = current((element as unknown as Record<string, Fiber>)[field] as Fiber);
    const lineage: Fiber[] = [];
    for (let fiber: Fiber | null = host; fiber; fiber = fiber.return) lineage.push(fiber);
    const owners: (Fiber | ServerInfo)[] = [];
    for (let owner = host._debugOwner; owner && owners.length < MAX_OWNERS; ) {
      const now = isFiber(owner) ? current(owner) : owner;
      owners.push(now);
      owner = isFiber(now) ? now._debugOwner : now.owner;
    }
    const stamps = owners.flatMap((owner) => {
      if (isFiber(owner)) return stampedUse(owner) ?? [];
      const infos = lineage.map((fiber) => current(fiber)._debugInfo).find((each) => each?.includes(owner)) ?? [];
      return serverUse(infos, infos.indexOf(owner)) ?? [];
    });
    const parentAt = lineage.findIndex((fiber, index) => index > 0 && typeof fiber.type === 'string');
    const key = lineage.slice(0, parentAt).find((fiber) => fiber.key !== null)?.key;
    const written = useMark(stampedUse(host));
    const stamped = written || stamps.length > 0 || element.hasAttribute(STAMP_ATTRIBUTE);
    return stamped
      ? { written, uses: writersAmong(stamps, element, written), key }
      : { written: runtimeMark(host), uses: owners.flatMap((owner) => runtimeMark(owner) ?? []), key };
  };
}

import { ancestorsOf } from '../tree.ts';
import { recorded, type Tracer, useMark, writersAmong } from './trail.ts';

/** Preact's private names are minified, and kept stable for its own tools. */
interface VNode {
  type: unknown;
  props: object;
  key?: unknown;
  /** The parent, the children and the DOM node. */
  __: VNode | null;
  __k: (VNode | null)[] | null;
  __e: Node | null;
}

export function preactTracer(): Tracer {
  const uses = recorded()?.uses;
  const vnodes = new Map<Node | null, VNode>();

  function index(vnode: VNode | null | undefined): void {
    if (typeof vnode?.type === 'string') vnodes.set(vnode.__e, vnode);
    vnode?.__k?.forEach(index);
  }

  return (element) => {
    if (!uses) return undefined;
    if (!vnodes.has(element))
      for (const holder of ancestorsOf(element))
        for (const container of [holder, holder.shadowRoot]) index((container as { __k?: VNode } | null)?.__k);
    const own = vnodes.get(element);
    if (!own) return undefined;
    const around: VNode[] = [];
    for (let vnode = own.__; vnode; vnode = vnode.__) around.push(vnode);
    const parentAt = around.findIndex(({ type }) => typeof type === 'string');
    const written = useMark(uses.get(own.props)?.[0]);
    const stamps = around.flatMap(({ props }) => uses.get(props) ?? []);
    return {
      written,
      uses: writersAmong(stamps, element, written),
      key: [own, ...around.slice(0, parentAt)].find(({ key }) => key != null)?.key,
    };
  };
}

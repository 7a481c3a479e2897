import { maskClip } from '../../core/mask.ts';
import { STAMP_ATTRIBUTE } from '../../protocol/stamp.ts';
import type { Mark } from '../../protocol/target.ts';
import { type Tracer, useMark } from './trail.ts';
import { markWithin } from './within.ts';

interface VNode {
  key: unknown;
  props: Record<string, unknown> | null;
  /** The component in whose template it is written, which for slot content is not its parent. */
  ctx: Instance | null;
}

interface Instance {
  type: { __file?: string; __name?: string; name?: string };
  vnode: VNode;
  subTree: VNode;
  parent: Instance | null;
}

function useWithin({ type, vnode: { ctx, props } }: Instance): Mark | undefined {
  const name = type.name ?? type.__name ?? /([^\\/]+)\.vue$/.exec(type.__file ?? '')?.[1];
  const file = ctx?.type.__file;
  // Other props may hold anything, typed text too.
  const named = ['id', 'class', 'label', 'title', 'variant'].flatMap((prop) =>
    typeof props?.[prop] === 'string' ? [[prop, maskClip(props[prop], 200)]] : [],
  );
  return name && file ? { name, within: { file, attributes: Object.fromEntries(named) } } : undefined;
}

export function vueTracer(): Tracer {
  return (element) => {
    const { __vnode: own, __vueParentComponent: parent } = element as {
      __vnode?: VNode;
      __vueParentComponent?: Instance;
    };
    if (!own) return undefined;
    const written = useMark(own.props?.ref_key);
    const stamped = written || element.hasAttribute(STAMP_ATTRIBUTE);
    const uses: Mark[] = [];
    for (let writer = own.ctx; writer; writer = writer.vnode.ctx) {
      const use = useMark(writer.vnode.props?.ref_key) ?? (stamped ? undefined : useWithin(writer));
      if (use) uses.push(use);
    }
    // A component that is an item of a list has the key, and its root element does not.
    let keyed = own;
    for (let above = parent; keyed.key === null && above?.subTree === keyed; above = above.parent ?? undefined)
      keyed = above.vnode;
    const file = !stamped && own.ctx?.type.__file;
    return { written: file ? markWithin(file, element) : written, uses, key: keyed.key };
  };
}

import { USES_KEY } from '../../protocol/use-stamp.ts';

export const RECORDER_NAME = '__deixisUse';

/**
 * Added to each JSX module that uses a component, and called as `__deixisUse(<Button />, stamp)`. A prop would reach
 * fragments, prop checks and renderers that are not the DOM, so the stamp is kept in a WeakMap:
 * - under the element's props, and under what `cloneElement` keeps (React 19's stack, React 18's source);
 * - in Solid, under the node or memo that the component returned.
 * A server component's element cannot take a WeakMap to the browser, but React carries its `_debugInfo` there.
 */
export const RECORDER = `
function ${RECORDER_NAME}(made, use) {
  if (Object(made) !== made) return made;
  if (typeof document === "undefined") {
    if (!("_debugInfo" in made)) return made;
    var fields = Object.getOwnPropertyDescriptors(made);
    fields._debugInfo = { value: [{ deixis: use }] };
    return Object.freeze(Object.create(Object.getPrototypeOf(made), fields));
  }
  var name = Symbol.for("${USES_KEY}");
  var kept = globalThis[name] || (globalThis[name] = { uses: new WeakMap(), results: new Set() });
  if (made.props && !made.nodeType) {
    kept.uses.set(made.props, [use]);
    var origin = made._debugStack || made._source, known = origin && kept.uses.get(origin);
    if (origin) kept.uses.set(origin, known && known[0] !== use ? [] : [use]);
    return made;
  }
  if (!kept.uses.has(made) && !made.nodeType) {
    var result = new WeakRef(made);
    kept.results.add(result);
    (kept.cleaner || (kept.cleaner = new FinalizationRegistry(kept.results.delete.bind(kept.results)))).register(made, result);
  }
  kept.uses.set(made, (kept.uses.get(made) || []).concat(use).slice(-20));
  return made;
}
`;

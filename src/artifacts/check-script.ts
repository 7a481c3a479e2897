import { type AnyNode, type Options, parse } from 'acorn';
import { simple } from 'acorn-walk';
import { errorBody } from '../protocol/errors.ts';
import { externalMessage, isExternal, linesBefore, type Report } from './findings.ts';

const NETWORK = /^(fetch|XMLHttpRequest|WebSocket|WebTransport|EventSource|(webkit)?RTCPeerConnection)$/;
const LOADS_SCRIPT = /^(Worker|SharedWorker|importScripts)$/;
const GLOBAL_OBJECT = /^(window|self|globalThis|top|parent)$/;

const OPTIONS = {
  classic: {},
  module: { sourceType: 'module' },
  handler: { allowReturnOutsideFunction: true },
} satisfies Record<string, Partial<Options>>;

function literalOf(node: AnyNode | null | undefined): string | undefined {
  if (node?.type === 'TemplateLiteral' && node.expressions.length === 0) return node.quasis[0]?.value.raw;
  return node?.type === 'Literal' && typeof node.value === 'string' ? node.value : undefined;
}

/** The browser's own function that a call names, if it names one. `store.fetch()` does not. */
function builtInName(callee: AnyNode, declared: Set<string>): string | undefined {
  if (callee.type === 'Identifier') return declared.has(callee.name) ? undefined : callee.name;
  if (callee.type !== 'MemberExpression') return undefined;
  const { object, property, computed } = callee;
  const name = !computed && property.type === 'Identifier' ? property.name : literalOf(property);
  return name === 'sendBeacon' || GLOBAL_OBJECT.test(builtInName(object, declared) ?? '') ? name : undefined;
}

/** Finds honest mistakes, so that an author hears of them early. What hides from this, the sandbox stops. */
export function checkScript(code: string, kind: keyof typeof OPTIONS, report: Report): void {
  let program: AnyNode;
  try {
    program = parse(code, { ecmaVersion: 'latest', ...OPTIONS[kind] });
  } catch (thrown) {
    const cause = errorBody(thrown).error.replace(/ \(\d+:\d+\)$/, '');
    const linesIn = linesBefore(code, (thrown as { pos?: number }).pos ?? 0);
    return report('syntax', `A script does not parse: ${cause}. Correct it.`, linesIn);
  }
  const declared = new Set<string>();
  const calls: { callee: AnyNode; arguments: AnyNode[]; start: number }[] = [];
  const loads = (source: AnyNode | null | undefined): void => {
    const url = literalOf(source);
    if (source && url && isExternal(url))
      report('external', externalMessage('A script', url), linesBefore(code, source.start));
  };
  const imports = ({ source }: { source?: AnyNode | null }): void => loads(source);
  simple(program, {
    Pattern: (node) => node.type === 'Identifier' && declared.add(node.name),
    CallExpression: (node) => calls.push(node),
    NewExpression: (node) => calls.push(node),
    ImportDeclaration: imports,
    ImportExpression: imports,
    ExportAllDeclaration: imports,
    ExportNamedDeclaration: imports,
  });
  for (const call of calls) {
    const name = builtInName(call.callee, declared) ?? '';
    if (LOADS_SCRIPT.test(name)) loads(call.arguments[0]);
    if (NETWORK.test(name) || name === 'sendBeacon') {
      const message = `A script calls ${name}, and an artifact has no network. Put the data in the file.`;
      report('network', message, linesBefore(code, call.start));
    }
  }
}

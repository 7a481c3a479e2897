import { splitTop } from '../../core/css-text.ts';

const [ID, CLASS, TYPE] = [1e6, 1e3, 1];
const NAME = String.raw`(?:[\w\u0080-\uffff-]|\\[\da-f]{1,6} ?|\\.)+`;
const PART = new RegExp(String.raw`\[(?:"(?:[^"\\]|\\.)*"|\\.|[^\]"\\])*\]|(#|\.|::?)?(${NAME})(\()?|\)`, 'gi');

/** What an argument adds to its pseudo-class. */
function ofArgument(name: string, argument: string): number {
  const list = name.startsWith('nth-')
    ? argument.split(/ of (.*)/)[1]
    : /^(is|not|has|host|slotted|-webkit-any)/.test(name) && argument;
  return list ? Math.max(0, ...splitTop(list, ',').map(specificity)) : 0;
}

/** Of one selector, not a list, as the browser writes it; as one number that orders as the usual triple does. */
export function specificity(selector: string): number {
  let total = 0;
  let depth = 0;
  let open = { name: '', from: 0 };
  for (const { 0: part, 1: sign, 2: name = '', 3: bracket, index } of selector.matchAll(PART)) {
    if (part === ')') {
      if (--depth === 0) total += ofArgument(open.name, selector.slice(open.from, index));
      continue;
    }
    if (depth === 0) {
      if (sign === '#') total += ID;
      else if (sign === ':') total += /^(is|not|has|where)$/.test(name) ? 0 : CLASS;
      else total += sign === '.' || !name ? CLASS : TYPE;
      open = { name, from: index + part.length };
    }
    if (bracket) depth++;
  }
  return total;
}

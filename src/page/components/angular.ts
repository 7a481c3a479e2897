import type { Mark } from '../../protocol/target.ts';
import type { Tracer } from './trail.ts';
import { markWithin } from './within.ts';

interface Component {
  constructor: { ɵcmp?: { debugInfo?: { filePath?: string } } };
}

/** What Angular offers in development as `window.ng`. */
interface Debugging {
  getOwningComponent?(element: Element): Component | null;
  getHostElement(component: Component): Element;
}

export function angularTracer(): Tracer {
  const { ng } = window as { ng?: Debugging };
  return (element) => {
    const marks: Mark[] = [];
    for (let each = element; ; ) {
      const writer = ng?.getOwningComponent?.(each);
      const file = writer?.constructor.ɵcmp?.debugInfo?.filePath;
      if (!ng || !writer || !file) break;
      marks.push(markWithin(file, each));
      const host = ng.getHostElement(writer);
      if (host === each) break;
      each = host;
    }
    return marks[0] && { written: marks[0], uses: marks.slice(1) };
  };
}

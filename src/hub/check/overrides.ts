import { oneLine } from '../../core/text.ts';
import type { Baseline } from '../../protocol/note.ts';
import type { Overridden } from '../../protocol/target.ts';
import type { Hub } from '../hub.ts';
import type { Tab } from '../tab.ts';

export async function overriddenAt({ resolver }: Hub, tab: Tab, selector: string): Promise<Overridden[]> {
  const [capture] = (await tab.call('describe', { selector, limit: 1 })).captures;
  return capture ? (await resolver.tracing()).overridden(capture, tab) : [];
}

/** Without its line, which any edit above it moves. */
export function signatureOf({ property, value, rule }: Overridden): string {
  return `${rule.file} ${rule.selector} ${property}: ${value}`;
}

function named({ selector, file, line }: Overridden['rule']): string {
  return oneLine(selector, 100) + (file ? ` (${file}${line ? `:${line}` : ''})` : '');
}

/** Says which rule beats a declaration that has been written since the claim, if one does. */
export function overriddenEdit({ resolver }: Hub, now: Overridden[], { overridden, at }: Baseline): string | undefined {
  const isFresh = ({ rule }: Overridden): boolean => !!rule.file && resolver.files.editedSince(rule.file, at);
  const fresh = now.filter((each) => (overridden ? !overridden.includes(signatureOf(each)) : isFresh(each)));
  return (
    fresh
      .slice(0, 3)
      .map(
        ({ property, value, rule, by }) =>
          `${oneLine(`${property}: ${value}`, 100)} in ${named(rule)} is overridden by ${named(by)}.`,
      )
      .join(' ') || undefined
  );
}

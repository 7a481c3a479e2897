// Vue and Svelte files are read by the project's own compilers, so whatever syntax they accept is understood.
import { createRequire } from 'node:module';
import { type Tag, UNSEEN_TAGS } from './tag.ts';

interface VueNode {
  tag?: string;
  /** 0 for an element, 1 for a component. */
  tagType?: number;
  loc: { start: { offset: number } };
  children?: VueNode[];
}

interface VueCompiler {
  parse(
    text: string,
    options: object,
  ): { errors: unknown[]; descriptor: { template?: { lang?: string; ast?: VueNode } } };
}

interface SvelteCompiler {
  parse(text: string, options: object): { fragment?: object; html?: object };
}

const STYLE_BLOCK = /(^[ \t]*<style(?=[\s>])[^>]*>)([\s\S]*?)(?=<\/style>)/gm;
const VUE_BUILT_INS = /^(teleport|suspense|keep-?alive|transition)$/i;

function tagAt(name: string, start: number, isDom: boolean): Tag {
  return { name, isDom, start, attributeAt: start + 1 + name.length };
}

export function withoutStyles(text: string): string {
  return text.replace(STYLE_BLOCK, '$1');
}

export function vueTags(text: string, path: string): Tag[] {
  const compiler: VueCompiler = createRequire(path)('vue/compiler-sfc');
  // The compiler caches by text and options, and changes what it cached; this name keeps our entry apart.
  const { descriptor, errors } = compiler.parse(text, { filename: 'deixis.vue', sourceMap: false });
  const visit = ({ tag, tagType, loc, children = [] }: VueNode): Tag[] => {
    const stamped = tag && !UNSEEN_TAGS.has(tag) && !VUE_BUILT_INS.test(tag);
    return [...(stamped ? [tagAt(tag, loc.start.offset, tagType === 0)] : []), ...children.flatMap(visit)];
  };
  const { ast, lang = 'html' } = descriptor.template ?? {};
  return errors.length === 0 && lang === 'html' ? (ast?.children ?? []).flatMap(visit) : [];
}

export function svelteTags(text: string, path: string): Tag[] {
  const compiler: SvelteCompiler = createRequire(path)('svelte/compiler');
  // Styles may be in a language that only a preprocessor knows. Svelte drops a byte order mark, which would move offsets.
  const plain = text
    .replace(STYLE_BLOCK, (_, open: string, styles: string) => open + ' '.repeat(styles.length))
    .replace(/^\ufeff/, ' ');
  const { fragment, html } = compiler.parse(plain, { modern: true });
  const tags: Tag[] = [];
  const visit = (node: unknown): void => {
    if (typeof node !== 'object' || node === null) return;
    const { type = '', name = '', start = 0 } = node as { type?: string; name?: string; start?: number };
    if (/^(Regular|Svelte)?Element$/.test(type) && !UNSEEN_TAGS.has(name) && name !== 'svelte:fragment')
      tags.push(tagAt(name, start, true));
    else if (/^(Component|SvelteComponent|SvelteSelf)$/.test(type)) tags.push(tagAt(name, start, false));
    for (const [key, value] of Object.entries(node)) if (key !== 'expression' && key !== 'attributes') visit(value);
  };
  visit(fragment ?? html);
  return tags.sort((a, b) => a.start - b.start);
}

// Finds where an element with no stamp is written, among the project's templates.
import type { Surroundings } from '../../protocol/surroundings.ts';
import type { Place, Position } from '../../protocol/target.ts';
import type { PageReader } from '../page-reader.ts';
import { pacer } from '../project-files.ts';
import type { SourceFiles } from '../source-files.ts';
import { isCopy } from './copies.ts';
import { Comparison, Likeness } from './likeness.ts';
import { type Template, type TemplateNode, templateOf } from './template.ts';
import { ANY_TAG } from './template-syntax.ts';
import type { WordIndex } from './word-index.ts';

const NO_MARKUP = /\.(css|s[ac]ss|less|styl|pcss|json|ya?ml|toml|po|properties|xlf|csv|pug|haml|slim|min\.js|d\.ts)$/i;
const FILES_PER_QUERY = 40;
const MAX_CANDIDATES = 3;
const MIN_EVIDENCE = 1.5;
const MIN_MARGIN = 1.9;

export interface Found {
  /** Only a clear winner. */
  position?: Position;
  candidates: Place[];
  /** Of the winner's children, by their place in the page. */
  children: Map<number, Position>;
}

interface Candidate {
  template: Template;
  node: TemplateNode;
  own: Likeness;
  all: Likeness;
}

function positionOf({ source, lines }: Template, { offset = 0 }: TemplateNode): Position {
  return { file: source.file, ...lines.pointAt(offset) };
}

/** It has evidence, and far more than there is against it. */
function isCredible({ own, all }: Candidate): boolean {
  return all.for >= MIN_EVIDENCE && own.against <= own.for / 2 + 0.5 && all.against <= all.for / 2 + 0.5;
}

export class TemplateSearch {
  readonly #files: SourceFiles;
  readonly #words: WordIndex;

  constructor(files: SourceFiles, words: WordIndex) {
    this.#files = files;
    this.#words = words;
  }

  async find(page: PageReader, surroundings: Surroundings): Promise<Found> {
    const { nodes, self } = surroundings;
    const tag = nodes[self]?.tag.toLowerCase() ?? '';
    const comparison = new Comparison(surroundings);
    const pace = pacer();
    let ranked: Candidate[] = [];
    for (const file of await this.#likelyFiles(page, surroundings, tag)) {
      await pace();
      const source = this.#files.read(file);
      const template = source && templateOf(source);
      for (const node of [tag, ANY_TAG].flatMap((name) => template?.byTag.get(name) ?? [])) {
        const own = comparison.ofElement(node, self);
        const all = new Likeness().add(own).add(comparison.ofContext(node, self));
        if (template && all.score > -4) ranked.push({ template, node, own, all });
      }
    }
    const originals = ranked.filter(({ template }) => !isCopy(template.source.file));
    if (originals.some((candidate) => candidate.all.against < 2)) ranked = originals;
    const [best, next] = ranked.sort((a, b) => b.all.score - a.all.score);
    if (best && isCredible(best) && (!next || best.all.score - next.all.score >= MIN_MARGIN)) {
      const children = comparison.childrenOf(self).flatMap((child): [number, Position][] => {
        const [only, other] = comparison.rankChildren(best.node, child).filter(({ likeness }) => likeness.against < 2);
        return only?.node.offset === undefined || other
          ? []
          : [[nodes[child]?.index ?? -1, positionOf(best.template, only.node)]];
      });
      return { position: positionOf(best.template, best.node), candidates: [], children: new Map(children) };
    }
    const places = ranked.slice(0, 20).map(({ template, node }) => positionOf(template, node));
    const distinct = new Map(places.map(({ file, line }) => [`${file}:${line}`, { file, line }]));
    return { candidates: [...distinct.values()].slice(0, MAX_CANDIDATES), children: new Map() };
  }

  /** Those with the words of the element and its content, which a partial has; then those with its neighbours' too. */
  async #likelyFiles(page: PageReader, { nodes, self }: Surroundings, tag: string): Promise<Set<string>> {
    const isOwn = (index: number): boolean => index === self || (index > self && isOwn(nodes[index]?.parent ?? -1));
    const words = nodes.map(
      (node) => `<${node.tag} ${Object.entries(node.attributes).flat().join(' ')} ${node.text ?? ''}`,
    );
    const files = new Set<string>();
    for (const query of [words.filter((_, index) => isOwn(index)), words]) {
      const ranked = await this.#words.rank(page, (file) => !NO_MARKUP.test(file), query.join(' '), [tag, ANY_TAG]);
      const [copies, originals] = [true, false].map((wanted) => ranked.filter((file) => isCopy(file) === wanted));
      for (const file of [
        ...(originals ?? []).slice(0, FILES_PER_QUERY),
        ...(copies ?? []).slice(0, FILES_PER_QUERY / 4),
      ])
        files.add(file);
    }
    return files;
  }
}

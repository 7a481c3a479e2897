import type { Capture, Origins, Overridden, Position, Source } from '../protocol/target.ts';
import { Marks } from './marks.ts';
import type { PageReader } from './page-reader.ts';
import { ProjectFiles } from './project-files.ts';
import { TemplateSearch } from './search/template-search.ts';
import { TextSearch } from './search/text-search.ts';
import { WordIndex } from './search/word-index.ts';
import type { SourceFiles } from './source-files.ts';
import { SourceMaps } from './source-maps.ts';
import { StyleOrigins, type StyleQuery } from './styles/style-origins.ts';

/** The parts that find what no stamp tells. They share one listing of the project, and one index of it. */
export class Tracing {
  readonly maps: SourceMaps;
  readonly marks: Marks;
  readonly project: ProjectFiles;
  readonly #styles: StyleOrigins;
  readonly #templates: TemplateSearch;
  readonly #texts: TextSearch;
  readonly #stamped: StyleQuery['stamped'];

  constructor(files: SourceFiles, stamped: StyleQuery['stamped']) {
    const project = new ProjectFiles(files.root);
    this.project = project;
    const words = new WordIndex(project);
    this.maps = new SourceMaps(files, project);
    this.marks = new Marks(files, this.maps);
    this.#styles = new StyleOrigins({ files, maps: this.maps, words });
    this.#templates = new TemplateSearch(files, words);
    this.#texts = new TextSearch(files, words);
    this.#stamped = stamped;
  }

  /** What can be added to the origins that are known. It never fails: a note is worth more than its details. */
  async complete(capture: Capture, known: Origins, page: PageReader): Promise<Partial<Origins>> {
    const found: Partial<Origins> = {};
    try {
      // An element with a use site and no source is a library's.
      if (!known.source && known.usedAt.length === 0) Object.assign(found, await this.#search(capture, known, page));
      const source = found.source ?? known.source;
      const written = source && source.via !== 'ancestor' ? source : undefined;
      const query = this.#styleQuery(capture, page, written);
      if (query) found.rules = await this.#styles.rules(query);
      if (query?.clues.unread.length) found.unreadSheets = query.clues.unread;
      const { wording, private: isPrivate } = capture.clues;
      const places = [written ?? [], known.usedAt.slice(0, 1)].flat();
      // With candidates, the text may well be at one of them.
      if (wording && !isPrivate && !found.candidates) found.textSource = await this.#texts.find(page, wording, places);
    } catch (thrown) {
      console.error(thrown);
    }
    return found;
  }

  /** The declarations that match the element and lose, each with the rule that beats it. */
  async overridden(capture: Capture, page: PageReader): Promise<Overridden[]> {
    const query = this.#styleQuery(capture, page, this.#stamped(capture.clues.stamp, capture.snapshot.tag));
    return query ? this.#styles.overridden(query) : [];
  }

  async #search({ clues }: Capture, { outline }: Origins, page: PageReader): Promise<Partial<Origins>> {
    if (!clues.surroundings) return {};
    const { position, candidates, children } = await this.#templates.find(page, clues.surroundings);
    if (!position) return candidates.length > 0 ? { candidates } : {};
    const searched = (place: Position | undefined): Source | null => (place ? { ...place, via: 'search' } : null);
    return {
      source: searched(position),
      outline: outline?.map((child, index) => ({ ...child, source: child.source ?? searched(children.get(index)) })),
    };
  }

  #styleQuery({ clues }: Capture, page: PageReader, written: Position | undefined): StyleQuery | undefined {
    return clues.styles && { page, clues: clues.styles, written, stamped: this.#stamped };
  }
}

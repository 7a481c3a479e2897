import type { Capture, Origins, Overridden, Position } from '../protocol/target.ts';
import { Marks } from './marks.ts';
import type { PageReader } from './page-reader.ts';
import { ProjectFiles } from './project-files.ts';
import { WordIndex } from './search/word-index.ts';
import type { SourceFiles } from './source-files.ts';
import { SourceMaps } from './source-maps.ts';
import { StyleOrigins, type StyleQuery } from './styles/style-origins.ts';

/** The parts that find what no stamp tells. They share one listing of the project, and one index of it. */
export class Tracing {
  readonly maps: SourceMaps;
  readonly marks: Marks;
  readonly #styles: StyleOrigins;
  readonly #stamped: StyleQuery['stamped'];

  constructor(files: SourceFiles, stamped: StyleQuery['stamped']) {
    const project = new ProjectFiles(files.root);
    const words = new WordIndex(project);
    this.maps = new SourceMaps(files, project);
    this.marks = new Marks(files, this.maps);
    this.#styles = new StyleOrigins({ files, maps: this.maps, words });
    this.#stamped = stamped;
  }

  /** What can be added to the origins that are known. It never fails: a note is worth more than its details. */
  async complete(capture: Capture, known: Origins, page: PageReader): Promise<Partial<Origins>> {
    const found: Partial<Origins> = {};
    try {
      const { source } = known;
      const query = this.#styleQuery(capture, page, source && source.via !== 'ancestor' ? source : undefined);
      if (query) found.rules = await this.#styles.rules(query);
      if (query?.clues.unread.length) found.unreadSheets = query.clues.unread;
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

  #styleQuery({ clues }: Capture, page: PageReader, written: Position | undefined): StyleQuery | undefined {
    return clues.styles && { page, clues: clues.styles, written, stamped: this.#stamped };
  }
}

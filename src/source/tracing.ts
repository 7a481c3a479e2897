import { ProjectFiles } from './project-files.ts';
import type { SourceFiles } from './source-files.ts';
import { SourceMaps } from './source-maps.ts';

/** The parts that find what no stamp tells. They share one listing of the project. */
export class Tracing {
  readonly maps: SourceMaps;

  constructor(files: SourceFiles) {
    this.maps = new SourceMaps(files, new ProjectFiles(files.root));
  }
}

import { EventEmitter } from 'node:events';
import { Evolution } from '../artifacts/evolution.ts';
import { Library } from '../artifacts/library.ts';
import type { Arrival, ArtifactView } from '../protocol/artifact.ts';
import { DeixisError } from '../protocol/errors.ts';
import type { Site } from '../sites/site.ts';
import { siteOf } from './artifact-site.ts';
import type { Hub } from './hub.ts';
import { surfacePath } from './surface-keys.ts';

/** Joins the project's artifacts to the hub: to its queue, and to the viewers that show them. */
export class Artifacts extends EventEmitter<{ changed: [id: string, arrival?: Arrival] }> {
  readonly library: Library;
  readonly #hub: Hub;
  readonly #evolutions = new Map<string, Evolution>();
  readonly #sites = new Map<string, Site>();

  constructor(hub: Hub) {
    super();
    this.setMaxListeners(0);
    this.#hub = hub;
    this.library = new Library(hub.project);
    this.library.on('changed', (id, arrival) => this.emit('changed', id, arrival));
    hub.queue.takeJob = (agent, artifact) => {
      for (const [id, evolution] of this.#evolutions) {
        const job = (artifact ?? id) === id && evolution.take(agent);
        if (job) return job;
      }
      return undefined;
    };
  }

  evolution(id: string): Evolution {
    const evolution =
      this.#evolutions.get(id) ??
      new Evolution(id, {
        library: this.library,
        listener: () => this.#hub.queue.listening(id)[0],
        changed: () => {
          this.#hub.queue.dispatch();
          this.emit('changed', id);
        },
      });
    this.#evolutions.set(id, evolution);
    return evolution;
  }

  /** One for all its viewers, so that its list of scripts, and eval being off, outlast a reload. */
  site(id: string): Site {
    const site = this.#sites.get(id) ?? siteOf(this.#hub, this.library, id);
    this.#sites.set(id, site);
    return site;
  }

  /** The evolution whose current job this is. */
  working(job: string): Evolution | undefined {
    return [...this.#evolutions.values()].find(({ jobId }) => jobId === job);
  }

  ofJob(job: string): Evolution {
    const evolution = this.working(job);
    if (evolution) return evolution;
    throw new DeixisError('not_found', `Job ${job} is over, or never was.`, 'Call watch for the next one.');
  }

  view(id: string): ArtifactView {
    const { library } = this;
    const { project } = this.#hub;
    return {
      ...library.summary(id),
      project: { id: project.id, name: project.name },
      evolve: library.evolveMode(id),
      status: this.evolution(id).status,
      shown: library.lastGood(id) ?? null,
      problems: library.problems(id),
      frameUrl: surfacePath(this.#hub, 'artifact', id),
    };
  }
}

import { agentNameFor } from '../client/agent-name.ts';
import { findProject } from '../client/find-project.ts';
import { HubClient } from '../client/hub-client.ts';
import type { Rendered } from '../protocol/link-calls.ts';

const LOOK_EVERY_MS = 1000;

/** One agent's standing link to its project's hub. Its claims last as long as this process does. */
export class Session {
  readonly #root: string | undefined;
  readonly #agent: string;
  #client: HubClient | undefined;
  #finding: Promise<HubClient> | undefined;

  constructor(root: string | undefined, clientName = 'agent') {
    this.#root = root;
    this.#agent = agentNameFor(clientName);
    // Back on a restarted hub without waiting for a call, so that held notes stay held.
    setInterval(() => this.#client?.connect('never').catch(() => {}), LOOK_EVERY_MS).unref();
  }

  async call(name: string, input: unknown, signal: AbortSignal): Promise<Rendered> {
    return (await this.#find()).text(name, input, signal);
  }

  /** The project is settled by the first call that finds one. */
  #find(): Promise<HubClient> {
    this.#finding ??= findProject(this.#root, process.env.CLAUDE_PROJECT_DIR).then(
      (project) => {
        this.#client = new HubClient(project, { agent: this.#agent, bound: true });
        return this.#client;
      },
      (thrown) => {
        this.#finding = undefined;
        throw thrown;
      },
    );
    return this.#finding;
  }
}

import type { IncomingMessage, ServerResponse } from 'node:http';
import type { SiteContent } from './content.ts';
import { Upstream } from './upstream.ts';

/** An app whose dev server has our plugin. It serves its own pages, and passes only our path on to this site. */
export class PluginSite implements SiteContent {
  readonly #appUrl: string;
  readonly #app: Upstream;

  constructor(appUrl: string) {
    this.#appUrl = appUrl;
    this.#app = new Upstream(new URL(appUrl).origin);
  }

  async request(_request: IncomingMessage, response: ServerResponse): Promise<void> {
    response.writeHead(302, { location: this.#appUrl }).end();
  }

  read(path: string): Promise<string | undefined> {
    return this.#app.read(path);
  }

  close(): void {
    this.#app.close();
  }
}

import { randomBytes } from 'node:crypto';

const KEPT_MS = 30_000;

/** Modules that a page can load once from its own origin, for when its CSP forbids running strings. */
export class OneUseScripts {
  readonly #offers = new Map<string, string>();

  /** Gives the file's name under our path. Only whoever is told it can load the file. */
  offer(code: string): string {
    const name = `once-${randomBytes(16).toString('hex')}`;
    this.#offers.set(name, code);
    setTimeout(() => this.#offers.delete(name), KEPT_MS).unref();
    return name;
  }

  take(name: string): string | undefined {
    const code = this.#offers.get(name);
    this.#offers.delete(name);
    return code;
  }
}

import { boot } from './runtime.ts';

const stores = boot.storage ?? window;

/** Web storage under this project's id: tomorrow the same port may be another project's. It may be off or full. */
export class Shelf<T> {
  readonly #area: 'localStorage' | 'sessionStorage';
  readonly #prefix: string;

  constructor(area: 'localStorage' | 'sessionStorage', name: string) {
    this.#area = area;
    this.#prefix = `deixis:${boot.config.project}:${name}:`;
  }

  get(key = ''): T | undefined {
    try {
      return JSON.parse(stores[this.#area][this.#prefix + key]);
    } catch {
      return undefined;
    }
  }

  /** Undefined removes. Says whether it worked. */
  set(value: T | undefined, key = ''): boolean {
    try {
      if (value === undefined) stores[this.#area].removeItem(this.#prefix + key);
      else stores[this.#area].setItem(this.#prefix + key, JSON.stringify(value));
      return true;
    } catch {
      return false;
    }
  }

  keys(): string[] {
    try {
      const own = Object.keys(stores[this.#area]).filter((key) => key.startsWith(this.#prefix));
      return own.map((key) => key.slice(this.#prefix.length)).sort();
    } catch {
      return [];
    }
  }
}

import { takeTabId } from '../../page/tab-id.ts';
import { AREAS, type Area, type Seed } from '../frame-messages.ts';

/** Keeps a frame's storage in the viewer's own. It stays in the browser: it may hold what the person typed. */
export class FrameStorage {
  /** Held here: a frame that is replaced while it loads has no chance to hand its id on. */
  readonly tab: string;
  readonly #prefix: string;

  constructor(project: string, artifact: string) {
    this.#prefix = `deixis:${project}:artifact:${artifact}:`;
    const key = `${this.#prefix}tab`;
    this.tab = takeTabId({
      get: () => sessionStorage[key],
      set: (id) => (id ? sessionStorage.setItem(key, id) : sessionStorage.removeItem(key)),
    });
  }

  read(): Seed['storage'] {
    const areas = AREAS.map((area) => {
      const prefix = `${this.#prefix}${area}:`;
      const own = Object.entries(storeOf(area)).filter(([key]) => key.startsWith(prefix));
      return [area, Object.fromEntries(own.map(([key, value]) => [key.slice(prefix.length), value]))];
    });
    return Object.fromEntries(areas);
  }

  /** Throws when the browser's quota is used up. */
  write(area: Area, key: string, value: string | null): void {
    const name = `${this.#prefix}${area}:${key}`;
    if (value === null) storeOf(area).removeItem(name);
    else storeOf(area).setItem(name, value);
  }
}

function storeOf(area: Area): Storage {
  return area.endsWith('local') ? localStorage : sessionStorage;
}

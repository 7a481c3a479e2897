import { boot, ignore } from '../runtime.ts';

type Components = typeof import('./components.ts');

/** Set once it has loaded, for the hover label, which cannot wait. */
export let components: Components | undefined;

/** Gives undefined while the hub, which serves it, is away. */
export function loadComponents(): Promise<Components | undefined> {
  return import('./components.ts').then((loaded) => (components = loaded), ignore as () => undefined);
}

if (boot.config.isApp) loadComponents();

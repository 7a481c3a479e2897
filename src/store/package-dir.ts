import { fileURLToPath } from 'node:url';

/** Where Deixis is installed. Every Node bundle is in `dist/node`, so this is right from any of them. */
export const PACKAGE_DIR = fileURLToPath(new URL('../..', import.meta.url));

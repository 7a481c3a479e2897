// The stamping transform as a loader, for webpack, Rspack and Turbopack.
import type { Project } from '../store/project.ts';
import type { LoaderOptions } from './loader-rule.ts';
import { projectOf } from './setting.ts';
import { mayHoldTags, readOriginal } from './stamping/original.ts';
import { type Stamped, stampModule } from './stamping/stamp-module.ts';

interface LoaderContext {
  resourcePath: string;
  resourceQuery?: string;
  getOptions(): LoaderOptions;
  async(): (error: unknown, code?: string, map?: object) => void;
}

const projects = new Map<string, Promise<Project | undefined>>();

async function stamp(context: LoaderContext, code: string): Promise<Stamped | undefined> {
  const path = context.resourcePath;
  if (/[?&](raw|url)\b/.test(context.resourceQuery ?? '') || !mayHoldTags(path, code)) return undefined;
  const options = context.getOptions();
  // The plugin has already said why, if there is no project.
  const project = projects.get(options.folder) ?? projectOf(options.folder, options).catch(() => undefined);
  projects.set(options.folder, project);
  const root = (await project)?.root;
  const original = root && readOriginal(root, path);
  return original ? stampModule(code, original) : undefined;
}

export default function stampingLoader(this: LoaderContext, code: string, map?: object): void {
  const done = this.async();
  // No line moves, so the map of an earlier loader is still right to the line.
  stamp(this, code).then((stamped) => done(null, stamped?.code ?? code, map ?? (stamped && { ...stamped.map })), done);
}

import type { Library } from '../artifacts/library.ts';
import { formatProblems } from '../artifacts/problems.ts';
import { DeixisError } from '../protocol/errors.ts';
import { Site } from '../sites/site.ts';
import type { Hub } from './hub.ts';

/** To its tabs and notes an artifact is a site of one file, though it has no port of its own. */
export function siteOf(hub: Hub, library: Library, id: string): Site {
  const { host, port } = hub.address;
  const target = library.pathOf(id);
  const record = { kind: 'static', target, host, port, allowEval: true, background: false } as const;
  const site = new Site(record, { project: hub.project, connect: (_site, socket) => socket.terminate() });
  site.content = {
    // Looking at the file is what tells its viewers of an edit.
    refreshNow() {
      const problems = library.problems(id);
      if (problems.length > 0)
        throw new DeixisError('invalid', `The viewer does not show ${id} as it is now.\n${formatProblems(problems)}`);
      return ({ version }) => version === library.lastGood(id)?.stamp;
    },
  };
  return site;
}

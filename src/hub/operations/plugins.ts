import * as z from 'zod';
import { realPath } from '../../client/find-project.ts';
import { isLoopbackName } from '../../http/guards.ts';
import { linesOf } from '../../source/source-files.ts';
import { operation } from '../operation.ts';

/** What the bundler plugins ask of the hub, over their link. */
export const pluginOperations = {
  attachPlugin: operation({
    summary: 'Adds the site of a dev server that has the plugin, for as long as the link lasts.',
    readOnly: false,
    input: z.object({ folder: z.string(), appUrl: z.url({ protocol: /^https?$/ }), allowEval: z.boolean() }),
    async run({ hub, link }, { folder, appUrl, allowEval }) {
      // The hub reads style sheets there, so it has to be this machine, under whatever name the browser knows it.
      const url = new URL(appUrl);
      if (!isLoopbackName(url.hostname)) url.hostname = 'localhost';
      const spec = { kind: 'plugin', target: realPath(folder), appUrl: url.href, host: '127.0.0.1' } as const;
      const site = await hub.sites.open({ ...spec, allowEval, allowRemote: false, heldUntil: link });
      return { port: site.record.port };
    },
  }),

  rememberVersion: operation({
    summary: 'Keeps what is needed to follow stamps from a version of a file that is no longer on disk.',
    readOnly: false,
    input: z.object({ version: z.string().regex(/^\w{1,64}$/), text: z.string() }),
    run({ hub }, { version, text }) {
      hub.resolver.history.rememberAs(version, linesOf(text.replace(/^\ufeff/, '')));
    },
  }),
};

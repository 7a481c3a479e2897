import { annotatorOperations } from './annotator-map.ts';
import { artifactTool } from './artifact-tool.ts';
import { artifactOperations } from './artifacts.ts';
import { dashboardOperations } from './dashboard.ts';
import { evalOperations } from './eval.ts';
import { hubOperations } from './hub-operations.ts';
import { inspectOperations } from './inspect.ts';
import { jobOperations } from './jobs.ts';
import { logOperations } from './logs.ts';
import { noteOperations } from './notes.ts';
import { pictureOperations } from './pictures.ts';
import { pluginOperations } from './plugins.ts';
import { replyOperations } from './reply.ts';
import { showOperations } from './show.ts';
import { siteOperations } from './sites.ts';
import { watchOperations } from './watch.ts';

/** Everything that an agent can ask of the hub. */
export const operations = {
  ...watchOperations,
  ...noteOperations,
  ...replyOperations,
  ...inspectOperations,
  ...evalOperations,
  ...pictureOperations,
  ...logOperations,
  ...showOperations,
  ...annotatorOperations,
  ...siteOperations,
  ...pluginOperations,
  ...artifactTool,
  ...artifactOperations,
  ...jobOperations,
  ...dashboardOperations,
  ...hubOperations,
};

export type Operations = typeof operations;

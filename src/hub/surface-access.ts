import type { Operations } from './operations/index.ts';

/**
 * The operations that the hub's own pages may call, and no others. A viewer's calls always get its own artifact as
 * their `id`, so each operation in its list must take an artifact by that name.
 */
export const ACCESS = {
  viewer: [
    'loadArtifact',
    'artifactVersions',
    'artifactChanges',
    'restoreArtifact',
    'setEvolveMode',
    'reportInteraction',
    'reportResponse',
    'cancelJob',
  ],
  dashboard: ['overview', 'noteDetail', 'notePicture', 'answerAsPerson', 'openArtifact', 'removeArtifact'],
} as const satisfies Record<string, (keyof Operations)[]>;

export type Surface = keyof typeof ACCESS;

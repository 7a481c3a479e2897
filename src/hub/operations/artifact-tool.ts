import * as z from 'zod';
import { AUTHORING_RULES } from '../../artifacts/rules.ts';
import { EVOLVE_MODES } from '../../protocol/artifact.ts';
import { DeixisError } from '../../protocol/errors.ts';
import type { Rendered } from '../../protocol/link-calls.ts';
import { validate } from '../../protocol/validate.ts';
import { type Context, type Operation, operation } from '../operation.ts';
import { artifactOperations as artifacts } from './artifacts.ts';
import { TEXT_BUDGET_BYTES } from './fields.ts';
import { jobOperations as jobs } from './jobs.ts';

const MAPPED = {
  list: artifacts.listArtifacts,
  save: artifacts.saveArtifact,
  validate: artifacts.validateArtifact,
  open: artifacts.openArtifact,
  history: artifacts.artifactVersions,
  restore: artifacts.restoreArtifact,
  remove: artifacts.removeArtifact,
  interrupt: jobs.interruptJob,
  answer: jobs.answerJob,
};
const ACTIONS = ['rules', 'generate', 'load', ...(Object.keys(MAPPED) as (keyof typeof MAPPED)[])] as const;

const input = z.looseObject({
  action: z.enum(ACTIONS),
  id: z.string().optional(),
  html: z.string().optional().describe('save, validate: the whole document'),
  title: z.string().optional(),
  label: z.string().optional(),
  version: z.number().optional().describe('restore, load'),
  full: z.boolean().optional().describe('load: all of it, however long'),
  evolve: z.enum(EVOLVE_MODES).optional().describe('open: what becomes a job'),
  yes: z.boolean().optional().describe('remove: the person asked for it'),
  job: z.string().optional().describe('answer, interrupt'),
  answer: z
    .union([z.looseObject({}), z.string()])
    .optional()
    .describe('{decision, intent, mutations}, as the job says'),
});

async function load(context: Context, given: z.output<typeof input>): Promise<string> {
  const { loadArtifact } = artifacts;
  const { html, file, size } = await loadArtifact.run(context, validate(loadArtifact.input, given));
  if (given.full || Buffer.byteLength(html) <= TEXT_BUDGET_BYTES) return html;
  const lead = `Only the start of ${size} bytes: never save it back. Read and edit ${file} with your own tools, or load with full: true.\n`;
  return lead + Buffer.from(html).toString('utf8', 0, TEXT_BUDGET_BYTES - lead.length);
}

export const artifactTool = {
  artifact: operation({
    summary:
      'Publish a self-contained interactive HTML page (report, plan, comparison, explainer) that grows as the person uses it. Read rules first; then save, open, and watch for jobs, which you end with answer.',
    tool: { cli: false, destructive: true },
    readOnly: false,
    input,
    async run(context, given): Promise<string | Rendered> {
      const { action } = given;
      if (action === 'rules') return AUTHORING_RULES;
      // The command of this name starts an agent. Here the caller is one.
      if (action === 'generate')
        return `Write the document yourself, review it once, and call save.\n${AUTHORING_RULES}`;
      if (action === 'load') return load(context, given);
      if (action === 'remove' && !given.yes)
        throw new DeixisError('bad_input', 'Removing cannot be undone.', 'If the person asked for it, pass yes: true.');
      const mapped = MAPPED[action] as Operation;
      const isJob = action === 'answer' || action === 'interrupt';
      const fields = validate(mapped.input, isJob ? { ...given, id: given.job ?? given.id } : given);
      const result = await mapped.run(context, fields);
      return (await mapped.text?.(result, context)) ?? JSON.stringify(result);
    },
    text: (rendered) => rendered,
  }),
};

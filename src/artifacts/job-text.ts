import { clip } from '../core/text.ts';
import type { Job, JobEvent, Outcome } from '../protocol/artifact.ts';
import { formatProblems } from './problems.ts';
import { AUTHORING_RULES, JOB_RULES } from './rules.ts';

const FIRST_CUT_CHARS = 4000;
const LAST_CUT_CHARS = 120;

function cut(job: Job, max: number, events: JobEvent[]): Job {
  const used = new Set(events.flatMap(({ ref, ancestorRefs }) => [ref, ...ancestorRefs]));
  const outline =
    job.outline.length > max * 2 ? job.outline.slice(0, job.outline.lastIndexOf('\n', max * 2)) : job.outline;
  for (const [, ref = ''] of outline.matchAll(/^ *(\S+)/gm)) used.add(ref);
  const refs = Object.entries(job.refs)
    .filter(([ref, html]) => used.has(ref) || ref.startsWith('document-') || /^<(style|script)/i.test(html))
    .map(([ref, html]) => [ref, clip(html, Math.ceil(max / 2))]);
  const errors = job.errors?.slice(0, 5);
  return {
    ...job,
    events,
    refs: Object.fromEntries(refs),
    outline,
    css: clip(job.css, max),
    js: clip(job.js, max),
    errors,
  };
}

/** Shortens the excerpts until the job fits, and only then drops events: the oldest first, hints last. */
export function fitJob(job: Job, maxBytes: number): Job {
  let fitted = job;
  let max = FIRST_CUT_CHARS;
  const events = [...job.events];
  while (Buffer.byteLength(JSON.stringify(fitted)) > maxBytes) {
    if (max > LAST_CUT_CHARS) max = Math.floor(max * 0.8);
    else if (events.length === 1) break;
    else
      events.splice(
        Math.max(
          0,
          events.findIndex(({ hint }) => !hint),
        ),
        1,
      );
    fitted = cut(job, max, events);
  }
  return fitted;
}

/** For an agent with tools, which has called `watch`. */
export function jobBrief(job: Job, maxBytes: number): string {
  const lead = `Job ${job.id}: evolve the artifact ${job.artifact}. Within 3 minutes call artifact with action "answer", job "${job.id}" and your answer (in a shell: deixis artifact answer ${job.id} --stdin), then watch again.\n${JOB_RULES}\n${AUTHORING_RULES}\n`;
  return lead + JSON.stringify(fitJob(job, maxBytes - Buffer.byteLength(lead)));
}

/** For a headless agent, whose output is the answer. */
export function jobPrompt(job: Job): string {
  const retry = job.errors ? `Your last answer was refused:\n${formatProblems(job.errors)}\n\n` : '';
  return `You evolve an interactive HTML artifact while a person uses it. Use no tools.

${JOB_RULES}

${AUTHORING_RULES}

To change the page, print the single word interrupt on your first line, which pauses the page, and then the JSON. For no_change, print the JSON alone.

${retry}The job:
${JSON.stringify(job)}
`;
}

export function formatOutcome({ applied, version, errors, triesLeft }: Outcome): string {
  if (errors.length === 0) return `${applied ? `Applied as version ${version}` : 'Nothing changed'}. Call watch again.`;
  const next = triesLeft > 0 ? `Answer the same job again; tries left: ${triesLeft}.` : 'This job is over. Call watch.';
  return `Not applied.\n${formatProblems(errors)}\n${next}`;
}

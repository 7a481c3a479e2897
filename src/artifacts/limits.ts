/** How long an agent has for one try at a job. */
export const JOB_TIMEOUT_MS = Number(process.env.DEIXIS_JOB_MS) || 3 * 60_000;
/** For a job, and for a document that `generate` is writing. */
export const TRIES = 3;

import { get } from 'node:http';
import { PROTOCOL_HEADER } from '../protocol/constants.ts';

/** Long enough for a hub that is loading its state or stamping a huge page. */
const PROBE_TIMEOUT_MS = 10_000;

/** A hub is alive if it accepts its project's token. A pid proves nothing: it may be another program's by now. */
export function probe(apiBase: string): Promise<boolean> {
  return new Promise((resolve) => {
    const request = get(`${apiBase}/health`, { agent: false, timeout: PROBE_TIMEOUT_MS }, (response) => {
      resolve(response.statusCode === 200 && PROTOCOL_HEADER in response.headers);
      request.destroy();
    });
    request.on('timeout', () => request.destroy()).on('error', () => resolve(false));
  });
}

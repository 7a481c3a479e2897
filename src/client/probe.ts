import { get } from 'node:http';
import getStream from 'get-stream';
import { PROTOCOL_HEADER } from '../protocol/constants.ts';

/** Long enough for a hub that is loading its state or stamping a huge page. */
export const PROBE_TIMEOUT_MS = 10_000;

/** A hub is alive if it accepts its project's token. A pid proves nothing: it may be another program's by now. */
export function probe(apiBase: string, timeoutMs = PROBE_TIMEOUT_MS): Promise<{ tabs: number } | undefined> {
  return new Promise((resolve) => {
    const request = get(`${apiBase}/health`, { agent: false, timeout: timeoutMs }, (response) => {
      const isHub = response.statusCode === 200 && PROTOCOL_HEADER in response.headers;
      if (!isHub) return request.destroy();
      resolve(
        getStream(response)
          .then(JSON.parse)
          .catch(() => undefined),
      );
    });
    const silent = (): void => resolve(undefined);
    request
      .on('timeout', () => request.destroy())
      .on('error', silent)
      .on('close', silent);
  });
}

import type { LookupAddress } from 'node:dns';
import { once } from 'node:events';
import http, { type ClientRequest, type IncomingMessage, type OutgoingHttpHeaders } from 'node:http';
import https from 'node:https';
import type { LookupFunction } from 'node:net';
import { pipeline, type Transform } from 'node:stream';
import { urlToHttpOptions } from 'node:url';
import { constants, createBrotliDecompress, createUnzip } from 'node:zlib';
import { getStreamAsBuffer } from 'get-stream';
import { acceptFor } from '../core/css-text.ts';
import { decode } from '../source/html-text.ts';
import { MAX_SOURCE_BYTES } from '../source/source-files.ts';

const READ_TIMEOUT_MS = 5000;
const LOOPBACK: LookupAddress[] = [
  { address: '127.0.0.1', family: 4 },
  { address: '::1', family: 6 },
];

/** Every name that a site may have means this machine, whatever DNS says; a dev server may listen on either family. */
const lookup: LookupFunction = (_name, _options, found) => process.nextTick(found, null, LOOPBACK);

/** A dev server on this machine. */
export class Upstream {
  readonly url: URL;
  readonly #address: http.ClientRequestArgs;
  readonly #agent: http.Agent;

  constructor(origin: string) {
    this.url = new URL(origin);
    this.#address = urlToHttpOptions(this.url);
    const options = { keepAlive: true, lookup, autoSelectFamily: true };
    // Dev servers sign their own certificates, and the connection never leaves the machine.
    this.#agent =
      this.url.protocol === 'https:'
        ? new https.Agent({ ...options, rejectUnauthorized: false })
        : new http.Agent(options);
  }

  request(method: string | undefined, path: string | undefined, headers: OutgoingHttpHeaders): ClientRequest {
    const { protocol, hostname, port } = this.#address;
    const agent = this.#agent;
    return http.request({ protocol, hostname, port, method, path, headers, agent, maxHeaderSize: 256 * 1024 });
  }

  /** The text of a style sheet, script or source map; undefined if there is none at that path. */
  async read(path: string): Promise<string | undefined> {
    const outgoing = this.request('GET', path, { accept: acceptFor(path) });
    outgoing.on('error', () => {}).setTimeout(READ_TIMEOUT_MS, () => outgoing.destroy());
    try {
      const [answer] = (await once(outgoing.end(), 'response')) as [IncomingMessage];
      const stages = answer.statusCode === 200 && !answer.headers['content-type']?.includes('html') && decoders(answer);
      if (!stages) return void answer.destroy();
      const body = stages[0] ? pipeline(answer, stages[0], () => {}) : answer;
      return decode(await getStreamAsBuffer(body, { maxBuffer: MAX_SOURCE_BYTES }));
    } catch {
      return undefined;
    }
  }

  close(): void {
    this.#agent.destroy();
  }
}

/** The streams that undo an answer's compression; undefined for a kind that Node cannot undo. */
export function decoders(answer: IncomingMessage): Transform[] | undefined {
  const encoding = answer.headers['content-encoding']?.toLowerCase() ?? 'identity';
  if (encoding === 'identity') return [];
  if (encoding === 'br') return [createBrotliDecompress({ finishFlush: constants.BROTLI_OPERATION_FLUSH })];
  return /^((x-)?gzip|deflate)$/.test(encoding) ? [createUnzip({ finishFlush: constants.Z_SYNC_FLUSH })] : undefined;
}

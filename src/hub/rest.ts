import type { IncomingMessage, ServerResponse } from 'node:http';
import getStream, { MaxBufferError } from 'get-stream';
import { parse as parsePattern } from 'regexparam';
import * as z from 'zod';
import { decodePath, send, sendJson } from '../http/respond.ts';
import { MAX_MESSAGE_BYTES } from '../protocol/constants.ts';
import { DeixisError, errorBody } from '../protocol/errors.ts';
import { dispatch } from './dispatch.ts';
import type { Hub } from './hub.ts';
import { Bytes, type Operation } from './operation.ts';
import { operations } from './operations/index.ts';

const routes = (Object.values(operations) as Operation[])
  .flatMap((operation) => {
    const [method, path] = operation.rest?.split(' ') ?? [];
    if (!path) return [];
    return (operation.page ? [path, `/sessions/:tab${path}`] : [path]).map((each) => ({
      method,
      operation,
      ...parsePattern(each),
    }));
  })
  // `/notes/watch` before `/notes/:id`.
  .sort((a, b) => a.keys.length - b.keys.length);

/** A path or query carries only text; the field's own schema says what that text means. */
function fromText(schema: z.core.$ZodType | undefined, text: string): unknown {
  if (schema instanceof z.ZodOptional || schema instanceof z.ZodDefault) return fromText(schema.unwrap(), text);
  if (schema instanceof z.ZodNumber) return text === '' ? undefined : Number(text);
  if (schema instanceof z.ZodBoolean) return text !== 'false' && text !== '0';
  return text;
}

async function readBody(request: IncomingMessage): Promise<object> {
  const tooLarge = (): DeixisError =>
    new DeixisError('too_large', `The body is over ${MAX_MESSAGE_BYTES >> 20} MiB.`, 'Send less.');
  if (Number(request.headers['content-length']) > MAX_MESSAGE_BYTES) throw tooLarge();
  let body: unknown;
  try {
    // Whatever the content type says: `curl -d` calls JSON a form.
    body = JSON.parse((await getStream(request, { maxBuffer: MAX_MESSAGE_BYTES })).trim() || '{}');
  } catch (thrown) {
    if (thrown instanceof MaxBufferError) throw tooLarge();
    throw new DeixisError('bad_input', `The body is not JSON (${errorBody(thrown).error}).`, 'Send a JSON object.');
  }
  if (typeof body === 'object' && body && !Array.isArray(body)) return body;
  throw new DeixisError('bad_input', 'The body is not a JSON object.', 'Send the fields inside { }.');
}

/** Maps a request under the API's base onto an operation. The token has been checked. */
export async function serveRest(
  hub: Hub,
  request: IncomingMessage,
  response: ServerResponse,
  path: string,
  query: URLSearchParams,
): Promise<void> {
  const route = routes.find(({ method, pattern }) => method === request.method && pattern.test(path));
  if (!route)
    throw new DeixisError(
      'not_found',
      `There is no ${request.method} ${path}.`,
      'GET / on the API lists the operations.',
    );
  const { operation, keys, pattern } = route;
  const cancel = new AbortController();
  response.once('close', () => response.writableFinished || cancel.abort());
  const values = pattern.exec(path) ?? [];
  const typed = (pairs: [string, string][]): object =>
    Object.fromEntries(pairs.map(([name, text]) => [name, fromText(operation.input.shape[name], text)]));
  const input = {
    ...typed([...query]),
    ...(request.method === 'GET' ? {} : await readBody(request)),
    ...typed(keys.map((key, index) => [key, decodePath(values[index + 1] ?? '')])),
  };
  const result = await dispatch({ hub, asText: false, signal: cancel.signal }, operation, input);
  if (result instanceof Bytes) send(response, 200, result.type, result.body);
  else sendJson(response, 200, result);
}

import { createReadStream, type Stats } from 'node:fs';
import type { IncomingMessage, OutgoingHttpHeaders, ServerResponse } from 'node:http';
import { pipeline } from 'node:stream';
import { lookup } from 'mrmime';
import parseRange from 'range-parser';

export function mimeType(path: string): string {
  return lookup(path) ?? (path.endsWith('.ico') ? 'image/x-icon' : 'application/octet-stream');
}

/** Streams a file, with revalidation and byte ranges. */
export function sendFile(request: IncomingMessage, response: ServerResponse, path: string, stat: Stats): void {
  const type = mimeType(path);
  const etag = `"${stat.size.toString(36)}-${stat.ctimeMs.toString(36)}"`;
  const headers: OutgoingHttpHeaders = {
    // Styles and scripts get no charset, so that they take their own or their page's.
    'content-type': /^text\/(plain|markdown|csv)/.test(type) ? `${type}; charset=utf-8` : type,
    'cache-control': 'no-cache',
    'accept-ranges': 'bytes',
    etag,
  };
  if (request.headers['if-none-match'] === etag) return void response.writeHead(304, headers).end();
  const { range, 'if-range': ifRange = etag } = request.headers;
  const ranges = range && ifRange === etag ? parseRange(stat.size, range, { combine: true }) : undefined;
  if (ranges === -1) return void response.writeHead(416, { 'content-range': `bytes */${stat.size}` }).end();
  const part = Array.isArray(ranges) && ranges.length === 1 ? ranges[0] : undefined;
  if (part) headers['content-range'] = `bytes ${part.start}-${part.end}/${stat.size}`;
  response.writeHead(part ? 206 : 200, { ...headers, 'content-length': part ? part.end - part.start + 1 : stat.size });
  if (request.method === 'HEAD') response.end();
  // A failure here has already destroyed the response, which is all that the client can be told.
  else pipeline(createReadStream(path, part), response, () => {});
}

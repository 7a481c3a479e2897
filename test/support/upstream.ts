import { once } from 'node:events';
import http from 'node:http';
import https from 'node:https';
import { buffer } from 'node:stream/consumers';

/** A dev server for one test. `stop` and `start` keep its port. */
export async function startUpstream(project, handler, { host = '127.0.0.1', tls = undefined } = {}) {
  const server = tls ? https.createServer(tls, handler) : http.createServer(handler);
  await once(server.listen(0, host), 'listening');
  const { port } = server.address();
  const stop = () => {
    server.close();
    server.closeAllConnections();
  };
  project.onClose(stop);
  const start = () => once(server.listen(port, host), 'listening');
  return { server, port, url: `${tls ? 'https' : 'http'}://localhost:${port}`, stop, start };
}

export function sendHtml(response, body, headers = {}) {
  response.writeHead(200, { 'content-type': 'text/html', ...headers }).end(body);
}

/** Sends the path and headers exactly as given, and gives the answer's stream. */
export async function rawOpen(url, path, { body = undefined, ...options } = {}) {
  const [answer] = await once(http.request(url, { path, ...options }).end(body), 'response');
  return answer;
}

/** As `rawOpen`, with the body's bytes as they came. */
export async function raw(url, path, options = {}) {
  const answer = await rawOpen(url, path, options);
  const bytes = await buffer(answer);
  return { status: answer.statusCode, headers: answer.headers, bytes, text: bytes.toString() };
}

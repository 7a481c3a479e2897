import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';

/** Serves a folder of the project with no tool in it, and gives the URL. */
export async function servePlain(project, folder = '.') {
  const server = createServer(({ url }, response) => {
    const file = join(folder, url === '/' ? 'index.html' : url);
    if (!existsSync(join(project.root, file))) return response.writeHead(404).end();
    response.setHeader('content-type', url.endsWith('.css') ? 'text/css' : 'text/html').end(project.read(file));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  project.onClose(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}/`;
}

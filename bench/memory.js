import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { WebSocket } from 'ws';
import { until } from './scratch.js';

/** A process's resident memory. */
export function mebibytes(pid) {
  return Number(execFileSync('ps', ['-o', 'rss=', '-p', String(pid)])) / 1024;
}

/** Attaches to a project's hub by Node's inspector. Gives a function that collects its garbage and weighs what is left. */
export async function heapOfHub(project, pid) {
  process.kill(pid, 'SIGUSR1');
  const socket = new WebSocket(await until(() => /ws:\/\/\S+/.exec(project.log())?.[0]));
  await once(socket, 'open');
  project.onClose(() => socket.close());
  const ask = async (method, params) => {
    socket.send(JSON.stringify({ id: 1, method, params }));
    return JSON.parse((await once(socket, 'message'))[0]).result;
  };
  return async () => {
    await ask('HeapProfiler.collectGarbage');
    const { result } = await ask('Runtime.evaluate', { expression: 'process.memoryUsage()', returnByValue: true });
    return (result.value.heapUsed + result.value.external) / 2 ** 20;
  };
}

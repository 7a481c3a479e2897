import type { WebSocket } from 'ws';
import { MAX_MESSAGE_BYTES } from '../protocol/constants.ts';
import { DeixisError } from '../protocol/errors.ts';
import { type Calls, Rpc } from '../protocol/rpc.ts';

const MAX_CALLS_UNDER_WAY = 500;
const MAX_UNREAD_BYTES = 4 * MAX_MESSAGE_BYTES;

/** Answers the calls on one of the hub's sockets, within the limits that keep one peer from filling its memory. */
export function serveCalls<Remote extends Calls<Remote>>(
  socket: WebSocket,
  handle: (name: string, input: unknown) => unknown,
): Rpc<Remote> {
  let underWay = 0;
  const rpc = new Rpc<Remote>(
    (text) => (socket.bufferedAmount > MAX_UNREAD_BYTES ? socket.terminate() : socket.send(text)),
    async (name, input) => {
      if (typeof name !== 'string') throw new DeixisError('bad_input', 'A call needs a name.');
      if (underWay >= MAX_CALLS_UNDER_WAY)
        throw new DeixisError('too_many', `${MAX_CALLS_UNDER_WAY} calls are under way.`, 'Wait for their answers.');
      let counted = false;
      try {
        const result = handle(name, input);
        counted = result instanceof Promise;
        if (counted) underWay++;
        return await result;
      } catch (thrown) {
        if (!(thrown instanceof DeixisError)) console.error(thrown);
        throw thrown;
      } finally {
        if (counted) underWay--;
      }
    },
  );
  socket.on('message', (data) => rpc.receive(data.toString()));
  return rpc;
}

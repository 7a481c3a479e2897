import { DeixisError } from '../protocol/errors.ts';
import { type Calls, type Input, type Output, Rpc } from '../protocol/rpc.ts';

const RETRY_MS = 500;

export function socketUrl(path: string): string {
  return location.origin.replace(/^http/, 'ws') + path;
}

/** A socket of the viewer or the dashboard. It comes back by itself. */
export class HubSocket<Remote extends Calls<Remote>, Local extends Calls<Local>> {
  #rpc: Rpc<Remote> | undefined;

  constructor(path: string, handlers: Local, onState: (connected: boolean) => void) {
    const open = (): void => {
      const socket = new WebSocket(socketUrl(path));
      const rpc = new Rpc<Remote>(
        (text) => socket.send(text),
        (name, input) => handlers[name as keyof Local](input as never),
      );
      socket.onmessage = ({ data }) => rpc.receive(data);
      socket.onopen = () => {
        this.#rpc = rpc;
        onState(true);
      };
      socket.onclose = () => {
        this.#rpc = undefined;
        rpc.close('Deixis went away.');
        onState(false);
        setTimeout(open, RETRY_MS);
      };
    };
    open();
  }

  call<Name extends keyof Remote & string>(name: Name, input: Input<Remote[Name]>): Promise<Output<Remote[Name]>> {
    const offline = new DeixisError('disconnected', 'Deixis is not running.', 'Start it with `deixis start`.');
    return this.#rpc?.call(name, input) ?? Promise.reject(offline);
  }

  /** Dropped while the hub is away. */
  tell<Name extends keyof Remote & string>(name: Name, input: Input<Remote[Name]>): void {
    this.#rpc?.tell(name, input);
  }
}

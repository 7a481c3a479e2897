import type { FromFrame, ToFrame } from '../frame-messages.ts';
import { socketUrl } from '../hub-socket.ts';

/** The calls that put words before an agent as the person's. */
const SPEAKS_FOR_PERSON = ['send', 'answer'];

/** Carries the channel of the page client in the frame, which can reach nothing itself. */
export class PageRelay {
  /** The overlay shares its frame with the artifact, whose script can press its buttons. So a real press comes first. */
  touched = false;
  #socket: WebSocket | undefined;

  carry({ id, text, close }: Extract<FromFrame, { type: 'socket' }>, reply: (message: ToFrame) => void): void {
    if (close) return this.close();
    if (text === undefined) return this.#open(id, reply);
    const frame = JSON.parse(text);
    if (!this.touched && SPEAKS_FOR_PERSON.includes(frame.call)) {
      const failure = { code: 'bad_input', error: 'Only a person can send a note.' };
      reply({ type: 'socket', id, event: 'message', text: JSON.stringify({ id: frame.id, failure }) });
    } else if (this.#socket?.readyState === WebSocket.OPEN) this.#socket.send(text);
  }

  close(): void {
    this.#socket?.close();
  }

  #open(id: number, reply: (message: ToFrame) => void): void {
    this.close();
    this.#socket = new WebSocket(socketUrl(`${location.pathname.replace(/\/$/, '')}/page`));
    for (const event of ['open', 'message', 'close'] as const)
      this.#socket.addEventListener(event, (each) =>
        reply({ type: 'socket', id, event, text: (each as MessageEvent).data }),
      );
  }
}

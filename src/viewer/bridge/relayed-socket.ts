import type { PageSocket } from '../../page/boot.ts';
import { onHost, post } from './host-link.ts';

let opened = 0;
let newest: RelayedSocket | undefined;

/** The page client's socket. The viewer holds the real one. */
export class RelayedSocket implements PageSocket {
  readonly id = ++opened;
  readyState = 0;
  onopen: PageSocket['onopen'] = null;
  onmessage: PageSocket['onmessage'] = null;
  onclose: PageSocket['onclose'] = null;

  constructor() {
    newest = this;
    post({ type: 'socket', id: this.id });
  }

  send(text: string): void {
    post({ type: 'socket', id: this.id, text });
  }

  close(): void {
    post({ type: 'socket', id: this.id, close: true });
  }
}

onHost('socket', ({ id, event, text }) => {
  if (newest?.id !== id) return;
  newest.readyState = event === 'close' ? 3 : 1;
  newest[`on${event}`]?.({ data: text } as MessageEvent & CloseEvent);
});

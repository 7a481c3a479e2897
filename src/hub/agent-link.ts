import { LRUCache } from 'lru-cache';
import type { WebSocket } from 'ws';
import type { Claimant } from '../core/lifecycle.ts';
import { PROTOCOL } from '../protocol/constants.ts';
import { DeixisError } from '../protocol/errors.ts';
import { fromLink, type LinkClientCalls, type LinkHubCalls, type WaitingNote } from '../protocol/link-calls.ts';
import type { NoteRecord } from '../protocol/note.ts';
import type { Output, Rpc } from '../protocol/rpc.ts';
import { validate } from '../protocol/validate.ts';
import { dispatch, findOperation } from './dispatch.ts';
import type { Hub } from './hub.ts';
import { serveCalls } from './socket-calls.ts';

const MAX_ANNOUNCED = 100;
const MAX_LINKS = 200;

/** A client that stays connected: an MCP server, a command, a runner or a plugin. It has shown the token. */
export class Link {
  agent: Claimant | undefined;
  keepAlive = false;
  #greeted = false;
  readonly #hub: Hub;
  readonly #rpc: Rpc<LinkClientCalls>;
  readonly #closed = new AbortController();
  readonly #running = new Map<number, AbortController>();
  /** A cancellation can cross its answer on the way, so the last few calls can still be taken back. */
  readonly #answered = new LRUCache<number, AbortController>({ max: 8 });

  constructor(hub: Hub, socket: WebSocket) {
    this.#hub = hub;
    this.#rpc = serveCalls(socket, (name, input) => this.#handle(name, input));
    socket.on('close', () => this.#close());
    hub.links.add(this);
  }

  #handle(name: string, input: unknown): unknown {
    if (name === 'hello') return this.#hello(input);
    if (name === 'run') return this.#run(input);
    if (name !== 'cancel') throw new DeixisError('forbidden', 'A link may not send that message.');
    const { ticket } = validate(fromLink.cancel, input);
    return (this.#running.get(ticket) ?? this.#answered.get(ticket))?.abort();
  }

  #hello(input: unknown): Output<LinkHubCalls['hello']> {
    const { agent, bound, listening, keepAlive, standalone, subscribe } = validate(fromLink.hello, input);
    if (this.#greeted) throw new DeixisError('bad_input', 'This link has already said hello.');
    if (this.#hub.links.size > MAX_LINKS)
      throw new DeixisError('too_many', `${MAX_LINKS} commands and agents are connected.`, 'End some of them.');
    this.#greeted = true;
    this.agent = agent ? { name: agent, bound } : undefined;
    this.keepAlive = keepAlive;
    this.#hub.standalone ||= standalone;
    if (this.agent) this.#hub.notes.renew(this.agent.name);
    if (this.agent && listening) this.#hub.queue.addRunner(this.agent, this.#closed.signal);
    if (subscribe) this.#subscribe();
    return { protocol: PROTOCOL, root: this.#hub.project.root, pid: process.pid };
  }

  async #run(input: unknown): Promise<unknown> {
    const call = validate(fromLink.run, input);
    const cancel = new AbortController();
    this.#running.set(call.ticket, cancel);
    try {
      const caller = {
        hub: this.#hub,
        agent: this.agent,
        asText: call.as === 'text',
        signal: cancel.signal,
        link: this.#closed.signal,
      };
      return await dispatch(caller, findOperation(call.operation), call.input);
    } finally {
      this.#running.delete(call.ticket);
      this.#answered.set(call.ticket, cancel);
    }
  }

  #subscribe(): void {
    const { notes, queue } = this.#hub;
    const opened: NoteRecord[] = [];
    const summary = ({ id, tab, page }: NoteRecord): WaitingNote => ({ id, tab, url: page.url });
    const announce = (): void => {
      const waiting = [...notes.open().values()].slice(-MAX_ANNOUNCED);
      this.#rpc.tell('waiting', {
        opened: opened.splice(0).map(summary),
        notes: waiting.map(summary),
        watched: queue.watched,
      });
    };
    const onChange = (note: NoteRecord, before?: NoteRecord): void => {
      if (note.status === 'open' && before?.status !== 'open' && opened.push(note) === 1) setImmediate(announce);
    };
    notes.on('changed', onChange);
    this.#closed.signal.addEventListener('abort', () => notes.off('changed', onChange));
    setImmediate(announce);
  }

  #close(): void {
    const { links, notes } = this.#hub;
    links.delete(this);
    for (const call of this.#running.values()) call.abort();
    this.#closed.abort();
    const name = this.agent?.bound ? this.agent.name : undefined;
    if (name && ![...links].some((link) => link.agent?.name === name)) notes.release(notes.held(name));
  }
}

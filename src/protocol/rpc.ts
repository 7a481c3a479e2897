import { MAX_MESSAGE_BYTES } from './constants.ts';
import { DeixisError, type ErrorBody, errorBody } from './errors.ts';

/** Calls by name: each takes one argument and gives one result. */
export type Calls<T> = { [Name in keyof T]: (input: never) => unknown };
export type Input<F> = F extends (input: infer I) => unknown ? I : never;
export type Output<F> = F extends (input: never) => infer O ? Awaited<O> : never;

interface Frame {
  id?: number;
  call?: string;
  input?: unknown;
  result?: unknown;
  failure?: ErrorBody;
}

interface Pending {
  resolve(result: unknown): void;
  reject(error: Error): void;
}

/** Calls in both directions over any text channel. Pages, agents and the hub all speak this. */
export class Rpc<Remote extends Calls<Remote>> {
  #nextId = 1;
  readonly #pending = new Map<number, Pending>();
  readonly #send: (text: string) => void;
  readonly #handle: (name: string, input: unknown) => unknown;

  constructor(send: (text: string) => void, handle: (name: string, input: unknown) => unknown) {
    this.#send = send;
    this.#handle = handle;
  }

  call<Name extends keyof Remote & string>(name: Name, input: Input<Remote[Name]>): Promise<Output<Remote[Name]>> {
    return new Promise((resolve, reject) => {
      const id = this.#nextId++;
      this.#pending.set(id, { resolve: resolve as Pending['resolve'], reject });
      this.#write({ id, call: name, input });
    });
  }

  /** A call that wants no answer. */
  tell<Name extends keyof Remote & string>(name: Name, input: Input<Remote[Name]>): void {
    this.#write({ call: name, input });
  }

  /** Never rejects: a bad frame or a failed handler is answered as a failure. */
  async receive(text: string): Promise<void> {
    let id: number | undefined;
    try {
      const frame: Frame = JSON.parse(text);
      if (frame.call === undefined) return this.#settle(frame);
      id = frame.id;
      const result = await this.#handle(frame.call, frame.input);
      if (id !== undefined) this.#write({ id, result });
    } catch (thrown) {
      if (id !== undefined) this.#write({ id, failure: errorBody(thrown) });
    }
  }

  /** Fails every call that still waits. */
  close(cause: string): void {
    for (const pending of this.#pending.values()) pending.reject(new DeixisError('disconnected', cause));
    this.#pending.clear();
  }

  #settle({ id = 0, result, failure }: Frame): void {
    const pending = this.#pending.get(id);
    this.#pending.delete(id);
    if (failure) pending?.reject(new DeixisError(failure.code, failure.error));
    else pending?.resolve(result);
  }

  #write(frame: Frame): void {
    this.#send(JSON.stringify(frame));
  }
}

/** The hub hangs up on a larger message, and a sender that then tried again would never get anything through. */
export function withinLimit(text: string): string {
  if (text.length * 3 < MAX_MESSAGE_BYTES || new Blob([text]).size <= MAX_MESSAGE_BYTES) return text;
  throw new DeixisError('too_large', 'It is over 16 MiB. Send less.');
}

/** What the receiving end implements. */
export type Handlers<T> = { [Name in keyof T]: (input: Input<T[Name]>) => Output<T[Name]> | Promise<Output<T[Name]>> };

import type { FromFrame, Seed, ToFrame } from '../frame-messages.ts';

const script = document.currentScript as HTMLScriptElement;
script.remove();
export const served = { stamp: script.dataset.stamp ?? '', at: Number(script.dataset.served) };

/** Undefined outside a viewer, and after the frame has reloaded itself. */
export const seed: Seed | undefined = window.name.startsWith('{') ? JSON.parse(window.name) : undefined;
window.name = '';

const { port1: port, port2 } = new MessageChannel();
// Both are taken now: an artifact that later wrapped them would be handed the port.
export const post: (message: FromFrame) => void = port.postMessage.bind(port);
const dataOf: (event: MessageEvent) => ToFrame = Function.prototype.call.bind(
  Object.getOwnPropertyDescriptor(MessageEvent.prototype, 'data')?.get as () => ToFrame,
);

const listeners: Partial<Record<ToFrame['type'], (message: never) => void>> = {};
port.onmessage = (event) => {
  const message = dataOf(event);
  listeners[message.type]?.(message as never);
};
if (seed) parent.postMessage('bridge', '*', [port2]);

export function onHost<Type extends ToFrame['type']>(
  type: Type,
  listener: (message: Extract<ToFrame, { type: Type }>) => void,
): void {
  listeners[type] = listener;
}

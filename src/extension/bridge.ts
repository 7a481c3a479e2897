// Runs beside an enabled page, in the extension's own world, and carries the client's socket to the worker.
import { choiceFor } from './origins.ts';
import { type Down, loadImagesWhenAsked, onSignal, signal } from './signals.ts';

const STARTED = Symbol.for('deixis-bridge');

let port: chrome.runtime.Port | undefined;

function hangUp(reason = ''): void {
  const ending = port;
  port = undefined;
  ending?.disconnect();
  signal('down', { closed: reason });
}

function dial(): void {
  port?.disconnect();
  if (!chrome.runtime?.id) return hangUp('The extension was reloaded or removed. Reload this page.');
  port = chrome.runtime.connect();
  port.onMessage.addListener((down: Down) => ('closed' in down ? hangUp(down.closed) : signal('down', down)));
  port.onDisconnect.addListener(() => {
    // Reading it is what keeps it out of the page's console.
    void chrome.runtime.lastError;
    hangUp();
  });
}

if (!(STARTED in window)) {
  Object.assign(window, { [STARTED]: true });
  // Later, so that a socket never closes before its maker has it.
  onSignal('open', () => queueMicrotask(dial));
  onSignal('send', (text) => port?.postMessage(text));
  onSignal('close', () => hangUp());
  loadImagesWhenAsked();
  choiceFor(location.origin).then(
    (choice) => choice && signal('start', { project: choice.project, base: chrome.runtime.getURL('page/') }),
  );
}

// A page's socket, in three legs: the client in the page's own world, the bridge beside it, and the worker.

/** From the worker to the client. */
export type Down = { opened: true } | { data: string } | { closed: string };

/** The two worlds share only the DOM, so they speak in events, whose names no page listens for. */
interface Signals {
  /** The bridge has found the project of this origin. */
  start: { project: string; base: string };
  open: null;
  send: string;
  close: null;
  down: Down;
}

export function signal<Name extends keyof Signals>(name: Name, detail: Signals[Name]): void {
  dispatchEvent(new CustomEvent(`deixis:${name}`, { detail }));
}

export function onSignal<Name extends keyof Signals>(
  name: Name,
  listener: (detail: Signals[Name]) => void,
  options?: AddEventListenerOptions,
): void {
  addEventListener(`deixis:${name}`, (event) => listener((event as CustomEvent).detail), options);
}

/** An element cannot cross in an event's detail, but it can as its related target. */
export function askToLoadImage(image: HTMLImageElement, url: string): void {
  image.dataset.url = url;
  dispatchEvent(new FocusEvent('deixis:image', { relatedTarget: image }));
}

/** An image whose source is set from the extension's world is not bound by the page's CSP. Drawings only. */
export function loadImagesWhenAsked(): void {
  addEventListener('deixis:image', (event) => {
    const image = (event as FocusEvent).relatedTarget;
    if (image instanceof HTMLImageElement && image.dataset.url?.startsWith('data:image/'))
      image.src = image.dataset.url;
  });
}

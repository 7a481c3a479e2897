import type { Overlay } from './overlay.ts';

/** Has the hub open the selection's source. `label` is the place that the comment box shows. */
export function openInEditor({ box, channel, selection, toasts }: Overlay, label: string): void {
  selection
    .publish()
    .then(() => channel.call('openInEditor', { label }))
    .catch(({ message }) => toasts.show(message, 'error'));
  box.focus();
}

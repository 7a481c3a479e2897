import type { ArtifactView } from '../../protocol/artifact.ts';
import { errorBody } from '../../protocol/errors.ts';
import type { Input, Output } from '../../protocol/rpc.ts';
import type { ViewerCalls, ViewerHubCalls } from '../../protocol/surface-calls.ts';
import { fromBase64 } from '../../ui/bytes.ts';
import { HubSocket } from '../hub-socket.ts';
import { Frame } from './frame.ts';

/** The viewer's state: what the hub says of the artifact, and the frame that shows it. */
export class Session {
  /** Null if there is no such artifact; undefined until the hub has said. */
  view: ArtifactView | null | undefined;
  online = true;
  /** Shown until the person closes it. */
  notice: { trouble: string } | { link: string } | undefined;
  readonly frame: Frame;
  readonly #hub: HubSocket<ViewerHubCalls, ViewerCalls>;
  readonly #onChange: () => void;

  constructor(onChange: () => void) {
    this.#onChange = onChange;
    this.frame = new Frame({
      interaction: (event) => this.#hub.tell('reportInteraction', { event }),
      responded: (key) => this.#hub.tell('reportResponse', { key }),
      link: (link) => /^(https?|mailto):/i.test(link) && this.notify({ link }),
      trouble: (trouble) => this.notify({ trouble }),
    });
    const view: ViewerCalls['view'] = (update) => {
      if (update.view?.version !== this.view?.version) this.notice = undefined;
      this.view = update.view;
      if (update.view) this.frame.show(update.view, update.arrival);
      else this.frame.unload();
      document.title = update.view?.title ?? 'Deixis';
      onChange();
    };
    this.#hub = new HubSocket(`${location.pathname.replace(/\/$/, '')}/socket`, { view }, (online) => {
      this.online = online;
      if (!online) this.frame.offline();
      onChange();
    });
  }

  notify(notice: Session['notice']): void {
    this.notice = notice;
    this.#onChange();
  }

  /** A failure is shown to the person, and gives undefined. */
  ask<Name extends keyof ViewerHubCalls>(
    name: Name,
    input: Input<ViewerHubCalls[Name]>,
  ): Promise<Output<ViewerHubCalls[Name]> | undefined> {
    return this.#hub.call(name, input).catch((thrown) => void this.notify({ trouble: errorBody(thrown).error }));
  }

  async download(): Promise<void> {
    const loaded = await this.ask('loadArtifact', { encoding: 'base64' });
    if (!loaded) return;
    const bytes = fromBase64(loaded.html);
    // Not as HTML: that URL, if opened, would run the artifact with this page's origin.
    const href = URL.createObjectURL(new Blob([bytes], { type: 'application/octet-stream' }));
    Object.assign(document.createElement('a'), { href, download: `${this.view?.id}.html` }).click();
    URL.revokeObjectURL(href);
  }
}

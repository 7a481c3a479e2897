import { type ComponentChildren, type JSX, render } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { errorBody } from '../protocol/errors.ts';
import type { KnownHub } from '../protocol/extension-calls.ts';
import theme from '../ui/theme.css';
import styles from './popup.css';
import { enableFor, type PopupState, type RunningHub, readState } from './popup-state.ts';

const REFRESH_MS = 1000;

type Summary = [tone: 'on' | 'off' | 'waiting', headline: string, nextStep: ComponentChildren];

function summarize({ origin, choice, running }: PopupState, hub: RunningHub | undefined): Summary {
  const start = (where: string): JSX.Element => (
    <>
      Run <code>deixis start</code> in {where}
    </>
  );
  if (!origin) return ['off', 'Not a local page', 'Deixis runs only on localhost, *.localhost, 127.0.0.1 and [::1].'];
  if (choice && !hub) return ['waiting', `${choice.name} is not running`, start(choice.root)];
  if (running.length === 0) return ['off', 'No project is running', start("your project's folder.")];
  if (!hub?.state.enabled) return ['off', 'Off for this site', 'Choose the project whose code makes this page.'];
  const { tabs, listeners } = hub.state;
  if (tabs === 0)
    return ['waiting', `Enabled for ${hub.name}`, 'The page has not connected. If this stays, reload it.'];
  const agents =
    listeners.length > 0 ? `Listening: ${listeners.join(', ')}.` : 'No agent is listening yet, so notes will wait.';
  return ['on', `Connected to ${hub.name}`, `Press Pick in the page, then click something. ${agents}`];
}

function Popup(): JSX.Element {
  const [state, setState] = useState<PopupState>();
  const [failure, setFailure] = useState<string>();
  const fail = (thrown: unknown): void => setFailure(errorBody(thrown).error);
  const refresh = (): Promise<void> => readState().then(setState, fail);
  useEffect(() => {
    const poll = (): unknown => refresh().then(() => setTimeout(poll, REFRESH_MS));
    poll();
  }, []);
  if (!state) return <p class="muted">{failure ?? 'Looking for your projects…'}</p>;

  const chosen = state.running.find(({ project }) => project === state.choice?.project);
  const offered = state.running.filter((hub) => hub !== chosen || !hub.state.enabled);
  const [tone, headline, nextStep] = summarize(state, chosen);
  const act = (hub?: KnownHub): void => {
    setFailure(undefined);
    enableFor(state, hub).then(refresh, fail);
  };
  return (
    <>
      <header class="row">
        <img src="icon.png" alt="" />
        <h1>Deixis</h1>
        <span class="muted">{state.origin && new URL(state.origin).host}</span>
      </header>
      <section role="status">
        <h2 class={tone}>{headline}</h2>
        <p class="muted">{nextStep}</p>
      </section>
      {[...state.troubles, ...(failure ? [failure] : [])].map((trouble) => (
        <p key={trouble} role="alert">
          {trouble}
        </p>
      ))}
      {offered.map((hub) => (
        <div key={hub.project}>
          <button type="button" class={tone === 'off' ? 'primary' : ''} onClick={() => act(hub)}>
            Enable for {hub.name}
          </button>
          <small class="muted">{hub.root}</small>
        </div>
      ))}
      {state.choice && (
        <button type="button" onClick={() => act()}>
          Turn off for this site
        </button>
      )}
    </>
  );
}

const sheet = new CSSStyleSheet();
sheet.replaceSync(theme + styles);
document.adoptedStyleSheets = [sheet];
render(<Popup />, document.querySelector('main') as HTMLElement);

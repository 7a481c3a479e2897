import type { JSX } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import type { ArtifactView, EvolveMode } from '../../protocol/artifact.ts';
import { IconButton } from '../../ui/icon.tsx';
import { Mark } from '../mount.tsx';
import { Notices } from './notices.tsx';
import type { Session } from './session.ts';
import { statusOf } from './status.ts';
import { Versions } from './versions.tsx';

const MODES: Record<EvolveMode, string> = {
  auto: 'The agent hears of hints, and of clicks that the page did nothing about',
  all: 'The agent hears of everything that you do here',
  hints: 'The agent hears only of hints',
  off: 'The agent hears of nothing',
};

const HISTORY = 'M2.5 8a5.5 5.5 0 1 0 1.7-4L2.5 5.5m0-3v3h3M8 5v3.2l2 1.3';
const DOWNLOAD = 'M8 2.5v8M4.5 7.2 8 10.5l3.5-3.3M3 13.5h10';

interface Props {
  session: Session;
  view: ArtifactView;
}

function Source({ session, view }: Props): JSX.Element {
  const [html, setHtml] = useState('');
  useEffect(() => void session.ask('loadArtifact', {}).then((loaded) => setHtml(loaded?.html ?? '')), [view.sha256]);
  const lines = html.split(/\r\n?|\n/);
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: what scrolls must be reachable by keyboard
    <section class="source" tabIndex={0} aria-label={`Source of ${view.file}`}>
      <pre class="numbers" aria-hidden="true">
        {lines.map((_, index) => index + 1).join('\n')}
      </pre>
      <pre>{lines.join('\n')}</pre>
    </section>
  );
}

export function Viewer({ session, view }: Props): JSX.Element {
  const [showsSource, setShowsSource] = useState(false);
  const [showsVersions, setShowsVersions] = useState(false);
  const { tone, label, detail } = statusOf(view, session.online);
  const state = session.online ? view.status.state : 'idle';
  const holdFrame = (stage: HTMLElement | null): void => {
    // Moving a frame would reload it.
    if (stage && !stage.contains(session.frame.element)) stage.append(session.frame.element);
  };
  return (
    <>
      <header class="bar">
        <div class="row name">
          <Mark />
          <h1 class="grow">{view.title}</h1>
        </div>
        <div class="row status" data-status={tone}>
          <p class="row" role="status" title={detail}>
            <span class="dot" />
            <b>{label}</b> <span class="grow muted">{detail}</span>
          </p>
          {tone === 'progress' && (
            <button type="button" class="outlined" onClick={() => session.ask('cancelJob', {})}>
              Cancel
            </button>
          )}
        </div>
        <div class="row tools">
          <fieldset class="segments" aria-label="Show">
            <button type="button" aria-pressed={!showsSource} onClick={() => setShowsSource(false)}>
              Rendered
            </button>
            <button type="button" aria-pressed={showsSource} onClick={() => setShowsSource(true)}>
              Source
            </button>
          </fieldset>
          <select
            aria-label="Evolve"
            title={MODES[view.evolve]}
            value={view.evolve}
            onChange={(event) => session.ask('setEvolveMode', { evolve: event.currentTarget.value as EvolveMode })}
          >
            {Object.entries(MODES).map(([mode, meaning]) => (
              <option key={mode} value={mode} title={meaning}>
                Evolve: {mode}
              </option>
            ))}
          </select>
          <IconButton
            title="Versions"
            shape={HISTORY}
            expanded={showsVersions}
            onClick={() => setShowsVersions(!showsVersions)}
          />
          <IconButton title="Download" shape={DOWNLOAD} onClick={() => session.download()} />
        </div>
      </header>
      <main>
        <div class={`stage ${state}`} aria-busy={state === 'frozen'}>
          <div ref={holdFrame} class={showsSource ? 'frame covered' : 'frame'} />
          {showsSource && <Source session={session} view={view} />}
        </div>
        {showsVersions && <Versions session={session} />}
      </main>
      <Notices session={session} view={view} />
    </>
  );
}

import type { JSX } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { plural } from '../../core/plural.ts';
import type { Version } from '../../protocol/artifact.ts';
import type { Output } from '../../protocol/rpc.ts';
import type { ViewerHubCalls } from '../../protocol/surface-calls.ts';
import { Ago } from '../mount.tsx';
import type { Session } from './session.ts';

const ORIGINS: Record<Version['origin'], string> = {
  saved: 'Saved',
  edited: 'Edited on disk',
  evolved: 'Evolved',
  restored: 'Restored',
  recovered: 'Recovered',
};

function Change({ session, version }: { session: Session; version: number }): JSX.Element {
  const [change, setChange] = useState<Output<ViewerHubCalls['artifactChanges']>>();
  useEffect(() => void session.ask('artifactChanges', { version }).then(setChange), [version]);
  return (
    <div class="change">
      {change && (
        // biome-ignore lint/a11y/noNoninteractiveTabindex: what scrolls must be reachable by keyboard
        <pre tabIndex={0}>
          {change.lines.map(({ sign, line, text }) => {
            const Line = sign === '+' ? 'ins' : 'del';
            return <Line key={sign + line}>{`${sign} ${text.trim()}`}</Line>;
          })}
        </pre>
      )}
      {!!change?.more && <small class="muted">And {plural(change.more, 'more line')}.</small>}
      {version !== session.view?.version && (
        <button type="button" class="primary" onClick={() => session.ask('restoreArtifact', { version })}>
          Restore version {version}
        </button>
      )}
    </div>
  );
}

export function Versions({ session }: { session: Session }): JSX.Element {
  const [versions, setVersions] = useState<Version[]>([]);
  const [opened, setOpened] = useState<number>();
  useEffect(() => {
    session.ask('artifactVersions', {}).then((answer) => answer && setVersions(answer.versions.toReversed()));
  }, [session.view?.version]);
  return (
    <section class="versions" aria-labelledby="versions">
      <h2 id="versions">Versions</h2>
      <ol>
        {versions.map(({ version, origin, intent, at }) => (
          <li key={version}>
            <details name="version" onToggle={(event) => event.currentTarget.open && setOpened(version)}>
              <summary>
                <b>v{version}</b>
                <span>{intent || (version === 1 ? 'First version' : ORIGINS[origin])}</span>
                <small class="muted">
                  {(intent || version === 1) && `${ORIGINS[origin]} `}
                  <Ago at={at} />
                  {version === session.view?.shown?.version && ' · shown'}
                </small>
              </summary>
              {opened === version && <Change session={session} version={version} />}
            </details>
          </li>
        ))}
      </ol>
    </section>
  );
}

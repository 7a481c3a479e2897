import type { JSX } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { clip, printable, squeeze } from '../../core/text.ts';
import { boot, ignore } from '../../page/runtime.ts';
import type { ScriptRun } from '../../protocol/drive-calls.ts';
import { errorBody } from '../../protocol/errors.ts';
import { INVITATION } from '../presence.ts';
import type { ViewProps } from './panel.tsx';

const REFRESH_MS = 1000;

function Script({ agent, js, at }: ScriptRun): JSX.Element {
  return (
    <li>
      <details>
        <summary>
          <code class="grow">{clip(squeeze(printable(js)), 200)}</code>
          <small>
            {agent || 'An agent'} · {new Date(at).toLocaleTimeString()}
          </small>
        </summary>
        <pre>{printable(js)}</pre>
      </details>
    </li>
  );
}

/** Who is at work in this site, what they have run in it, and the person's ways to stop them. */
export function AgentsView({ overlay }: ViewProps): JSX.Element {
  const { channel, presence, notes, toasts } = overlay;
  const [scripts, setScripts] = useState<ScriptRun[]>([]);
  const [allowEval, setAllowEval] = useState<boolean>();
  useEffect(() => {
    let timer: number;
    const refresh = (): void => {
      channel.call('scripts', null).then(setScripts, ignore);
      channel.call('allowsEval', null).then(setAllowEval, ignore);
      timer = boot.setTimeout(refresh, REFRESH_MS);
    };
    refresh();
    return () => boot.clearTimeout(timer);
  }, [channel]);

  const report = (thrown: unknown): void => toasts.show(errorBody(thrown).error, 'error');
  const cards = [...notes.all.values()].flatMap(({ card }) => card ?? []);
  const agents = [...new Set([...presence.workers, ...presence.listeners])].map((name) => ({
    name,
    holds: cards.filter(({ holder }) => holder === name).map(({ id }) => id),
  }));
  return (
    <>
      <section>
        <ul>
          {agents.map(({ name, holds }) => (
            <li key={name} class="agent-row row" data-status={holds.length > 0 ? 'claimed' : 'listening'}>
              <span class="dot" />
              <span class="grow">
                {name}
                <small class="grow">{holds.length > 0 ? `Working on ${holds.join(', ')}` : 'Listening'}</small>
              </span>
              {holds.length > 0 && (
                <button
                  type="button"
                  class="outlined"
                  title="Take its notes back, for another agent"
                  aria-label={`Evict ${name}`}
                  onClick={() => channel.call('evict', { agent: name }).catch(report)}
                >
                  Evict
                </button>
              )}
            </li>
          ))}
        </ul>
        {agents.length === 0 && (
          <p class="empty muted">
            {presence.away ?? (
              <>
                No agent is listening. Tell yours: <q>{INVITATION}</q>
              </>
            )}
          </p>
        )}
      </section>
      <section>
        <div class="row">
          <h2 class="grow">Scripts that agents ran</h2>
          {allowEval && (
            <button
              type="button"
              class="outlined"
              onClick={() => channel.call('forbidEval', null).then(() => setAllowEval(false), report)}
            >
              Turn eval off
            </button>
          )}
        </div>
        {allowEval === false && (
          <p class="muted">Eval is off for this site. Stop the site and serve it again to turn it back on.</p>
        )}
        {allowEval && scripts.length === 0 && <p class="muted">None so far.</p>}
        <ul>
          {scripts.toReversed().map((script) => (
            <Script key={`${script.at}${script.js}`} {...script} />
          ))}
        </ul>
      </section>
    </>
  );
}

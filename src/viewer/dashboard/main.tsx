import type { JSX } from 'preact';
import type { Overview } from '../../protocol/surface-calls.ts';
import thread from '../../ui/thread.css';
import { adoptStyles, draw, Mark } from '../mount.tsx';
import styles from './dashboard.css';
import { Agents, Artifacts, Sites, Tabs } from './lists.tsx';
import { Notes } from './notes.tsx';
import { Session } from './session.ts';

function Dashboard({ overview }: { overview: Overview }): JSX.Element {
  const { online, trouble } = session;
  return (
    <>
      <header class="bar">
        <Mark />
        <h1>{overview.project.name}</h1>
        <span class="grow muted root">{overview.project.root}</span>
        <p class="row" role="status" data-status={online ? 'listening' : 'away'}>
          <span class="dot" />
          {online ? 'Live' : 'Offline'}
        </p>
      </header>
      <div role="alert">
        {(trouble || !online) && (
          <div class="notice" data-status="error">
            <p>{online ? trouble : 'Deixis is not running, so this is how things last stood. Run: deixis start'}</p>
            {online && (
              <button type="button" onClick={() => session.report(undefined)}>
                Close
              </button>
            )}
          </div>
        )}
      </div>
      <main>
        <Notes session={session} overview={overview} />
        <div class="side">
          <Agents {...overview} />
          <Sites {...overview} />
          <Tabs {...overview} />
          <Artifacts session={session} artifacts={overview.artifacts} />
        </div>
      </main>
    </>
  );
}

function Locked(): JSX.Element {
  return (
    <main class="blank locked">
      <Mark />
      <h1>This link has been used, or has expired</h1>
      <p>
        Run <code>deixis dashboard</code> in your project for a new one.
      </p>
    </main>
  );
}

const session = new Session(() => {
  const { overview, refusal } = session;
  if (refusal) draw(<Locked />);
  else if (overview) draw(<Dashboard overview={overview} />);
  const questions = overview?.notes.filter(({ status }) => status === 'question').length;
  document.title = `${questions ? `(${questions}) ` : ''}${overview ? `${overview.project.name} · ` : ''}Deixis`;
});
adoptStyles(thread, styles);

import type { ComponentChildren, JSX } from 'preact';
import type { ArtifactView } from '../../protocol/artifact.ts';
import type { Session } from './session.ts';

interface NoticeProps {
  tone: string;
  lead?: string;
  action?: [label: string, act: () => void];
  children: ComponentChildren;
}

function Notice({ tone, lead, action, children }: NoticeProps): JSX.Element {
  return (
    <div class="notice" data-status={tone}>
      <p>
        {lead && <b>{lead} </b>}
        {children}
      </p>
      {action && (
        <button type="button" class="outlined" onClick={action[1]}>
          {action[0]}
        </button>
      )}
    </div>
  );
}

/** What needs the person to act, in full. They lie below the frame, so that nothing moves under the pointer. */
export function Notices({ session, view }: { session: Session; view: ArtifactView }): JSX.Element {
  const { notice, online } = session;
  const { state, agent, detail } = view.status;
  const [problem] = view.problems;
  const close: NoticeProps['action'] = ['Close', () => session.notify(undefined)];
  const cancelJob = (): void => void session.ask('cancelJob', {});
  return (
    <div role="alert">
      {!online && (
        <Notice tone="error" lead="Deixis is not running.">
          Start it with <code>deixis start</code>
        </Notice>
      )}
      {problem && (
        <Notice
          tone="error"
          lead={`The file is not valid${view.shown ? `, so version ${view.shown.version} is shown` : ''}.`}
        >
          Line {problem.line}: {problem.message}
        </Notice>
      )}
      {online && state === 'waiting' && !agent && (
        <Notice tone="question" lead="Your request waits." action={['Cancel', cancelJob]}>
          Ask your agent to watch Deixis, or run <code>deixis artifact open {view.id} --agent claude</code>
        </Notice>
      )}
      {online && state === 'failed' && (
        <Notice tone="error" lead="The page was not changed." action={['Close', cancelJob]}>
          {detail}
        </Notice>
      )}
      {notice && 'link' in notice && (
        <Notice tone="info" lead="This link leads out of the artifact:" action={close}>
          <a href={notice.link} target="_blank" rel="noreferrer">
            {notice.link}
          </a>
        </Notice>
      )}
      {notice && 'trouble' in notice && (
        <Notice tone="error" action={close}>
          {notice.trouble}
        </Notice>
      )}
    </div>
  );
}

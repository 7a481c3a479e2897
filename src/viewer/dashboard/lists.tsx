import type { ComponentChildren, JSX } from 'preact';
import { useState } from 'preact/hooks';
import { pathOf } from '../../core/brief.ts';
import type { Overview } from '../../protocol/surface-calls.ts';
import { Ago } from '../mount.tsx';
import type { Session } from './session.ts';

function List(props: { title: string; empty: ComponentChildren; children: JSX.Element[] }): JSX.Element {
  const { title, empty, children } = props;
  return (
    <section class="card list" aria-labelledby={title}>
      <header>
        <h2 id={title}>{title}</h2>
        <span class="muted">{children.length}</span>
      </header>
      {children.length > 0 ? <ul>{children}</ul> : <p class="hint muted">{empty}</p>}
    </section>
  );
}

function Item(props: {
  tone?: string;
  name: ComponentChildren;
  about: ComponentChildren;
  children?: ComponentChildren;
}): JSX.Element {
  return (
    <li data-status={props.tone}>
      {props.tone && <span class="dot" />}
      <div class="words">
        <span class="grow">{props.name}</span>
        <small class="grow muted">{props.about}</small>
      </div>
      {props.children}
    </li>
  );
}

export function Agents({ agents }: Overview): JSX.Element {
  const empty = (
    <>
      Nobody is listening. Tell your agent to watch Deixis, or start <code>deixis run</code>.
    </>
  );
  return (
    <List title="Agents" empty={empty}>
      {agents.map(({ name, listening, holds }) => {
        const [tone, about] =
          holds.length > 0
            ? ['claimed', `Working on note ${holds.join(', ')}`]
            : listening
              ? ['listening', 'Listening']
              : ['dismissed', 'Connected, but not listening'];
        return <Item key={name} tone={tone} name={name} about={about} />;
      })}
    </List>
  );
}

export function Sites({ sites, project }: Overview): JSX.Element {
  const empty = (
    <>
      Start one with <code>deixis serve</code>.
    </>
  );
  const short = (target: string): string =>
    target.startsWith(project.root) ? project.name + target.slice(project.root.length) : target;
  return (
    <List title="Sites" empty={empty}>
      {sites.map(({ url, target, allowEval, down }) => (
        <Item
          key={url}
          tone={down ? 'error' : 'listening'}
          name={
            <a href={url} target="_blank" rel="noreferrer">
              {new URL(url).host}
            </a>
          }
          about={down ? `Down: ${down}` : `${short(target)}${allowEval ? '' : ' · eval off'}`}
        />
      ))}
    </List>
  );
}

export function Tabs({ tabs }: Overview): JSX.Element {
  return (
    <List title="Tabs" empty="No page is open.">
      {tabs.map(({ id, url, title }) => (
        <Item key={id} name={title || 'Untitled'} about={`${id} · ${pathOf(url)}`} />
      ))}
    </List>
  );
}

export function Artifacts({ session, artifacts }: { session: Session } & Pick<Overview, 'artifacts'>): JSX.Element {
  const [doomed, setDoomed] = useState<string>();
  async function open(id: string): Promise<void> {
    const link = await session.ask('openArtifact', { id });
    if (link) window.open(link.url, '_blank', 'noreferrer');
  }
  return (
    <List title="Artifacts" empty="Ask your agent for a report, a plan or a comparison as an artifact.">
      {artifacts.map(({ id, title, label, version, updatedAt }) => (
        <Item
          key={id}
          name={
            <button type="button" class="link" onClick={() => open(id)}>
              {title}
            </button>
          }
          about={
            <>
              {label && `${label} · `}v{version} · <Ago at={updatedAt} />
            </>
          }
        >
          {/* One button for both steps, so that the focus stays on it. */}
          <button
            type="button"
            class={doomed === id ? 'danger' : 'muted'}
            aria-label={doomed === id ? `Remove for good: ${title}` : `Remove ${title}`}
            onClick={({ detail }) =>
              doomed === id && detail < 2 ? session.ask('removeArtifact', { id }) : setDoomed(id)
            }
            onBlur={() => setDoomed(undefined)}
          >
            {doomed === id ? 'Remove for good' : 'Remove'}
          </button>
        </Item>
      ))}
    </List>
  );
}

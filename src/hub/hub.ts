import { EventEmitter } from 'node:events';
import { DeixisError } from '../protocol/errors.ts';
import { Sites } from '../sites/sites.ts';
import { Resolver } from '../source/resolver.ts';
import { type Address, isSuperseded } from '../store/address.ts';
import { artifactsFolder } from '../store/artifact-store.ts';
import { NoteStore } from '../store/note-store.ts';
import { PictureStore } from '../store/picture-store.ts';
import type { Project } from '../store/project.ts';
import { VersionStore } from '../store/version-store.ts';
import type { Link } from './agent-link.ts';
import type { Artifacts } from './artifacts.ts';
import { Evidence } from './check/evidence.ts';
import { Finder } from './check/finder.ts';
import { Journals } from './journals.ts';
import { noteCard } from './note-views.ts';
import { Notes } from './notes.ts';
import { connectPage } from './page-socket.ts';
import { Queue } from './queue.ts';
import { Selections } from './selections.ts';
import { Tabs } from './tabs.ts';

/** The one owner of a project's state. It only puts the parts together; each has its own file. */
export class Hub extends EventEmitter<{ stop: [] }> {
  readonly project: Project;
  readonly address: Address;
  readonly startedAt = Date.now();
  readonly tabs = new Tabs();
  readonly links = new Set<Link>();
  readonly journals = new Journals();
  readonly pictures: PictureStore;
  readonly versions: VersionStore;
  readonly finder: Finder;
  readonly evidence: Evidence;
  readonly notes: Notes;
  readonly queue: Queue;
  readonly sites: Sites;
  readonly resolver: Resolver;
  readonly selections: Selections;
  lastCallAt = Date.now();
  /** It was asked for on its own account (`start`, the dashboard, an artifact), so it outlasts its last site. */
  standalone = false;
  #artifacts: Promise<Artifacts> | undefined;

  constructor(project: Project, address: Address) {
    super();
    this.project = project;
    this.address = address;
    this.notes = new Notes(
      new NoteStore(project.stateDir, () => {
        if (!isSuperseded(project.stateDir, address)) return;
        this.emit('stop');
        throw new DeixisError('disconnected', 'Another hub has taken the place of this one.', 'Try again.');
      }),
    );
    this.pictures = new PictureStore(project.stateDir);
    this.queue = new Queue(this.notes);
    this.sites = new Sites({ project, connect: (site, socket) => connectPage(this, site, socket) });
    this.versions = new VersionStore(project.stateDir);
    this.resolver = new Resolver(project.root, () => [...this.sites.roots(), artifactsFolder(project)], this.versions);
    this.finder = new Finder(this.versions, this.resolver);
    this.evidence = new Evidence(this);
    this.selections = new Selections(this.resolver);

    // Pages hear after the current turn, so that a waiting agent's answer leaves first.
    this.notes.on('changed', ({ id, site }) => {
      setImmediate(() => {
        const card = noteCard(this.notes.get(id));
        for (const tab of this.tabs.list()) if (tab.site.id === site) tab.tell('note', card);
      });
    });
    this.queue.on('listeners', () => {
      setImmediate(() => {
        for (const tab of this.tabs.list()) tab.tell('presence', { listeners: this.queue.listening() });
      });
    });
  }

  /** They bring three parsers, so they load at first use. */
  artifacts(): Promise<Artifacts> {
    this.#artifacts ??= import('./artifacts.ts').then(({ Artifacts }) => new Artifacts(this));
    return this.#artifacts;
  }
}

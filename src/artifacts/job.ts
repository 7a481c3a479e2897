import { randomBytes } from 'node:crypto';
import type { Interaction, Job, JobEvent } from '../protocol/artifact.ts';
import { parseStamp } from '../protocol/stamp.ts';
import { type ArtifactDocument, attributeOf, type Element, lineageOf } from './document.ts';
import { codeExcerpt, isPrivate, outlineOf, snippetOf, startTagOf } from './excerpts.ts';
import { fitJob } from './job-text.ts';

const MAX_JOB_BYTES = 16_000;
const MAX_ANCESTORS = 4;
const MAX_CODE_REFS = 4;
const SIGNATURE_CHARS = 200;

/** An interaction as it waits for its job. The file may change meanwhile. */
export interface Gathered extends Interaction {
  at: number;
  /** How each anchor was written when it was hit. */
  signatures: (string | undefined)[];
}

function stampedIn(document: ArtifactDocument, value: string): Element | undefined {
  const stamp = parseStamp(value);
  return stamp?.version === document.stamp ? document.elementAt(stamp) : undefined;
}

function signatureOf({ text }: ArtifactDocument, element: Element | undefined): string | undefined {
  const place = element?.sourceCodeLocation;
  return place
    ? text.slice(place.startOffset, Math.min(place.endOffset, place.startOffset + SIGNATURE_CHARS))
    : undefined;
}

export function gather(event: Interaction, document: ArtifactDocument): Gathered {
  const signatures = event.anchors.map(({ stamp }) => signatureOf(document, stampedIn(document, stamp)));
  return { ...event, at: Date.now(), signatures };
}

/** The element that was hit. If it cannot be told for sure in this version, the nearest ancestor that can. */
function locate(document: ArtifactDocument, { anchors, signatures }: Gathered): Element {
  const only = (test: (element: Element) => boolean): Element | undefined => {
    const matches = document.elements.filter(test);
    return matches.length === 1 ? matches[0] : undefined;
  };
  for (const [index, { stamp, id }] of anchors.entries()) {
    const signature = signatures[index];
    const found =
      stampedIn(document, stamp) ??
      (id ? only((element) => attributeOf(element, 'id') === id) : undefined) ??
      (signature ? only((element) => signatureOf(document, element) === signature) : undefined);
    const lineage = found ? lineageOf(found) : [];
    if (found && lineage.includes(document.body)) return lineage.findLast(isPrivate) ?? found;
  }
  return document.body;
}

export interface BuiltJob {
  job: Job;
  /** What each ref stands for. */
  targets: Map<string, Element>;
}

/** A job's size depends on what the person did, and not on the size of the artifact. */
export function buildJob(artifact: string, document: ArtifactDocument, gathered: Gathered[]): BuiltJob {
  const targets = new Map<string, Element>();
  const refs: Job['refs'] = {};
  const names = new Map([
    [document.head, 'document-head'],
    [document.body, 'document-body'],
  ]);
  function refOf(element: Element, snippetChars = 0): string {
    const ref = names.get(element) ?? `e${names.size - 1}`;
    names.set(element, ref);
    targets.set(ref, element);
    const isWhole = element === document.head || element === document.body;
    const snippet =
      snippetChars && !isWhole ? snippetOf(document, element, snippetChars) : startTagOf(document, element);
    if (snippet.length > (refs[ref]?.length ?? 0)) refs[ref] = snippet;
    return ref;
  }
  refOf(document.head);
  refOf(document.body);

  const hit = gathered.map((event) => locate(document, event));
  const events = gathered.map((event, index): JobEvent => {
    const { type, at, path, role, name, word, control, hint, viewport } = event;
    const [element, ...above] = lineageOf(hit[index] as Element).slice(0, -1);
    const ref = refOf(element as Element, 1200);
    const ancestorRefs = above
      .filter((ancestor) => ancestor.sourceCodeLocation || ancestor === document.body)
      .slice(0, MAX_ANCESTORS)
      .map((ancestor, depth) => refOf(ancestor, depth < 2 ? 1200 : 0));
    const elapsedMs = at - (gathered[0]?.at ?? at);
    return { type, elapsedMs, ref, ancestorRefs, path, role, name, word, control, hint, viewport };
  });

  const words = hit
    .flatMap((element) => lineageOf(element).slice(0, 3))
    .flatMap((element) => `${attributeOf(element, 'id') ?? ''} ${attributeOf(element, 'class') ?? ''}`.split(/\s+/))
    .filter((word) => word.length > 2);
  const code = (tag: string, max: number): string => {
    const elements = document.elements.filter((each) => each.tagName === tag && !lineageOf(each).some(isPrivate));
    for (const element of elements.slice(-MAX_CODE_REFS)) refOf(element);
    return codeExcerpt(elements, [...new Set(words)], max);
  };
  const outline = outlineOf(document, hit.at(-1) ?? document.body, refOf);
  const [css, js] = [code('style', 4000), code('script', 3000)];
  const id = `j${randomBytes(4).toString('hex')}`;
  return { job: fitJob({ id, artifact, events, refs, outline, css, js }, MAX_JOB_BYTES), targets };
}

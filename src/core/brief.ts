import type { NoteRecord, ThreadEntry } from '../protocol/note.ts';
import type { Place, Position, Snapshot, Target } from '../protocol/target.ts';
import { formatRules } from './brief-rules.ts';
import { plural } from './plural.ts';
import { oneLine, printable, quote } from './text.ts';

const MAX_USE_SITES = 3;
const DETAILED_TARGETS = 5;
const NAMED_TARGETS = 10;
const RECENT_MESSAGES = 6;

/** A target with the line of source that best shows it. */
export interface Cited {
  target: Target;
  excerpt?: Place & { text: string };
}

/** `button "Save"`: how a person would name the target. */
export function subject(target: Pick<Snapshot, 'kind' | 'tag' | 'name' | 'text' | 'selectedText'>): string {
  if (target.kind === 'page') return 'the whole page';
  const tag = oneLine(target.tag, 40);
  if (target.kind === 'area') return `an area of ${tag}`;
  if (target.kind === 'text') return `text ${quote(target.selectedText ?? '', 200)} in ${tag}`;
  const words = target.name || target.text;
  return words ? `${tag} ${quote(words, 60)}` : tag;
}

export function formatPlace(place: Place | Position): string {
  return `${place.file}:${place.line}${'column' in place ? `:${place.column}` : ''}`;
}

export function pathOf(url: string): string {
  return oneLine(url.replace(/^\w+:\/\/[^/]*/, ''), 200).replaceAll(' ', '%20');
}

/** A person's or an agent's own words. Further lines are marked, so that they cannot pass for another field. */
function said(label: string, words: string): string {
  return `${label}: ${printable(words).trim().replaceAll('\n', '\n  > ')}`;
}

function headline(target: Target): string {
  const { twins } = target;
  const { x, y, width, height } = target.boundingRect;
  const kind = `${oneLine(target.role || target.tag, 40)}s`;
  return [
    subject(target) + (target.landmark ? ` in ${oneLine(target.landmark, 160)}` : ''),
    target.kind === 'area' && `${width}×${height} at ${x},${y}`,
    target.kind !== 'page' && oneLine(target.selector, 400),
    target.crossOrigin && '(a cross-origin frame, picked whole)',
    twins && `(${twins.index} of ${twins.count} ${quote(target.name || target.text, 30)} ${kind})`,
  ]
    .filter(Boolean)
    .join('   ');
}

function whereWritten({ source, usedAt, candidates, item }: Target): string {
  const uses = usedAt.slice(0, MAX_USE_SITES).map(formatPlace).join(' ‹ ');
  const parts = [uses && `used at ${uses}`];
  if (item)
    parts.push(`item ${item.index} of ${item.count}${item.key === null ? '' : ` (key ${quote(item.key, 40)})`}`);
  if (candidates?.length) parts.push(`candidates: ${candidates.map(formatPlace).join(', ')}`);
  let written = 'source unknown';
  if (source?.via === 'ancestor' && usedAt[0]) written = `made by <${oneLine(usedAt[0].component, 40)}>`;
  else if (source?.via === 'ancestor') written = `not written in markup; inside the element at ${formatPlace(source)}`;
  else if (source) written = formatPlace(source) + (source.via === 'search' ? ' (found by search)' : '');
  return [written, ...parts].filter(Boolean).join(', ');
}

function details({ target, excerpt }: Cited): string[] {
  const lines: string[] = [];
  if (excerpt) lines.push(`${excerpt.line} | ${oneLine(excerpt.text, 200)}`);
  if (target.textSource) lines.push(`text from ${formatPlace(target.textSource)}`);
  lines.push(...formatRules(target));
  const children = (target.outline ?? []).slice(0, 5).map(({ tag, name, source }) => {
    const place = source && (source.file === target.source?.file ? `line ${source.line}` : formatPlace(source));
    return [oneLine(tag, 40), name && quote(name, 24), place].filter(Boolean).join(' ');
  });
  const more = target.childrenCount - children.length;
  if (children.length > 0) lines.push(`contains: ${children.join(', ')}${more > 0 ? `, and ${more} more` : ''}`);
  return lines;
}

/** Names the rule that sets the property now, itself or by a shorthand. */
function formatEdit({ property, before, after }: NonNullable<Target['edits']>[number], rules: Target['rules']): string {
  const sets = (name: string): boolean =>
    name === property ||
    (/^(background|font)$/.test(name) && property.startsWith(`${name}-`)) ||
    (/^(padding|margin)$/.test(property) && name.startsWith(`${property}-`));
  const rule = rules.find(({ declarations }) => Object.keys(declarations).some(sets));
  const place = rule?.file && rule.line ? ` in ${oneLine(rule.selector, 80)} ${rule.file}:${rule.line}` : '';
  return `set ${oneLine(property, 40)}: ${quote(before, 200)} → ${JSON.stringify(printable(after))}${place}`;
}

function describeTarget(cited: Cited, detailed = true): string {
  const { target } = cited;
  const edits = (target.edits ?? []).map((edit) => formatEdit(edit, target.rules));
  return [headline(target), whereWritten(target), ...(detailed ? details(cited) : []), ...edits].join('\n  ');
}

/** Those written at one place share a line. */
function listByPlace(targets: Target[]): string[] {
  const names = new Map<string, string[]>();
  for (const target of targets) {
    const place = `${oneLine(target.tag, 40)} at ${whereWritten({ ...target, usedAt: target.usedAt.slice(0, 1), item: undefined })}`;
    names.set(place, [...(names.get(place) ?? []), quote(target.name || target.text, 24)]);
  }
  return [...names].map(([place, each]) => `${place}: ${each.join(', ')}`);
}

/** The first few in detail, the next by name and place, the rest as a list: a large selection stays readable. */
export function describeTargets(targets: Cited[]): string {
  const isListed = ({ target }: Cited, index: number): boolean => index >= NAMED_TARGETS && !target.edits?.length;
  const listed = targets.filter(isListed).map(({ target }) => target);
  return [
    ...targets.flatMap((cited, index) =>
      isListed(cited, index) ? [] : describeTarget(cited, index < DETAILED_TARGETS),
    ),
    ...(listed.length > 0 ? [`And ${listed.length} more:`, ...listByPlace(listed).map((line) => `  ${line}`)] : []),
  ].join('\n');
}

function formatEntry({ from, agent, status, message }: ThreadEntry): string {
  return said(from === 'person' ? 'Person replies' : `${agent} (${status})`, message);
}

/** The text that an agent reads for a note. A draft has no id yet. */
export function brief(
  note: Pick<NoteRecord, 'comment' | 'page' | 'thread' | 'pictures'> & { id?: number },
  targets: Cited[],
): string {
  const { url, viewport } = note.page;
  const talk = note.thread.filter((entry) => entry.status !== 'progress');
  const hasReference = note.pictures?.includes('reference');
  const earlier = talk.length - RECENT_MESSAGES;
  return [
    `Note${note.id ? ` ${note.id}` : ''} on ${pathOf(url)} (${viewport.width}×${viewport.height})`,
    said('Asks', note.comment || (hasReference ? 'make it like the picture' : 'make the changes set below')),
    ...(hasReference ? [`They attached a reference picture. See it with: screenshot {note: ${note.id}}`] : []),
    describeTargets(targets),
    ...(earlier > 0 ? [`(${plural(earlier, 'earlier message')} left out)`] : []),
    ...talk.slice(-RECENT_MESSAGES).map(formatEntry),
  ].join('\n');
}

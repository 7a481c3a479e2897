// Orders what matches an element as the browser does, and finds which declarations lose, and to what.
import { splitTop } from '../../core/css-text.ts';
import type { Match } from './matching.ts';

export interface Declaration {
  property: string;
  value: string;
  /** The longhands that it sets and no stronger block does. */
  wins: string[];
  /** Set when it wins none. */
  beatenBy?: Block;
}

/** A rule's important declarations, or its others: the two rank apart. */
export interface Block {
  element: Element;
  /** Undefined for the style attribute. */
  match?: Match;
  important: boolean;
  declarations: Declaration[];
}

const MAX_LAYER_DEPTH = 8;
const longhands = new Map<string, string[]>();

function longhandsOf(property: string): string[] {
  if (property === 'all' || property.startsWith('--')) return [property];
  if (!longhands.has(property)) {
    const { style } = document.createElement('div');
    style.setProperty(property, 'inherit');
    longhands.set(property, [...style]);
  }
  return longhands.get(property) ?? [];
}

/** Gives `padding-left` for `padding-inline-start`, since the two compete. */
function physicalNames(element: Element): (longhand: string) => string {
  const { writingMode, direction } = getComputedStyle(element);
  const upright = !/^(vertical|sideways)/.test(writingMode);
  const block = upright ? ['top', 'bottom'] : writingMode.endsWith('rl') ? ['right', 'left'] : ['left', 'right'];
  const inline = upright ? ['left', 'right'] : ['top', 'bottom'];
  if (direction === 'rtl') inline.reverse();
  const side = (sides: string[], end: string): string => sides[end === 'start' ? 0 : 1] as string;
  return (longhand) =>
    longhand.startsWith('--')
      ? longhand
      : longhand
          .replace(/(?:inset-)?(inline|block)-(start|end)/, (_, axis, end) =>
            side(axis === 'block' ? block : inline, end),
          )
          .replace(/(inline|block)-size/, (_, axis) => ((axis === 'inline') === upright ? 'width' : 'height'))
          .replace(/(start|end)-(start|end)(?=-radius)/, (_, first, second) => {
            const sides = [side(block, first), side(inline, second)];
            return (upright ? sides : sides.reverse()).join('-');
          });
}

function blocksOf(element: Element, style: CSSStyleDeclaration | undefined, match?: Match): Block[] {
  const blocks = [true, false].map((important): Block => ({ element, match, important, declarations: [] }));
  for (const text of splitTop(style?.cssText ?? '', ';')) {
    const [, property, value = '', important] = /^([^:]+):\s*(.*?)(\s*!important)?$/s.exec(text) ?? [];
    if (property) blocks[important ? 0 : 1]?.declarations.push({ property, value, wins: [] });
  }
  return blocks.filter(({ declarations }) => declarations.length > 0);
}

/** Resting before passing; then importance, tree, style attribute, layer, then the rule's own rank. Importance turns trees and layers round. */
function rankOf({ match, important }: Block, ownTree: number): number[] {
  const sign = important ? -1 : 1;
  // What is in no layer comes after every layer beside it.
  const layers = Array.from({ length: MAX_LAYER_DEPTH }, (_, depth) => sign * (match?.layer.path[depth] ?? 1e6));
  return [
    Number(!match?.passing),
    Number(important),
    sign * (match?.tree ?? ownTree),
    Number(!match),
    ...layers,
    ...(match?.rank ?? []),
  ];
}

/** Strongest first. */
export function cascade(element: Element, matches: Match[]): Block[] {
  const ownTree = Number(!!element.shadowRoot) + Number(!!element.assignedSlot);
  const blocks = [
    // By the prototype's getter: a form's field named `style` takes the place of its own.
    ...blocksOf(element, Reflect.get(Object.getPrototypeOf(element), 'style', element)),
    ...matches.flatMap((match) => blocksOf(element, match.rule.style, match)),
  ]
    .map((block) => ({ block, rank: rankOf(block, ownTree) }))
    .sort((a, b) => b.rank.map((part, index) => part - (a.rank[index] ?? 0)).find(Boolean) ?? 0)
    .map(({ block }) => block);

  const physical = physicalNames(element);
  const winners = new Map<string, Block>();
  const winnerOf = (name: string): Block | undefined =>
    winners.get(name) ?? (name.startsWith('--') ? undefined : winners.get('all'));
  // A hover rule is listed after the others, and neither beats them nor loses: a person means the resting look.
  for (const block of blocks.filter(({ match }) => !match?.passing)) {
    for (const declaration of [...block.declarations].reverse()) {
      const names = longhandsOf(declaration.property).map(physical);
      declaration.wins = names.filter((name) => !winnerOf(name));
      if (declaration.wins.length === 0) declaration.beatenBy = winnerOf(names[0] ?? '') ?? block;
      for (const name of declaration.wins) winners.set(name, block);
    }
  }
  return blocks;
}

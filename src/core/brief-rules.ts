// The rules of a brief: those that a person is likely to mean, in a few hundred bytes. `inspect --json` has them all.
import type { Rule, Target } from '../protocol/target.ts';
import { variablesIn } from './css-text.ts';
import { plural } from './plural.ts';
import { oneLine } from './text.ts';

const BUDGET_CHARS = 400;
const RULE_CHARS = 130;
const MAX_VARIABLES = 2;
const RESET = /^(\*|:where\(.*\))$/;
/** Most asked about first. What is in none of them comes last. */
const PRIORITIES = [
  /^(color|background(-color|-image)?|font(-size)?|padding.*|fill)$/,
  /^(margin.*|border(-radius|-color)?|(m..-)?(width|height)|display|gap|font-weight|text-align|grid-template.*|opacity)$/,
  /^(border|font|flex|align|justify|position|top|left|right|bottom|inset|line-height|box-shadow|text|--)/,
];

function priorityOf(property: string): number {
  const index = PRIORITIES.findIndex((pattern) => pattern.test(property));
  return index < 0 ? PRIORITIES.length : index;
}

/** The declarations that fit, in the order in which they are written. */
function shownDeclarations(rule: Rule): { shown: string[]; cut: boolean } {
  const isAside = rule.inheritedFrom && !isVariable(rule);
  const all = Object.entries(rule.declarations)
    .filter(([property]) => !isAside || priorityOf(property) === 0)
    .map(([property, value]) => ({
      property,
      text: `${oneLine(property, 60)}: ${oneLine(value, 70)}`,
    }));
  let room = RULE_CHARS;
  const fitting = [...all]
    .sort((a, b) => priorityOf(a.property) - priorityOf(b.property))
    .filter(({ text }) => {
      room -= text.length + 2;
      return room >= -2;
    });
  return {
    shown: all.filter((each) => fitting.includes(each)).map(({ text }) => text),
    cut: fitting.length < all.length,
  };
}

function formatRule(rule: Rule): string {
  const { selector, file, line, column, inheritedFrom } = rule;
  const { shown, cut } = shownDeclarations(rule);
  const place = file ? ` ${[file, line, line && column].filter(Boolean).join(':')}` : '';
  const inherited = inheritedFrom && !isVariable(rule) ? 'inherited: ' : '';
  return `${inherited}${oneLine(selector, 80)}${place} { ${[...shown, ...(cut ? ['…'] : [])].join('; ')} }`;
}

function isVariable({ declarations }: Rule): boolean {
  return Object.keys(declarations).every((property) => property.startsWith('--'));
}

function bestPriority({ declarations }: Rule): number {
  return Math.min(...Object.keys(declarations).map(priorityOf));
}

function formatUtilities(rules: Rule[]): string[] {
  // The forced ones are named as such, since no ordinary rule can override them.
  const forced = rules.some(({ declarations }) =>
    Object.values(declarations).some((value) => value.endsWith('!important')),
  );
  const names = new Set(
    rules.map(({ utility, inheritedFrom }) => `${utility}${inheritedFrom ? ` (on ${inheritedFrom})` : ''}`),
  );
  return names.size > 0
    ? [`utility classes${forced ? ' (!important)' : ''}: ${oneLine([...names].join(' '), 200)}`]
    : [];
}

export function formatRules({ rules, unreadSheets }: Pick<Target, 'rules' | 'unreadSheets'>): string[] {
  const matters = (rule: Rule): boolean =>
    !RESET.test(rule.selector) && (!rule.inheritedFrom || bestPriority(rule) === 0);
  const utilities = formatUtilities(rules.filter((rule) => rule.utility && matters(rule)));
  const plain = rules.filter((rule) => !rule.utility && matters(rule));
  let room = BUDGET_CHARS - (utilities[0]?.length ?? 0);
  const chosen = new Set<Rule>();
  function choose(rule: Rule): void {
    const { length } = formatRule(rule);
    if (chosen.has(rule) || (length > room && chosen.size > 0)) return;
    chosen.add(rule);
    room -= length;
    const names = variablesIn(shownDeclarations(rule).shown.join());
    const setters = rules.filter(({ declarations, utility }) => !utility && names.some((name) => name in declarations));
    setters.slice(0, MAX_VARIABLES).forEach(choose);
  }
  const weight = (rule: Rule): number => (rule.inheritedFrom ? PRIORITIES.length - 0.5 : bestPriority(rule));
  [...plain].sort((a, b) => weight(a) - weight(b)).forEach(choose);
  const unread = unreadSheets?.length
    ? [
        `(${plural(unreadSheets.length, 'style sheet')} of another site not read, such as ${oneLine(unreadSheets[0] ?? '', 70)})`,
      ]
    : [];
  return [...rules.filter((rule) => chosen.has(rule)).map(formatRule), ...utilities, ...unread];
}

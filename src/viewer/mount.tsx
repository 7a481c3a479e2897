import { type JSX, render } from 'preact';
import theme from '../ui/theme.css';
import shared from './shared.css';

export function adoptStyles(...own: string[]): void {
  const sheet = new CSSStyleSheet();
  sheet.replaceSync([theme, shared, ...own].join('\n'));
  document.adoptedStyleSheets = [sheet];
}

export function draw(page: JSX.Element): void {
  render(page, document.body);
}

export function Mark(): JSX.Element {
  return (
    <svg class="mark" viewBox="0 0 16 16" aria-hidden="true">
      <path d="M2.5 2.5l11 4.2-5 1.8-1.8 5z" />
    </svg>
  );
}

const STEPS = [
  ['day', 86_400_000],
  ['hour', 3_600_000],
  ['minute', 60_000],
] as const;

export function Ago({ at }: { at: number }): JSX.Element {
  const [unit, ms] = STEPS.find(([, length]) => Date.now() - at >= length) ?? [];
  const date = new Date(at);
  return (
    <time dateTime={date.toISOString()} title={date.toLocaleString()}>
      {unit && ms ? new Intl.RelativeTimeFormat('en').format(-Math.floor((Date.now() - at) / ms), unit) : 'just now'}
    </time>
  );
}

import type { JSX } from 'preact';

interface IconButtonProps {
  /** Its name and its tooltip. */
  title: string;
  /** A path on a 16 px grid. */
  shape: string;
  onClick(): void;
  expanded?: boolean;
}

export const CROSS = 'm4 4 8 8m0-8-8 8';

export function IconButton({ title, shape, onClick, expanded }: IconButtonProps): JSX.Element {
  return (
    <button type="button" class="icon" title={title} aria-label={title} aria-expanded={expanded} onClick={onClick}>
      <svg viewBox="0 0 16 16" aria-hidden="true">
        <path d={shape} />
      </svg>
    </button>
  );
}

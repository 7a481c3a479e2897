// Limits that the page's first code does not need. In constants.ts, every page would download them.
export const MAX_USES = 30;
export const MAX_STYLE_BLOCKS = 160;
export const MAX_DECLARATIONS = 100;
/** A whole batch of these fits in one message. */
export const MAX_REFERENCE_CHARS = 300_000;
export const MAX_SURROUNDING_NODES = 150;
export const MAX_EVAL_RESULT_CHARS = 4_000_000;
export const KEPT_CONSOLE_LINES = 1000;
/** Models refuse or shrink pictures from 2,000 px on. */
export const MAX_PICTURE_PX = 1990;

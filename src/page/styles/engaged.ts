/** The pseudo-classes that match only because of where the pointer or focus happens to be. */
const ENGAGED = /:(hover|active|focus(-visible|-within)?)(?![\w-])/g;

/** The selector as it would match with pointer and focus elsewhere. Its specificity is the same. */
export function disengaged(selector: string): string {
  return selector.replace(ENGAGED, ':not(:nth-child(n))');
}

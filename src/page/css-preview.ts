import { previews } from './previews.ts';

/** Constructed sheets: they come last in the cascade, add no node, and need no leave from the page's CSP. */
const sheets = new Map<string, CSSStyleSheet[]>();

/** With no agent, everybody's. */
export function removeCss(agent?: string): void {
  const gone = agent === undefined ? [...sheets.values()].flat() : (sheets.get(agent) ?? []);
  document.adoptedStyleSheets = document.adoptedStyleSheets.filter((sheet) => !gone.includes(sheet));
  if (agent === undefined) sheets.clear();
  else sheets.delete(agent);
}

/** Says how many rules the browser understood. */
export function addCss(agent: string, css: string): number {
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(css);
  sheets.set(agent, [...(sheets.get(agent) ?? []), sheet]);
  document.adoptedStyleSheets = [...document.adoptedStyleSheets, sheet];
  previews.add(removeCss);
  return sheet.cssRules.length;
}

/** Reads the page as it is without agents' CSS. Nothing is painted in between. */
export function withoutCssPreviews<T>(read: () => T): T {
  const all = [...sheets.values()].flat();
  for (const sheet of all) sheet.disabled = true;
  try {
    return read();
  } finally {
    for (const sheet of all) sheet.disabled = false;
  }
}

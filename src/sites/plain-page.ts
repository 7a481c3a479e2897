import { htmlEscape } from 'escape-goat';

/** A page of our own on a site: a listing, or a message. `body` is HTML. */
export function plainPage(title: string, body: string): string {
  return `<!doctype html><html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<title>${htmlEscape(title)}</title><style>:root{color-scheme:light dark}
body{font:16px/1.7 system-ui,sans-serif;max-width:38rem;margin:12vh auto;padding:0 1.5rem}
h1{font-size:1.3rem;overflow-wrap:anywhere}ul{padding:0;list-style:none}</style></head>
<body><main><h1>${htmlEscape(title)}</h1>${body}</main></body></html>`;
}

// Makes any template language that is HTML at heart read as HTML, with every offset where it was.

/** Stands for code that prints something, which may be markup. */
export const OUTPUT = '\x01';
/** Stands for a condition, a loop or an include: what is around it may come any number of times. */
export const CONTROL = '\x02';

const PARENS = String.raw`\((?:[^()]|\((?:[^()]|\([^()]*\))*\))*\)`;
const BRACES = String.raw`\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*\}`;
const BODY = String.raw`[\s\S]{0,5000}?`;

const COMMENT = String.raw`\{#${BODY}#\}|\{\*${BODY}\*\}|\{\{--${BODY}--\}\}|\{\{!--${BODY}--\}\}|<%#${BODY}%>|@\*${BODY}\*@|\{%-?\s*comment\b${BODY}endcomment\s*-?%\}`;
const TAGS = String.raw`\{\{${BODY}\}\}\}?|\{%${BODY}%\}|<%${BODY}%>|<\?[\s\S]*?(?:\?>|$)|\{!!${BODY}!!\}|\$${BRACES}`;
const AT_DIRECTIVE = String.raw`(?<![\w"])@[a-zA-Z][\w.]*(?: ?${PARENS})?`;
const CONTROL_TAG =
  /^(\{%|<%(?![=-])|<\?(?!=|php\s+echo\b)|\{\{[-~\s]*([#/^>]|(if|else|end|range|with|define|block|template)\b)|@[a-z])/;

const TEMPLATE = new RegExp(`(${COMMENT})|${TAGS}`, 'g');
const WITH_AT = new RegExp(`(${COMMENT})|${TAGS}|${AT_DIRECTIVE}`, 'g');
const ATTRIBUTE_CODE = new RegExp(String.raw`(?<=\w=)${BRACES}|\{\.\.\.[^{}]*\}`, 'g');

const SCRIPT_FILE = /\.([cm]?[jt]sx?|svelte|astro|mdx|templ)$/i;

/** Stands for a name that code gives, as in `<h{{ level }}>`. */
export const ANY_TAG = 'any';
const COMPUTED_NAME = new RegExp(`(?<=</?)h?${OUTPUT}{3,}`, 'g');
/** Code straight after a tag's name, as in `<li{% if … %}`, is no part of the name. */
const CODE_AFTER_NAME = new RegExp(`(<[a-zA-Z][\\w-]*)[${OUTPUT}${CONTROL}]`, 'g');

export function asMarkup(file: string, text: string): string {
  return blankCode(file, text)
    .replace(COMPUTED_NAME, (name) => ANY_TAG.padEnd(name.length))
    .replace(CODE_AFTER_NAME, '$1 ');
}

function blankCode(file: string, text: string): string {
  const fill = (code: string, comment?: string): string =>
    (comment ? ' ' : CONTROL_TAG.test(code) ? CONTROL : OUTPUT).repeat(code.length);
  if (!SCRIPT_FILE.test(file))
    return text.replace(/\.(blade\.php|cshtml|razor)$/i.test(file) ? WITH_AT : TEMPLATE, fill);
  // Braces are code here. Markup may stand inside them, so what lies between its tags is blanked piece by piece.
  return text
    .replace(/^[ \t]*(\/\/.*|\/\*[\s\S]*?(\*\/|$(?![\s\S])))|\{\/\*[\s\S]{0,5000}?\*\/\}/gm, (comment) =>
      fill(comment, comment),
    )
    .replace(ATTRIBUTE_CODE, (code) => OUTPUT.repeat(code.length))
    .replace(/\$?\{\{?[^{}<#:/][^{}<]*\}?\}/g, (code) => OUTPUT.repeat(code.length))
    .replace(/(?<=>)[^<]+/g, (between) => (/[{}]/.test(between) ? CONTROL.repeat(between.length) : between));
}

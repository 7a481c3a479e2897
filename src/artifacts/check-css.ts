import { tokenize, tokenTypes } from 'css-tree/tokenizer';
import { ident, string, url } from 'css-tree/utils';
import { externalMessage, isExternal, linesBefore, type Report } from './findings.ts';

/** A string directly in one of these is a URL. */
const TAKES_URL = /^(url|src|image|(-webkit-)?image-set)$/;

/** Finds the URLs that a style sheet or a declaration would load. Comments and other strings are only text. */
export function checkCss(css: string, report: Report): void {
  const functions: string[] = [];
  let atRule = '';
  tokenize(css, (type, start, end) => {
    const found = (address: string): void => {
      if (atRule !== 'namespace' && isExternal(address))
        report('external', externalMessage('A style', address), linesBefore(css, start));
    };
    const name = (from: number, to: number): string => ident.decode(css.slice(from, to)).toLowerCase();
    if (type === tokenTypes.AtKeyword) atRule = name(start + 1, end);
    else if (type === tokenTypes.Semicolon || type === tokenTypes.LeftCurlyBracket) atRule = '';
    else if (type === tokenTypes.Function) functions.push(name(start, end - 1));
    else if (type === tokenTypes.LeftParenthesis) functions.push('');
    else if (type === tokenTypes.RightParenthesis) functions.pop();
    else if (type === tokenTypes.Url) found(url.decode(css.slice(start, end)));
    else if (type === tokenTypes.String && TAKES_URL.test(functions.at(-1) ?? (atRule === 'import' ? 'url' : '')))
      found(string.decode(css.slice(start, end)));
  });
}

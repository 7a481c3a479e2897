import { applyEdits, modify, type ParseError, parse, printParseErrorCode } from 'jsonc-parser';
import { type AST, getStaticTOMLValue, parseTOML } from 'toml-eslint-parser';

export type Setting = string | string[];

/** A kind of config file, edited in place so that comments and layout survive. Both throw on a syntax error. */
export interface ConfigFormat {
  read(text: string): unknown;
  set(text: string, path: string[], value: Setting): string;
}

function lineEndOf(text: string): string {
  return text.includes('\r\n') ? '\r\n' : '\n';
}

export const json: ConfigFormat = {
  read(text) {
    const errors: ParseError[] = [];
    const value = parse(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
    const [first] = errors;
    if (!first) return value;
    throw new SyntaxError(
      `${printParseErrorCode(first.error)} on line ${text.slice(0, first.offset).split('\n').length}`,
    );
  },
  set(text, path, value) {
    const indent = /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ';
    const eol = lineEndOf(text);
    const formattingOptions = { eol, insertSpaces: indent[0] === ' ', tabSize: indent[0] === ' ' ? indent.length : 4 };
    const document = this.read(text) === undefined ? `${text}${/[^\n]$/.test(text) ? eol : ''}{}${eol}` : text;
    // First among the person's keys, because a new last one would come between its neighbour and that one's comment.
    const getInsertionIndex = (keys: string[]): number =>
      /^(type|command|DEIXIS_)/.test(keys[0] ?? '') ? keys.length : 0;
    return applyEdits(document, modify(document, path, value, { formattingOptions, getInsertionIndex }));
  },
};

type Table = AST.TOMLTopLevelTable | AST.TOMLTable | AST.TOMLInlineTable;

interface Pair {
  path: (string | number)[];
  node: AST.TOMLKeyValue;
}

/** Every table, each with its whole path and its own pairs. */
function tablesIn(node: Table, path: Pair['path']): { node: Table; path: Pair['path']; pairs: Pair[] }[] {
  const pairs: Pair[] = [];
  const inner = node.body.flatMap((child) => {
    if (child.type === 'TOMLTable') return tablesIn(child, child.resolvedKey);
    const pair = { node: child, path: [...path, ...getStaticTOMLValue(child.key)] };
    pairs.push(pair);
    return child.value.type === 'TOMLInlineTable' ? tablesIn(child.value, pair.path) : [];
  });
  return [{ node, path, pairs }, ...inner];
}

function startsWith(path: Pair['path'], prefix: Pair['path']): boolean {
  return prefix.every((key, index) => key === path[index]);
}

export const toml: ConfigFormat = {
  read(text) {
    try {
      return getStaticTOMLValue(parseTOML(text));
    } catch (thrown) {
      const { message, lineNumber } = thrown as Error & { lineNumber: number };
      throw new SyntaxError(`${message} on line ${lineNumber}`);
    }
  },
  set(text, path, value) {
    const splice = (from: number, to: number, fresh: string): string => text.slice(0, from) + fresh + text.slice(to);
    const eol = lineEndOf(text);
    // JSON's strings and arrays of them are valid TOML.
    const literal = JSON.stringify(value);
    const assignment = (depth: number): string => `${path.slice(depth).join('.')} = ${literal}`;
    const tables = tablesIn(parseTOML(text).body[0], []).filter((table) => startsWith(path, table.path));
    const same = tables.flatMap(({ pairs }) => pairs).find((pair) => startsWith(pair.path, path));
    if (same) return splice(...same.node.value.range, literal);

    // TOML lets a table be defined in one place only, so the key joins the deepest one that has a say in it.
    const server = path.slice(0, 2);
    const home = tables
      .sort((a, b) => b.path.length - a.path.length)
      .find(
        (table) =>
          table.path.length >= server.length ||
          table.node.type === 'TOMLInlineTable' ||
          table.pairs.some((pair) => startsWith(pair.path, server)),
      );
    if (!home) {
      const gap = text ? eol.repeat(text.endsWith('\n') ? 1 : 2) : '';
      return `${text}${gap}[${server.join('.')}]${eol}${assignment(server.length)}${eol}`;
    }
    if (home.node.type === 'TOMLInlineTable') {
      const inside = home.node.range[0] + 1;
      return splice(inside, inside, ` ${assignment(home.path.length)}${home.pairs.length > 0 ? ',' : ' '}`);
    }
    const last = (home.pairs.at(-1)?.node ?? home.node).range[1];
    const lineEnd = last + text.slice(last).search(/\r?\n|$/);
    return splice(lineEnd, lineEnd, eol + assignment(home.path.length));
  },
};

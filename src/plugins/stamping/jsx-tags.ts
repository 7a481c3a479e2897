import htmlTags from 'html-tags';
import { type JSXElement, type Node, type ParserOptions, type Program, parseSync, visitorKeys } from 'oxc-parser';
import svgTags from 'svg-tags';
import { type Tag, UNSEEN_TAGS } from './tag.ts';

const DOM_TAGS = new Set<string>([...htmlTags, ...svgTags]);
/** three.js has objects with these names, and react-three-fiber reads a dashed prop as a path into them. */
const ALSO_THREE = /^(line|path|audio|source)$/;
const DOM_ATTRIBUTE = /^(d|[xy][12]|src|srcSet|controls|className|class)$/;
const SLOT_ONLY_PARENTS = /^JSX(Element|Fragment|Attribute)$/;

function isDom(name: string, { openingElement }: JSXElement): boolean {
  if (!ALSO_THREE.test(name)) return DOM_TAGS.has(name) || /^[a-z][a-z\d]*-/.test(name);
  return openingElement.attributes.some(
    (attribute) => attribute.type === 'JSXAttribute' && DOM_ATTRIBUTE.test(String(attribute.name.name)),
  );
}

/** A macro such as Lingui's `<Trans>` compiles the elements inside it, which must therefore stay plain JSX. */
function macroNames({ body }: Program): Set<string> {
  const macros = body.flatMap((statement) =>
    statement.type === 'ImportDeclaration' && /[./]macro$|^(fbt|fbtee)$/.test(statement.source.value)
      ? statement.specifiers
      : [],
  );
  return new Set(macros.map(({ local }) => local.name));
}

function declaredName(statement: Node): string | undefined {
  const declaration = 'declaration' in statement ? statement.declaration : statement;
  const declared = declaration?.type === 'VariableDeclaration' ? declaration.declarations[0] : declaration;
  return declared && 'id' in declared && declared.id?.type === 'Identifier' ? declared.id.name : undefined;
}

/** The tags of a JSX or TSX module in the order in which they are written; none if it does not parse. */
export function jsxTags(text: string, path: string): Tag[] {
  const options: ParserOptions = { lang: path.endsWith('.tsx') ? 'tsx' : 'jsx', astType: 'js', preserveParens: false };
  const parsed = parseSync(path, text, options);
  if (parsed.errors.length > 0) return [];
  const macros = macroNames(parsed.program);
  const tags: Tag[] = [];

  function visit(node: Node, parent: Node, statement: Node, inMacro: boolean): void {
    if (node.type === 'JSXElement') {
      const { name: written, attributes, typeArguments } = node.openingElement;
      const name = text.slice(written.start, written.end);
      const dom = isDom(name, node);
      inMacro ||= macros.has(name);
      if (!UNSEEN_TAGS.has(name) && (dom || (!inMacro && !/[\s/]|(^|\.)Fragment$/.test(name)))) {
        tags.push({
          name,
          isDom: dom,
          start: node.start,
          // Last, so that a stamp which arrives in spread props does not win.
          attributeAt: (attributes.at(-1) ?? typeArguments ?? written).end,
          jsx: {
            end: node.end,
            needsBraces: SLOT_ONLY_PARENTS.test(parent.type),
            scope: declaredName(statement) === name ? undefined : [statement.start, statement.end],
          },
        });
      }
    }
    for (const key of visitorKeys[node.type] ?? []) {
      const value = (node as unknown as Record<string, Node | (Node | null)[] | null>)[key];
      if (Array.isArray(value)) for (const child of value) child && visit(child, node, statement, inMacro);
      else if (value) visit(value, node, statement, inMacro);
    }
  }

  for (const statement of parsed.program.body) visit(statement, parsed.program, statement, false);
  return tags.sort((a, b) => a.start - b.start);
}

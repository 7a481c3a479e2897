// Writes docs/reference.md from the CLI and the table of operations. With --check, fails if that file has drifted.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { evaluate, root } from './bundle.js';
import { toolsModule } from './tools-module.js';

const FILE = join(root, 'docs/reference.md');
/** Said once, and not with each command. */
const COMMON_FLAGS = ['--root', '--json', '--as'];

const VARIABLES = [
  ['DEIXIS_HOME', 'The folder of all state. Default: `~/.deixis`.'],
  ['DEIXIS_PORT', "The hub's port. Default: its last one, else a free one from 7318 to 7337."],
  ['DEIXIS_HOST', 'The address that the hub binds. Default: 127.0.0.1.'],
  ['DEIXIS_ALLOW_REMOTE', '`1` allows an address that is not loopback, as in a container.'],
  ['DEIXIS_URL', 'The `apiBase` of a hub elsewhere. Commands then start and stop nothing.'],
  ['DEIXIS_AGENT', 'The default for `--agent`.'],
];

const code = (text) => `\`${text}\``;
/** Outside code spans, `<name>` would be taken for a tag. */
const prose = (text = '') => text.replace(/`[^`]*`|</g, (match) => (match === '<' ? '&lt;' : match));
const sentence = (text = '') => text.replace(/(?<=[^.])$/, '.');

function table(heads, rows) {
  const line = (cells) => `| ${cells.map((cell) => prose(cell).replaceAll('|', '\\|')).join(' | ')} |`;
  return rows.length > 0 ? [heads, heads.map(() => '---'), ...rows].map(line).join('\n') : [];
}

function meaning({ description, choices, fallback, required }) {
  return [
    required && 'Required.',
    sentence(description),
    choices && `One of ${choices.map(code).join(', ')}.`,
    fallback !== undefined && fallback !== '' && `Default: ${code(fallback)}.`,
  ]
    .filter(Boolean)
    .join(' ');
}

function flagRows(options) {
  return options.map(({ flags, description, argChoices, defaultValue, mandatory }) => [
    code(flags),
    meaning({ description, choices: argChoices, fallback: defaultValue, required: mandatory }),
  ]);
}

function usageOf(command) {
  const words = command.registeredArguments.map((argument) => {
    const name = argument.name() + (argument.variadic ? '...' : '');
    return argument.required ? `<${name}>` : `[${name}]`;
  });
  return [command.parent ? usageOf(command.parent) : [], command.name(), words].flat().join(' ');
}

function describeCommand(command) {
  if (command.commands.length > 0) return command.commands.flatMap(describeCommand);
  const own = command.options.filter(({ long }) => !COMMON_FLAGS.includes(long));
  return [
    `### ${code(usageOf(command))}`,
    prose(command.description()),
    table(['Flag', 'Meaning'], flagRows(own)),
  ].flat();
}

function fieldTable({ properties, required = [] }, omitted) {
  const rows = Object.entries(properties)
    .filter(([name]) => !omitted.includes(name))
    .map(([name, { type = 'JSON', description, enum: choices, default: fallback }]) => [
      code(name),
      String(type),
      meaning({ description, choices, fallback, required: required.includes(name) }),
    ]);
  return table(['Field', 'Type', 'Meaning'], rows);
}

function describeOperation(heading, { summary, readOnly, page, input }) {
  const inPath = [...heading.matchAll(/:(\w+)/g)].map(([, name]) => name);
  const traits = [readOnly && 'Read-only.', page && 'Acts on a tab.'].filter(Boolean);
  return [`### ${code(heading)}`, [prose(summary), ...traits].join(' '), fieldTable(input, [...inPath, 'tab'])].flat();
}

const { createProgram } = await evaluate('src/cli/program.ts', { plugins: [await toolsModule()] });
const operations = (await evaluate('src/hub/operations/catalog.ts')).catalog();
const { HTTP_STATUS } = await evaluate('src/protocol/errors.ts');
const program = createProgram();
const common = program.commands.find((command) => command.name() === 'watch').options;
const codesOf = (status) => Object.keys(HTTP_STATUS).filter((name) => HTTP_STATUS[name] === status);

const text = `${[
  '# Reference',
  '<!-- Written by `npm run reference`. Change the source, not this file. -->',
  '[Commands](#commands) · [Variables](#variables) · [MCP tools](#mcp-tools) · [REST](#rest) · [Errors](#errors)',
  '## Commands',
  'A command exits 0 on success, 1 on failure and 2 on misuse. All take `--root` and `--json`; those that are also MCP tools take `--as`.',
  table(['Flag', 'Meaning'], flagRows(common.filter(({ long }) => COMMON_FLAGS.includes(long)))),
  describeCommand(program),
  '## Variables',
  table(
    ['Variable', 'Meaning'],
    VARIABLES.map(([name, words]) => [code(name), words]),
  ),
  '## MCP tools',
  'A tool that acts on a tab takes an optional `tab`. Without one it uses the tab of the note that the caller holds, else the one that the person used last.',
  operations.filter(({ tool }) => tool).flatMap((each) => describeOperation(each.name, each)),
  '## REST',
  "Paths are below `apiBase`, which `deixis start --json` prints and which holds the hub's token. `/api/…` with `Authorization: Bearer <token>` is the same. Fields go in the query or in a JSON body; any request may name its caller with `agent`. A request that acts on a tab takes `tab`, and is also under `/sessions/:tab`.",
  '```sh\ncurl "$apiBase/selection"\ncurl "$apiBase/eval" -d \'{"js": "document.title"}\'\n```',
  operations.filter(({ rest }) => rest).flatMap((each) => describeOperation(each.rest, each)),
  '## Errors',
  'By REST, and from a command with `--json`, an error is `{error, code}`. `error` gives the cause and the next step.',
  table(
    ['Status', 'Codes'],
    [...new Set(Object.values(HTTP_STATUS))]
      .sort()
      .map((status) => [String(status), codesOf(status).map(code).join(', ')]),
  ),
]
  .flat()
  .join('\n\n')}\n`;

if (!process.argv.includes('--check')) writeFileSync(FILE, text);
else if (readFileSync(FILE, 'utf8') !== text) {
  console.error('docs/reference.md no longer matches the commands and operations. Run: npm run reference');
  process.exitCode = 1;
}

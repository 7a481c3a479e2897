import { tools } from 'deixis:tools';
import { type Command, InvalidArgumentError, Option } from 'commander';
import type { HubClient } from '../client/hub-client.ts';
import type { CatalogEntry, Field } from '../protocol/catalog.ts';
import { addCommand, type CommonFlags, withClient } from './command.ts';

/** Commands come and go, so an agent that gives no name is always this one, and keeps its claims between them. */
const DEFAULT_AGENT = 'cli';

export async function printOperation(
  client: HubClient,
  name: string,
  input: unknown,
  { json }: CommonFlags,
): Promise<void> {
  if (json) {
    const result = await client.call(name, input, 'json');
    console.log(JSON.stringify(result ?? null));
    if ((result as { ok?: boolean } | null)?.ok === false) process.exitCode = 1;
    return;
  }
  const { text, failed } = await client.text(name, input);
  console.log(text);
  if (failed) process.exitCode = 1;
}

function parseNumber(text: string): number {
  if (Number.isNaN(Number(text))) throw new InvalidArgumentError('Give a number.');
  return Number(text);
}

function optionFor(name: string, { type, description, enum: choices, default: fallback }: Field): Option {
  const dashed = name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);
  // The tool's own spelling works too.
  const flag = dashed === name ? `--${name}` : `--${name}, --${dashed}`;
  const option = new Option(type === 'boolean' ? flag : `${flag} <value>`, description).default(fallback);
  if (type === 'number' || type === 'integer') option.argParser(parseNumber);
  return choices ? option.choices(choices) : option;
}

function addToolCommand(program: Command, { name, summary, input, tool }: CatalogEntry): void {
  const main = tool?.positional;
  const required = (field: string): boolean => input.required?.includes(field) ?? false;
  const usage = main ? `${name} ${required(main) ? `<${main}>` : `[${main}]`}` : name;
  const command = addCommand(program, usage, summary).option('--as <name>', 'name this agent', DEFAULT_AGENT);
  for (const [field, schema] of Object.entries(input.properties)) {
    if (field !== main) command.addOption(optionFor(field, schema).makeOptionMandatory(required(field)));
  }
  if (name === 'watch') command.option('--follow', 'print a line for each note as it comes, and claim none');
  command.action(async () => {
    const { root, json, as, follow, ...fields } = command.opts();
    if (follow) return (await import('./follow.ts')).followNotes({ root, json });
    const given = main ? { ...fields, [main]: command.args[0] } : fields;
    return withClient({ root }, { agent: as }, (client) => printOperation(client, name, given, { json }));
  });
}

/** The MCP tools as commands, for agents that prefer a shell. */
export function addToolCommands(program: Command): void {
  for (const entry of tools) if (entry.tool?.cli !== false) addToolCommand(program, entry);
}

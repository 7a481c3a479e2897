import { statSync, writeFileSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { parseArgsStringToArgv } from 'string-argv';
import which from 'which';
import { DeixisError } from '../protocol/errors.ts';

/** What one line of an agent's output tells us. */
export interface Report {
  /** More of the message that it is writing. */
  text?: string;
  /** What it has written so far was not its answer: a new message starts. */
  restart?: boolean;
  /** What it is doing, in a few words. */
  activity?: string;
  failure?: string;
}

/** How to run one kind of agent, and to read it. */
export interface AgentProgram {
  name: string;
  path: string;
  /** `scratch` is an empty folder that lasts for the turn. */
  args(mayEdit: boolean, scratch: string): string[];
  /** It takes `@name` in a prompt as an order to attach that file. */
  attachesMentions?: boolean;
  /** Absent when the output is the answer itself, not lines of JSON. */
  read?(event: AgentEvent): Report | undefined;
}

/** The fields that we read from the three CLIs' event streams. */
export interface AgentEvent {
  type?: string;
  event?: { type: string; delta?: { text?: string } };
  message?: { content?: { type: string; name?: string; input?: { file_path?: string } }[] };
  is_error?: boolean;
  result?: string;
  item?: { type: string; text?: string; changes?: { path: string }[] };
  role?: string;
  content?: string;
  tool_name?: string;
  parameters?: { file_path?: string };
  status?: string;
  error?: { message?: string };
}

function toolActivity(tool = '', file = ''): string {
  if (!file) return 'Looking through the project';
  return `${/edit|write|replace/i.test(tool) ? 'Editing' : 'Reading'} ${basename(file)}`;
}

const claude: Omit<AgentProgram, 'name' | 'path'> = {
  attachesMentions: true,
  args: (mayEdit) => [
    ...['--print', '--output-format', 'stream-json', '--verbose', '--include-partial-messages'],
    // Restricted: no hooks from settings files, and the file tools stay in the working folder.
    ...['--restricted', '--strict-mcp-config', '--no-session-persistence', '--permission-prompts', 'none'],
    ...(mayEdit ? ['--permission-mode', 'acceptEdits', '--tools', 'Read,Edit,Write,Glob,Grep'] : ['--tools', '']),
  ],
  read({ type, event, message, is_error, result }) {
    if (type === 'stream_event') return { restart: event?.type === 'message_start', text: event?.delta?.text };
    if (type === 'result') return is_error ? { failure: result || 'It gave no reason.' } : undefined;
    const call = type === 'assistant' ? message?.content?.findLast((block) => block.type === 'tool_use') : undefined;
    return call && { activity: toolActivity(call.name, call.input?.file_path) };
  },
};

const codex: typeof claude = {
  args(mayEdit) {
    const off = ['apps', 'plugins', 'hooks', 'browser_use', 'computer_use', 'image_generation', 'multi_agent'];
    // Codex reads files through its shell, which the sandbox keeps off the network.
    if (!mayEdit) off.push('shell_tool', 'unified_exec', 'view_image');
    return [
      // The user's config is where MCP servers and a wider sandbox would come from.
      ...['exec', '--json', '--ephemeral', '--skip-git-repo-check', '--ignore-user-config', '--ignore-rules'],
      ...['--sandbox', mayEdit ? 'workspace-write' : 'read-only', '-c', 'web_search=disabled'],
      ...off.flatMap((feature) => ['-c', `features.${feature}=false`]),
      '-',
    ];
  },
  read({ type, item, error }) {
    if (type === 'turn.failed') return { failure: error?.message ?? 'It gave no reason.' };
    if (item?.type === 'agent_message' && type === 'item.completed') return { restart: true, text: item.text };
    if (item?.type === 'file_change') return { activity: toolActivity('edit', item.changes?.[0]?.path) };
    return item?.type === 'command_execution' ? { activity: toolActivity() } : undefined;
  },
};

const GEMINI_FILE_TOOLS = [
  'read_file',
  'read_many_files',
  'list_directory',
  'glob',
  'grep_search',
  'replace',
  'write_file',
];

const gemini: typeof claude = {
  attachesMentions: true,
  args(mayEdit, scratch) {
    const rule = (tools: string | string[], decision: string, priority: number): string =>
      `[[rule]]\ntoolName = ${JSON.stringify(tools)}\ndecision = "${decision}"\npriority = ${priority}\n`;
    const policy = join(scratch, 'policy.toml');
    writeFileSync(policy, rule('*', 'deny', 998) + (mayEdit ? rule(GEMINI_FILE_TOOLS, 'allow', 999) : ''));
    return [
      ...['--output-format', 'stream-json', '--policy', policy, '--extensions', 'none'],
      // An empty list would allow every server.
      ...['--allowed-mcp-server-names', 'deixis-allows-none'],
      // Whether to trust the project stays the person's choice; an empty folder has nothing to distrust.
      ...(mayEdit ? ['--approval-mode', 'auto_edit'] : ['--skip-trust']),
    ];
  },
  read({ type, role, content, tool_name, parameters, status, error }) {
    if (type === 'message' && role === 'assistant') return { text: content };
    if (type === 'tool_use') return { restart: true, activity: toolActivity(tool_name, parameters?.file_path) };
    return type === 'result' && status === 'error' ? { failure: error?.message ?? 'It gave no reason.' } : undefined;
  },
};

const KNOWN = new Map(Object.entries({ claude, codex, gemini }));

/** The agent runs in another folder, so a script named from this one needs its whole path. */
function anchored(argument: string): string {
  try {
    return statSync(argument).isFile() ? resolve(argument) : argument;
  } catch {
    return argument;
  }
}

/** What `--agent` names (by default `DEIXIS_AGENT`): claude, codex, gemini, or a command, which gets no shell. */
export function findAgent(given = process.env.DEIXIS_AGENT): AgentProgram {
  const [command, ...rest] = parseArgsStringToArgv(given ?? '');
  if (!command) {
    const step = 'Pass --agent claude, codex, gemini or a "command", or set DEIXIS_AGENT.';
    throw new DeixisError('bad_input', 'No agent is named.', step);
  }
  const found = which.sync(command, { nothrow: true });
  if (!found)
    throw new DeixisError('not_found', `There is no program ${command}.`, 'Install it, or give its whole path.');
  const known = rest.length === 0 ? KNOWN.get(command) : undefined;
  const args = rest.map(anchored);
  return { name: basename(command), path: resolve(found), ...(known ?? { args: () => args }) };
}

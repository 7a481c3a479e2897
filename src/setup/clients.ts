import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import which from 'which';
import { type ConfigFormat, json, toml } from './config-format.ts';

/** A program that starts MCP servers, and where it looks for them. */
export interface AgentClient {
  title: string;
  /** Its command, and the folder that it keeps in a home or a project: either shows that it is in use. */
  program: string;
  folder: string;
  configFile(root: string): string;
  format: ConfigFormat;
  /** The key under which its config lists servers. */
  servers: string;
  /** Its config is the user's, for all projects. */
  forAllProjects?: true;
  type?: 'stdio';
  /** How its config says "the project", if it does not start servers there. */
  rootVariable?: string;
  /** How its config says "this variable of the environment". */
  reference?(name: string): string;
  skillsFolder: string;
  nextStep: string;
}

const plainReference = (name: string): string => `\${${name}}`;
const envReference = (name: string): string => plainReference(`env:${name}`);
const common = { format: json, servers: 'mcpServers', skillsFolder: '.agents/skills' };

export const CLIENTS = {
  claude: {
    ...common,
    title: 'Claude Code',
    program: 'claude',
    folder: '.claude',
    configFile: (root) => join(root, '.mcp.json'),
    type: 'stdio',
    reference: plainReference,
    skillsFolder: '.claude/skills',
    nextStep: 'start it in this project, and approve the deixis server when it asks',
  },
  codex: {
    ...common,
    title: 'Codex',
    program: 'codex',
    folder: '.codex',
    // It ignores a project's own config until the project is trusted, and `codex mcp add` writes here too.
    configFile: () => join(process.env.CODEX_HOME || join(homedir(), '.codex'), 'config.toml'),
    format: toml,
    servers: 'mcp_servers',
    forAllProjects: true,
    nextStep: 'start a new session in this project',
  },
  cursor: {
    ...common,
    title: 'Cursor',
    program: 'cursor',
    folder: '.cursor',
    configFile: (root) => join(root, '.cursor', 'mcp.json'),
    rootVariable: plainReference('workspaceFolder'),
    reference: envReference,
    nextStep: 'switch deixis on in its MCP settings',
  },
  vscode: {
    ...common,
    title: 'VS Code',
    program: 'code',
    folder: '.vscode',
    configFile: (root) => join(root, '.vscode', 'mcp.json'),
    servers: 'servers',
    type: 'stdio',
    reference: envReference,
    nextStep: 'run "MCP: List Servers", and start deixis',
  },
  gemini: {
    ...common,
    title: 'Gemini CLI',
    program: 'gemini',
    folder: '.gemini',
    configFile: (root) => join(root, '.gemini', 'settings.json'),
    reference: plainReference,
    nextStep: 'start it in this project, and trust the folder: it runs no server otherwise',
  },
} satisfies Record<string, AgentClient>;

export function isInUse({ program, folder }: AgentClient, root: string): boolean {
  return [root, homedir()].some((base) => existsSync(join(base, folder))) || !!which.sync(program, { nothrow: true });
}

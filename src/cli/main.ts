#!/usr/bin/env node
// An agent starts `deixis mcp` with every session and waits for it, so that one skips the argument parser.
if (process.argv.length === 3 && process.argv[2] === 'mcp') {
  await (await import('../mcp/main.ts')).serveMcp(undefined);
} else {
  await (await import('./program.ts')).runCli();
}

export {};

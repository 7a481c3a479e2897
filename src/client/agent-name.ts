/** A name for this process as an agent. Two windows of one program are two agents, so it holds the pid. */
export function agentNameFor(program: string): string {
  const words = program.replace(/[^a-z\d]+/gi, '-').replace(/^-|-mcp-client$/g, '');
  return `${words.slice(0, 40) || 'agent'}-${process.pid}`;
}

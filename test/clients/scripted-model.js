// node scripted-model.js <log> <file to write, or ""> <cli> <args…>
// Runs an agent's CLI against a model on loopback that writes the file if one is named, then says "All done."
// Every request's body is added to the log.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { appendFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';

const [log, file, cli, ...args] = process.argv.slice(2);
const ANSWER = 'All done.';
const write = { file_path: file, content: 'written' };

function anthropic(acts) {
  const block = acts ? { type: 'tool_use', id: 't1', name: 'Write', input: {} } : { type: 'text', text: '' };
  const delta = acts
    ? { type: 'input_json_delta', partial_json: JSON.stringify(write) }
    : { type: 'text_delta', text: ANSWER };
  const usage = { input_tokens: 1, output_tokens: 1 };
  return [
    { type: 'message_start', message: { id: `m${+acts}`, role: 'assistant', model: 'scripted', content: [], usage } },
    { type: 'content_block_start', index: 0, content_block: block },
    { type: 'content_block_delta', index: 0, delta },
    { type: 'content_block_stop', index: 0 },
    { type: 'message_delta', delta: { stop_reason: acts ? 'tool_use' : 'end_turn' }, usage },
    { type: 'message_stop' },
  ];
}

function openai() {
  const item = { type: 'message', id: 'm1', role: 'assistant', content: [{ type: 'output_text', text: ANSWER }] };
  return [
    { type: 'response.output_item.done', item },
    { type: 'response.completed', response: { id: 'r1' } },
  ];
}

function google(acts) {
  const part = acts ? { functionCall: { name: 'write_file', args: write } } : { text: ANSWER };
  return [{ candidates: [{ content: { role: 'model', parts: [part] }, finishReason: 'STOP' }] }];
}

const APIS = { '/v1/messages?': anthropic, '/responses': openai, ':streamGenerateContent': google };

const model = createServer(async (request, response) => {
  const body = await text(request);
  const [, events] = Object.entries(APIS).find(([path]) => request.url.includes(path)) ?? [];
  // 426 is what makes Codex give up on a WebSocket at once.
  if (!events || !body) return response.writeHead(request.headers.upgrade ? 426 : 404).end();
  appendFileSync(log, `${JSON.stringify(JSON.parse(body))}\n`);
  response.setHeader('content-type', 'text/event-stream');
  for (const event of events(!!file && !/"tool_result"|"functionResponse"/.test(body)))
    response.write(`${event.type ? `event: ${event.type}\n` : ''}data: ${JSON.stringify(event)}\n\n`);
  response.end();
});
await once(model.listen(0, '127.0.0.1'), 'listening');

const base = `http://127.0.0.1:${model.address().port}`;
const env = {
  ...process.env,
  NO_PROXY: '127.0.0.1',
  ANTHROPIC_BASE_URL: base,
  GOOGLE_GEMINI_BASE_URL: base,
  ...Object.fromEntries(['ANTHROPIC', 'CODEX', 'GEMINI'].map((name) => [`${name}_API_KEY`, 'scripted'])),
};
const pointed = cli.endsWith('codex') ? args.toSpliced(1, 0, '-c', `openai_base_url=${base}`) : args;
const [code] = await once(spawn(cli, pointed, { env, stdio: 'inherit' }), 'exit');
process.exit(code ?? 1);

// `npm run bench [-- group…] [--json]`: measures Deixis and its peers in turn, and prints one table.
// A group is a module in groups/ whose `measure()` returns rows, as table.js describes them. A slow one
// exports `onlyWhenNamed`.
import { readdirSync } from 'node:fs';
import { cpus } from 'node:os';
import { basename, join } from 'node:path';
import { parseArgs } from 'node:util';
import { formatTable, judge } from './table.js';

const { values, positionals } = parseArgs({ allowPositionals: true, options: { json: { type: 'boolean' } } });
const groups = readdirSync(join(import.meta.dirname, 'groups')).map((file) => basename(file, '.js'));
const unknown = positionals.find((name) => !groups.includes(name));
if (unknown) {
  console.error(`There is no group ${unknown}. Name any of: ${groups.join(', ')}.`);
  process.exit(2);
}

const rows = [];
for (const name of positionals.length > 0 ? positionals : groups) {
  try {
    const group = await import(`./groups/${name}.js`);
    if (group.onlyWhenNamed && positionals.length === 0) continue;
    console.error(`Measuring ${name}, ${Math.round(process.uptime())} s in…`);
    rows.push(...(await group.measure()).map(judge));
  } catch (thrown) {
    console.error(`The ${name} rows are missing:`, thrown);
    process.exitCode = 1;
  }
}

const machine = `Node ${process.versions.node}, ${process.platform}, ${cpus().length} × ${cpus()[0].model}`;
console.log(values.json ? JSON.stringify({ machine, rows }) : `\n${machine}\n\n${formatTable(rows)}`);

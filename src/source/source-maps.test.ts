import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { transformSync } from 'esbuild';
import { afterEach, beforeEach, expect, test } from 'vitest';
import { TestProject } from '../../test/support/project.ts';
import { ProjectFiles } from './project-files.ts';
import { SourceFiles } from './source-files.ts';
import { Tracing } from './tracing.ts';

const SOURCE = 'type Props = {};\n\nexport function Card(props: Props) {\n  return (\n\t<button>Go</button>\n  );\n}\n';
const SCRIPT_URL = 'http://localhost/bundle.js';
let project: TestProject;
beforeEach(() => {
  project = new TestProject();
});
afterEach(() => project.close());

function compile(sourcefile, sourcemap = 'inline') {
  const { code, map } = transformSync(SOURCE, { loader: 'tsx', sourcefile, sourcemap });
  const lines = code.split('\n');
  const line = lines.findIndex((text) => text.includes('React.createElement'));
  return { code, map, point: { line: line + 1, column: lines[line].indexOf('React.createElement') + 1 } };
}

function original(served, frame) {
  const page = {
    connectedAt: 0,
    read: async (url) => served[url],
    fileAt() {},
    scripts: async () => Object.keys(served),
  };
  return new Tracing(new SourceFiles(project.root, () => []), () => undefined).maps.original(page, frame);
}

test.each([
  'src/Card.tsx',
  'webpack://app/./src/Card.tsx',
  'turbopack:///[project]/src/Card.tsx',
  '/container/src/Card.tsx',
  'C:\\app\\src\\Card.tsx',
])('a source named %s is found in a monorepo, and not taken for its namesake', async (name) => {
  project.write({ 'apps/my wéb/src/Card.tsx': SOURCE.replaceAll('\n', '\r\n'), 'apps/other/src/Card.tsx': 'other' });
  const { code, point } = compile(name);
  expect(await original({ [SCRIPT_URL]: code }, { url: SCRIPT_URL, ...point })).toEqual({
    file: 'apps/my wéb/src/Card.tsx',
    line: 5,
    column: 2,
  });
});

test('a file edited since it was served is followed; another file of that name, or no map, is unknown', async () => {
  const { code, point } = compile('src/Card.tsx');
  const frame = { url: SCRIPT_URL, ...point };
  project.write({ 'src/Card.tsx': `// one\n// two\n${SOURCE}` });
  expect(await original({ [SCRIPT_URL]: code }, frame)).toMatchObject({ line: 7, column: 2 });
  expect(await original({ [SCRIPT_URL]: compile('src/Card.tsx', false).code }, frame)).toBeUndefined();
  project.write({ 'src/Card.tsx': 'const other = () => (\n\n\n\n<button>Stop</button>)' });
  expect(await original({ [SCRIPT_URL]: code }, frame)).toBeUndefined();
});

test("a module inside webpack's eval, and a server component's frame", async () => {
  const { code, map, point } = compile('src/Card.tsx', 'both');
  project.write({ 'src/Card.tsx': SOURCE, '.next/a.js': '//# sourceMappingURL=a.js.map', '.next/a.js.map': map });
  const inner = 'webpack-internal:///./src/Card.tsx';
  const bundle = `eval(${JSON.stringify(`${code}//# sourceURL=${inner}\n`)})`;
  const server = `about://React/Server/${pathToFileURL(join(project.root, '.next/a.js'))}?3`;
  for (const url of [inner, server])
    expect(await original({ [SCRIPT_URL]: bundle }, { url, ...point })).toEqual({
      file: 'src/Card.tsx',
      line: 5,
      column: 2,
    });
});

test('the listing honours nested .gitignore files, and their edits', async () => {
  const names = ['a.html', 'dist/a.html', 'sub/b.css', 'sub/keep.css', 'node_modules/x/a.js', 'logo.png'];
  project.write({
    '.gitignore': '\ufeffdist/\r\n*.css\r\n',
    'sub/.gitignore': '!keep.css',
    ...Object.fromEntries(names.map((name) => [name, ''])),
  });
  const files = new ProjectFiles(project.root);
  expect(await files.list(0)).toEqual(['a.html', 'sub/keep.css']);
  project.write({ '.gitignore': 'a.html' });
  expect(await files.list(Date.now())).toEqual(['sub/b.css', 'sub/keep.css']);
});

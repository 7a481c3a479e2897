import { expect, test } from 'vitest';
import { TestProject } from '../../../test/support/project.ts';
import { hash32 } from '../../core/hash.ts';
import { SourceFiles } from '../source-files.ts';
import { Tracing } from '../tracing.ts';

test('a declaration that loses is given with its place, and with the rule that beats it', async ({
  onTestFinished,
}) => {
  const project = new TestProject();
  onTestFinished(() => project.close());
  project.write({ 'a.css': '.a { color: #00f; top: 0 }\n\n#b { left: 0; color: red }\n' });
  const page = { connectedAt: 0, read: async () => project.read('a.css'), fileAt: () => 'a.css' };
  const block = (selector, declarations) => ({
    role: 'own',
    tag: 'p',
    important: false,
    rule: { sheet: 0, selector, key: hash32(selector), twin: 0, twins: 1, layer: '' },
    declarations,
  });
  const blocks = [
    block('#b', [
      { property: 'left', value: '0px' },
      { property: 'color', value: 'red' },
    ]),
    block('.a', [
      { property: 'color', value: 'rgb(0, 0, 255)', beatenBy: 0 },
      { property: 'top', value: '0px' },
    ]),
  ];
  const capture = {
    snapshot: { tag: 'p' },
    clues: { styles: { blocks, sheets: [{ id: '1', href: 'http://localhost/a.css' }], unread: [] } },
  };
  const tracing = new Tracing(new SourceFiles(project.root, () => []), () => undefined);
  expect(await tracing.overridden(capture, page)).toEqual([
    {
      property: 'color',
      value: '#00f',
      rule: { selector: '.a', file: 'a.css', line: 1, declarations: { color: '#00f' } },
      by: { selector: '#b', file: 'a.css', line: 3, declarations: { color: 'red' } },
    },
  ]);
});

// Prints a CycloneDX list of what ships. To npm, a bundled library is a devDependency like any tool, so its list of
// everything is cut down to the dependencies and what the build found in the bundles.
import { execSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { root } from './bundle.js';
import { BUNDLED } from './licenses.js';

const readJson = (name) => JSON.parse(readFileSync(join(root, name), 'utf8'));
const refOf = ([folder, { name = folder.split('node_modules/').at(-1), version }]) => `${name}@${version}`;

const locked = Object.entries(readJson('package-lock.json').packages);
const folders = readJson(BUNDLED);
const bundled = new Set(locked.filter(([folder]) => folders.includes(folder)).map(refOf));
const shipped = new Set([...bundled, ...locked.filter(([, { dev }]) => !dev).map(refOf)]);

const command = 'npm sbom --sbom-format cyclonedx --sbom-type application --package-lock-only --include dev';
const sbom = JSON.parse(execSync(command, { cwd: root, maxBuffer: 1 << 26 }));
const own = sbom.metadata.component;
// npm takes this from the checkout's folder.
own.name = readJson('package.json').name;

sbom.components = sbom.components.filter((component) => shipped.has(component['bom-ref']));
for (const component of sbom.components.filter((each) => bundled.has(each['bom-ref'])))
  Object.assign(component, { scope: 'required', properties: [{ name: 'cdx:npm:package:bundled', value: 'true' }] });
sbom.dependencies = sbom.dependencies
  .filter(({ ref }) => shipped.has(ref))
  .map(({ ref, dependsOn }) => ({
    ref,
    dependsOn: [...new Set([...dependsOn, ...(ref === own['bom-ref'] ? bundled : [])])].filter((each) =>
      shipped.has(each),
    ),
  }));
console.log(JSON.stringify(sbom, null, 2));

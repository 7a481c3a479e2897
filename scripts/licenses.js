// Which libraries are in the bundles, whether they may be, and their licences.
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';

const NOTICES = 'dist/THIRD-PARTY-LICENSES.txt';
/** The bundled libraries' folders, for the SBOM. */
export const BUNDLED = 'dist/.bundled.json';

/** A list of what is allowed, so that the GPL family is refused under any spelling, and so is a missing licence. */
const PERMISSIVE = /^(MIT|MIT-0|ISC|0BSD|BSD-[23]-Clause|Apache-2\.0|BlueOak-1\.0\.0|CC0-1\.0|Unlicense)$/;
const PACKAGE_FOLDER = /^.*node_modules\/(@[^/]+\/)?[^/]+/;
/** How Rolldown marks a library that a library has bundled into itself. */
const INNER_LIBRARY = /^\/\/#region \S*node_modules\/((?:@[^/]+\/)?[^/]+)\//gm;

function isPermissive(license = '') {
  const names = license.replace(/[()]/g, '').split(/ OR | AND /);
  return names[license.includes(' AND ') ? 'every' : 'some']((name) => PERMISSIVE.test(name));
}

/** The folder, as the lock file names it, of each package that some byte of a bundle comes from. */
function foldersOf(root, inputs) {
  const folders = inputs.flatMap((input) => {
    const own = PACKAGE_FOLDER.exec(input)?.[0];
    if (!own) return [];
    const inner = readFileSync(join(root, input), 'utf8').matchAll(INNER_LIBRARY);
    return [own, ...[...inner].map(([, name]) => `node_modules/${name}`)];
  });
  return [...new Set(folders)].sort();
}

function assertPermissive(name, license) {
  if (!isPermissive(license))
    throw new Error(`${name} would ship under ${license ?? 'no licence'}. Use another library.`);
}

function noticeOf(folder) {
  if (!existsSync(folder))
    throw new Error(`A bundled library holds ${basename(folder)}. Add that as a devDependency, for its licence.`);
  const read = (name) => readFileSync(join(folder, name), 'utf8');
  const { name, version, licenses, license = licenses?.[0]?.type } = JSON.parse(read('package.json'));
  assertPermissive(name, license);
  const files = readdirSync(folder).filter((file) => /^(licen[cs]e|copying|notice)/i.test(file));
  if (files.length === 0) throw new Error(`${name} is bundled, and has no licence file to ship. Use another library.`);
  return [`${name} ${version} (${license})`, ...files.map((file) => read(file).trim())].join('\n\n');
}

/** Throws unless all that is bundled, or installed with the package, is permissive. */
export function writeLicenses(root, inputs) {
  const { packages } = JSON.parse(readFileSync(join(root, 'package-lock.json'), 'utf8'));
  for (const [folder, { dev, license }] of Object.entries(packages)) if (!dev) assertPermissive(folder, license);
  const bundled = foldersOf(root, inputs);
  const notices = bundled.map((folder) => noticeOf(join(root, folder)));
  const parts = ['The files of this folder contain the libraries below.', ...notices];
  writeFileSync(join(root, NOTICES), `${parts.join(`\n\n${'='.repeat(80)}\n`)}\n`);
  writeFileSync(join(root, BUNDLED), JSON.stringify(bundled));
}

import { resolve } from 'node:path';
import { withDeixis } from 'deixis/next';

const installs = resolve(import.meta.dirname, '../../..');
const config = { basePath: '/shop', devIndicators: false, outputFileTracingRoot: installs, turbopack: { root: installs } };

export default process.env.NO_PLUGIN ? config : withDeixis(config);

import config from '../../playwright.config.js';

// An install from git fetches the build tools and builds.
export default { ...config, testDir: '.', workers: 1, timeout: 10 * 60_000, reporter: 'list' };

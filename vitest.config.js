import { defineConfig } from 'vitest/config';

// Everything that needs no browser: unit tests beside the code, and the built package driven from outside.
export default defineConfig({
  test: {
    include: ['src/**/*.test.ts', 'test/node/**/*.test.ts'],
    maxWorkers: 2,
    testTimeout: 30_000,
    hookTimeout: 30_000,
  },
});

import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/**/*.test.ts'],
    globalSetup: ['test/support/build-source.ts'],
    setupFiles: ['test/support/offline.ts'],
    testTimeout: 60_000,
    hookTimeout: 60_000,
  },
});

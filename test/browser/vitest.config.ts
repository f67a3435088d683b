import { join } from 'node:path';
import { defineConfig } from 'vitest/config';

// These need Chromium, so `npm test` leaves them out: vitest run --config test/browser/vitest.config.ts
export default defineConfig({
  test: {
    root: join(import.meta.dirname, '../..'),
    include: ['test/browser/*.check.ts'],
    globalSetup: ['test/support/build-source.ts'],
    setupFiles: ['test/support/offline.ts'],
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
});

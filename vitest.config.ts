import { defineConfig } from 'vitest/config';

const QUICK_FOLDERS =
  'baseline,checks,engine,gateway,library,matching,recording,redaction,report,spec,stats,wire';
const SLOW_FILES = 'cassette-file|markdown|types';

/** These tests share workers, so each must undo what it changes. */
const QUICK = `test/{${QUICK_FOLDERS}}/**/!(${SLOW_FILES}).test.ts`;

const shared = {
  setupFiles: ['test/support/offline.ts'],
  testTimeout: 60_000,
  hookTimeout: 60_000,
};

export default defineConfig({
  test: {
    globalSetup: ['test/support/build-source.ts'],
    projects: [
      { test: { ...shared, name: 'quick', include: [QUICK], isolate: false } },
      {
        test: {
          ...shared,
          name: 'slow',
          include: ['test/**/*.test.ts'],
          exclude: [QUICK, 'test/python/**'],
        },
      },
    ],
  },
});

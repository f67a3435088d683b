import { networkInterfaces } from 'node:os';
import { join } from 'node:path';
import { defineConfig } from 'vitest/config';

// These need curl, openssl, Python's requests and httpx, and root, so `npm test` leaves them out.
if (process.env.VITEST && Object.keys(networkInterfaces()).join() !== 'lo') {
  throw new Error('Run these in a network namespace with loopback alone: npm run check:proxy');
}

export default defineConfig({
  test: {
    root: join(import.meta.dirname, '../..'),
    include: ['test/proxy/*.check.ts'],
    globalSetup: ['test/support/build-source.ts'],
    setupFiles: ['test/support/offline.ts'],
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
});

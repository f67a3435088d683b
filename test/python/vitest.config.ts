import { networkInterfaces } from 'node:os';
import { join } from 'node:path';
import { defineConfig } from 'vitest/config';

// These need Python's frameworks, which send telemetry unless they are cut off, and root.
if (process.env.VITEST && Object.keys(networkInterfaces()).join() !== 'lo') {
  throw new Error('Run these in a network namespace with loopback alone: npm run check:python');
}

export default defineConfig({
  test: {
    root: join(import.meta.dirname, '../..'),
    include: ['test/python/*.test.ts'],
    globalSetup: ['test/support/build-source.ts'],
    setupFiles: ['test/support/offline.ts'],
    env: { LITELLM_LOCAL_MODEL_COST_MAP: 'True', AWS_EC2_METADATA_DISABLED: 'true' },
    maxWorkers: 2,
    testTimeout: 180_000,
    hookTimeout: 180_000,
  },
});

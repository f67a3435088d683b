import { copyFileSync, mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'esbuild';
import type { TestProject } from 'vitest/node';
import { ROOT, SOURCES, usesBundle } from './project.ts';

/**
 * Vitest's global set-up. Node would strip the types of hundreds of files in every process that a
 * test starts, so the source is compiled once, into a folder that belongs to this run alone.
 */
export default async function buildSource(project: TestProject) {
  // Inside the checkout, where its packages resolve.
  const builds = join(ROOT, '.test-builds');
  mkdirSync(builds, { recursive: true });
  const outdir = mkdtempSync(join(builds, 'run-'));
  const remove = () => rmSync(outdir, { recursive: true, force: true });
  const compile = async () => {
    await build({
      absWorkingDir: ROOT,
      entryPoints: SOURCES,
      outdir,
      bundle: true,
      splitting: true,
      packages: 'external',
      platform: 'node',
      format: 'esm',
      target: 'node20',
    });
    copyFileSync(join(ROOT, 'src/agents/worker/runner.py'), join(outdir, 'runner.py'));
  };
  if (!usesBundle()) {
    await compile();
    project.onTestsRerun(compile);
    process.env.TEST_BUILD = outdir;
  }
  // Much of a short process's time goes into compiling packages.
  process.env.TEST_COMPILE_CACHE = join(outdir, 'compile-cache');
  return remove;
}

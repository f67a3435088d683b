import { spawnSync } from 'node:child_process';
import { realpathSync } from 'node:fs';

/** What a program prints; null if it fails or is not installed. */
export function outputOf(program: string, ...args: string[]): string | null {
  const { status, stdout } = spawnSync(program, args, { encoding: 'utf8' });
  return status === 0 ? stdout.trim() : null;
}

/** The working directory, and the root of its repository, which outside of one is the same. */
export function findFolders(): { cwd: string; root: string } {
  const cwd = realpathSync.native('.');
  return { cwd, root: realpathSync.native(outputOf('git', 'rev-parse', '--show-toplevel') ?? cwd) };
}

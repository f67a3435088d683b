import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { setSecret } from '@actions/core';
import { displayPath, MIB } from '../../base/files.ts';
import type { Environment } from '../../types/environment.ts';

const TIMEOUT_MS = 5 * 60_000;

/** The checkout. Nothing here touches its work tree, index or HEAD. */
export interface Git {
  root: string;
  head: string;
  /** Gives standard output; throws with git's own words. */
  run(args: string[], options?: { input?: string; env?: Environment }): string;
  succeeds(args: string[]): boolean;
  /** An absolute path as git names it. */
  pathOf(path: string): string;
  /** The files below a folder that differ between two commits, relative to that folder. */
  changedFiles(from: string, to: string, folder: string): Set<string>;
}

/** Throws when git cannot read `cwd`, as when actions/checkout found no git and took an archive. */
export function openGit(cwd: string, serverUrl: string, token: string): Git {
  const root = findRoot(cwd);
  const settings = gitSettings(root, serverUrl, token);
  const spawn = (args: string[], options: Parameters<Git['run']>[1] = {}) =>
    spawnSync('git', args, {
      cwd: root,
      input: options.input,
      env: { ...process.env, ...settings, ...options.env },
      encoding: 'utf8',
      maxBuffer: 256 * MIB,
      timeout: TIMEOUT_MS,
    });

  const pathOf = (path: string): string => displayPath(path, root);
  const run: Git['run'] = (args, options) => {
    const { status, stdout, stderr, error } = spawn(args, options);
    if (status === 0) return stdout.trimEnd();
    const words = error?.message ?? stderr.trim().replace(/\s*\n\s*/g, ' ');
    throw new Error(`git ${args[0]} failed (${words})`);
  };
  return {
    root,
    head: run(['rev-parse', 'HEAD']),
    run,
    pathOf,
    succeeds: (args) => spawn(args).status === 0,
    changedFiles(from, to, folder) {
      const within = `--relative=${pathOf(folder)}/`;
      const names = run(['diff-tree', '-r', '-z', '--name-only', within, from, to]);
      return new Set(names.split('\0').filter(Boolean));
    },
  };
}

function findRoot(dir: string): string {
  if (existsSync(join(dir, '.git'))) return dir;
  if (dirname(dir) !== dir) return findRoot(dirname(dir));
  throw new Error('the workspace is not a git checkout, as when actions/checkout finds no git');
}

/** Settings go by the environment, which keeps the token off the disk and the command line. */
function gitSettings(root: string, serverUrl: string, token: string): Environment {
  const config = [process.env.GIT_CONFIG_PARAMETERS];
  if (token) {
    const credential = Buffer.from(`x-access-token:${token}`).toString('base64');
    setSecret(credential);
    const header = `http.${serverUrl}/.extraheader`;
    // The empty value drops the header that actions/checkout left; GitHub refuses two.
    config.push(`'${header}='`, `'${header}=AUTHORIZATION: basic ${credential}'`);
  }
  return {
    // In a container job the checkout belongs to another user. Git asks who owns a repository only
    // when it has to search for it, and before 2.38 takes no safe.directory from the environment.
    GIT_DIR: join(root, '.git'),
    GIT_WORK_TREE: root,
    GIT_TERMINAL_PROMPT: '0',
    GIT_LITERAL_PATHSPECS: '1',
    // This is how `git -c` hands settings on. GIT_CONFIG_COUNT needs 2.31.
    GIT_CONFIG_PARAMETERS: config.filter(Boolean).join(' '),
  };
}

import { spawnSync } from 'node:child_process';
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

/** Null when `cwd` is in no repository, as when actions/checkout found no git and took an archive. */
export function openGit(cwd: string, serverUrl: string, token: string): Git | null {
  const settings = gitSettings(serverUrl, token);
  const spawn = (dir: string, args: string[], options: Parameters<Git['run']>[1] = {}) =>
    spawnSync('git', args, {
      cwd: dir,
      input: options.input,
      env: { ...process.env, ...settings, ...options.env },
      encoding: 'utf8',
      maxBuffer: 256 * MIB,
      timeout: TIMEOUT_MS,
    });

  const found = spawn(cwd, ['rev-parse', '--show-toplevel', 'HEAD']);
  if (found.status !== 0) return null;
  const [root = cwd, head = ''] = found.stdout.split('\n');

  const pathOf = (path: string): string => displayPath(path, root);
  const run: Git['run'] = (args, options) => {
    const { status, stdout, stderr, error } = spawn(root, args, options);
    if (status === 0) return stdout.trimEnd();
    const words = error?.message ?? stderr.trim().replace(/\s*\n\s*/g, ' ');
    throw new Error(`git ${args[0]} failed (${words})`);
  };
  return {
    root,
    head,
    run,
    pathOf,
    succeeds: (args) => spawn(root, args).status === 0,
    changedFiles(from, to, folder) {
      const within = `--relative=${pathOf(folder)}/`;
      const names = run(['diff-tree', '-r', '-z', '--name-only', within, from, to]);
      return new Set(names.split('\0').filter(Boolean));
    },
  };
}

/** Settings go by the environment, which keeps the token off the disk and the command line. */
function gitSettings(serverUrl: string, token: string): Environment {
  // In a container job the checkout belongs to another user.
  const config = [['safe.directory', '*']];
  if (token) {
    const credential = Buffer.from(`x-access-token:${token}`).toString('base64');
    setSecret(credential);
    const header = `http.${serverUrl}/.extraheader`;
    // The empty value drops the header that actions/checkout left; GitHub refuses two.
    config.push([header, ''], [header, `AUTHORIZATION: basic ${credential}`]);
  }
  const taken = Number(process.env.GIT_CONFIG_COUNT ?? 0);
  const settings: Record<string, string | undefined> = {
    GIT_TERMINAL_PROMPT: '0',
    GIT_LITERAL_PATHSPECS: '1',
    GIT_CONFIG_COUNT: String(taken + config.length),
  };
  for (const [at, [key, value]] of config.entries()) {
    settings[`GIT_CONFIG_KEY_${taken + at}`] = key;
    settings[`GIT_CONFIG_VALUE_${taken + at}`] = value;
  }
  return settings;
}

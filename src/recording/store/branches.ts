import { spawnSync } from 'node:child_process';
import { relative } from 'node:path';
import { lookUp } from '../../base/collections.ts';
import type { StateLayout } from './state-layout.ts';

/** Each run has a layout of its own, and asks git each question once. */
const answers = new WeakMap<StateLayout, Map<string, string>>();

/** Empty outside a repository, and without git. */
function ask(layout: StateLayout, ...args: string[]): string {
  const known = lookUp(answers, layout, () => new Map());
  return lookUp(known, args.join(' '), () => {
    const { status, stdout } = spawnSync('git', args, { cwd: layout.stateDir, encoding: 'utf8' });
    return status === 0 ? stdout.trim() : '';
  });
}

/** The commit, if no branch is checked out. */
export function currentBranch(layout: StateLayout): string | undefined {
  return ask(layout, 'symbolic-ref', 'HEAD') || ask(layout, 'rev-parse', 'HEAD') || undefined;
}

/** Whether a file that was seen on `branch` is missing only because this branch has never had it. */
export function wentWithBranch(layout: StateLayout, path: string, branch: string): boolean {
  const isIn = (history: string): boolean =>
    ask(layout, 'rev-list', '-1', history, '--', relative(layout.stateDir, path)) !== '';
  return branch !== currentBranch(layout) && !isIn('HEAD') && isIn('--all');
}

import { hashOf } from '../../base/json.ts';
import type { Job } from '../job.ts';
import { fetchBase } from './base-commit.ts';

/**
 * A hash of the files of a pull request's base, or of the branch that is being updated. Stored state
 * is left out, so the commit that saves a baseline has the revision of the one that was run.
 */
export function revisionOf({ git, run }: Job, update: boolean): string | undefined {
  const { trigger, commit: headSha } = run;
  if (!git || !(update || 'baseSha' in trigger)) return undefined;
  try {
    const commit =
      'baseSha' in trigger ? fetchBase(git, { baseSha: trigger.baseSha, headSha }) : git.head;
    const entries = git.run(['ls-tree', '-r', '-z', commit]).split('\0');
    return hashOf(entries.filter((entry) => !/[\t/]\.agentspec\//.test(entry)));
  } catch {
    // A base that cannot be fetched is reported where its baseline is read.
    return undefined;
  }
}

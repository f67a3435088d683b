import { InputError } from '../../base/errors.ts';
import { plural } from '../../base/format.ts';
import { ConflictError } from '../../base/stored-file.ts';
import { findConflicts } from '../../recording/store/conflicts.ts';
import { DEFAULT_CONFIG, type StateLayout } from '../../recording/store/state-layout.ts';
import type { EngineOptions } from '../options.ts';

/** A merge leaves conflicts in many files at once, so the refusal of one speaks for them all. */
export function withAllConflicts(
  thrown: unknown,
  layout: StateLayout,
  { config = DEFAULT_CONFIG, dir, write }: EngineOptions,
): unknown {
  if (!(thrown instanceof ConflictError)) return thrown;
  const count = findConflicts(layout).length;
  if (count === 0) return thrown;
  const quoted = (path: string): string => (/^[\w./-]+$/.test(path) ? path : JSON.stringify(path));
  const command = [
    'agentspec test --resolve --update',
    ...(config === DEFAULT_CONFIG ? [] : ['--config', quoted(config)]),
    // With `write`, the folder is a copy that the user does not have.
    ...(dir === undefined || write ? [] : ['--dir', quoted(dir)]),
  ].join(' ');
  const message = `holds merge-conflict markers. They are in ${plural(count, 'stored file')}. To mend them all, with either side's recordings where they match, run: ${command}`;
  return new InputError({ file: thrown.problems[0]?.file, message }, { cause: thrown });
}

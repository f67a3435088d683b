import { hashOf } from '../../base/json.ts';

/** Part of an artifact's name, unless the workflow chose one. `spec` is its path in the workspace. */
export function specMark(spec: string): string {
  return hashOf(spec).slice(0, 8);
}

/** Whether a name may be that of a whole run of a spec, by any job. `chosen` is the input artifact-name. */
export function isWholeRun(name: string, spec: string, chosen: string | undefined): boolean {
  const named = name.includes(specMark(spec)) || (chosen !== undefined && name.startsWith(chosen));
  return named && !/-shard-\d+-of-\d+-/.test(name);
}

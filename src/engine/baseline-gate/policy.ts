import type { Baseline } from '../../baseline/baseline-file.ts';
import type { BaselineEntry, History } from '../../baseline/entry.ts';
import type { EngineOptions } from '../options.ts';

export type PolicyOptions = Pick<
  EngineOptions,
  'update' | 'shard' | 'acceptDrop' | 'acceptedDrops' | 'unattended' | 'fromFork'
>;

/** What one run is held to, and which drops it may accept. */
export interface Policy {
  /** The entry that a contract is compared with. */
  entryOf(id: string): BaselineEntry | undefined;
  /** Where that is a pull request's own, which accepts a drop: the history that it would replace. */
  replaced(id: string): { history: History | undefined } | undefined;
  accepts(id: string): boolean;
  /** A shard: its merge may accept or update, and can run no more trials. */
  undecided: boolean;
  /** The trials may become a history. */
  gathers(id: string): boolean;
}

export function policyOf(
  accepted: Baseline,
  proposed: Baseline | undefined,
  options: PolicyOptions,
): Policy {
  const { update = false, acceptDrop = false, unattended, fromFork, shard } = options;
  const named = new Set(options.acceptedDrops);
  // A person commits the first history and it is reviewed, known failures and all.
  const isFirst = ![...accepted.values()].some(({ history }) => history);
  const acceptsAll = update && (acceptDrop || (isFirst && !unattended));
  const acceptedAt = (baseline: Baseline | undefined, id: string): string =>
    baseline?.get(id)?.history?.acceptedAt ?? '';
  const proposes = (id: string): boolean =>
    !fromFork &&
    proposed?.get(id)?.history !== undefined &&
    (isFirst || acceptedAt(proposed, id) > acceptedAt(accepted, id));
  return {
    entryOf: (id) => (proposes(id) ? proposed : accepted)?.get(id),
    replaced: (id) => (proposes(id) ? { history: accepted.get(id)?.history } : undefined),
    accepts: (id) => acceptsAll || named.has(id),
    undecided: shard !== undefined,
    gathers: (id) => update || shard !== undefined || named.has(id),
  };
}

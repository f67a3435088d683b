import { type Group, groupsBySize } from '../../base/collections.ts';
import { clip } from '../../base/format.ts';
import type { ContractReport, Report } from '../../types/report.ts';
import { type Block, firstFew, type Item, line, type Status } from './blocks.ts';
import { describeDivergence, groupDivergences } from './divergence.ts';
import { withTone } from './status.ts';

const MAX_DIVERGENCES = 5;

export function messageBlocks(message: string): Block[] {
  const [first = '', ...rest] = clip(message.trim(), 2000).split('\n');
  return rest.length === 0
    ? [line(first)]
    : [line(first), { kind: 'excerpt', text: rest.join('\n') }];
}

/** The `stale` and `error` contracts that count, by their reason. */
export function groupUnchecked(contracts: readonly ContractReport[]): Group<ContractReport>[] {
  return groupsBySize(withTone(contracts, 'warn'), ({ verdict, reason }) => `${verdict} ${reason}`);
}

/** Why contracts with one reason got no verdict. "What changed" has the changes of the `edited`. */
export function describeUnchecked(
  contracts: Group<ContractReport>,
  edited?: ReadonlySet<string>,
): Block[] {
  const [{ reason, verdict }] = contracts;
  const unsaid = contracts.map(({ divergence, ...contract }) => ({
    ...contract,
    divergence:
      divergence && !divergence.service && edited?.has(contract.name)
        ? { ...divergence, changes: [] }
        : divergence,
  }));
  const divergences = verdict === 'stale' ? groupDivergences(unsaid) : [];
  return [
    ...messageBlocks(reason ?? 'Not checked.'),
    ...firstFew(divergences, MAX_DIVERGENCES, (same) =>
      describeDivergence(same, same.length < contracts.length),
    ),
  ];
}

export function runItem(status: Status, message: string): Item {
  return { ...status, title: 'This run', place: null, blocks: messageBlocks(message) };
}

/** What held up the run as a whole, unless a contract's reason says it already. */
export function runObstacles({ unchecked, contracts }: Report): Item[] {
  const reasons = groupUnchecked(contracts).map(([{ reason }]) => reason);
  return [...new Set(unchecked)]
    .filter((message) => !reasons.some((reason) => reason?.includes(message)))
    .map((message) => runItem({ label: 'incomplete', tone: 'warn' }, message));
}

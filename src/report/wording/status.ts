import type { Group } from '../../base/collections.ts';
import { clip, plural } from '../../base/format.ts';
import type { ContractReport, ContractVerdict } from '../../types/report.ts';
import { type Block, type Item, line, shortList, type Status, type Tone } from './blocks.ts';

const TONES: Record<ContractVerdict, Tone> = {
  pass: 'good',
  known: 'quiet',
  fail: 'bad',
  inconclusive: 'bad',
  stale: 'warn',
  error: 'warn',
  skipped: 'quiet',
};

export const ALREADY_FAILING = 'Already failing on the base branch';

/** Only a pass that counts is `good`, and only what fails the run is `bad`. */
export function statusOf(contract: ContractReport): Status {
  const { verdict, quarantined, regression, alreadyFailing } = contract;
  if (quarantined && verdict !== 'skipped') return { label: 'quarantined', tone: 'quiet' };
  if (alreadyFailing && TONES[verdict] === 'bad') return { label: 'already failing', tone: 'bad' };
  return { label: regression ? 'regression' : verdict, tone: TONES[verdict] };
}

export function withTone(contracts: readonly ContractReport[], tone: Tone): ContractReport[] {
  return contracts.filter((contract) => statusOf(contract).tone === tone);
}

/** What fails the run, regressions first. */
export function failing(contracts: readonly ContractReport[]): ContractReport[] {
  return withTone(contracts, 'bad').sort((a, b) => Number(b.regression) - Number(a.regression));
}

export function shortName(name: string): string {
  return clip(name, 200);
}

/** `"a", "b" and 4 more`. */
export function nameList(names: readonly string[], limit: number): string {
  const quoted = names.map((name) => `"${shortName(name)}"`);
  return shortList(quoted, limit);
}

/** An item that says something once for all the contracts that it concerns. */
export function itemFor(contracts: Group<ContractReport>, status: Status, blocks: Block[]): Item {
  const [{ name, file, line: lineNumber }] = contracts;
  if (contracts.length === 1) {
    return {
      ...status,
      title: shortName(name),
      names: [name],
      place: { file, line: lineNumber },
      blocks,
    };
  }
  const names = contracts.map((contract) => contract.name);
  return itemForAll(names, status, blocks);
}

export function itemForAll(names: string[], { label, tone }: Status, blocks: Block[]): Item {
  const title = plural(names.length, 'contract');
  const which = line(`Applies to ${nameList(names, 3)}.`);
  return { label, tone, title, names, place: null, blocks: [...blocks, which] };
}

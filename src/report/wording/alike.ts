import { groupBy } from '../../base/collections.ts';
import { plural } from '../../base/format.ts';
import { errorKind } from '../../baseline/error-kind.ts';
import type { ContractReport } from '../../types/report.ts';
import { firstFew, type Item, line, point } from './blocks.ts';
import { assertionText, describeFailure } from './failures.ts';
import { tally } from './proof.ts';
import { itemFor, shortName, statusOf } from './status.ts';

const MOST_NAMED = 10;

/** Contracts fail alike when they break the same assertions, with the same kinds of error. */
function storyOf(contract: ContractReport): string {
  const { trials, id } = contract;
  const broken = trials.flatMap(({ failures }) => failures.map(assertionText));
  const errors = trials.flatMap(({ passed, error }) => (passed || !error ? [] : errorKind(error)));
  const facts = [broken, errors].map((texts) => [...new Set(texts)].sort());
  return JSON.stringify([statusOf(contract).label, broken.length === 0 && id, facts]);
}

/** Failures that are alike become one item: it names them, and tells the first in full. */
export function failureItems(contracts: readonly ContractReport[]): Item[] {
  return groupBy(contracts, storyOf).map((same) => {
    const [first] = same;
    const item = itemFor([first], statusOf(first), describeFailure(first));
    if (same.length === 1) return item;
    const names = firstFew(same, MOST_NAMED, (contract) =>
      point([
        `${shortName(contract.name)} at `,
        { place: contract },
        `, ${tally(contract)} passed`,
      ]),
    );
    const blocks = [...names, line('The first of them:'), ...item.blocks];
    return { ...item, title: `${plural(same.length, 'contract')} fail alike`, place: null, blocks };
  });
}

import { formatPercent, formatTally } from '../../base/format.ts';
import { brokeAlways, isDrop } from '../../baseline/entry.ts';
import { exactTest, type Stratum } from '../../stats/exact-test.ts';
import { atLeast, changeInterval, meanRate, rateOf } from '../../stats/mean-rate.ts';
import type { HistoryReport, SuiteComparison } from '../../types/history.ts';
import type { ContractReport, DriftFinding, Report } from '../../types/report.ts';
import { isOpen } from './contract-gate.ts';
import { coveredBy, tallyHistory, tallyTrials } from './history.ts';
import { LARGE_SUITE_FALL, SUITE_LEVEL } from './levels.ts';
import type { Policy } from './policy.ts';

/** Settles which drops are accepted, and compares the suite as a whole with its history. */
export function compareSuite(report: Report, policy: Policy): Report {
  const open = report.contracts.filter((contract) => isOpen(contract) && !isAcceptedNow(contract));
  const fell = areWorse(open);
  const stillWorse = fell && areWorse(open.filter(({ id }) => !policy.accepts(id)));
  const fallen = new Set(fell ? open.filter(({ history }) => hasFallen(history)) : []);
  const contracts = report.contracts.map((contract) =>
    withProposedDrop(withAcceptedDrop(contract, policy, fallen.has(contract)), policy),
  );
  const comparison = comparisonOf(contracts, [...fallen], stillWorse);
  return { ...report, contracts, comparison };
}

/**
 * Only the planned trials. A contract with a lucky history tends to look worse and get more trials,
 * and counting those would tilt the whole suite its way.
 */
export function strataOf(histories: readonly (HistoryReport | undefined)[]): Stratum[] {
  return histories.flatMap((history) =>
    history?.before && history.planned ? { before: history.before, now: history.planned } : [],
  );
}

export const hasFallen = (history: HistoryReport | undefined): boolean =>
  strataOf([history]).some(({ before, now }) => rateOf(now) < rateOf(before));

const isAcceptedNow = ({ history }: ContractReport): boolean => Boolean(history?.accepted);

function areWorse(contracts: readonly ContractReport[]): boolean {
  return exactTest(strataOf(contracts.map(({ history }) => history))).fall <= SUITE_LEVEL;
}

/** A contract that fell, alone or `withSuite`, stands by its latest trials once that is accepted. */
export function withAcceptedDrop(
  contract: ContractReport,
  policy: Policy,
  withSuite = false,
): ContractReport {
  const { id, verdict, trials, history, gate } = contract;
  if (!history || history.accepted || !policy.accepts(id) || brokeAlways(trials)) return contract;
  if (verdict !== 'fail' && history.finding !== 'unconfirmed' && !withSuite) return contract;
  const gathered = trials.filter(({ index }) => history.replacement.includes(index));
  // A shard's own part of the suite may not have looked worse, and then it gathered no more.
  const latest = gathered.length > 0 ? gathered : trials;
  const to = tallyTrials(latest, history.assertions);
  return {
    ...contract,
    verdict: atLeast(rateOf(to), gate.passRate) ? 'pass' : 'known',
    history: {
      ...history,
      replacement: latest.map(({ index }) => index),
      accepted: { from: history.before, to },
    },
  };
}

/** A contract was held to the lower history that its pull request commits. The reviewer must see that. */
function withProposedDrop(contract: ContractReport, policy: Policy): ContractReport {
  const { id, verdict, history } = contract;
  const replaced = policy.replaced(id);
  if (!replaced || !history?.before || verdict === 'fail') return contract;
  const old = replaced.history;
  if (!old && verdict === 'pass') return contract;
  const from = old ? tallyHistory(old, coveredBy(old, history.assertions)) : null;
  return {
    ...contract,
    history: { ...history, accepted: { from, to: history.accepted?.to ?? history.before } },
  };
}

function comparisonOf(
  contracts: readonly ContractReport[],
  fallen: ContractReport[],
  stillWorse: boolean,
): SuiteComparison | null {
  const counted = contracts.filter(({ quarantined }) => !quarantined);
  const sides = counted.flatMap(({ history }) => {
    const before = history?.accepted ? history.accepted.from : history?.before;
    return before ? { before, now: history?.planned ?? history?.accepted?.to } : [];
  });
  if (sides.length === 0) return null;
  const changed = sides.filter((side): side is Stratum => side.now !== undefined);
  const { fall, rise } = exactTest(changed);
  const isWorse = fallen.length > 0 || fall <= SUITE_LEVEL;
  const failing = counted.some(({ verdict, history }) => verdict === 'fail' && hasFallen(history));
  // A contract that only replayed is as it was, for certain.
  const share = changed.length / sides.length;
  const [low, high] = changeInterval(changed);
  return {
    before: meanRate(sides.map(({ before }) => before)),
    now: meanRate(sides.map(({ before, now }) => now ?? before)),
    interval: [low * share, high * share],
    verdict: isWorse ? 'worse' : rise <= SUITE_LEVEL ? 'better' : 'same',
    accepted: isWorse && !stillWorse && !failing,
    fallen: fallen.map(({ id }) => id),
  };
}

/** Large falls that the last trial could not confirm, as drift. */
export function unconfirmedFalls({ contracts, comparison }: Report): DriftFinding[] {
  const finding = (contract: string | null, fall: string, accepted: boolean): DriftFinding => {
    const message = `passing trials ${fall}, which chance could still explain`;
    return { contract, kind: 'passRate', severity: 'medium', message, accepted };
  };
  const own = contracts.flatMap(({ name, history }) =>
    history?.finding === 'unconfirmed' && history.before && history.now
      ? finding(
          name,
          `${formatTally(history.others?.before ?? history.before)} -> ${formatTally(history.others?.now ?? history.now)}`,
          history.accepted !== null,
        )
      : [],
  );
  // A contract that fell by itself is reported by itself.
  const isExplained = own.length > 0 || contracts.some((one) => isDrop(one) || isAcceptedNow(one));
  if (comparison?.verdict !== 'same' || isExplained) return own;
  const { before, now, interval } = comparison;
  if (interval[1] >= 0 || !atLeast(before - now, LARGE_SUITE_FALL)) return own;
  return [finding(null, `${formatPercent(before)} -> ${formatPercent(now)}`, false)];
}

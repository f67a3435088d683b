import { lacksArguments } from '../../baseline/arguments/values.ts';
import { type BaselineEntry, entryOf, type History, holdsTrials } from '../../baseline/entry.ts';
import { type NextEntry, nextEntry, withNotes } from '../../baseline/update-baseline.ts';
import { exactTest } from '../../stats/exact-test.ts';
import { atLeast, rateOf } from '../../stats/mean-rate.ts';
import type { HistoryReport, Tally } from '../../types/history.ts';
import type { ContractReport, Report, TrialReport } from '../../types/report.ts';
import {
  coveredBy,
  historyFor,
  lengthOf,
  tallyHistory,
  tallyTrials,
  withAssertions,
  withTrials,
} from './history.ts';
import { FULL_HISTORY, SUGGESTIVE, UNLIKELY } from './levels.ts';

/** What an update makes of each entry. `acceptedAt` marks the drops that it was told to accept. */
export function nextEntries({ comparison }: Report, acceptedAt: string | undefined): NextEntry {
  // Taking in the trials of a suite that got worse would make them a replay, and the next run green.
  const held = comparison?.verdict === 'worse' && !comparison.accepted;
  return (entry, contract) => {
    const { history: found, verdict, quarantined } = contract;
    if (contract.gate.history === undefined) return nextEntry(entry, contract);
    const old = historyFor(entry, contract);
    const startsInQuarantine = quarantined && !old && found?.replacement.length;
    const isHeld = held && old && !found?.accepted && found?.finding !== 'better';
    if (!found || isHeld || (verdict === 'fail' && !startsInQuarantine)) {
      return withNotes(entry, contract);
    }
    const history = nextHistory(old, contract, found, acceptedAt);
    // A history that does not apply, as after an edit of the input, stays until there is a new one.
    if (!history && entry?.history) return withNotes(entry, contract);
    const next = { ...entryOf(contract), ...(history && { history }) };
    if (!entry || lacksArguments(entry.trials, contract.trials)) return next;
    return isSame(entry, next) && holdsTrials(entry, contract) ? null : next;
  };
}

function isSame(entry: BaselineEntry, next: BaselineEntry): boolean {
  const facts = ({ contract, hashes, quarantined, skipped, history }: BaselineEntry): string =>
    JSON.stringify([
      contract,
      hashes,
      quarantined,
      skipped,
      history?.outcomes,
      history?.provisional,
    ]);
  return facts(entry) === facts(next) && entry.history?.acceptedAt === next.history?.acceptedAt;
}

function nextHistory(
  old: History | undefined,
  { trials, gate, verdict }: ContractReport,
  found: HistoryReport,
  acceptedAt: string | undefined,
): History | undefined {
  const pick = (indexes: number[]): TrialReport[] =>
    trials.filter(({ index }) => indexes.includes(index));
  const replacement = pick(found.replacement);
  const anew = withTrials(undefined, replacement, found.assertions);
  if (found.accepted) return { ...anew, acceptedAt };
  if (!old) {
    if (replacement.length === 0) return undefined;
    return verdict === 'fail' ? { ...anew, provisional: true } : anew;
  }

  const covered = coveredBy(old, found.assertions);
  const before = tallyHistory(old, covered);
  const meets = (tally: Tally): boolean => atLeast(rateOf(tally), gate.passRate);
  const fallsShort = (history: History): boolean =>
    meets(before) && !meets(tallyHistory(history, covered));
  const chanceOfFall = (from: Tally, now: Tally): number => exactTest([{ before: from, now }]).fall;
  const isLower = (added: TrialReport[]): boolean =>
    found.finding === 'unconfirmed' ||
    chanceOfFall(before, tallyTrials(added, covered)) <= UNLIKELY;

  if (found.renew && !isLower(replacement) && !fallsShort(anew)) {
    const provisional = meets(tallyHistory(anew, found.assertions)) ? undefined : old.provisional;
    return { ...anew, acceptedAt: old.acceptedAt, provisional };
  }
  const widened = replacement.length > 0 ? withAssertions(old, replacement, found.assertions) : old;
  const room = Math.max(FULL_HISTORY, gate.history ?? 0) - lengthOf(old);
  const additions = pick(found.additions).slice(0, Math.max(0, room));
  if (isLower(additions)) return widened;

  // More trials may show that 8 of 10 was luck, and the contract is then rightly `known`. Keeping
  // only the good rounds would raise false alarms. But a fall that chance does not explain stays out.
  const grown = withTrials(widened, additions, coveredBy(widened, found.assertions));
  const first = tallyHistory(grown, covered, 0, gate.history);
  const since = tallyHistory(grown, covered, gate.history);
  return fallsShort(grown) && chanceOfFall(first, since) <= SUGGESTIVE ? widened : grown;
}

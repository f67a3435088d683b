// What reports say under `gate: baseline`.
import { formatPercent, formatTally, plural } from '../../base/format.ts';
import { brokeAlways, isDrop } from '../../baseline/entry.ts';
import { rateOf } from '../../stats/mean-rate.ts';
import type { HistoryReport, SuiteComparison, Tally } from '../../types/history.ts';
import type { ContractReport, Report } from '../../types/report.ts';
import { type Accepting, howToAccept } from './accepting.ts';
import { type Block, code, firstFew, type Item, line, point } from './blocks.ts';
import { ALREADY_FAILING, shortName } from './status.ts';

const MOST_FALLEN = 10;

const percent = (tally: Tally): string => formatPercent(rateOf(tally));

export function isSuiteWorse({ comparison }: Report): boolean {
  return comparison?.verdict === 'worse' && !comparison.accepted;
}

/** `91% -> 89% (-7 to +3 points)`. The interval is rounded outwards. */
export function describeComparison({
  before,
  now,
  interval: [low, high],
}: SuiteComparison): string {
  const signed = (points: number): string => (points > 0 ? `+${points}` : String(points));
  const range =
    low === high
      ? 'no new trials'
      : `${signed(Math.floor(low * 100))} to ${signed(Math.ceil(high * 100))} points`;
  return `${formatPercent(before)} -> ${formatPercent(now)} (${range})`;
}

/** It looks worse, but that was not confirmed. */
export function isInDoubt({ comparison, contracts }: Report): boolean {
  const unconfirmed = contracts.some(
    (one) => !one.quarantined && one.history?.finding === 'unconfirmed',
  );
  return unconfirmed || (comparison?.interval[1] ?? 0) < 0;
}

/** The answer to "did it get worse?", for a run that passed. */
export function answerOf(report: Report): string {
  const lowered = acceptedDrops(report).some(
    (one) => !one.quarantined && one.history?.accepted?.from,
  );
  if (lowered) return 'Worse, and accepted';
  if (isInDoubt(report)) return 'Not shown to be worse';
  const { verdict, interval: [low = 0] = [] } = report.comparison ?? {};
  return verdict === 'better' || (low > 0 && improvements(report).length > 0)
    ? 'Better'
    : 'No worse';
}

/** `70% -> 35%`. */
export function trendOf({ before, now, accepted }: HistoryReport): string {
  if (accepted)
    return `${accepted.from ? `${percent(accepted.from)} -> ` : ''}${percent(accepted.to)}, accepted`;
  if (!before) return 'no earlier history';
  return now ? `${percent(before)} -> ${percent(now)}` : `${percent(before)} in its history`;
}

const FINDINGS: Record<HistoryReport['finding'], string> = {
  new: '',
  repeated: 'This run only replayed what was accepted.',
  same: 'It is not shown to be worse.',
  worse: 'That is more than chance explains.',
  better: 'That is more than chance explains.',
  unconfirmed: 'That is a large fall, but chance could still explain it.',
  replay:
    'A recording that passed when it was accepted now fails, twice over. The model gave the same answers, so the change is in the code.',
};

/** Why a contract got its verdict. `bar` is its `passRate` in words. */
export function explainHistory(
  { verdict }: ContractReport,
  history: HistoryReport,
  bar: string,
): Block[] {
  const { finding, before, now, others, accepted, belowThreshold } = history;
  if (accepted) {
    const was = accepted.from ? `${formatTally(accepted.from)} before` : `${bar} needed`;
    return [
      line(
        `${accepted.from ? `${trendOf(history)}: ` : ''}${formatTally(accepted.to)} trials passed (${was}). Later changes are held to that.`,
      ),
    ];
  }
  if (!before)
    return [
      line(
        `${now ? formatTally(now) : 'No'} trials passed (${bar} needed). It has no history, so it took the threshold gate.`,
      ),
    ];
  const trials = now
    ? `${trendOf(history)}: ${formatTally(now)} trials passed, against ${formatTally(before)} in its history.`
    : `${formatTally(before)} trials passed in its history.`;
  const sentences = [
    belowThreshold &&
      `A new or edited assertion has no history, and fell short of the ${bar} needed. On the other assertions:`,
    trials,
    others &&
      `On the assertions that used to hold: ${percent(others.before)} -> ${percent(others.now)}, or ${formatTally(others.now)} trials against ${formatTally(others.before)}.`,
    FINDINGS[finding],
    verdict === 'known' && `Its history is below the ${bar} needed.`,
  ];
  return [line(sentences.filter(Boolean).join(' '))];
}

/** The suite's own failure, where no single contract is to blame. */
export function suiteItems(report: Report): Item[] {
  const { comparison, contracts } = report;
  if (!comparison?.fallen.length || comparison.accepted) return [];
  const ids = new Set(comparison.fallen);
  const falls = contracts
    .flatMap(({ id, name, history }) =>
      ids.has(id) && history?.before && history.planned
        ? { name, before: history.before, now: history.planned }
        : [],
    )
    .sort((a, b) => rateOf(a.now) - rateOf(a.before) - (rateOf(b.now) - rateOf(b.before)));
  const isOld = contracts.every(({ id, alreadyFailing }) => alreadyFailing ?? !ids.has(id));
  const blocks = [
    ...(isOld ? [line(`${ALREADY_FAILING}.`)] : []),
    line(
      `The pass rate fell: ${describeComparison(comparison)}. Together, these falls are more than chance explains:`,
    ),
    ...firstFew(falls, MOST_FALLEN, ({ name, before, now }) =>
      point([`${shortName(name)}: ${formatTally(before)} -> ${formatTally(now)}`]),
    ),
  ];
  return [{ label: 'worse', tone: 'bad', title: 'The whole suite', place: null, blocks }];
}

export function acceptedDrops({ contracts }: Report): ContractReport[] {
  return contracts.filter(({ history }) => history?.accepted);
}

export function improvements({ contracts }: Report): ContractReport[] {
  return contracts.filter(
    ({ history, verdict }) => history?.finding === 'better' && verdict !== 'fail',
  );
}

/** The way on: how to get a history, how to accept a drop, or that there is another gate. */
export function gateNotes(report: Report, accepting?: Accepting): Block[] {
  const { contracts, updated, run } = report;
  const counted = contracts.filter(({ quarantined }) => !quarantined);
  const notes: Block[] = [];
  const isMixed = ({ verdict, gate, passRate, trials }: ContractReport): boolean =>
    verdict === 'fail' &&
    gate.confidence === null &&
    !gate.history &&
    passRate > 0 &&
    !brokeAlways(trials);
  if (counted.some(isMixed)) {
    notes.push(
      line(
        'If a contract always passed only some of its trials, ',
        code('gate: baseline'),
        ' asks whether it got worse instead.',
      ),
    );
  }
  if (run.shard || run.overrides.model !== null) return notes;

  const lacking = contracts.filter(
    ({ history }) => history?.finding === 'new' && !(updated && history.replacement.length > 0),
  );
  if (lacking.length > 0) {
    const how = updated
      ? [' Its trials could not all run: update again in auto mode, with a key.']
      : [' Gather one with ', code('agentspec test --update'), '.'];
    notes.push(
      line(
        `No history for ${plural(lacking.length, 'contract')}, so the threshold gate decided.`,
        ...how,
      ),
    );
  }
  if (
    isSuiteWorse(report) ||
    counted.some((one) => isDrop(one) && (updated || report.comparison))
  ) {
    notes.push(line('If the drop is intended, ', ...howToAccept('drop', accepting)));
  }
  return notes;
}

import { type Group, groupsBySize } from '../../base/collections.ts';
import { plural } from '../../base/format.ts';
import { wasChecked } from '../../baseline/entry.ts';
import { contractSpend } from '../../engine/results/spend.ts';
import type { ContractReport, Report, SuiteChange } from '../../types/report.ts';
import { failureItems } from './alike.ts';
import { type Block, type Item, line, type Section, type Status } from './blocks.ts';
import { causeSections } from './causes.ts';
import { describeConversations } from './conversations.ts';
import { describeDivergence, groupDivergences } from './divergence.ts';
import {
  type DriftItem,
  driftItems,
  hasOpenHighDrift,
  joinAlike,
  withoutDriftOfFailures,
} from './drift.ts';
import { editItems } from './edits.ts';
import { describeAssertions, describeFailure } from './failures.ts';
import { acceptedDrops, improvements, isSuiteWorse, suiteItems } from './history.ts';
import { explainVerdict } from './proof.ts';
import {
  ALREADY_FAILING,
  failing,
  itemFor,
  nameList,
  shortName,
  statusOf,
  withTone,
} from './status.ts';
import {
  describeUnchecked,
  groupUnchecked,
  messageBlocks,
  runItem,
  runObstacles,
} from './unchecked.ts';

const WARNING: Status = { label: 'warning', tone: 'warn' };
const ACCEPTED: Status = { label: 'accepted', tone: 'warn' };
const BETTER: Status = { label: 'better', tone: 'quiet' };
const WENT_LIVE: Status = { label: 'went live', tone: 'quiet' };

/** The changes that can hide a failure come first. */
const CHANGES: Record<SuiteChange['kind'], Status & { meaning: string }> = {
  removed: {
    label: 'removed',
    tone: 'warn',
    meaning: 'In the baseline, but no longer in the spec',
  },
  skipped: { label: 'now skipped', tone: 'warn', meaning: 'In the baseline, but no longer run' },
  quarantined: { label: 'now quarantined', tone: 'warn', meaning: 'Can no longer fail the run' },
  rules: { label: 'rules changed', tone: 'warn', meaning: 'The assertions or the gate changed' },
  input: { label: 'input changed', tone: 'warn', meaning: 'Not comparable with the baseline' },
  cassette: {
    label: 'own recordings',
    tone: 'warn',
    meaning: 'Replayed from cassettes that came with this change',
  },
  renamed: { label: 'renamed', tone: 'quiet', meaning: 'Keeps its recordings and history' },
  added: { label: 'added', tone: 'quiet', meaning: 'No baseline yet' },
};

function changeItems({ changes }: Report): Item[] {
  return Object.entries(CHANGES).flatMap(([kind, { meaning, ...status }]) => {
    const names = changes.filter((change) => change.kind === kind).map(({ contract }) => contract);
    const [first] = names;
    if (first === undefined) return [];
    const alone = names.length === 1;
    const title = alone ? shortName(first) : plural(names.length, 'contract');
    const from = changes.find((change) => change.kind === kind)?.from;
    const was = from === undefined ? '' : ` It was ${nameList([from], 1)}.`;
    const blocks = [line(alone ? `${meaning}.${was}` : `${meaning}: ${nameList(names, 20)}.`)];
    return [{ ...status, title, names, place: null, blocks }];
  });
}

/** `mostEdits` is for a format with more room. */
export function whatChanged(report: Report, mostEdits?: number): Section[] {
  return section('What changed', editItems(report, mostEdits));
}

/** For the contracts that no edit explains. */
function wentLiveSection({ contracts, run, edits = [] }: Report): Section[] {
  if (run.mode !== 'auto') return [];
  const edited = new Set(edits.flatMap((edit) => edit.contracts));
  const live = contracts.filter(
    (contract) => contractSpend(contract).liveCalls > 0 && !edited.has(contract.name),
  );
  const why = ({ spend, userSpend }: ContractReport): string => {
    if (userSpend?.liveCalls) return 'Some conversations had no current recording to replay.';
    return spend.liveCalls === 0
      ? 'The judge had no recorded answer to replay.'
      : 'Some trials had no current recording to replay.';
  };
  const unrecorded = live.filter(({ divergence }) => divergence === null);
  const items = [
    ...groupDivergences(live).map((same) => itemFor(same, WENT_LIVE, describeDivergence(same))),
    ...groupsBySize(unrecorded, why).map((same) => itemFor(same, WENT_LIVE, [line(why(same[0]))])),
  ];
  return section(`Why ${edited.size > 0 ? 'other ' : ''}contracts went live`, items, true);
}

/** What happened to a contract, whatever its verdict. */
export function describeContract(contract: ContractReport): Block[] {
  return describeAlike([contract]);
}

/** Only contracts that were not checked, and for one reason, are alike. */
function describeAlike(contracts: Group<ContractReport>): Block[] {
  const [contract] = contracts;
  if (contract.verdict === 'skipped') return [line('Not run.')];
  const blocks = wasChecked(contract) ? describeFailure(contract) : describeUnchecked(contracts);
  if (!contract.quarantined) return blocks;
  return [line(`The verdict, ${contract.verdict}, does not count.`), ...blocks];
}

const isKnown = (contract: ContractReport): boolean => statusOf(contract).label === 'known';

function setAsideItems({ contracts }: Report): Item[] {
  const sameStory = (contract: ContractReport): string =>
    wasChecked(contract) ? `id ${contract.id}` : `${contract.verdict} ${contract.reason}`;
  return groupsBySize(
    withTone(contracts, 'quiet').filter((contract) => !isKnown(contract)),
    sameStory,
  ).map((same) => itemFor(same, statusOf(same[0]), describeAlike(same)));
}

function warningItems({ warnings, contracts }: Report): Item[] {
  const general = new Set(warnings);
  const own = contracts.flatMap((contract) =>
    [...new Set(contract.warnings)]
      .filter((message) => !general.has(message))
      .map((message) => ({ contract, message })),
  );
  return [
    ...[...general].map((message) => runItem(WARNING, message)),
    ...groupsBySize(own, ({ message }) => message).map(([first, ...rest]) => {
      const same: Group<ContractReport> = [first.contract, ...rest.map((each) => each.contract)];
      return itemFor(same, WARNING, messageBlocks(first.message));
    }),
  ];
}

function section(heading: string, items: Item[], minor = false): Section[] {
  return items.length === 0 ? [] : [{ heading, minor, items }];
}

const itemsOf = (
  contracts: ContractReport[],
  describe: typeof describeContract,
  status?: Status,
): Item[] =>
  contracts.map((contract) =>
    itemFor([contract], status ?? statusOf(contract), describe(contract)),
  );

/** What concerns the run or several contracts, the most important first. */
export function runSections(report: Report, changed: Section[] = []): Section[] {
  const edited = new Set(report.edits?.flatMap((edit) => edit.contracts));
  const unchecked = groupUnchecked(report.contracts).map((same) =>
    itemFor(same, statusOf(same[0]), describeUnchecked(same, edited)),
  );
  const accepted = acceptedDrops(report);
  const hadHistory = ({ history }: ContractReport): boolean => Boolean(history?.accepted?.from);
  const drift = driftItems(withoutDriftOfFailures(report));
  // Beside a failure or confirmed drift, what is unconfirmed would bury it.
  const graver =
    failing(report.contracts).length > 0 || isSuiteWorse(report) || hasOpenHighDrift(report);
  const isNotable = ({ severity }: DriftItem): boolean =>
    severity === 'high' || (severity === 'medium' && !graver);
  return [
    ...section('Worse as a whole', suiteItems(report)),
    ...section('Accepted drops', itemsOf(accepted.filter(hadHistory), explainVerdict, ACCEPTED)),
    ...section(
      'New known failures',
      itemsOf(
        accepted.filter((one) => !hadHistory(one)),
        explainVerdict,
        ACCEPTED,
      ),
    ),
    ...section('Not checked', [...runObstacles(report), ...unchecked]),
    ...changed,
    ...section('Drift from the baseline', joinAlike(drift.filter(isNotable))),
    ...section('Improvements', itemsOf(improvements(report), explainVerdict, BETTER)),
    ...section('Changes to the suite', changeItems(report)),
    ...section('Warnings', warningItems(report)),
    ...wentLiveSection(report),
    ...section('Lesser drift', joinAlike(drift.filter((item) => !isNotable(item))), true),
  ];
}

function describeKnown(contract: ContractReport): Block[] {
  return [...explainVerdict(contract), ...describeAssertions(contract)];
}

function failureSections({ contracts }: Report): Section[] {
  const failed = failing(contracts);
  return [
    ...section('Failures', failureItems(failed.filter((one) => !one.alreadyFailing))),
    ...section(ALREADY_FAILING, failureItems(failed.filter((one) => one.alreadyFailing))),
  ];
}

/** All that a reader should see beside the verdict, the most important first. */
export function allSections(report: Report): Section[] {
  const known = report.contracts.filter(
    (contract) => isKnown(contract) && !contract.history?.accepted,
  );
  // A failure has its conversation beside it.
  const simulated = report.contracts.filter(
    ({ verdict, trials }) => verdict !== 'fail' && trials[0]?.ending,
  );
  const shaky = withTone(report.contracts, 'good').filter(({ passRate }) => passRate < 1);
  return [
    ...causeSections(report),
    ...failureSections(report),
    ...runSections(report, whatChanged(report)),
    ...section('Known failures', itemsOf(known, describeKnown), true),
    ...section('Skipped or quarantined', setAsideItems(report), true),
    ...section('Passed with failed trials', itemsOf(shaky, describeAssertions), true),
    ...section('Simulated conversations', itemsOf(simulated, describeConversations), true),
  ];
}

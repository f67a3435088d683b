import { behaviourOf, entryOf, wasChecked } from '../../baseline/entry.ts';
import type { ContractReport, DriftFinding } from '../../types/report.ts';
import { escapeMarkup } from '../markup.ts';
import { line, type Status } from '../wording/blocks.ts';
import { describeFindings } from '../wording/drift.ts';
import { describeAssertions } from '../wording/failures.ts';
import { explainVerdict, tally } from '../wording/proof.ts';
import { describeContract } from '../wording/sections.ts';
import { statusOf } from '../wording/status.ts';
import { beforeAfterHtml } from './before-after.ts';
import { badge, blocksHtml } from './blocks.ts';
import { intervalChart } from './charts.ts';
import { comparisonHtml } from './comparison.ts';
import { trialHtml } from './trial.ts';

function summaryHtml(contract: ContractReport, drift: Status | undefined): string {
  const name = `<span class="name">${escapeMarkup(contract.name)}</span>`;
  const rate = wasChecked(contract)
    ? `<span class="tally">${tally(contract)}</span>${intervalChart(contract)}`
    : '';
  return `<summary>${badge(statusOf(contract))} <span>${name} ${drift ? badge(drift) : ''}</span> ${rate}</summary>`;
}

function bodyHtml(contract: ContractReport, drift: readonly DriftFinding[]): string {
  const { trials, baseline } = contract;
  const checked = wasChecked(contract);
  const story = checked
    ? [...explainVerdict(contract), ...describeAssertions(contract)]
    : describeContract(contract);
  const findings = drift.length > 0 ? `<h4>Drift</h4>${blocksHtml(describeFindings(drift))}` : '';
  const firstFailed = trials.find(({ passed }) => !passed);
  return [
    blocksHtml([line({ place: contract }), ...story]),
    contract.diff ? beforeAfterHtml(contract.diff) : '',
    findings,
    checked && trials.length > 0 ? comparisonHtml(behaviourOf(entryOf(contract)), baseline) : '',
    ...trials.map((trial) => trialHtml(trial, contract, trial === firstFailed)),
  ].join('');
}

/** `gravest` is the status of the first of `drift`. */
export function contractHtml(
  contract: ContractReport,
  { drift, gravest, open }: { drift: readonly DriftFinding[]; gravest?: Status; open: boolean },
): string {
  const { tone } = statusOf(contract);
  const groups = `all ${tone}${drift.length > 0 ? ' drift' : ''}`;
  // Words that a reader would filter by, and the row may not show.
  const words = [
    contract.verdict,
    ...(tone === 'bad' ? ['failed', 'failing'] : []),
    ...drift.map(
      (it) => `${it.severity} drift ${it.kind} ${it.contract === null ? '' : it.message}`,
    ),
  ];
  return (
    `<details class="contract" data-id="${escapeMarkup(contract.id)}" data-groups="${groups}" data-words="${escapeMarkup(words.join(' '))}"${open ? ' open' : ''}>` +
    `${summaryHtml(contract, gravest)}<div class="body">${bodyHtml(contract, drift)}</div></details>`
  );
}

import { behaviourOf, entryOf, wasChecked } from '../../baseline/entry.ts';
import type { ContractReport, DriftFinding } from '../../types/report.ts';
import { escapeMarkup } from '../markup.ts';
import { line, point, type Tone } from '../wording/blocks.ts';
import { describeFindings } from '../wording/drift.ts';
import { describeAssertions } from '../wording/failures.ts';
import { explainVerdict, tally } from '../wording/proof.ts';
import { describeContract } from '../wording/sections.ts';
import { statusOf } from '../wording/status.ts';
import { badge, blocksHtml } from './blocks.ts';
import { intervalChart } from './charts.ts';
import { comparisonHtml } from './comparison.ts';
import { trialHtml } from './trial.ts';

/** The filter's choices. A contract is in `all`, in its tone's group, and in `drift` if it has any. */
export const GROUPS: Record<'all' | Tone | 'drift', string> = {
  all: 'All',
  bad: 'Failed',
  warn: 'Not checked',
  drift: 'With drift',
  quiet: 'Known, skipped or quarantined',
  good: 'Passed',
};

function summaryHtml(contract: ContractReport): string {
  const name = `<span class="name">${escapeMarkup(contract.name)}</span>`;
  const rate = wasChecked(contract)
    ? `<span class="tally">${tally(contract)}</span>${intervalChart(contract)}`
    : '';
  return `<summary>${badge(statusOf(contract))} ${name} ${rate}</summary>`;
}

function bodyHtml(contract: ContractReport, drift: readonly DriftFinding[]): string {
  const { trials, baseline } = contract;
  const checked = wasChecked(contract);
  const story = checked
    ? [...explainVerdict(contract), ...describeAssertions(contract)]
    : describeContract(contract);
  const findings = drift.length > 0 ? [point(['Drift'], describeFindings(drift))] : [];
  const firstFailed = trials.find(({ passed }) => !passed);
  return [
    blocksHtml([line({ place: contract }), ...story, ...findings]),
    checked && trials.length > 0 ? comparisonHtml(behaviourOf(entryOf(contract)), baseline) : '',
    ...trials.map((trial) => trialHtml(trial, trial === firstFailed)),
  ].join('');
}

/**
 * With scripts on, a browser keeps this as one text node, which the page's script turns into
 * elements when the contract is opened. That keeps a page of 1,000 contracts quick.
 */
const deferred = (html: string): string => `<noscript>${html}</noscript>`;

export function contractHtml(
  contract: ContractReport,
  drift: readonly DriftFinding[],
  open: boolean,
): string {
  const { label, tone } = statusOf(contract);
  const tools = new Set(contract.trials.flatMap(({ toolsCalled }) => toolsCalled));
  const search = escapeMarkup([contract.name, contract.file, label, ...tools].join(' '));
  const body = `<div class="body">${bodyHtml(contract, drift)}</div>`;
  const groups = `all ${tone}${drift.length > 0 ? ' drift' : ''}`;
  return (
    `<details class="contract" data-groups="${groups}" data-search="${search}"${open ? ' open' : ''}>` +
    `${summaryHtml(contract)}${open ? body : deferred(body)}</details>`
  );
}

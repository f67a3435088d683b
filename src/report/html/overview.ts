import { formatCount, plural } from '../../base/format.ts';
import { wasChecked } from '../../baseline/entry.ts';
import type { ContractReport, Report } from '../../types/report.ts';
import { escapeMarkup } from '../markup.ts';
import { code, type Item, type Section } from '../wording/blocks.ts';
import { causeSections } from '../wording/causes.ts';
import {
  driftItems,
  findingsByContract,
  hasOpenHighDrift,
  joinAlike,
  withoutDriftOfFailures,
} from '../wording/drift.ts';
import { assertionText, brokenAssertions } from '../wording/failures.ts';
import { tally } from '../wording/proof.ts';
import { runSections, whatChanged } from '../wording/sections.ts';
import { failing, shortName, statusOf } from '../wording/status.ts';
import { badge, blocksHtml, linkTo, spansHtml } from './blocks.ts';

/** Few enough to leave room on the first screen for what changed. */
const MOST_FAILURES = 4;
/** A longer section shows this many items, and folds the rest. */
const MOST_ITEMS = 3;

function itemHtml(item: Item): string {
  const title = spansHtml(item.place ? [item.title, ' ', { place: item.place }] : [item.title]);
  return `<div class="item"><h3>${badge(item)} ${title}</h3>${blocksHtml(item.blocks)}</div>`;
}

/** `contracts` is how many it is about, which the filter counts too. */
function frame(heading: string, contracts: number, open: boolean, body: string): string {
  const count = contracts > 0 ? ` (${plural(contracts, 'contract')})` : '';
  return `<details class="section"${open ? ' open' : ''}><summary><h2>${heading}${count}</h2></summary>${body}</details>`;
}

function sectionHtml(
  { heading, minor, items }: Section,
  open: boolean,
  contracts = new Set(items.flatMap(({ names = [] }) => names)).size,
): string {
  const cards = items.map(itemHtml);
  const rest = cards.splice(MOST_ITEMS);
  const more =
    rest.length > 0 ? `<details><summary>Show the rest</summary>${rest.join('')}</details>` : '';
  return frame(heading, contracts, open && !minor, cards.join('') + more);
}

function failureHtml(contract: ContractReport): string {
  const failure = brokenAssertions(contract)[0]?.[0].failure;
  const name = linkTo({ contract: contract.id }, escapeMarkup(shortName(contract.name)));
  const rate = wasChecked(contract)
    ? `<span class="fact muted">${tally(contract)} passed</span>`
    : '';
  const why = failure ? spansHtml([code(assertionText(failure))]) : '';
  return `<li>${badge(statusOf(contract))} ${name} ${rate} ${why}</li>`;
}

function failuresHtml(failed: readonly ContractReport[]): string {
  const rows = failed.slice(0, MOST_FAILURES).map(failureHtml);
  if (failed.length > rows.length)
    rows.push(
      `<li>${linkTo({ show: 'bad' }, `and ${formatCount(failed.length - rows.length)} more`)}</li>`,
    );
  return frame('Failed', failed.length, true, `<ul class="failed">${rows.join('')}</ul>`);
}

/** What failed, why, and what changed; then what else concerns the run. */
export function overviewHtml(report: Report): string {
  const failed = failing(report.contracts);
  const calm = failed.length === 0;
  // All drift is in one section here, so that its count is the filter's.
  const general = runSections({ ...report, drift: [] });
  const isGrave = ({ items }: Section): boolean => items.some(({ tone }) => tone === 'bad');
  const drift = {
    heading: 'Drift from the baseline',
    minor: report.drift.every(({ severity }) => severity === 'low'),
    items: joinAlike(driftItems(report)),
  };
  return [
    ...(calm ? [] : [failuresHtml(failed)]),
    ...[...general.filter(isGrave), ...causeSections(report), ...whatChanged(report, Infinity)].map(
      (section) => sectionHtml(section, true),
    ),
    ...(drift.items.length > 0
      ? [
          sectionHtml(
            drift,
            calm || hasOpenHighDrift(withoutDriftOfFailures(report)),
            findingsByContract(report).size,
          ),
        ]
      : []),
    ...general.filter((section) => !isGrave(section)).map((section) => sectionHtml(section, calm)),
  ].join('\n');
}

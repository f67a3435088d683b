import { formatCount } from '../../base/format.ts';
import type { Report } from '../../types/report.ts';
import type { Tone } from '../wording/blocks.ts';
import { driftStatus, findingsByContract } from '../wording/drift.ts';
import { failing, withTone } from '../wording/status.ts';
import { contractHtml } from './contract.ts';

const OPEN_FAILURES = 3;

/** The filter's choices. A contract is in `all`, in its tone's group, and in `drift` if it has any. */
const GROUPS: ['all' | Tone | 'drift', string][] = [
  ['all', 'All'],
  ['bad', 'Failed'],
  ['warn', 'Not checked'],
  ['drift', 'With drift'],
  ['quiet', 'Known, skipped or quarantined'],
  ['good', 'Passed'],
];

/** Every contract, the worst first, under the filter that the page's script brings to life. */
export function contractsHtml(report: Report): string {
  const { contracts } = report;
  const findings = findingsByContract(report);
  const options = GROUPS.map(([group, text]) => {
    const { length } =
      group === 'all' || group === 'drift'
        ? contracts.filter(({ name }) => group === 'all' || findings.has(name))
        : withTone(contracts, group);
    return `<option value="${group}">${text} (${formatCount(length)})</option>`;
  });
  const failed = failing(contracts);
  const isGrave = ({ name }: { name: string }): number =>
    Number(findings.get(name)?.[0]?.severity === 'high');
  const others = (['warn', 'good', 'quiet'] as const).flatMap((tone) =>
    withTone(contracts, tone).sort((a, b) => isGrave(b) - isGrave(a)),
  );
  const rows = [...failed, ...others].map((contract, at) => {
    const drift = findings.get(contract.name) ?? [];
    const gravest = drift[0] && driftStatus(drift[0], report);
    return contractHtml(contract, {
      drift,
      gravest,
      open: at < Math.min(failed.length, OPEN_FAILURES),
    });
  });
  return `<section id="contracts">
<h2>Contracts</h2>
<p class="muted">The dot is the pass rate, the band its 95% interval, and the tick the rate needed.</p>
<div class="controls" hidden>
<input id="search" type="search" autocomplete="off" aria-label="Filter contracts" placeholder="Filter by name, verdict, assertion or any text (press /)">
<select id="show" autocomplete="off" aria-label="Show">${options.join('')}</select>
<span id="count" class="muted" role="status"></span></div>
${rows.join('\n')}
</section>`;
}

import type { ModelComparison } from '../../types/model-comparison.ts';
import { blocksHtml } from '../html/blocks.ts';
import { pageHtml } from '../html/page.ts';
import { STYLE } from '../html/style.ts';
import { escapeMarkup } from '../markup.ts';
import { costPlot } from './plot.ts';
import { cautions, comparisonHeadline, contractTable, footnotes, modelTable } from './wording.ts';
import type { Table } from './wording.ts';

const OWN_STYLE = `
.rows { margin: .6rem 0 1rem; overflow-x: auto; }
.rows table { width: 100%; font-variant-numeric: tabular-nums; }
.rows td { width: auto; padding-right: 1rem; }
.rows tbody th { min-width: 8rem; font-weight: 600; overflow-wrap: anywhere; }
figure { max-width: 44rem; margin: 2.4rem 1.5rem 1.6rem 2.8rem; }
.plot { width: 100%; overflow: visible; fill: var(--quiet); font-size: .8rem; }
.plot line { stroke: var(--rule); }
.model line { stroke: var(--accent); stroke-width: 4; opacity: .35; }
.model circle { fill: var(--accent); }
.model text { fill: var(--text); font-weight: 600; stroke: var(--page); stroke-width: 3; paint-order: stroke; }
`;

function tableHtml(table: Table): string {
  const [head = [], ...rows] = table.map((row) => row.map(escapeMarkup));
  const columns = head.map((cell) => `<th scope="col">${cell}</th>`).join('');
  const body = rows.map(
    ([name, ...cells]) =>
      `<tr><th scope="row">${name}</th><td>${cells.join('</td><td>')}</td></tr>`,
  );
  return `<div class="rows" tabindex="0"><table><thead><tr>${columns}</tr></thead><tbody>${body.join('\n')}</tbody></table></div>`;
}

export function comparisonHtml(comparison: ModelComparison): string {
  const headline = comparisonHeadline(comparison);
  const contracts = contractTable(comparison);
  const body = `<header>
<p class="muted">agentspec compare · ${escapeMarkup(comparison.spec)}</p>
<h1>${escapeMarkup(headline)}</h1>
</header>
<main>
${tableHtml(modelTable(comparison))}
${blocksHtml(cautions(comparison))}
${costPlot(comparison.models)}
${contracts ? `<h2>${contracts.heading}</h2>${tableHtml(contracts.rows)}` : ''}
<div class="muted">${blocksHtml(footnotes(comparison))}</div>
</main>`;
  return pageHtml({ title: headline, style: STYLE + OWN_STYLE, script: '', body });
}

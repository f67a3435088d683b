import type { ModelComparison } from '../../types/model-comparison.ts';
import { blocksMarkdown } from '../markdown/blocks.ts';
import { markdownText } from '../markdown/escape.ts';
import { cautions, comparisonHeadline, contractTable, footnotes, modelTable } from './wording.ts';
import type { Table } from './wording.ts';

const MOST_CONTRACTS = 100;

function tableMarkdown([head = [], ...rows]: Table): string {
  const cells = [
    head.map(markdownText),
    head.map(() => '---'),
    ...rows.map((row) => row.map(markdownText)),
  ];
  return cells.map((row) => `| ${row.join(' | ')} |`).join('\n');
}

export function comparisonMarkdown(comparison: ModelComparison): string {
  const contracts = contractTable(comparison, MOST_CONTRACTS);
  const parts = [
    `## ${markdownText(comparisonHeadline(comparison))}`,
    tableMarkdown(modelTable(comparison)),
    blocksMarkdown(cautions(comparison)),
    ...(contracts ? [`### ${contracts.heading}`, tableMarkdown(contracts.rows)] : []),
    blocksMarkdown(footnotes(comparison)),
  ];
  return `${parts.filter(Boolean).join('\n\n')}\n`;
}

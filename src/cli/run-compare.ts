import { compareModels } from '../engine/compare/compare-models.ts';
import { comparisonHtml } from '../report/compare/html.ts';
import { comparisonMarkdown } from '../report/compare/markdown.ts';
import {
  cautions,
  comparisonHeadline,
  contractTable,
  footnotes,
  modelTable,
  type Table,
} from '../report/compare/wording.ts';
import { defuseCommands, oneLine, plainText } from '../report/plain-text.ts';
import { blockLines, colorsFor } from '../report/text-blocks.ts';
import type { ModelComparison } from '../types/model-comparison.ts';
import type { CompareFlags } from './compare-command.ts';
import { interruption } from './interruption.ts';
import { writeJson, writeOutput } from './present-report.ts';
import { showProgress } from './progress.ts';
import { detectScreen, EXIT, print, type Screen, table } from './screen.ts';

const MOST_CONTRACTS = 20;

export async function runCompare({ model: models = [], ...flags }: CompareFlags): Promise<void> {
  const screen = detectScreen();
  let progress: ReturnType<typeof showProgress> | undefined;
  const comparison = await compareModels({
    ...flags,
    models,
    signal: interruption(),
    onModel(model) {
      progress?.stop();
      print(plainText(`Running ${model}`));
      progress = showProgress(screen, { quiet: true });
    },
    onProgress: (event) => progress?.update(event),
  }).finally(() => progress?.stop());

  print(comparisonText(comparison, screen));
  process.exitCode = comparison.models.every((it) => it.complete) ? EXIT.pass : EXIT.unchecked;
  const { json, markdown, html } = flags;
  if (json !== undefined) await writeJson(json, comparison);
  if (markdown !== undefined)
    await writeOutput('markdown', markdown, async () => comparisonMarkdown(comparison));
  if (html !== undefined) await writeOutput('html', html, async () => comparisonHtml(comparison));
}

function comparisonText(comparison: ModelComparison, screen: Screen): string {
  const colors = colorsFor(screen);
  const columns = (rows: Table): string => table(rows.map((row) => row.map(oneLine)));
  const contracts = contractTable(comparison, MOST_CONTRACTS);
  const parts = [
    columns(modelTable(comparison)),
    contracts && `${colors.bold(contracts.heading)}\n${columns(contracts.rows)}`,
    blockLines(cautions(comparison), colors).join('\n'),
    [
      colors.bold(oneLine(comparisonHeadline(comparison))),
      ...blockLines(footnotes(comparison), colors),
    ].join('\n'),
  ];
  return defuseCommands(`\n${parts.filter(Boolean).join('\n\n')}`);
}

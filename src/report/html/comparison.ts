import { groupBy } from '../../base/collections.ts';
import { formatCount, formatDuration } from '../../base/format.ts';
import type { Behaviour } from '../../types/report.ts';
import { escapeMarkup } from '../markup.ts';
import { toolPath } from '../wording/failures.ts';
import { shareBar } from './charts.ts';

const UNKNOWN = 'not known';

/** Each gives a cell's HTML. */
const MEASURES: Record<string, (behaviour: Behaviour) => string> = {
  'Trials passed': ({ passes, trials }) => shareBar(passes, trials),
  'Trials with an error': ({ errors, trials }) => shareBar(errors, trials),
  'Mean tokens': ({ meanTokens }) => (meanTokens === null ? UNKNOWN : formatCount(meanTokens)),
  'Mean steps': ({ meanSteps }) => (meanSteps === null ? UNKNOWN : meanSteps.toFixed(1)),
  'Mean time': ({ meanLatency }) => formatDuration(meanLatency),
};

function table(corner: string, columns: string[], rows: [string, string[]][]): string {
  const head = [corner, ...columns].map((text) => `<th scope="col">${text}</th>`).join('');
  const body = rows.map(([name, cells]) => {
    const data = cells.map((cell) => `<td>${cell}</td>`).join('');
    return `<tr><th scope="row">${name}</th>${data}</tr>`;
  });
  return `<table><thead><tr>${head}</tr></thead><tbody>${body.join('')}</tbody></table>`;
}

function pathRows(sides: readonly Behaviour[]): [string, string[]][] {
  const keyOf = ({ tools }: { tools: string[] }): string => JSON.stringify(tools);
  const all = sides.toReversed().flatMap(({ paths }) => paths);
  return groupBy(all, keyOf).map((same) => [
    `<code>${escapeMarkup(toolPath(same[0].tools))}</code>`,
    sides.map(({ paths, trials }) => {
      const count = same.findLast((path) => paths.includes(path))?.count ?? 0;
      return paths.length === 0 ? UNKNOWN : shareBar(count, trials);
    }),
  ]);
}

/** The tool paths and the measures of this run, beside the baseline's if there is one. */
export function comparisonHtml(now: Behaviour, baseline: Behaviour | null): string {
  const sides = baseline ? [baseline, now] : [now];
  const columns = baseline ? ['Baseline', 'This run'] : ['This run'];
  const paths = pathRows(sides);
  const measures = Object.entries(MEASURES).map(([name, cell]): [string, string[]] => [
    name,
    sides.map(cell),
  ]);
  const pathTable = paths.length > 0 ? table('Tool path', columns, paths) : '';
  return `<div class="comparison">${pathTable}${table('Measure', columns, measures)}</div>`;
}

import { clip, formatCount } from '../../base/format.ts';
import type { ModelResult } from '../../types/model-comparison.ts';
import { escapeMarkup } from '../markup.ts';
import { describeRate } from './wording.ts';

// Across in percent and down in pixels, so that the plot fits a phone and its text keeps its size.
const HEIGHT = 280;
const LABEL_HEIGHT = 18;

const down = (rate: number): number => Math.round((1 - rate) * HEIGHT);

/** From 0 to past the largest value, in round steps. */
function ticksTo(largest: number): number[] {
  const unit = 10 ** Math.floor(Math.log10(largest / 4));
  const step = unit * ([1, 2, 5].find((times) => times * unit * 4 > largest) ?? 10);
  const length = Math.floor(largest / step) + 2;
  return Array.from({ length }, (_, at) => Number((at * step).toPrecision(3)));
}

/** Cost against pass rate, or tokens where a price is missing. Empty with neither. */
export function costPlot(models: readonly ModelResult[]): string {
  const complete = models.filter((result) => result.complete);
  const key = (['cost', 'tokens'] as const).find(
    (each) => complete.every((it) => it[each] !== null) && complete.some((it) => it[each]),
  );
  if (!key) return '';
  const ticks = ticksTo(Math.max(...complete.map((result) => result[key] ?? 0)));
  const share = (value: number): number => value / (ticks.at(-1) ?? 1);
  const across = (value: number): string => `${(share(value) * 100).toFixed(1)}%`;

  const grid = [0, 0.25, 0.5, 0.75, 1].map((rate) => {
    const y = down(rate);
    return `<line x2="100%" y1="${y}" y2="${y}"/><text x="-8" y="${y + 4}" text-anchor="end">${rate * 100}%</text>`;
  });
  const scale = ticks.map(
    (tick) =>
      `<text x="${across(tick)}" y="${HEIGHT + 20}" text-anchor="middle">${tick < 1000 ? tick : formatCount(tick)}</text>`,
  );
  let lastLabel = -Infinity;
  const dots = complete
    .toSorted((a, b) => (b.passRate ?? 0) - (a.passRate ?? 0))
    .map((result) => {
      const [value, y] = [result[key] ?? 0, down(result.passRate ?? 0)];
      const [low = 0, high = 1] = result.interval ?? [];
      const x = across(value);
      // Each label has a row to itself, so that models with like results stay readable.
      lastLabel = Math.max(y - 8, lastLabel + LABEL_HEIGHT);
      const side = share(value) > 0.5 ? 'dx="-10" text-anchor="end"' : 'dx="10"';
      return (
        `<g class="model"><title>${escapeMarkup(`${result.model}: ${describeRate(result)}`)}</title>` +
        `<line x1="${x}" x2="${x}" y1="${down(low)}" y2="${down(high)}"/><circle cx="${x}" cy="${y}" r="6"/>` +
        `<text x="${x}" y="${lastLabel}" ${side}>${escapeMarkup(clip(result.model, 28))}</text></g>`
      );
    });
  const axis = key === 'cost' ? 'Cost of a trial' : 'Tokens in a trial';
  return `<figure><svg class="plot" height="${HEIGHT + 28}" role="img" aria-label="${axis} against pass rate">${[...grid, ...scale, ...dots].join('')}</svg>
<figcaption class="muted">${axis} against pass rate, with its 95% interval. Up and to the left is better.</figcaption></figure>`;
}

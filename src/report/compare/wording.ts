// What a comparison says, apart from its format. As in `wording/`, every string is raw.
import { clip, formatCount, formatDuration, formatPercent, plural } from '../../base/format.ts';
import { addSpend } from '../../engine/results/spend.ts';
import { rateOf } from '../../stats/mean-rate.ts';
import type {
  ContractResults,
  ModelComparison,
  ModelResult,
} from '../../types/model-comparison.ts';
import { type Block, code, firstFew, line, point } from '../wording/blocks.ts';
import { describeSpend, formatCost } from '../wording/spend.ts';
import { nameList } from '../wording/status.ts';

/** The first row is the head, and each row's first cell its name. */
export type Table = string[][];

const modelName = (model: string): string => clip(model, 80);

export function describeRate({ passRate, interval }: ModelResult): string {
  if (passRate === null || interval === null) return 'incomplete';
  return `${formatPercent(passRate)} (${interval.map(formatPercent).join(' to ')})`;
}

/** A small change keeps its sign, which is what decides the verdict. */
function points(change: number): string {
  const size = Math.abs(change * 100);
  if (size < 1e-6) return '0';
  return (change < 0 ? '-' : '+') + (size < 1 ? size.toPrecision(1) : formatCount(size));
}

export function comparisonHeadline({ models, contracts }: ModelComparison): string {
  const lacking = models.filter(({ complete }) => !complete).length;
  const findings = models.flatMap(({ model, difference }) => {
    if (!difference) return [];
    const [name, other] = [modelName(model), modelName(difference.from)];
    if (difference.verdict === 'unclear')
      return `These trials cannot tell ${name} and ${other} apart.`;
    return `${name} passes ${difference.verdict === 'better' ? 'more' : 'less'} often than ${other}.`;
  });
  if (findings.length === 0) findings.push('Nothing was compared.');
  // One broken contract is lost in the mean of many, and may still rule a model out.
  const clear = contracts.filter(({ differs }) => differs === 'yes').length;
  if (clear > 0)
    findings.push(`${plural(clear, 'contract differs', 'contracts differ')} beyond chance.`);
  const rest = `${formatCount(lacking)} of ${plural(models.length, 'model')} could not be fully checked.`;
  return [...findings, ...(lacking > 0 ? [rest] : [])].join(' ');
}

export function modelTable({ models }: ModelComparison): Table {
  const reference = models.find(({ complete }) => complete);
  const figure = (result: ModelResult, key: 'tokens' | 'cost' | 'latency'): string => {
    const [value, base] = [result[key], reference?.[key]];
    if (value === null) return '-';
    const text = { tokens: formatCount, cost: formatCost, latency: formatDuration }[key](value);
    const change = base && key === 'cost' ? value / base - 1 : 0;
    if (Math.abs(change) < 0.005) return text;
    return `${text} (${change < 0 ? '-' : '+'}${formatPercent(Math.abs(change))})`;
  };
  const difference = ({ difference: found }: ModelResult): string =>
    found ? `${points(found.passRate)} (${found.interval.map(points).join(' to ')})` : '-';
  return [
    ['Model', 'Pass rate', 'Difference in points', 'Tokens', 'Cost', 'Latency'],
    ...models.map((result) => [
      modelName(result.model),
      describeRate(result),
      difference(result),
      ...(['tokens', 'cost', 'latency'] as const).map((key) => figure(result, key)),
    ]),
  ];
}

/** The contracts that differ, the clearest first. Null if none does. */
export function contractTable(
  { models, contracts }: ModelComparison,
  limit = Infinity,
): { heading: string; rows: Table } | null {
  const spread = (contract: ContractResults): number => {
    const rates = contract.models.filter((_, at) => models[at]?.complete).map(rateOf);
    return Number(contract.differs === 'yes') + Math.max(...rates) - Math.min(...rates);
  };
  const differing = contracts.filter(({ differs }) => differs !== 'no');
  if (differing.length === 0) return null;
  const shown = differing.sort((a, b) => spread(b) - spread(a)).slice(0, limit);
  const cut = shown.length < differing.length ? `; the first ${limit}, and --html has all` : '';
  return {
    heading: `Contracts that differ (${formatCount(differing.length)} of ${formatCount(contracts.length)}${cut})`,
    rows: [
      ['Contract', ...models.map(({ model }) => modelName(model)), 'Beyond chance'],
      ...shown.map((contract) => [
        clip(contract.name, 80),
        ...contract.models.map((it) => (it.complete ? `${it.passes} of ${it.trials}` : '-')),
        contract.differs === 'yes' ? 'yes' : 'not shown',
      ]),
    ],
  };
}

/** What a reader must know before choosing a model. */
export function cautions({ models, contracts, warnings }: ModelComparison): Block[] {
  const ofModels = models.flatMap(
    ({ model, unchecked, difference, trials, errors, firstError }, at) => {
      const name = code(modelName(model));
      const broken = contracts.filter((it) => it.models[at]?.brokeAlways).map((it) => it.name);
      const reasons = firstFew(unchecked, 3, (reason) => line(clip(reason, 600)));
      const [low = 0, high = 0] = difference?.interval ?? [];
      const range = ` may be anywhere from ${points(low).slice(1) || 0} points worse to ${points(high).slice(1) || 0} better.`;
      return [
        unchecked.length > 0 && point([name, ' is incomplete, so it is not compared.'], reasons),
        firstError !== null &&
          point(
            [
              name,
              ` ended in an error in ${formatCount(errors)} of ${plural(trials, 'trial')}, which may make it look cheap and fast. The first:`,
            ],
            [line(clip(firstError, 600))],
          ),
        broken.length > 0 &&
          point([name, ' broke an ', code('always'), ` assertion in ${nameList(broken, 3)}.`]),
        difference?.verdict === 'unclear' &&
          point([name, `${range} More contracts narrow that, and so may `, code('--sample'), '.']),
      ].filter((block) => block !== false);
    },
  );
  return [...ofModels, ...firstFew(warnings, 5, (warning) => point([clip(warning, 600)]))];
}

export function footnotes({ models, contracts }: ModelComparison): Block[] {
  const complete = models.filter((result) => result.complete);
  const spend = models.map((result) => result.spend).reduce(addSpend);
  const size = `${plural(complete[0]?.trials ?? 0, 'trial')} of ${plural(contracts.length, 'contract')}`;
  const together = complete.length > 2 ? ', for all the differences together' : '';
  const method = `Each model ran ${size}. Intervals are 95%${together}. Tokens, cost and latency are means for a trial.`;
  const lacksPrice = complete.some(({ cost, tokens }) => cost === null && tokens !== null);
  return [
    ...(complete.length > 0 ? [line(method)] : []),
    ...(lacksPrice
      ? [line('For a cost, give each model a price under ', code('pricing'), '.')]
      : []),
    line(`Replayed ${describeSpend(spend, 'saw no live call')}`),
  ];
}

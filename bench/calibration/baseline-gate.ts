import type { Dataset, Run } from './datasets.ts';
import {
  allFall,
  bestFalls,
  type Count,
  type Counts,
  counts,
  harmlessEdits,
  mendAndBreak,
  startTeam,
  tenMerges,
} from './changes.ts';
import { pick } from './random.ts';
import { check, percent, printHeader, printRow, rateAtLeast, rateAtMost } from './targets.ts';
import { Team } from './team.ts';

interface Subject {
  name: string;
  tasks: Run[][];
  rates: number[];
  mean: number;
}

const share = ({ hits, runs }: Count) => percent(hits / runs);
const mean = ({ hits, runs }: Count) => (hits / runs).toFixed(1);
const atMost = (target: string, most: number, { hits, runs }: Count) =>
  rateAtMost(target, most, hits, runs);
const atLeast = (target: string, least: number, { hits, runs }: Count) =>
  rateAtLeast(target, least, hits, runs);

/** Every variant with ten tasks or more. */
export function subjectsOf(datasets: Dataset[]): Subject[] {
  return datasets.flatMap(({ name: dataset, variants }) =>
    variants.flatMap(({ name, tasks: byName }) => {
      const tasks = [...byName.values()];
      const rates = tasks.map((runs) => runs.filter(({ passed }) => passed).length / runs.length);
      const mean = rates.reduce((sum, rate) => sum + rate) / rates.length;
      const short = name.replace('claude-sonnet-4-6/', '').replace(/-\d{8}$/, '');
      return tasks.length < 10
        ? []
        : { name: `${dataset.split('-')[0]} ${short}`, tasks, rates, mean };
    }),
  );
}

/** Every suite has a history of its own, so the luck of a history is part of each figure. */
async function measure(rates: number[], history: number, suites: number, all: boolean) {
  const found = counts();
  for (let at = 0; at < suites; at++) {
    const team = await startTeam(rates, history);
    await harmlessEdits(team, rates, found);
    if (all && history > 0 && at % 3 === 0) {
      for await (const { red, liveTrials } of tenMerges(team, rates, 1)) {
        found.merges!.add(red);
        found.mergeTrials!.add(liveTrials, rates.length);
      }
    }
    if (at % 2 > 0) continue;
    found.zero!.add((await bestFalls(team, rates, 0)).named);
    found.third!.add((await bestFalls(team, rates, 0.3)).red);
    found.all!.add(await allFall(team, rates, 0.8));
    if (!all || at % 6 > 0) continue;
    let caught = false;
    for await (const { red } of tenMerges(team, rates, 0.97)) if ((caught = red)) break;
    found.slide!.add(caught);
    found.mended!.add(await mendAndBreak(rates, history));
  }
  return found;
}

/** Each agent gets about the same time, so a smaller suite is drawn more often. */
export async function studyRealSuites(subjects: Subject[], contracts: number) {
  const results: (Subject & Record<'ten' | 'thirty' | 'threshold', Counts>)[] = [];
  for (const subject of subjects) {
    const suites = Math.ceil(contracts / Math.max(35, subject.rates.length));
    const ten = await measure(subject.rates, 10, suites, true);
    const thirty = await measure(subject.rates, 30, suites, false);
    results.push({
      ...subject,
      ten,
      thirty,
      threshold: await measure(subject.rates, 0, suites / 3, true),
    });
  }

  printHeader('Harmless edits: red (live trials a contract)', [
    'Agent',
    'Contracts',
    'Passes',
    'Suites',
    'History of 10',
    'History of 30',
    'Along ten merges',
    'Threshold gate',
  ]);
  const total = counts();
  for (const { name, rates, mean: passes, ten, thirty, threshold } of results) {
    const columns = [
      [ten.none!, ten.trials!],
      [thirty.none!, thirty.trials!],
      [ten.merges!, ten.mergeTrials!],
    ] as const;
    const cells = columns.map(([red, trials], at) => {
      total[at]!.add(red.hits, red.runs);
      // One check in ten pays several times what the rest do, so the mean of a few is rough.
      check(
        `Trials, ${name}: ${mean(trials)}`,
        trials.hits / trials.runs <= 4 + 8 / Math.sqrt(red.runs),
      );
      return `${atMost(`False alarms, ${name}`, 0.03, red)} (${mean(trials)})`;
    });
    total.threshold!.add(threshold.none!.hits, threshold.none!.runs);
    total.covered!.add(ten.covered!.hits, ten.covered!.runs);
    printRow([
      name,
      rates.length,
      `${Math.round(passes * 100)}%`,
      ten.none!.runs / 3,
      ...cells,
      `${share(threshold.none!)} (${mean(threshold.trials!)})`,
    ]);
  }
  printRow([
    'All together',
    '',
    '',
    '',
    ...[0, 1, 2].map((at) => atMost('False alarms on average', 0.02, total[at]!)),
    share(total.threshold!),
  ]);
  console.log(
    `\nThe headline's interval held the true change in ${atLeast('Coverage', 0.93, total.covered!)} of suites.`,
  );

  printHeader('Breaks: red with a history of 10 / of 30 / under the threshold gate', [
    'Agent',
    'Best falls to 0, and is named',
    'Best falls to 0.3',
    'Every rate times 0.8',
    'Ten merges times 0.97',
    'Mended, then broken',
  ]);
  for (const { name, mean: passes, ten, thirty, threshold } of results) {
    // The smaller airline suite misses the 70%, and docs/calibration.md says so and why.
    const strong = passes > 0.85;
    const targets = {
      zero: 0.99,
      third: strong ? 0.8 : 0,
      all: strong ? 0.95 : name.includes('gpt-4o') ? 0.7 : 0,
      slide: 0.95,
      mended: 1,
    };
    const cells = Object.entries(targets).map(([row, least]) =>
      [
        ...[ten[row]!, thirty[row]!].map((found) =>
          found.runs ? atLeast(`${row}, ${name}`, least, found) : '-',
        ),
        share(threshold[row]!),
      ]
        .join(' / ')
        .replaceAll(/\.\d%/g, (tenth) => (tenth === '.0%' ? '%' : tenth)),
    );
    printRow([name, ...cells]);
  }
}

/** Each suite draws its contracts from the tasks of the GitHub and airline agents. One always passes. */
export async function studySizes(subjects: Subject[], suites: number) {
  const pool = subjects
    .filter(({ name }) => !name.startsWith('dfah'))
    .flatMap(({ rates }) => rates);
  const flaky = pool.filter((rate) => rate > 0 && rate < 1);
  printHeader('Other sizes', [
    'Contracts',
    'History',
    'Suites',
    'Harmless: red (trials)',
    'All flaky: red (trials)',
    'Best falls to 0',
    'Best falls to 0.3',
    'Every rate times 0.8',
  ]);
  for (const [size, times] of [
    [1, 5],
    [3, 5],
    [20, 1],
    [1000, 1 / 5],
  ] as const) {
    for (const history of [5, 10, 20, 0]) {
      const [mixed, worst] = [counts(), counts()];
      const runs = Math.ceil(suites * times * (history === 0 ? 1 / 4 : 1));
      for (let at = 0; at < runs; at++) {
        const rates = Array.from({ length: size }, () => pick(pool));
        await harmlessEdits(await startTeam(rates, history), rates, mixed);
        if (size < 1000) {
          const coins = rates.map(() => pick(flaky));
          await harmlessEdits(await startTeam(coins, history), coins, worst);
        }
        if (at % 2 > 0) continue;
        const best = rates.with(0, 1);
        const team = await startTeam(best, history);
        mixed.zero!.add((await bestFalls(team, best, 0)).named);
        mixed.third!.add((await bestFalls(team, best, 0.3)).red);
        mixed.all!.add(await allFall(team, best, 0.8));
      }
      const alarms = [mixed, worst].map(({ none, trials }) =>
        none!.runs
          ? `${atMost(`False alarms, ${size} contracts, history ${history}`, history ? 0.03 : 1, none!)} (${mean(trials!)})`
          : '-',
      );
      printRow([
        size,
        history || 'threshold gate',
        runs,
        ...alarms,
        ...[mixed.zero!, mixed.third!, mixed.all!].map(share),
      ]);
    }
  }
}

/** Whole runs are drawn, tools and tokens too. Half the edits come after a merge, whose few trials drift is then set against. */
export async function studyStarterWorkflow(subjects: Subject[], suites: number) {
  printHeader('A harmless edit under the starter workflow', [
    'Dataset',
    'Suites',
    'Red for any reason',
    'By drift alone',
    'Live trials a contract',
    'Threshold gate',
  ]);
  for (const [dataset, own] of Map.groupBy(subjects, ({ name }) => name.split(' ')[0])) {
    const found = counts();
    for (let at = 0; at < suites; at++) {
      const { tasks } = own[Math.floor(at / 2) % own.length]!;
      const edit = () => (position: number) => pick(tasks[position]!);
      const team = await new Team(tasks.length, { gate: 'baseline' }).start(edit());
      if (at % 2 === 1) await team.merge(edit());
      const { red, totals, comparison, liveTrials } = await team.run(edit(), { failOnDrift: true });
      found.any!.add(red);
      found.drift!.add(red && totals.failed === 0 && comparison?.verdict !== 'worse');
      found.trials!.add(liveTrials, tasks.length);
      if (at % 5 > 0) continue;
      const old = await new Team(tasks.length, {}).start(edit());
      found.threshold!.add((await old.run(edit(), { failOnDrift: true })).red);
    }
    printRow([
      dataset!,
      suites,
      atMost(`Starter workflow, ${dataset}`, 0.05, found.any!),
      share(found.drift!),
      mean(found.trials!),
      share(found.threshold!),
    ]);
  }
}

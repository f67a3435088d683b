// False alarms and power of argument drift. docs/calibration.md explains the method.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { readArguments } from '../src/baseline/arguments/read-arguments.ts';
import type { Run } from './calibration/datasets.ts';
import { pick } from './calibration/random.ts';
import { adaptive, drawnTask, simulate, splitTask, type Task } from './calibration/simulate.ts';
import {
  percent,
  printHeader,
  printRow,
  rateAtLeast,
  rateAtMost,
  reportTargets,
} from './calibration/targets.ts';

interface Call {
  name: string;
  args: any;
}

const { values, positionals } = parseArgs({
  options: { quick: { type: 'boolean' } },
  allowPositionals: true,
});
if (positionals.length !== 1) {
  console.error('Usage: node bench/argument-calibration.ts FOLDER [--quick]');
  console.error('FOLDER holds data/trajectories.');
  process.exit(2);
}
const suites = values.quick ? 60 : 1000;
const dir = join(positionals[0]!, 'data/trajectories');
const trajectories = readdirSync(dir)
  .sort()
  .map((file) => JSON.parse(readFileSync(join(dir, file), 'utf8')));

/** For each task, the tool calls of each of its runs. */
const TASKS: Call[][][] = [...Map.groupBy(trajectories, ({ task }) => task).values()].map((runs) =>
  runs.map(({ messages }) =>
    messages
      .flatMap((message: any) => message.tool_calls ?? [])
      .map(({ function: call }: any) => ({ name: call.name, args: JSON.parse(call.arguments) })),
  ),
);

const runOf = (calls: Call[]): Run => ({
  passed: true,
  tools: calls.map(({ name }) => name),
  steps: calls.length + 1,
  tokens: null,
  error: null,
  arguments: readArguments(calls),
});
const RUNS = TASKS.map((runs) => runs.map(runOf));
const times = <T>(length: number, make: (at: number) => T) =>
  Array.from({ length }, (_, at) => make(at));
const real = (count: number) => times(count, (at) => drawnTask(`c${at}`, RUNS[at % RUNS.length]!));
const refund = (amount: number) => runOf([{ name: 'issue_refund', args: { amount } }]);
const coins = (count: number, amounts: number[]) =>
  times(count, (at) => drawnTask(`c${at}`, amounts.map(refund)));
const withoutArguments = ({ before, ...task }: Task): Task => ({
  ...task,
  before: { ...before, next: (index) => ({ ...before.next(index), arguments: undefined }) },
});

const UNCHANGED: [string, () => Task[]][] = [
  [
    '51 contracts, runs split in half',
    () => times(51, (at) => splitTask(`c${at}`, RUNS[at % RUNS.length]!)),
  ],
  ...[3, 20, 50].map((count): [string, () => Task[]] => [`${count} contracts`, () => real(count)]),
  ['20 contracts, older baseline', () => real(20).map(withoutArguments)],
  ...[1, 5, 20, 200].map((count): [string, () => Task[]] => [
    `${count} with an amount that is one of two`,
    () => coins(count, [1, 2]),
  ]),
  ['50 with an amount that is steady 4 times in 5', () => coins(50, [1, 1, 1, 1, 2])],
];

printHeader(`False alarms, in ${suites} suites each`, [
  'Suite',
  'Any `high`',
  'Of the kind `arguments`',
]);
for (const [name, draw] of UNCHANGED) {
  let [any, own] = [0, 0];
  for (let at = 0; at < suites; at++) {
    const { high } = await simulate(draw());
    any += Number(high.length > 0);
    own += Number(high.some(({ kind }) => kind === 'arguments'));
  }
  printRow([name, rateAtMost(`False alarms, ${name}`, 0.05, any, suites), percent(own / suites)]);
}

/** For each task, the arguments to which all its runs give one value. */
const STEADY = RUNS.map((runs) =>
  Object.entries(runs[0]!.arguments!).flatMap(([tool, fields]) =>
    Object.entries(fields)
      .filter(
        ([path, value]) => value && runs.every((run) => run.arguments![tool]?.[path] === value),
      )
      .map(([path]) => ({ tool, path })),
  ),
);

/** Real contracts, in the first `changed` of which one steady argument gets another value. */
function moved(count: number, changed: number): Task[] {
  const chosen = STEADY.map(pick);
  return real(count).map((task, at) => {
    if (at >= changed) return task;
    const { tool, path } = chosen[at % RUNS.length]!;
    const move = (run: Run): Run => ({
      ...run,
      arguments: { ...run.arguments, [tool]: { ...run.arguments![tool], [path]: 'another' } },
    });
    return { ...task, after: adaptive(RUNS[at % RUNS.length]!.map(move)) };
  });
}

const doubled = (count: number, changed: number, factors = [2]) =>
  times(count, (at) => ({
    name: `c${at}`,
    before: adaptive([refund(10 + at)]),
    after: adaptive((at < changed ? factors : [1]).map((factor) => refund((10 + at) * factor))),
  }));

const CHANGED: [string, () => Task[], number][] = [
  ['1 of 20 steady contracts', () => doubled(20, 1), 0.9],
  ['6 of 20 steady contracts, in half their trials', () => doubled(20, 6, [1, 2]), 0],
  ['1 of 3 real contracts', () => moved(3, 1), 0],
  ['1 of 20 real contracts', () => moved(20, 1), 0],
  ['3 of 20 real contracts', () => moved(20, 3), 0],
  ['6 of 20 real contracts', () => moved(20, 6), 0.9],
  ['6 of 50 real contracts', () => moved(50, 6), 0],
];

printHeader(`Power, in ${suites} suites each`, ['A steady argument moves in', '`high`']);
for (const [name, draw, target] of CHANGED) {
  let hits = 0;
  for (let at = 0; at < suites; at++) {
    const { high } = await simulate(draw());
    hits += Number(high.some(({ kind }) => kind === 'arguments'));
  }
  printRow([name, rateAtLeast(`Power, ${name}`, target, hits, suites)]);
}

reportTargets();

// Times the committed bundle as a whole process. Exits with 1 when a target is missed.
// node bench/cli.ts [plain] [large] [usual] [stale] [live]
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { statSync } from 'node:fs';
import { cpus } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import { execa } from 'execa';
import '../test/support/offline.ts';
import { startGitHub } from '../test/action/support/github.ts';
import { checkOutRelease } from '../test/compatibility/release/released.ts';
import { filesIn } from '../test/faults/support.ts';
import { entry } from '../test/support/project.ts';
import { chatReply } from '../test/support/server.ts';
import { specOf, startSuite } from '../test/support/suite.ts';
import { model, plainSpec, promptOf, usualSpec } from './suites.ts';

process.env.TEST_BUNDLE = '1';
delete process.env.TEST_SOURCE;

const TEST = [entry('cli'), 'test'];
const PRINT_USAGE =
  'data:text/javascript,process.on("exit",()=>console.error("USAGE"+JSON.stringify(process.resourceUsage())))';
const rows: object[] = [];

function report(work: string, value: number, unit: string, atMost: number | null, detail = '') {
  const measured = `${Number(value.toPrecision(3))} ${unit}`;
  rows.push({ work, measured, 'at most': atMost ?? '', detail });
  if (value > (atMost ?? Infinity)) process.exitCode = 1;
}

const median = (values: number[]) => values.toSorted((a, b) => a - b)[values.length >> 1]!;

/** The median of each measure. They take turns, so that a slow spell of the machine meets them all. */
function medians<Name extends string>(rounds: number, measures: Record<Name, () => number>) {
  const taken = Object.entries<() => number>(measures).map(([name, measure]) => ({
    name,
    measure,
    values: [] as number[],
  }));
  for (let round = 0; round < rounds; round++) for (const it of taken) it.values.push(it.measure());
  return Object.fromEntries(taken.map(({ name, values }) => [name, median(values)])) as Record<
    Name,
    number
  >;
}

/** There is no key, so exit 0 means that every contract replayed. */
function msOf(args: string[], cwd?: string, { env = {}, exitCode = 0 } = {}) {
  const started = performance.now();
  const { status, stderr } = spawnSync(process.execPath, args, {
    cwd,
    env: { ...process.env, ...env },
    encoding: 'utf8',
    maxBuffer: Infinity,
  });
  assert.equal(status, exitCode, stderr);
  return performance.now() - started;
}

function readUsage(log: string) {
  const { userCPUTime, systemCPUTime, maxRSS } = JSON.parse(/^USAGE(.*)/m.exec(log)![1]!);
  return { seconds: (userCPUTime + systemCPUTime) / 1e6, mib: maxRSS / 1024 };
}

/** Read in a shell's child: Linux starts a process's peak from that of its parent. */
function usageOf(args: string[], cwd: string) {
  const command = ['-c', '"$@"; exit $?', 'sh', process.execPath, '--import', PRINT_USAGE, ...args];
  const { status, stderr } = spawnSync('sh', command, { cwd, stdio: ['ignore', 'ignore', 'pipe'] });
  assert.equal(status, 0, String(stderr));
  return readUsage(String(stderr));
}

async function replay(size: number, rounds: number) {
  await using suite = await startSuite(plainSpec(size), model);
  assert.equal((await suite.live()).report.totals.liveCalls, size);
  const { dir } = suite.project;
  const { bare, ms, uncached } = medians(rounds, {
    bare: () => median([1, 2, 3].map(() => msOf(['-e', '0']))),
    ms: () => msOf(TEST, dir),
    uncached: () => (size > 1 ? 0 : msOf(TEST, dir, { env: { NODE_DISABLE_COMPILE_CACHE: '1' } })),
  });
  const { mib } = medians(3, { mib: () => usageOf(TEST, dir).mib });
  const cold = size > 1 ? '' : `; ${(uncached / bare).toFixed(1)} times with no compile cache`;
  return {
    ms,
    times: ms / bare,
    mib,
    detail: `${ms.toFixed(0)} ms against ${bare.toFixed(1)} ms${cold}`,
  };
}

async function plain() {
  const one = await replay(1, 21);
  report('1 contract', one.times, 'times node', 6, one.detail);
  const thousand = await replay(1000, 11);
  report('1,000 contracts', thousand.times, 'times node', 25, thousand.detail);
  report('1,000 contracts, memory', thousand.mib, 'MiB', 200);
}

async function large() {
  const [thousand, many] = [await replay(1000, 3), await replay(10_000, 3)];
  report('10,000 contracts', many.ms / thousand.ms, 'times 1,000', 10, `${many.ms.toFixed(0)} ms`);
  report('10,000 contracts, memory', many.mib, 'MiB', 600);
}

/** Each version replays what it has recorded and accepted itself. */
async function usual() {
  using release = await checkOutRelease();
  await using now = await startSuite(usualSpec(1000), model);
  await using old = await startSuite(usualSpec(1000), model);
  const released = [release.path('dist/cli.js'), 'test'];
  assert.equal((await now.live('--update')).report.totals.liveCalls, 6000);
  await execa(process.execPath, [...released, '--update'], {
    cwd: old.project.dir,
    env: old.env,
  });
  const cpu = medians(3, {
    now: () => usageOf(TEST, now.project.dir).seconds,
    old: () => usageOf(released, old.project.dir).seconds,
  });
  const detail = `${cpu.now.toFixed(1)} s against ${cpu.old.toFixed(1)} s`;
  report('1,000 of the usual shape', cpu.now / cpu.old, "of the release's CPU", 0.5, detail);

  const files = Object.entries(filesIn(now.project.dir)).filter(
    ([name]) => !/local\/|^report/.test(name),
  );
  await using github = await startGitHub(Object.fromEntries(files));
  const pull = github.openPull({ 'README.md': 'A change.' });
  const seconds: number[] = [];
  for (let round = 0; round < 3; round++) {
    const env = { NODE_OPTIONS: `--import=${PRINT_USAGE.replaceAll('"', "'")}` };
    const step = await pull.run().job({}, { env });
    assert.equal(step.report.totals.replayedCalls, 6000, step.log);
    seconds.push(readUsage(step.log).seconds);
  }
  report('the same, as the Action', median(seconds), 's of CPU', null, 'without that of git');
}

async function stale() {
  await using suite = await startSuite(plainSpec(100, promptOf(100_000)), model);
  assert.equal((await suite.live('--update')).exitCode, 0);
  const run = (verb: string, exitCode: number) => {
    suite.project.write('agent-spec.yaml', plainSpec(100, promptOf(100_000, verb)));
    return msOf(TEST, suite.project.dir, { exitCode });
  };
  const { same, edited } = medians(5, { same: () => run('ask', 0), edited: () => run('wait', 3) });
  const detail = `${edited.toFixed(0)} ms against ${same.toFixed(0)} ms`;
  report('100 stale, 100 kB prompt', edited / same, 'times their replay', 2, detail);
}

async function cassetteBytes(turns: number) {
  const tools = [{ type: 'function', function: { name: 'read_page' } }];
  const toolResults = { read_page: 'A page of some length.' };
  const agentConfig = { tools, toolResults, maxSteps: turns };
  await using suite = await startSuite(specOf([{ sample: 1 }], { agentConfig }), ({ index }) =>
    chatReply(index < turns - 1 ? [{ name: 'read_page', args: { page: index } }] : 'good'),
  );
  assert.equal((await suite.live()).report.contracts[0].trials[0].steps, turns);
  return statSync(suite.project.path(suite.cassettePath())).size;
}

async function live() {
  const [short, long] = [await cassetteBytes(20), await cassetteBytes(200)];
  report('cassette of 200 turns', long / short, 'times 20', 12, `${long} bytes against ${short}`);

  await using suite = await startSuite(plainSpec(200), (request) => sleep(200, model(request)));
  const started = performance.now();
  assert.equal((await suite.project.cli(['test', '--concurrency', '8'], suite.env)).exitCode, 0);
  assert.equal(suite.server.requests.length, 200);
  const seconds = (performance.now() - started) / 1000;
  report(
    '200 live contracts',
    seconds / 5,
    'times ideal',
    1.15,
    `${seconds.toFixed(2)} s against 5 s`,
  );
}

const wanted = process.argv.slice(2);
for (const [name, part] of Object.entries({ plain, large, usual, stale, live })) {
  if (wanted.length === 0 || wanted.includes(name)) await part();
}
console.log(`Node ${process.version}, ${cpus().length} cores of ${cpus()[0]?.model}`);
console.table(rows);

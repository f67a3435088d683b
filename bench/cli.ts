// Times the committed bundle as a whole process, against `node -e 0` in the same run.
// Exits with 1 when a target is missed.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { statSync } from 'node:fs';
import { cpus } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import '../test/support/offline.ts';
import { entry } from '../test/support/project.ts';
import { chatReply } from '../test/support/server.ts';
import { specOf, startSuite } from '../test/support/suite.ts';

process.env.TEST_BUNDLE = '1';
delete process.env.TEST_SOURCE;

const PRINT_PEAK =
  'data:text/javascript,process.on("exit",()=>console.error(process.resourceUsage().maxRSS))';
const rows: object[] = [];

function report(work: string, value: number, unit: string, atMost: number, detail = '') {
  rows.push({
    work,
    measured: `${Number(value.toPrecision(3))} ${unit}`,
    'at most': atMost,
    detail,
  });
  if (value > atMost) process.exitCode = 1;
}

// For times. On a shared machine a short process often misses the slow spells that a long one always
// meets, so the medians of the two would not be taken under the same conditions.
const mean = (values: number[]) => values.reduce((a, b) => a + b) / values.length;
const median = (values: number[]) => values.toSorted((a, b) => a - b)[values.length >> 1]!;

/** One call and three assertions for each contract. */
function suiteOf(size: number) {
  const contracts = Array.from(
    { length: size },
    (_, n) => `  - name: Answers about order ${n}
    input: Where is order ${n}?
    sample: 1
    assertions:
      - must_contain_any: [shipped, delivered]
      - must_not_contain: sorry
      - token_budget: 5000
`,
  );
  return `agent: openai\nagentConfig:\n  model: test-model\n  system: You help with orders.\ncontracts:\n${contracts.join('')}`;
}

function timed(args: string[], cwd?: string, env?: object) {
  const started = performance.now();
  const { status, stdout, stderr } = spawnSync(process.execPath, args, {
    cwd,
    env: { ...process.env, ...env },
    encoding: 'utf8',
    maxBuffer: Infinity,
  });
  const ms = performance.now() - started;
  assert.equal(status, 0, stderr);
  return { ms, stdout, stderr };
}

/** Read in a shell's child: Linux starts a process's peak from that of its parent. */
function peakMib(args: string[], cwd: string) {
  const command = ['-c', '"$@"; true', 'sh', process.execPath, '--import', PRINT_PEAK, ...args];
  const { stderr } = spawnSync('sh', command, { cwd, stdio: ['ignore', 'ignore', 'pipe'] });
  return Number(stderr) / 1024;
}

async function replay(size: number, rounds: number) {
  await using suite = await startSuite(suiteOf(size), () => chatReply('Your order has shipped.'));
  assert.equal((await suite.live()).report.totals.liveCalls, size);
  const args = [entry('cli'), 'test'];
  const bare: number[] = [];
  const ours: number[] = [];
  const uncached: number[] = [];
  for (let round = 0; round < rounds; round++) {
    for (let n = 0; n < 5; n++) bare.push(timed(['-e', '0']).ms);
    // There is no key, so exit 0 means that every contract replayed.
    ours.push(timed(args, suite.project.dir).ms);
    uncached.push(timed(args, suite.project.dir, { NODE_DISABLE_COMPILE_CACHE: '1' }).ms);
  }
  const ms = mean(ours);
  return {
    ms,
    times: ms / mean(bare),
    mib: median([1, 2, 3, 4, 5].map(() => peakMib(args, suite.project.dir))),
    detail: `${ms.toFixed(0)} ms against ${mean(bare).toFixed(1)} ms; ${(mean(uncached) / mean(bare)).toFixed(1)} times with no compile cache`,
  };
}

async function cassetteBytes(turns: number) {
  const tools = [{ type: 'function', function: { name: 'read_page' } }];
  const agentConfig = {
    tools,
    toolResults: { read_page: 'A page of some length.' },
    maxSteps: turns,
  };
  await using suite = await startSuite(specOf([{ sample: 1 }], { agentConfig }), ({ index }) =>
    chatReply(index < turns - 1 ? [{ name: 'read_page', args: { page: index } }] : 'good'),
  );
  assert.equal((await suite.live()).report.contracts[0].trials[0].steps, turns);
  return statSync(suite.project.path(suite.cassettePath())).size;
}

async function liveSeconds(size: number, callMs: number) {
  await using suite = await startSuite(suiteOf(size), () =>
    sleep(callMs, chatReply('Your order has shipped.')),
  );
  const started = performance.now();
  assert.equal((await suite.project.cli(['test', '--concurrency', '8'], suite.env)).exitCode, 0);
  assert.equal(suite.server.requests.length, size);
  return (performance.now() - started) / 1000;
}

const one = await replay(1, 31);
report('1 contract', one.times, 'times node', 6, one.detail);
const thousand = await replay(1000, 21);
report('1,000 contracts', thousand.times, 'times node', 25, thousand.detail);
report('1,000 contracts, memory', thousand.mib, 'MiB', 200);
const many = await replay(10_000, 3);
report('10,000 contracts', many.ms / thousand.ms, 'times 1,000', 10, `${many.ms.toFixed(0)} ms`);
report('10,000 contracts, memory', many.mib, 'MiB', 600);
const [short, long] = [await cassetteBytes(20), await cassetteBytes(200)];
report('cassette of 200 turns', long / short, 'times 20', 12, `${long} bytes against ${short}`);
const seconds = await liveSeconds(200, 200);
report(
  '200 live contracts',
  seconds / 5,
  'times ideal',
  1.15,
  `${seconds.toFixed(2)} s against 5 s`,
);

console.log(`Node ${process.version}, ${cpus().length} cores of ${cpus()[0]?.model}`);
console.table(rows);

// What a replayed call to a service adds, against a bare server that sends the same answer. Run with
// `node bench/services.ts`; exits 1 if a median is over the target.
import { runEngine } from '../src/engine/run-suite.ts';
import { createProject } from '../test/support/project.ts';
import { startServer } from '../test/support/server.ts';

const TARGET_MS = 2;
const TRIALS = 50;
const CALLS = 20;

const order = {
  id: 1001,
  items: Array.from({ length: 20 }, (_, at) => ({ sku: `sku-${at}`, price: at })),
};
await using server = await startServer(() => order);

// It times its own calls, every fourth of them a write, and prints the times.
const AGENT = `
  export default async function run() {
    const times = [];
    for (let at = 0; at < ${CALLS}; at++) {
      const init = at % 4 === 3 ? { method: 'POST', body: JSON.stringify({ order: at }) } : {};
      const startedAt = performance.now();
      await (await fetch(process.env.ORDERS_URL + '/orders/' + at, init)).json();
      times.push(performance.now() - startedAt);
    }
    return JSON.stringify(times);
  }`;
// A new process spends its first calls loading and compiling its own client.
const COMMAND = `
  import run from './agent.mjs';
  await fetch(process.env.WARM_UP_URL);
  console.log(await run());`;

async function timesOf(agent: object, services?: object): Promise<number[]> {
  const contract = { name: 'calls', input: 'go', sample: TRIALS, adaptive: false };
  const contracts = [{ ...contract, assertions: [{ must_not_error: true }] }];
  using project = createProject({
    'agent.mjs': AGENT,
    'command.mjs': COMMAND,
    'agent-spec.yaml': JSON.stringify({ ...agent, services, concurrency: 1, contracts }),
  });
  if (services) await runEngine({ cwd: project.dir });
  const report = await runEngine({ cwd: project.dir, mode: 'replay' });
  if (services && report.totals.services?.replayedCalls !== TRIALS * CALLS) {
    throw new Error('not every call was replayed');
  }
  const times = report.contracts[0]!.trials.flatMap(({ output }) => JSON.parse(output) as number[]);
  return times.sort((a, b) => a - b);
}

Object.assign(process.env, { ORDERS_URL: server.url, WARM_UP_URL: server.url });
const agents = {
  module: { agent: './agent.mjs' },
  command: { agent: 'command', agentConfig: { command: [process.execPath, 'command.mjs'] } },
};
const rows = [];
for (const [name, agent] of Object.entries(agents)) {
  const bare = await timesOf(agent);
  const replayed = await timesOf(agent, { orders: { url: server.url, env: 'ORDERS_URL' } });
  const at = (times: number[], share: number) => times[Math.floor(times.length * share)]!;
  if (at(replayed, 0.5) - at(bare, 0.5) >= TARGET_MS) process.exitCode = 1;
  rows.push({
    agent: name,
    'bare, median ms': Number(at(bare, 0.5).toFixed(2)),
    'replayed, median ms': Number(at(replayed, 0.5).toFixed(2)),
    'bare, p95 ms': Number(at(bare, 0.95).toFixed(2)),
    'replayed, p95 ms': Number(at(replayed, 0.95).toFixed(2)),
  });
}
console.table(rows);
console.log(`Target: under ${TARGET_MS} ms added at the median.`);

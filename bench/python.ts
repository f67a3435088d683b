// Replays a LangGraph suite as a function in a worker, and as a `command`. Run with
// `node bench/python.ts [runs]`; exits 1 if a target is missed. It needs the environments of
// `.ci/run`, in the folder that TEST_PYTHON_ENVS names.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { activated } from '../test/python/environments.ts';
import { sourceOf, startShop } from '../test/python/shop.ts';
import { createProject, type Project } from '../test/support/project.ts';

const RUNS = Number(process.argv[2] ?? 3);
const TRIALS = 3;
const LEAST_SPEED_UP = 10;
const MOST_IMPORTS = 3;

if (!existsSync(join(process.env.TEST_PYTHON_ENVS ?? '', 'langgraph'))) {
  console.log('Skipped bench/python.ts: TEST_PYTHON_ENVS names no LangGraph environment.');
  process.exit();
}
process.env.TEST_BUNDLE = '1';

const COMMAND = `import asyncio, os, types
from agent import run
print(asyncio.run(run(input(), types.SimpleNamespace(session=os.environ["AGENTSPEC_SESSION"]))))`;
const AS_FUNCTION = { agent: './agent.py' };
const AS_COMMAND = { agent: 'command', agentConfig: { command: ['python3', 'command.py'] } };

await using shop = await startShop();
const env = {
  ...activated('langgraph'),
  ...shop.env,
  LANGSMITH_TRACING: 'false',
  OPENAI_API_KEY: 'made-up-key-0123456789',
};

/** Each trial is two streamed model calls, and a tool's call to a service. */
function suiteOf(agent: object, count: number) {
  const contracts = Array.from({ length: count }, (_, at) => ({
    name: `order ${at}`,
    input: `Where is order ${1000 + at}?`,
    assertions: [{ must_call_tool: 'find_order' }, { must_contain_all: 'shipped' }],
  }));
  const services = { orders: { url: '${ORDERS_URL}', env: 'ORDERS_URL' } };
  const defaults = { sample: TRIALS, adaptive: false, timeout: '10m' };
  return createProject({
    'agent.py': sourceOf('langgraph_agent.py'),
    'command.py': COMMAND,
    'agent-spec.yaml': JSON.stringify({ ...agent, services, defaults, contracts }),
  });
}

async function test(project: Project, mode: string) {
  const { exitCode, output } = await project.test(['--mode', mode], env);
  if (exitCode !== 0) throw new Error(output);
}

async function medianSeconds(work: () => Promise<unknown>) {
  const times = [];
  for (let run = 0; run < RUNS; run++) {
    const startedAt = performance.now();
    await work();
    times.push((performance.now() - startedAt) / 1000);
  }
  return times.sort((a, b) => a - b)[Math.floor(RUNS / 2)]!;
}

async function replaySeconds(agent: object, count: number) {
  using project = suiteOf(agent, count);
  await test(project, 'record');
  return await medianSeconds(() => test(project, 'replay'));
}

const small = await replaySeconds(AS_FUNCTION, 8);
const asCommand = await replaySeconds(AS_COMMAND, 8);
const large = await replaySeconds(AS_FUNCTION, 100);
using bare = suiteOf(AS_FUNCTION, 0);
const oneImport = await medianSeconds(() =>
  execa('python3', ['-c', 'import agent'], { cwd: bare.dir, env }),
);

const row = (work: string, seconds: number) => ({ work, seconds: Number(seconds.toFixed(2)) });
console.table([
  row('one bare import', oneImport),
  row('8 contracts, as a command', asCommand),
  row('8 contracts, as a function', small),
  row('100 contracts, as a function', large),
]);
const [speedUp, imports] = [asCommand / small, large / oneImport];
console.log(`8 contracts: ${speedUp.toFixed(1)} times faster. Target: ${LEAST_SPEED_UP} or more.`);
console.log(`100 contracts: ${imports.toFixed(1)} imports. Target: ${MOST_IMPORTS} or fewer.`);
if (speedUp < LEAST_SPEED_UP || imports > MOST_IMPORTS) process.exitCode = 1;

import { expect, it } from 'vitest';
import { runSuite } from '../../src/index.ts';
import { createProject } from '../support/project.ts';
import { KEY } from './rig.ts';

const CHECKS = `import os
open("imports", "a").write("x")
def run(trace, context): return trace["output"] == context.vars["word"]
async def short(trace): return {"pass": False, "message": "too long"}
def asserts(trace): assert trace["output"] == "no", "said " + trace["output"]
def forgets(trace): trace["output"] == "ok"
def bans(trace): return "drop" not in trace.get("toolsCalled", [])
def counts(trace): return trace["tokens"] < 5
def slips(trace): return trace["outptu"]
def dies(trace): return trace["output"] == "ok" or os._exit(4)
def looks(trace): return "toolCalls" not in trace.copy()
def keyless(trace): return os.environ["OPENAI_API_KEY"] != "${KEY}"
`;

/** The agent echoes its input, and nothing else is known of it. */
async function run(contracts: object[]) {
  const defaults = { sample: 2, adaptive: false };
  using project = createProject({
    'agent.mjs': 'export default (input) => input',
    'checks.py': CHECKS,
    'agent-spec.yaml': JSON.stringify({
      agent: './agent.mjs',
      defaults,
      contracts: contracts.map((it, at) => ({ name: `c${at}`, input: 'ok', ...it })),
    }),
    imports: '',
  });
  const env = { ...process.env, OPENAI_API_KEY: KEY, PYTHONOPTIMIZE: '1' };
  const report = await runSuite({ cwd: project.dir, mode: 'replay', env });
  const results = report.contracts.map(({ verdict, reason, trials }) =>
    [verdict, reason ?? trials[0]?.failures[0]?.message].filter(Boolean).join(': '),
  );
  return { results, imports: project.read('imports').length };
}

const checkedBy = (custom: unknown, rest = {}) => ({ assertions: [{ custom }], ...rest });
const node = (code: string, reads = ['output', 'error', 'latency']) => ({
  command: [process.execPath, '-e', code],
  reads,
});

it('imports a Python check once, and gives it the trace and the row', async () => {
  expect(
    await run([checkedBy('./checks.py', { cases: [{ word: 'ok' }, { word: 'no' }] })]),
  ).toEqual({
    results: ['pass', 'fail: expected ./checks.py to pass, but it returned false'],
    imports: 1,
  });
});

it('passes only what a Python check has seen and called true', async () => {
  const names = ['short', 'asserts', 'forgets', 'bans', 'counts', 'slips', 'keyless', 'looks'];
  const { results } = await run(names.map((name) => checkedBy(`./checks.py:${name}`)));
  expect(results).toEqual([
    'fail: too long',
    'fail: said ok (checks.py:5)',
    expect.stringMatching(/^fail.*returned null, not true/),
    expect.stringMatching(/^fail.*toolsCalled could not be seen/),
    expect.stringMatching(/^fail.*tokens could not be seen/),
    expect.stringMatching(/^error.*no verdict: KeyError: 'outptu' \(checks.py:9\)/),
    'pass',
    expect.stringMatching(/^fail.*toolCalls could not be seen/),
  ]);
});

it('starts a Python check again after it has died', async () => {
  const dies = './checks.py:dies';
  const { results } = await run([checkedBy(dies, { input: 'no' }), checkedBy(dies)]);
  expect(results).toEqual([expect.stringMatching(/^error.*exited with code 4/), 'pass']);
});

it('takes the verdict of a program from its exit code', async () => {
  const prints = 'console.log(fs.readFileSync(0, "utf8")); process.exit(1)';
  const { results } = await run([
    checkedBy(node('')),
    checkedBy(node(prints)),
    checkedBy(node('console.error("no jq"); process.exit(2)')),
    checkedBy(node('for (;;);'), { timeout: '500ms' }),
  ]);
  expect(results).toEqual([
    'pass',
    expect.stringMatching(/^fail: {"output":"ok","error":null,"latency":\d+,"vars":{}}$/),
    expect.stringMatching(/^error.*exited with code 2\nno jq/),
    expect.stringMatching(/^error.*ran for more than/),
  ]);
});

it('does not let a program pass on a field that nobody saw', async () => {
  const { command } = node('');
  const { results } = await run([checkedBy({ command }), checkedBy(node('', ['tokens']))]);
  expect(results).toEqual([
    expect.stringMatching(/^fail.*toolsCalled and .* could not be seen.*reads: \[output\]/),
    expect.stringMatching(/^fail.*agent's tokens could not be seen/),
  ]);
});

it('finds checks that cannot start before any trial', async () => {
  const broken = ['./gone.py', './checks.py:gone', { command: ['no-such-program'] }];
  await expect(run(broken.map((custom) => checkedBy(custom)))).rejects.toThrow(
    /no such file[^]*has no function gone[^]*"no-such-program" was not found/,
  );
});

import { runEngine } from '../../src/engine/run-suite.ts';
import type { DriftFinding } from '../../src/types/report.ts';
import { createProject } from '../../test/support/project.ts';
import type { Run } from './datasets.ts';
import { countHits, drawnTask, simulate } from './simulate.ts';
import { check, printHeader, printRow, rateAtLeast } from './targets.ts';

const NAMES = Array.from({ length: 20 }, (_, at) => `contract ${at}`);

/** One path, and tokens within 3% of 2,000. */
const STEADY: Run[] = [1940, 1970, 2000, 2030, 2060].map((tokens) => ({
  passed: true,
  tools: ['search'],
  steps: 2,
  tokens,
  error: null,
}));

const CHANGES: [string, string, (run: Run) => Run][] = [
  ['Tokens rise 60%', 'tokens', (run) => ({ ...run, tokens: Math.round(run.tokens! * 1.6) })],
  ['It switches tool', 'tools', (run) => ({ ...run, tools: ['browse'] })],
  ['It gains an error', 'errors', (run) => ({ ...run, passed: false, error: 'index 7 is gone' })],
];

export async function studySteadySuite(suites: number) {
  printHeader(
    `Changes among 20 steady contracts that are high and named, in ${suites} suites each`,
    ['Change', 'In one contract', 'In three', 'In one, through the whole engine'],
  );
  for (const [label, kind, change] of CHANGES) {
    const named = (drift: DriftFinding[], name: string) =>
      drift.find((one) => one.severity === 'high' && one.kind === kind && one.contract === name);
    const measure = async (changed: string[]) => {
      const tasks = NAMES.map((name) =>
        drawnTask(name, STEADY, changed.includes(name) ? change : undefined),
      );
      const hits = await countHits(suites, async () => {
        const { drift } = await simulate(tasks);
        return changed.every((name) => named(drift, name));
      });
      return rateAtLeast(`${label}, in ${changed.length} of 20`, 1, hits, suites);
    };
    const finding = named(await driftFromEngine(change), NAMES[0]!);
    check(`${label}, through the whole engine`, finding !== undefined);
    printRow([
      label,
      await measure(NAMES.slice(0, 1)),
      await measure(NAMES.slice(0, 3)),
      finding === undefined ? 'missed' : `\`${finding.message}\``,
    ]);
  }
}

/** From a spec file to a report, with the mock agent and baseline files on disk. */
async function driftFromEngine(change: (run: Run) => Run) {
  const spec = (first: Run[]) =>
    JSON.stringify({
      agent: 'mock',
      contracts: NAMES.map((name, at) => ({
        name,
        input: name,
        assertions: [{ must_contain_any: 'done' }],
        agentConfig: {
          script: (at === 0 ? first : STEADY).map(({ tools, tokens, error }) => ({
            tools,
            tokens,
            output: 'done',
            error: error ?? undefined,
          })),
        },
      })),
    });
  using project = createProject({ 'agent-spec.yaml': spec(STEADY) });
  await runEngine({ cwd: project.dir, update: true });
  project.write('agent-spec.yaml', spec(STEADY.map(change)));
  return (await runEngine({ cwd: project.dir })).drift;
}

import type { EngineOptions } from '../../src/engine/options.ts';
import { runEngine } from '../../src/engine/run-suite.ts';
import { createProject } from '../support/project.ts';
import { chatReply, startServer } from '../support/server.ts';
import { KEY } from '../support/suite.ts';

/** For each contract, how its live trials go, over and over: `.` passes and `x` fails. */
export type Luck = Record<string, string>;

/** A project under `gate: baseline`, whose model's luck is scripted. Hold it with `await using`. */
export async function startDesk(initial: Luck, defaults: object = {}) {
  let luck = initial;
  let asked: Record<string, number> = {};
  let edits = 0;
  const server = await startServer(({ body }) => {
    const input = body.messages.at(-1).content;
    const at = (asked[input] = (asked[input] ?? -1) + 1);
    const mark = luck[input]![at % luck[input]!.length];
    return chatReply({ '.': 'good day', x: 'bad day', '!': 'good secret' }[mark!]!);
  });
  const project = createProject();
  const spec = {
    agent: 'openai',
    agentConfig: { model: 'test-model', system: 'Edit 0' },
    defaults: { gate: 'baseline', ...defaults } as Record<string, unknown>,
    contracts: Object.keys(initial).map((name): Record<string, any> => ({
      name,
      id: name,
      input: name,
      assertions: [{ must_contain_any: 'good' }],
    })),
  };
  const baselineFile = (id: string) => `.agentspec/agent-spec/baseline/${id}.json`;
  return {
    project,
    spec,
    server,
    baselineFile,
    /** A change of the prompt, after which these contracts fare so. */
    edit(changed: Luck = {}) {
      luck = { ...luck, ...changed };
      asked = {};
      spec.agentConfig.system = `Edit ${++edits}`;
    },
    async run({ keyless = false, ...options }: EngineOptions & { keyless?: boolean } = {}) {
      project.write('agent-spec.yaml', JSON.stringify(spec, null, 2));
      const env = { OPENAI_BASE_URL: `${server.url}/v1`, OPENAI_API_KEY: keyless ? '' : KEY };
      // One at a time, so that the script falls to the trials in order.
      const report = await runEngine({ cwd: project.dir, env, concurrency: 1, ...options });
      const verdicts = Object.fromEntries(report.contracts.map((one) => [one.name, one.verdict]));
      return { ...report, verdicts, calls: report.totals.liveCalls };
    },
    /** The history of a contract's keyword assertion. */
    history(this: void, id: string): string | undefined {
      const { outcomes = {} } = JSON.parse(project.read(baselineFile(id))).history ?? {};
      return Object.entries<string>(outcomes).find(([key]) =>
        key.startsWith('must_contain_any'),
      )?.[1];
    },
    async [Symbol.asyncDispose]() {
      await server.close();
      project.remove();
    },
  };
}

export const FIRST = { update: true };
/** The Action's update. */
export const MERGE = { update: true, unattended: true };
export const ACCEPT = { update: true, acceptDrop: true };
export const STEADY = '.'.repeat(10);

import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import type { EngineOptions } from '../../src/engine/options.ts';
import { runEngine } from '../../src/engine/run-suite.ts';
import { filesIn } from '../faults/support.ts';
import { createProject } from '../support/project.ts';
import { chatReply, startServer } from '../support/server.ts';

export const STATE = '.agentspec/agent-spec';

const START = {
  system: 'Be kind.',
  result: 'paid',
  model: 'big',
  names: ['refund'],
  input: undefined as string | undefined,
  cassettes: {} as object,
  contract: {} as object,
};

/** A repository whose agent calls a tool and then answers: two calls a trial, and never the same answer. */
export async function startTeam(start: Partial<typeof START> = {}) {
  const model = { says: 'good', quota: Infinity };
  const server = await startServer(({ body, index }, response) => {
    if (model.quota-- <= 0) {
      response.writeHead(429, { 'content-type': 'application/json' });
      return void response.end('{"error":{"code":"insufficient_quota","message":"No credit"}}');
    }
    if (body.model === 'judge') return chatReply(`{"reason":"Call ${index}.","verdict":"pass"}`);
    const hasResult = body.messages.at(-1).role === 'tool';
    return chatReply(hasResult ? `${model.says} ${index}` : [{ name: 'find', args: { index } }]);
  });
  const project = createProject();
  const state = { ...START, ...start };
  const endpoint = { baseURL: server.url, apiKey: '${MY_KEY}' };

  function edit(change: Partial<typeof START>) {
    const {
      system,
      result,
      model: name,
      names,
      input,
      cassettes,
      contract,
    } = Object.assign(state, change);
    const tools = [{ type: 'function', function: { name: 'find' } }];
    const spec = {
      agent: 'openai',
      agentConfig: { ...endpoint, model: name, system, tools, toolResults: { find: result } },
      judge: { agent: 'openai', agentConfig: { ...endpoint, model: 'judge' } },
      cassettes,
      contracts: names.map((each, at) => ({
        name: each,
        input: input ?? `Order ${at}`,
        sample: 3,
        adaptive: false,
        assertions: [{ must_contain_any: 'good' }],
        ...contract,
      })),
    };
    project.write('agent-spec.yaml', JSON.stringify(spec, null, 2));
  }
  edit({});

  const env = { MY_KEY: 'made-up-key-81c3' };
  return {
    model,
    project,
    env,
    edit,
    async run(options: EngineOptions = {}) {
      const before = server.requests.length;
      const report = await runEngine({ cwd: project.dir, env, ...options });
      const trials = report.contracts.flatMap((contract) => contract.trials);
      const ids = trials.map(({ recording }) => recording!.id);
      return { report, verdict: report.verdict, calls: server.requests.length - before, ids };
    },
    /** The files that git would track. */
    tracked() {
      const files = existsSync(project.path(STATE)) ? filesIn(project.path(STATE)) : {};
      return Object.fromEntries(Object.entries(files).filter(([it]) => !it.startsWith('local/')));
    },
    git: (...args: string[]) =>
      execFileSync('git', ['-c', 'user.name=t', '-c', 'user.email=t@example.com', ...args], {
        cwd: project.dir,
        encoding: 'utf8',
        stdio: 'pipe',
      }),
    async [Symbol.asyncDispose]() {
      await server.close();
      project.remove();
    },
  };
}

import type { ServerResponse } from 'node:http';
import { runEngine } from '../../src/engine/run-suite.ts';
import type { Mode } from '../../src/types/report.ts';
import { createProject } from '../support/project.ts';
import { type Received, startServer } from '../support/server.ts';

export type Answering = (request: Received, response: ServerResponse) => unknown;

interface Setup {
  answer?: Answering;
  service?: object;
  top?: object;
  contract?: object;
}

/** Every answer is new, as those of a real service are. */
const counting: Answering = ({ method, path, index }) => ({ method, path, count: index });

/**
 * A suite with the service `orders`, and a module agent. `run` takes the body of the agent's function,
 * in which `call(method, path, body)` gives the text of the service's answer.
 */
export async function startShop({ answer = counting, service, top, contract }: Setup = {}) {
  const server = await startServer(answer);
  const project = createProject();
  let runs = 0;

  async function report(code: string, changes: Setup & { mode?: Mode; env?: object } = {}) {
    const file = `agent-${runs++}.mjs`;
    project.write(
      file,
      `import http from 'node:http';
       import https from 'node:https';
       let kept;
       export default async (input, context) => {
         const base = context.services.orders;
         const call = async (method, path, body, headers) =>
           (await fetch(base + path, { method, headers, body: body && JSON.stringify(body) })).text();
         ${code}
       };`,
    );
    const spec = {
      agent: `./${file}`,
      services: { orders: { url: server.url, ...service, ...changes.service } },
      ...top,
      ...changes.top,
      contracts: [
        {
          name: 'refunds',
          id: 'refunds',
          input: 'hi',
          sample: 1,
          assertions: [{ must_not_error: true }],
          ...contract,
          ...changes.contract,
        },
      ],
    };
    project.write('agent-spec.yaml', JSON.stringify(spec, null, 2));
    const env = { PATH: process.env.PATH, ...changes.env };
    return runEngine({ cwd: project.dir, env, mode: changes.mode });
  }

  return {
    server,
    project,
    report,
    async run(...args: Parameters<typeof report>) {
      const result = (await report(...args)).contracts[0]!;
      return { ...result, output: result.trials[0]?.output };
    },
    /** What the real service got. */
    got: () => server.requests.map(({ method, path }) => `${method} ${path}`),
    cassette: () => project.read('.agentspec/agent-spec/cassettes/refunds.json'),
    async [Symbol.asyncDispose]() {
      await server.close();
      project.remove();
    },
  };
}

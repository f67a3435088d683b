import { describe, expect, it } from 'vitest';
import { runSuite } from '../../src/index.ts';
import { startOwnAgent } from '../support/own-agent.ts';
import { createProject } from '../support/project.ts';
import { chatReply, type Received, startServer } from '../support/server.ts';
import { KEY, specOf, startSuite } from '../support/suite.ts';

const resultsIn = ({ body }: Received) =>
  body.messages.filter(({ role }) => role === 'tool').map(({ content }) => content);

/** Calls `find` three times, with the same id each time, and then answers. */
function findThrice(request: Received) {
  if (resultsIn(request).length === 3) return chatReply('good');
  const reply: any = chatReply([{ name: 'find' }]);
  reply.choices[0].message.tool_calls[0].id = 'call_0';
  return reply;
}

const withFind = { agentConfig: { toolResults: { find: 'real' } } };

describe("a tool's result", () => {
  it('is replaced in every later request, for as many calls as `times` says', async () => {
    const inject = [
      { tool: 'find', error: 'down', times: 1 },
      { tool: 'find', result: { planted: true }, times: 1 },
    ];
    const assertions = [{ must_call_tool: { name: 'find', result: { planted: true }, times: 1 } }];
    await using suite = await startSuite(
      specOf([{ sample: 1, inject, assertions }], withFind),
      findThrice,
    );
    expect((await suite.live()).exitCode).toBe(0);
    const all = ['{"error":"down"}', '{"planted":true}', 'real'];
    expect(suite.server.requests.map(resultsIn)).toEqual([0, 1, 2, 3].map((n) => all.slice(0, n)));
    expect((await suite.keyless()).exitCode).toBe(0);
    suite.project.edit('agent-spec.yaml', 'down', 'gone');
    expect((await suite.keyless()).report.contracts[0].verdict).toBe('stale');
  });

  it('is found where only the last reply names its tool, and shown in a trace that the agent reports', async () => {
    const code = `
      const send = async (body) => (await fetch(process.env.OPENAI_BASE_URL + '/responses', { method: 'POST', headers, body: JSON.stringify({ model: 'm', ...body }) })).json();
      const { id, output: [call] } = await send({ input });
      await send({ previous_response_id: id, input: [{ type: 'function_call_output', call_id: call.call_id, output: 'real' }] });
      return { output: 'good', toolCalls: [{ name: 'find', args: {}, result: 'real' }] };`;
    const contract = {
      inject: [{ tool: 'find', error: 'down' }],
      assertions: [{ no_tool_errors: true }],
    };
    const call = { type: 'function_call', call_id: 'c1', name: 'find', arguments: '{}' };
    await using suite = await startOwnAgent({ code, contract }, ({ index }) => ({
      id: `resp_${index}`,
      object: 'response',
      status: 'completed',
      output: index === 0 ? [call] : [],
    }));
    const { report } = await suite.live();
    expect(suite.server.requests[1].body.input[0].output).toBe('{"error":"down"}');
    expect(report.contracts[0].trials[0].failures).toMatchObject([
      { assertion: 'no_tool_errors: true' },
    ]);
  });
});

describe("the model's failure", () => {
  it("reaches the agent's own SDK with no wait, and is neither sent nor recorded", async () => {
    const code = `
      const { OpenAI } = await import(${JSON.stringify(import.meta.resolve('openai'))});
      const waits = [];
      const client = new OpenAI({ fetch: async (...call) => {
        const response = await fetch(...call);
        if (!response.ok) waits.push(response.headers.get('retry-after-ms'));
        return response;
      } });
      const { choices } = await client.chat.completions.create({ model: 'm', messages: [user(input)] });
      return choices[0].message.content + waits;`;
    const contract = { inject: [{ model: { status: 429 }, times: 2 }] };
    await using suite = await startOwnAgent({ code, contract }, () => chatReply('good'));
    for (const { report } of [await suite.live(), await suite.keyless()]) {
      expect(report.contracts[0].trials).toMatchObject([
        { passed: true, output: 'good1,1', steps: 1 },
      ]);
    }
    expect(suite.server.requests).toHaveLength(1);
  });

  it("is the agent's error, and stops no other contract", async () => {
    await using server = await startServer(() => chatReply('good'));
    const contracts = [
      { inject: [{ model: { status: 401 } }] },
      { inject: [{ model: { status: 503 }, times: 1 }] },
      {},
    ];
    using project = createProject({
      'agent-spec.yaml': specOf(contracts, { concurrency: 1, defaults: { sample: 1 } }),
    });
    const { report } = await project.test([], { OPENAI_BASE_URL: server.url, OPENAI_API_KEY: KEY });
    expect(report.contracts.map(({ verdict }) => verdict)).toEqual(['fail', 'fail', 'pass']);
    expect(report.contracts[0].trials[0].error).toContain('injected by the contract');
    expect([report.unchecked, server.requests.length]).toEqual([[], 1]);
  });
});

async function runMock(
  contract: object,
  script: object[] = [{ output: 'good', tools: ['find'] }],
  update = false,
) {
  const spec = specOf([contract], { agent: 'mock', agentConfig: { script } });
  using project = createProject({ 'agent-spec.yaml': spec });
  return (await runSuite({ cwd: project.dir, update })).contracts[0];
}

describe.each(['threshold', 'baseline'])(
  'under gate: %s, an injection that never fired',
  (gate) => {
    it('makes the contract an error if that is every trial', async () => {
      const { verdict, reason } = await runMock(
        { gate, inject: [{ tool: 'fnd', result: 1 }] },
        undefined,
        true,
      );
      expect(verdict).toBe('error');
      expect(reason).toMatch(
        /agent-spec.yaml:\d+, the injection never fired: .* fnd .*called find/,
      );
    });

    it('fails its trial', async () => {
      const script = [{ output: 'good', tools: ['find'] }, { output: 'good' }];
      const contract = {
        gate,
        sample: 10,
        passRate: 1,
        adaptive: false,
        inject: [{ tool: 'find', result: 1 }],
      };
      const { verdict, trials } = await runMock(contract, script);
      expect(verdict).toBe('fail');
      for (const { passed, toolsCalled } of trials) expect(passed).toBe(toolsCalled.length > 0);
    });
  },
);

it("is part of the contract's input only when there is one", async () => {
  const lists = [undefined, [], [{ tool: 'find', result: 1 }], [{ tool: 'find', result: 2 }]];
  const hashes: string[] = [];
  for (const inject of lists) hashes.push((await runMock({ inject })).hashes.input);
  expect(hashes.map((hash) => hashes.indexOf(hash))).toEqual([0, 0, 2, 3]);
});

it.each([
  [{ tool: 'find' }, 'either a result or an error'],
  [{ tool: 'find', result: 1, error: 'x' }, 'either a result or an error'],
  [{ tool: 'find', error: '' }, 'error is empty'],
  [{ result: 1 }, 'name exactly one of'],
  [{ model: { status: 200 } }, 'an HTTP status from 400'],
  [{ model: { status: 500 }, result: 1 }, 'result does not go beside model'],
  [{ tool: 'find', result: 1, times: 0 }, 'a whole number from 1'],
  [{ tol: 'find', result: 1 }, 'Did you mean "tool"?'],
])('refuses %j', async (injection, words) => {
  await expect(runMock({ inject: [injection] })).rejects.toThrow(words);
});

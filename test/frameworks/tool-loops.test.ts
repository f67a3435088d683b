// Agents that know nothing of agent-spec, against a mock server that somebody else wrote.
import { cpSync } from 'node:fs';
import { LLMock } from '@copilotkit/aimock';
import { beforeAll, describe, expect, it } from 'vitest';
import {
  addresses,
  behaviourOf,
  contractOf,
  FRAMEWORKS,
  frameworkSpec,
  installedCopy,
  KEYS,
} from './support.ts';

/** Asks about a new article each time, and then repeats the tool's result, so no two trials agree. */
async function startModel() {
  const mock = new LLMock({ host: '127.0.0.1', port: 0, chunkSize: 7, latency: 2 });
  let asked = 0;
  mock.addFixture({
    match: {},
    response({ messages, model }) {
      const { role, content } = messages.at(-1)!;
      const usage = (input: number) => ({
        prompt_tokens: input,
        input_tokens: input,
        promptTokenCount: input,
        completion_tokens: 10,
        output_tokens: 10,
        candidatesTokenCount: 10,
      });
      if (role === 'tool') {
        const [, sku, left] = /L-(\d+)\W+left\W+(\d+)/.exec(content as string)!;
        return { content: `We have ${left} of L-${sku}. 谢谢`, usage: usage(200) };
      }
      const call = { name: 'check_stock', arguments: JSON.stringify({ sku: `L-${++asked}` }) };
      // The mock's own word for Gemini, FUNCTION_CALL, is one that Gemini never sends.
      const finishReason = model.startsWith('gemini') ? 'stop' : undefined;
      return { toolCalls: [call], finishReason, usage: usage(100 + asked) };
    },
  });
  await mock.start();
  return mock;
}

describe.each([
  ['module', FRAMEWORKS, 3],
  ['command', ['openai-responses', 'google', 'vercel-anthropic-by-variable'], 1],
] as const)('as a %s', (kind, frameworks, sample) => {
  let live, continued, replayed, replayedAgain;
  let streamed: unknown[];

  beforeAll(async () => {
    using project = installedCopy('test/frameworks/agents');
    const assertions = [{ must_call_tool: 'check_stock' }, { must_contain_all: 'We have' }];
    project.write('agent-spec.yaml', frameworkSpec(kind, [...frameworks], { sample, assertions }));
    const mock = await startModel();
    const env = addresses(mock.url);
    try {
      live = await project.test(['--dir', 'first'], { ...env, ...KEYS, STOCK: '4' });
      streamed = mock.getRequests().map(({ body }) => body?.stream);
      cpSync(project.path('first'), project.path('second'), { recursive: true });
      continued = await project.test(['--dir', 'second'], { ...env, ...KEYS, STOCK: '9' });
    } finally {
      await mock.stop();
    }
    replayed = await project.test(['--dir', 'first'], { ...env, STOCK: '4' });
    replayedAgain = await project.test(['--dir', 'second'], { ...env, STOCK: '9' });
  }, 300_000);

  it('streams every call, and passes with no warning', () => {
    expect(streamed).toEqual(Array(frameworks.length * sample * 2).fill(true));
    for (const { exitCode, output, report } of [live, continued, replayed, replayedAgain]) {
      expect(exitCode, output).toBe(0);
      expect([report, ...report.contracts].flatMap(({ warnings }) => warnings)).toEqual([]);
    }
  });

  describe.each(frameworks)('%s', (name) => {
    const expectedTrial = (left: number) => (trial) => {
      const { sku } = trial.conversation[0].toolCalls[0].args;
      return {
        conversation: [
          {
            input: `Is the ${name} lamp in stock?`,
            toolCalls: [{ name: 'check_stock', args: { sku }, result: { sku, left } }],
            output: `We have ${left} of ${sku}. 谢谢`,
          },
        ],
        output: `We have ${left} of ${sku}. 谢谢`,
        tokens: 320 + Number(sku.slice('L-'.length)),
        steps: 2,
        error: null,
      };
    };

    it("reads each trial's own calls, results and tokens from the traffic", () => {
      const { trials } = contractOf(live, name);
      expect(behaviourOf({ trials })).toEqual(trials.map(expectedTrial(4)));
      expect(new Set(trials.map(({ output }) => output)).size).toBe(sample);
    });

    it('replays with the server stopped and no key', () => {
      const contract = contractOf(replayed, name);
      expect(contract.spend).toMatchObject({ liveCalls: 0, replayedCalls: 2 * sample });
      expect(behaviourOf(contract)).toEqual(behaviourOf(contractOf(live, name)));
    });

    it('sends only the later turn live after a changed tool result', () => {
      const contract = contractOf(continued, name);
      expect(contract.spend).toMatchObject({ liveCalls: sample, replayedCalls: sample });
      expect(contract.divergence.changes).toHaveLength(1);
      expect(behaviourOf(contract)).toEqual(contractOf(live, name).trials.map(expectedTrial(9)));
      expect(behaviourOf(contractOf(replayedAgain, name))).toEqual(behaviourOf(contract));
    });
  });
});

it("injects a tool's result into every framework, live and on replay", async () => {
  using project = installedCopy('test/frameworks/agents');
  const result = { sku: 'L-0', left: 77 };
  const contract = {
    sample: 1,
    inject: [{ tool: 'check_stock', result }],
    assertions: [
      { must_call_tool: { name: 'check_stock', result } },
      { must_contain_all: 'We have 77 of L-0' },
      { no_tool_errors: true },
    ],
  };
  project.write('agent-spec.yaml', frameworkSpec('module', [...FRAMEWORKS], contract));
  const mock = await startModel();
  const env = addresses(mock.url);
  const live = await project.test([], { ...env, ...KEYS, STOCK: '4' }).finally(() => mock.stop());
  const replayed = await project.test([], { ...env, STOCK: '9' });
  for (const { exitCode, output } of [live, replayed]) expect(exitCode, output).toBe(0);
}, 300_000);

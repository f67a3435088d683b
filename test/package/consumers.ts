// What users of the package write, as the files of their projects.

const RUNNER_TEST = (client: string, fetch: string) => `
const base = process.env.PROVIDER_URL;
const messages = [{ role: 'user', content: 'Hello?' }];

test('OpenAI, wrapped', async () => {
  const openai = new OpenAI({ baseURL: base + '/v1', apiKey: 'none', maxRetries: 0 });
  const chat = await ${client}({
    name: 'wrapped-openai',
    adapter: openAI(),
    client: (request) => openai.chat.completions.create(request),
  });
  const reply = await chat({ model: 'gpt', messages });
  expect(reply.choices[0].message.content).toBe('Hello there.');

  let streamed = '';
  for await (const chunk of await chat({ model: 'gpt', messages, stream: true })) {
    streamed += chunk.choices[0]?.delta.content ?? '';
  }
  expect(streamed).toBe('Hello there.');
});

test('Gemini, wrapped', async () => {
  // The SDK's own dispatcher does not work in Jest's sandbox, with or without a cassette.
  const plainFetch = (url, { dispatcher, ...init }) => fetch(url, init);
  const genai = new GoogleGenAI({ apiKey: 'none', httpOptions: { baseUrl: base, apiVersion: 'v1beta', fetch: plainFetch } });
  const generate = await ${client}({
    name: 'wrapped-gemini',
    adapter: google(),
    client: (request) => genai.models.generateContent(request),
  });
  expect((await generate({ model: 'gemini', contents: 'Hello?' })).text).toBe('Hello there.');
});

test("Anthropic's stream helper, through fetch", async () => {
  const fetch = await ${fetch}({ name: 'fetch-anthropic' });
  const anthropic = new Anthropic({ baseURL: base, apiKey: 'none', maxRetries: 0, fetch });
  const text = await anthropic.messages.stream({ model: 'claude', max_tokens: 9, messages }).finalText();
  expect(text).toBe('Hello there.');
});

test('a contract', async () => {
  const report = await runSuite({ config: 'agent-spec.yaml' });
  expect(report.verdict).toBe('pass');
});
`;

export const VITEST_TEST = `import Anthropic from '@anthropic-ai/sdk';
import { GoogleGenAI } from '@google/genai';
import { google, openAI, runSuite } from 'agent-spec';
import { withVitestCassette, withVitestFetch } from 'agent-spec/vitest';
import OpenAI from 'openai';
import { expect, test } from 'vitest';
${RUNNER_TEST('withVitestCassette', 'withVitestFetch')}`;

export const JEST_TEST = `const { Anthropic } = require('@anthropic-ai/sdk');
const { GoogleGenAI } = require('@google/genai');
const { google, openAI, runSuite } = require('agent-spec');
const { withJestCassette, withJestFetch } = require('agent-spec/jest');
const { OpenAI } = require('openai');
${RUNNER_TEST('withJestCassette', 'withJestFetch')}`;

/** Checked as both an ES and a CommonJS module. Each expected error shows that a type is not `any`. */
export const TYPED_CONSUMER = `import {
  adaptiveSample, type AgentAdapter, type AgentTrace, CassetteDivergenceError, createCassetteClient,
  evaluateContract, openAI, registerAdapter, type Report, runSuite,
} from 'agent-spec';
import { withJestCassette } from 'agent-spec/jest';
import { withVitestFetch } from 'agent-spec/vitest';
import OpenAI from 'openai';

const trace: AgentTrace = { toolsCalled: [], output: '', tokens: 1, latency: 1, steps: 1 };
const adapter: AgentAdapter = { name: 'mine', run: async (input, context) => ({ ...trace, output: input + context?.trial }) };
registerAdapter('mine', () => adapter);

export async function use(): Promise<unknown[]> {
  const report: Report = await runSuite({ mode: 'replay' });
  const contract = { name: 'a', input: 'b', assertions: [{ must_call_tool: 'c' }, { token_budget: 9 }] };
  const passed: boolean = evaluateContract(contract, trace).passed;
  const { confidence } = await adaptiveSample(async () => trace, contract, { maxSamples: 5 });

  const openai = new OpenAI({ fetch: await withVitestFetch({ name: 'a' }) });
  const client = (request: OpenAI.ChatCompletionCreateParamsNonStreaming) => openai.chat.completions.create(request);
  const chat = await createCassetteClient({ name: 'b', adapter: openAI(), client });
  const inJest = await withJestCassette({ name: 'c', adapter: openAI(), client });
  const text: string | null | undefined = (await chat({ model: 'm', messages: [] })).choices[0]?.message.content;

  // @ts-expect-error
  await runSuite({ mode: 'sometimes' });
  // @ts-expect-error
  await inJest({ model: 7 });
  // @ts-expect-error
  await withVitestFetch({});
  return [report, passed, confidence, text, CassetteDivergenceError];
}
`;

/** Imports every entry point, and prints the names of the heavy packages whose code was loaded. */
export const LOADED_PACKAGES = `const { readFileSync } = require('node:fs');
for (const entry of ['agent-spec', 'agent-spec/vitest', 'agent-spec/jest']) require(entry);

const MARKS = { openai: 'OpenAI-Organization', anthropic: 'anthropic-dangerous-direct-browser-access', google: 'x-goog-api-client', actions: 'Input required and not supplied' };
const among = (files) => Object.keys(MARKS).filter((name) => files.some((file) => readFileSync(file, 'utf8').includes(MARKS[name])));
const bundle = 'node_modules/agent-spec/dist/bundle/';
console.log(JSON.stringify({
  loaded: among(Object.keys(require.cache).filter((file) => file !== __filename)),
  shipped: among(require('node:fs').readdirSync(bundle).map((file) => bundle + file)),
}));
`;

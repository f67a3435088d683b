import { symlinkSync } from 'node:fs';
import { execa } from 'execa';
import { expect, it } from 'vitest';
import { createProject, ROOT } from '../support/project.ts';

const CONSUMER = `
import type Anthropic from '@anthropic-ai/sdk';
import type { GoogleGenAI } from '@google/genai';
import OpenAI from 'openai';
import { anthropic, google, openAI, semantic } from './src/library/adapters/adapters.ts';
import { createCassetteClient } from './src/library/create-client.ts';
import { type CassetteClient, withVitestCassette, withVitestFetch } from './src/vitest.ts';

declare const claude: Anthropic;
declare const gemini: GoogleGenAI;
const name = 'test';
const { completions } = new OpenAI({ fetch: await withVitestFetch({ name }) }).chat;
const ask = { model: 'm', messages: [], max_tokens: 1 };

const bound = await withVitestCassette({ name, adapter: openAI(), client: completions.create.bind(completions) });
(await bound(ask, { timeout: 1 })).choices[0]?.message.content satisfies string | null | undefined;
for await (const chunk of await bound({ ...ask, stream: true })) chunk.choices[0]?.delta;
// @ts-expect-error
await bound({ messages: 5 });
// @ts-expect-error
(await bound(ask)).nothing;
// @ts-expect-error
bound.turn = 1;

const arrow = await createCassetteClient({ name, adapter: openAI(), client: (request) => completions.create(request) });
(await arrow(ask)).choices;

type Params = OpenAI.ChatCompletionCreateParamsNonStreaming;
const typed: CassetteClient<Params, OpenAI.ChatCompletion> = await createCassetteClient({ name, adapter: openAI(), client: (request: Params) => completions.create(request) });
const named = await createCassetteClient<Params, OpenAI.ChatCompletion>({ name, adapter: openAI(), client: (request) => completions.create(request) });
const replayOnly = await createCassetteClient({ name, adapter: openAI<Params, OpenAI.ChatCompletion>() });
for (const call of [typed, named]) (await call(ask)).choices;
// @ts-expect-error
(await replayOnly(ask)).nothing;

const loose: CassetteClient = bound;
await loose(ask, { timeout: 1 });
const untyped = await createCassetteClient({ name, adapter: openAI() });
// @ts-expect-error
(await untyped(ask, { timeout: 1 })).choices;
openAI().normalizeRequest(ask).messages;
const own = await createCassetteClient({ name, adapter: semantic(), client: ({ messages }) => ({ content: messages[0]!.content, toolCalls: [] }) });
(await own({ messages: [], tools: [] })).content;

const standIn = await createCassetteClient({ name, adapter: openAI(), client: async () => ({ choices: [] }) });
(await standIn(ask)).choices;

const messages = await createCassetteClient({ name, adapter: anthropic(), client: claude.messages.create.bind(claude.messages) });
(await messages(ask)).stop_reason;
const generate = await createCassetteClient({ name, adapter: google(), client: gemini.models.generateContent });
(await generate({ model: 'm', contents: 'hi' })).text satisfies string | undefined;
`;

it("infers the SDKs' types for a strict consumer", async () => {
  const compilerOptions = {
    strict: true,
    noEmit: true,
    skipLibCheck: true,
    module: 'nodenext',
    target: 'es2024',
    lib: ['es2024'],
    types: ['node'],
    allowImportingTsExtensions: true,
  };
  using project = createProject({
    'consumer.mts': CONSUMER.replaceAll('./src', `${ROOT.replaceAll('\\', '/')}/src`),
    'tsconfig.json': JSON.stringify({ compilerOptions, files: ['consumer.mts'] }),
  });
  symlinkSync(`${ROOT}/node_modules`, project.path('node_modules'), 'junction');
  const tsc = `${ROOT}/node_modules/typescript/bin/tsc`;
  const { all, exitCode } = await execa(process.execPath, [tsc], {
    cwd: project.dir,
    all: true,
    reject: false,
  });
  expect([all, exitCode]).toEqual(['', 0]);
});

import * as fc from 'fast-check';
import { expect, it } from 'vitest';
import { suspectsIn } from '../../../src/engine/bisect/suspects.ts';
import { undoStage } from '../../../src/engine/bisect/undo-stage.ts';
import { EditFinder } from '../../../src/engine/edits/edit-finder.ts';
import { readRequest } from '../../../src/gateway/http/read-request.ts';
import { createRedactor } from '../../../src/redaction/redactor.ts';
import type { Suspect } from '../../../src/types/bisection.ts';
import type { CassetteSettings } from '../../../src/types/contract.ts';
import type { Exchange, ModelRequest } from '../../../src/types/exchange.ts';
import { readCall } from '../../../src/wire/protocols.ts';

interface Setup {
  model: string;
  system?: string;
  tools: { name: string; description: string; schema: object }[];
  temperature?: number;
  topP?: number;
}

const user = { role: 'user', content: 'hi' };
const some = <T>(list: T[]) => (list.length > 0 ? list : undefined);
const declared = (tools: Setup['tools'], key = 'parameters') =>
  tools.map(({ schema, ...tool }) => ({ ...tool, [key]: schema }));

const APIS: Record<
  string,
  (setup: Setup) => [path: string, body: object, headers?: Record<string, string>]
> = {
  chat: ({ system, tools, topP, ...rest }) => [
    '/v1/chat/completions',
    {
      ...rest,
      top_p: topP,
      messages: [...(system ? [{ role: 'system', content: system }] : []), user],
      tools: some(declared(tools).map((tool) => ({ type: 'function', function: tool }))),
    },
  ],
  responses: ({ system, tools, topP, ...rest }) => [
    '/v1/responses',
    {
      ...rest,
      top_p: topP,
      instructions: system,
      input: 'hi',
      tools: declared(tools).map((tool) => ({ type: 'function', strict: true, ...tool })),
    },
  ],
  anthropic: ({ system, tools, topP, ...rest }) => [
    '/v1/messages',
    {
      ...rest,
      top_p: topP,
      system: system && [{ type: 'text', text: system, cache_control: { type: 'ephemeral' } }],
      messages: [user],
      tools: some(declared(tools, 'input_schema')),
    },
  ],
  bedrock: ({ model, system, tools, ...inferenceConfig }) => [
    `/model/${encodeURIComponent(`amazon.${model}-v1:0`)}/converse`,
    {
      messages: [{ role: 'user', content: [{ text: 'hi' }] }],
      system: system && [{ text: system }],
      toolConfig: some(tools) && {
        tools: tools.map(({ schema, ...tool }) => ({
          toolSpec: { ...tool, inputSchema: { json: schema } },
        })),
        toolChoice: inferenceConfig.topP && { any: {} },
      },
      inferenceConfig,
    },
  ],
  ollama: ({ model, system, tools, ...options }) => [
    ':11434/api/chat',
    {
      model,
      options,
      messages: [...(system ? [{ role: 'system', content: system }] : []), user],
      tools: declared(tools).map((tool) => ({ type: 'function', function: tool })),
    },
  ],
  interactions: ({ model, system, tools, ...config }) => [
    '/v1beta/interactions',
    {
      model,
      input: 'hi',
      system_instruction: system,
      tools: some(declared(tools).map((tool) => ({ type: 'function', ...tool }))),
      generation_config: config,
    },
  ],
  'ai-gateway': ({ model, system, tools, ...rest }) => [
    '/v4/ai/language-model',
    {
      ...rest,
      prompt: [...(system ? [{ role: 'system', content: system }] : []), user],
      tools: some(declared(tools, 'inputSchema').map((tool) => ({ type: 'function', ...tool }))),
    },
    { 'ai-language-model-id': model },
  ],
  gemini: ({ model, system, tools, ...config }) => [
    `/v1beta/models/${model}:generateContent`,
    {
      contents: [{ role: 'user', parts: [{ text: 'hi' }] }],
      system_instruction: system && { parts: [{ text: system }] },
      tools: some(tools) && [{ functionDeclarations: declared(tools, 'parametersJsonSchema') }],
      generation_config: config,
    },
  ],
};

async function callOf(api: string, setup: Setup) {
  const [path, body, headers] = APIS[api]!(setup);
  const request = await readRequest(`http://127.0.0.1${path}`, {
    method: 'POST',
    headers,
    body: JSON.stringify(body),
  });
  return { request, wire: readCall(request) };
}

async function compare(
  api: string,
  was: Setup,
  now: Setup,
  ignore: CassetteSettings['ignore'] = [],
) {
  const [old, asked] = [await callOf(api, was), await callOf(api, now)];
  const settings = { ignore, redact: [] } as unknown as CassetteSettings;
  const accepted = [{ call: old.wire.call, startMs: 0, latencyMs: 0 } as Exchange];
  const fields = new EditFinder(settings, createRedactor(settings, {})).find(
    accepted,
    [asked.wire],
    ['hi'],
  );
  const edits = suspectsIn(
    fields.flatMap((field) => field.edits.map((edit) => ({ ...edit, contracts: [] }))),
  );
  /** The call as the provider would read it. */
  async function without(undone: Suspect[], call = asked) {
    let sent: unknown;
    await undoStage(undone, [old.wire.call as ModelRequest])(call, ({ request }) => {
      sent = readCall(request).call;
      return null;
    });
    return sent as ModelRequest;
  }
  return { edits, without, old: old.wire.call, present: asked.wire.call };
}

const tool = (name: string, description: string, required = 'id') => ({
  name,
  description,
  schema: { type: 'object', properties: { [required]: { type: 'string' } }, required: [required] },
});
const WAS: Setup = {
  model: 'large',
  system: 'You help a shop. Be polite.\nLook up the order first.\nNever promise a date.',
  tools: [
    tool('find', 'Finds an order.'),
    tool('refund', 'Refunds an order.'),
    tool('mail', 'Mails.'),
  ],
  temperature: 0.2,
};
const NOW: Setup = {
  model: 'small',
  system: 'You help a shop. Be brisk.\nNever promise a date.\nUse emoji.',
  tools: [tool('find', 'Finds a parcel.'), tool('mail', 'Mails.', 'to'), tool('track', 'Tracks.')],
  topP: 0.5,
};

it.each(Object.keys(APIS))('undoes each edit by itself, and all of them, for %s', async (api) => {
  const { edits, without, old, present } = await compare(api, WAS, NOW);
  expect(edits.length).toBeGreaterThanOrEqual(9);
  expect(await without(edits)).toEqual(old);
  const each = await Promise.all(edits.map((edit) => without([edit])));
  expect(new Set([present, old, ...each].map((call) => JSON.stringify(call))).size).toBe(
    edits.length + 2,
  );

  const bare = { model: 'large', tools: [] };
  for (const [was, now] of [
    [WAS, bare],
    [bare, WAS],
    [{ ...WAS, model: 'large-lite' }, WAS],
    [WAS, { ...WAS, model: 'm' }],
    [WAS, { ...WAS, tools: WAS.tools.toReversed() }],
  ]) {
    const whole = await compare(api, was!, now!);
    expect(await whole.without(whole.edits)).toEqual(whole.old);
  }
});

it('leaves alone a tool that has the same description as the edited one', async () => {
  const described = (text: string) => ({ ...WAS, tools: [tool('a', text), tool('b', 'Does it.')] });
  const { edits, without, old } = await compare(
    'chat',
    described('Finds it.'),
    described('Does it.'),
  );
  expect(await without(edits)).toEqual(old);
});

it('undoes a hunk beside a date that is new on every call', async () => {
  const at = (date: string, rule: string) => ({
    ...WAS,
    system: `Today is ${date}. ${rule} the order first.`,
  });
  const ignore = [{ pattern: 'dates', systemOnly: false }] as const;
  const { edits, without } = await compare(
    'chat',
    at('2026-01-05', 'Look up'),
    at('2026-03-09', 'Guess'),
    [...ignore],
  );
  const sent = await without(edits, await callOf('chat', at('2026-03-10', 'Guess')));
  expect(sent.system).toEqual([
    { type: 'text', text: 'Today is 2026-03-10. Look up the order first.' },
  ]);
});

it('gets the old prompt back from any edits of its lines', async () => {
  const word = fc.constantFrom(
    'always',
    'never',
    'refund',
    'the',
    'order',
    'politely',
    'ask',
    'é',
    '$&',
    '-',
  );
  const sentence = fc
    .array(word, { minLength: 1, maxLength: 9 })
    .map((words) => `${words.join(' ')}.`);
  const pair = fc.oneof(
    sentence.map((text) => [[text], [text]]),
    fc.tuple(fc.array(sentence, { maxLength: 3 }), fc.array(sentence, { maxLength: 3 })),
  );
  await fc.assert(
    fc.asyncProperty(fc.array(pair, { minLength: 1, maxLength: 8 }), async (pairs) => {
      const [was, now] = [0, 1].map((side) => ({
        ...WAS,
        system: pairs.flatMap((each, at) => [`# Part ${at}`, ...each[side]!]).join('\n'),
      }));
      const { edits, without, old } = await compare('chat', was!, now!);
      expect(await without(edits)).toEqual(old);
    }),
    { seed: 17, numRuns: 500 },
  );
});

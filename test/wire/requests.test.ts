import { expect, it } from 'vitest';
import type { Api } from '../../src/types/exchange.ts';
import { isSignatureKey } from '../../src/wire/model/provider-state.ts';
import { APIS, ask, decode, post, needsProviderState } from './calls.ts';

const say = (role: string, content: unknown, rest = {}) => ({ role, content, ...rest });
const text = (words: string, type = 'text') => ({ type, text: words });
const call = (json: string) =>
  say('assistant', null, { tool_calls: [{ id: 'a', function: { name: 'f', arguments: json } }] });

it.each(APIS)('reads a streamed %s request as the unstreamed one', (api) => {
  const streamed = ask(
    api,
    api.startsWith('openai') ? { stream_options: { include_usage: true } } : {},
    true,
  );
  expect([ask(api).streamed, streamed.streamed]).toEqual([false, true]);
  expect(streamed.call).toEqual({
    kind: 'model',
    api,
    address: '',
    model: 'm',
    system: [],
    tools: [],
    params: {},
    messages: [{ role: 'user', parts: [{ type: 'text', text: 'hi' }] }],
  });
});

it.each<[Api, object, object]>([
  [
    'openai-chat',
    { messages: [say('system', 'a'), say('tool', 'b')] },
    { messages: [say('system', [text('a')]), say('tool', [text('b')])] },
  ],
  [
    'openai-chat',
    { messages: [call('{"a": 1, "b": 2}')] },
    { messages: [{ ...call('{"b":2,"a":1}'), content: '', refusal: null, parsed: null }] },
  ],
  ['openai-chat', {}, { temperature: null, tools: [] }],
  [
    'openai-responses',
    { input: 'a' },
    { input: [say('user', [text('a', 'input_text')], { type: 'message' })] },
  ],
  ['anthropic', { system: 'a' }, { system: [{ ...text('a'), cache_control: null }] }],
  ['gemini', {}, { generationConfig: {}, safetySettings: [] }],
])('reads two ways to say the same alike: %s %j', (api, one, other) => {
  expect(decode(api, one).api).toBe(api);
  expect(decode(api, other)).toEqual(decode(api, one));
});

const tool = (fields = {}) => ({ type: 'function', function: { name: 'f', ...fields } });
const VARIANTS: Record<Api, object[]> = {
  'openai-chat': [
    ...[
      [say('system', 'a')],
      [say('developer', 'a')],
      [say('user', 'a')],
      [say('user', 'a ')],
      [say('human', 'a')],
      [say('system', 'a', { name: 'n' })],
      [say('user', 'a', { name: 'n' })],
      [say('system', 'a'), say('system', 'b')],
      [say('system', [text('a'), text('b')])],
      [say('system', 'ab')],
      [say('user', 'b'), say('system', 'a')],
      [say('system', 'a'), say('user', 'b')],
      [say('tool', 'a')],
      [say('function', 'a')],
      [say('assistant', 'a')],
      [say('assistant', 'a', { reasoning_content: '' })],
      [say('assistant', 'a', { reasoning_content: 'r' })],
      [say('assistant', 'a', { reasoning: 'r' })],
      [call('{"a":1}')],
      [call('{"a":"1"}')],
      [call('{"a":1')],
      [call('{"a":12345678901234567890}')],
      [call('{"a":12345678901234567891}')],
      [say('user', [{ type: 'image_url', image_url: { url: 'a' } }])],
    ].map((messages) => ({ messages })),
    ...[{}, { description: 'd' }, { parameters: {} }, { strict: true }].map((fields) => ({
      tools: [tool(fields)],
    })),
    { functions: [{ name: 'f' }] },
    { temperature: 0 },
    { web_search_options: {} },
    { model: 'n' },
  ],
  'openai-responses': [
    { instructions: 'a', input: [] },
    { input: [say('system', 'a')] },
    { input: [say('developer', 'a')] },
    { input: [say('assistant', 'a'), say('assistant', 'b')] },
    { input: [say('assistant', [text('a'), text('b')])] },
    { input: [{ type: 'item_reference', id: 'a' }] },
    { input: [{ type: 'item_reference', id: 'b' }] },
    { tools: [{ type: 'web_search' }] },
    { tools: [{ type: 'function', name: 'web_search' }] },
    { previous_response_id: 'r' },
  ],
  anthropic: [
    { system: 'a' },
    { system: [{ ...text('a'), cache_control: { type: 'ephemeral' } }] },
    { messages: [say('system', 'a')] },
    ...[true, false].map((is_error) => ({
      messages: [say('user', [{ type: 'tool_result', content: 'a', is_error }])],
    })),
    { tools: [{ name: 'bash' }] },
    { tools: [{ name: 'bash', type: 'bash_20250124' }] },
    { max_tokens: 1 },
  ],
  gemini: [
    { tools: [{ googleSearch: {} }] },
    { tools: [{ functionDeclarations: [{ name: 'googleSearch' }] }] },
    ...['parameters', 'parametersJsonSchema'].map((key) => ({
      tools: [{ functionDeclarations: [{ name: 'f', [key]: {} }] }],
    })),
    ...['a_b', 'aB'].map((key) => ({
      contents: [{ parts: [{ functionResponse: { name: 'f', response: { [key]: 1 } } }] }],
    })),
    ...[{}, { thought: true }, { thoughtSignature: 's' }].map((rest) => ({
      contents: [{ role: 'model', parts: [{ text: 'a', ...rest }] }],
    })),
    { generationConfig: { temperature: 0 } },
  ],
};

it.each(APIS)('reads %s requests that differ as different', (api) => {
  const calls = [{}, { unknown: false }, ...VARIANTS[api]].map((fields) => decode(api, fields));
  for (const [at, one] of calls.entries()) {
    expect(one.api).toBe(api);
    for (const other of calls.slice(at + 1)) expect(one).not.toEqual(other);
  }
});

it('keeps a request of the wrong shape whole, as an opaque call', () => {
  const json = { model: 'm', messages: ['hi'] };
  expect(post('/v1/chat/completions', json).call).toEqual({
    kind: 'provider',
    method: 'POST',
    address: '/chat/completions',
    path: '/chat/completions',
    body: { json },
  });
});

it.each<[Api, object, boolean]>([
  ['openai-responses', { previous_response_id: 'resp_1' }, true],
  ['openai-responses', { previous_response_id: null }, false],
  ['openai-responses', { conversation: { id: 'conv_1' } }, true],
  ['openai-responses', { input: [{ type: 'item_reference', id: 'msg_1' }] }, true],
  ['openai-responses', { input: [{ id: 'msg_1' }] }, true],
  ['openai-responses', { input: [{ type: 'reasoning', id: 'rs_1', summary: [] }] }, true],
  [
    'openai-responses',
    { input: [{ type: 'reasoning', id: 'rs_1', encrypted_content: 'g' }] },
    false,
  ],
  [
    'openai-chat',
    { messages: [say('user', [{ type: 'file', file: { file_id: 'file-1' } }])] },
    true,
  ],
  ['openai-chat', { messages: [call('{"file_id":"mine"}')] }, false],
  ['anthropic', { container: 'container_1' }, true],
  ['gemini', { cached_content: 'cachedContents/1' }, true],
])('knows whether %s %j needs what the provider stores', (api, fields, needs) => {
  expect(needsProviderState(decode(api, fields))).toBe(needs);
});

it('shields signatures from redaction, and no ordinary field', () => {
  const keys = [
    'signature',
    'thoughtSignature',
    'encrypted_content',
    'data',
    'text',
    'email_signature',
  ];
  expect(keys.filter(isSignatureKey)).toEqual(keys.slice(0, 3));
});

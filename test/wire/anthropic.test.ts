import { expect, it } from 'vitest';
import { isSigned } from '../../src/wire/model/provider-state.ts';
import { replyText } from '../../src/wire/model/reply-text.ts';
import { anthropicStream, decode, post, read, seenBySdk, write } from './calls.ts';
import { readWithSdk } from './official-sdks.ts';

const API = 'anthropic';
const toolUse = (...fragments: string[]) => [
  { type: 'tool_use', id: 'toolu_1', name: 'f', input: {} },
  ...fragments.map((partial_json) => ({ type: 'input_json_delta', partial_json })),
];

it('replays text, a ping and a call in three fragments as the same final message', async () => {
  const stream = anthropicStream(
    [
      [
        { type: 'text', text: '' },
        { type: 'text_delta', text: 'One ' },
        { type: 'citations_delta', citation: { url: 'u' } },
        { type: 'text_delta', text: 'moment' },
      ],
      toolUse('{"ci', 'ty": "西', '安"}'),
    ],
    'tool_use',
  );
  const original = await readWithSdk(API, true, async () => new Response(stream));
  const reply = read(API, stream);
  expect(original).toMatchObject({ text: 'One moment', calls: [{ args: { city: '西安' } }] });
  expect(await seenBySdk(API, reply, true)).toEqual(original);
  expect(await seenBySdk(API, reply, false)).toEqual(original);
  expect(reply.usage).toEqual({ input: 25, output: 9 });
});

it('returns thinking, server tools and unknown blocks untouched', async () => {
  const content = [
    { type: 'thinking', thinking: ' hm\n', signature: 'c2ln+/==' },
    { type: 'redacted_thinking', data: 'sk-abc' },
    { type: 'server_tool_use', id: 's', name: 'web_search', input: { query: 'q' } },
    { type: 'hologram', depth: 3 },
    { type: 'compaction', content: 'so far' },
    { type: 'text', text: 'Yes' },
  ];
  const reply = read(API, { content, stop_reason: 'end_turn' });
  expect((await seenBySdk(API, reply, true)).others).toEqual(content);
  expect(read(API, write(API, reply, true)).parts).toEqual(reply.parts);
  expect(decode(API, { messages: [{ role: 'assistant', content }] }).messages[0]!.parts).toEqual(
    reply.parts,
  );
  expect(reply.parts.map(isSigned)).toEqual([true, true, false, false, false, false]);
  expect(replyText(reply)).toBe('Yes');
});

it('keeps arguments that the token limit broke off', () => {
  const reply = read(API, anthropicStream([toolUse('{"a": "b')], 'max_tokens'));
  expect(reply.parts[0]).toMatchObject({ args: '{"a": "b', malformed: true });
  expect(read(API, write(API, reply, true)).parts).toEqual(reply.parts);
});

it('reads an empty fragment as no arguments', () => {
  expect(read(API, anthropicStream([toolUse('')])).parts).toEqual([
    { type: 'toolCall', id: 'toolu_1', name: 'f', args: {} },
  ]);
});

it('streams no arguments as an empty fragment, as Anthropic does', () => {
  expect(write(API, read(API, anthropicStream([toolUse()])), true)).toContain('"partial_json":""');
});

it('keeps numbers that JavaScript would change, in either form', () => {
  const input = '{"amount":100.0,"id":1234567890123456789}';
  const reply = read(
    API,
    `{"content":[{"type":"tool_use","id":"t","name":"f","input":${input}}],"cost":1.50}`,
  );
  expect(reply.extra).toEqual({ cost: 1.5 });
  expect(write(API, read(API, write(API, reply, true)), false)).toContain(input);
});

it('replays a refusal with its details', async () => {
  const stop_details = { type: 'refusal', category: 'cyber' };
  const reply = read(API, { content: [], stop_reason: 'refusal', stop_details });
  expect(read(API, write(API, reply, true))).toEqual(reply);
  expect((await seenBySdk(API, reply, true)).finish).toEqual(['refusal', null]);
});

it('reads tool results as a tool message', () => {
  const content = [
    {
      type: 'tool_result',
      tool_use_id: 't',
      content: [{ type: 'text', text: 'no' }],
      is_error: true,
    },
  ];
  expect(decode(API, { messages: [{ role: 'user', content }] }).messages).toEqual([
    { role: 'tool', parts: [{ type: 'toolResult', id: 't', content: 'no', isError: true }] },
  ]);
});

it.each([
  ['/messages', 'm'],
  ['/v1/projects/p/locations/l/publishers/anthropic/models/claude:streamRawPredict', 'claude'],
  ['/model/us.anthropic.claude/invoke', 'us.anthropic.claude'],
])('reads %s', (path, model) => {
  expect(post(path, { model: 'm', messages: [] }).call).toMatchObject({ api: API, model });
});

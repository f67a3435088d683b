import OpenAI from 'openai';
import { expect, it } from 'vitest';
import { replyText } from '../../src/wire/model/reply-text.ts';
import { ask, chatStream, decode, post, read, respond, seenBySdk, sse, write } from './calls.ts';

const API = 'openai-chat';
const whole = (message: object, rest = {}) => ({
  id: 'c1',
  choices: [{ index: 0, message: { role: 'assistant', ...message }, finish_reason: 'stop' }],
  ...rest,
});
const piece = (
  index: number | undefined,
  id: string | undefined,
  name: string | undefined,
  text: string,
) => ({
  tool_calls: [{ index, id, function: { name, arguments: text } }],
});
const messageIn = (reply: any) => JSON.parse(write(API, reply, false)).choices[0].message;
const _ = undefined;

it.each([
  [
    'both at index 0',
    [piece(0, 'a', 'f', '{"n":'), piece(0, _, _, '1}'), piece(0, 'b', 'f', '{"n":2}')],
  ],
  ['no index', [piece(_, 'a', 'f', '{"n":'), piece(_, _, _, '1}'), piece(_, 'b', 'f', '{"n":2}')]],
  [
    'no index and no id',
    [piece(_, _, 'f', '{"n":'), piece(_, _, _, '1}'), piece(_, _, 'f', '{"n":2}')],
  ],
  [
    'interleaved by index',
    [piece(0, 'a', 'f', '{"n":'), piece(1, 'b', 'f', '{"n":2}'), piece(0, _, _, '1}')],
  ],
  [
    'interleaved by id',
    [piece(_, 'a', 'f', '{"n":'), piece(_, 'b', 'f', '{"n":2}'), piece(_, 'a', _, '1}')],
  ],
  [
    'repeated ids and names',
    [piece(0, 'a', 'f', '{"n":'), piece(0, 'a', 'f', '1}'), piece(1, 'b', 'f', '{"n":2}')],
  ],
  ['one id for both', [piece(0, 'a', 'f', '{"n":1}'), piece(1, 'a', 'f', '{"n":2}')]],
])('tells two streamed calls apart: %s', async (_name, deltas) => {
  const seen = await seenBySdk(API, read(API, chatStream(deltas, 'tool_calls')), true);
  expect(seen.calls).toMatchObject([
    { name: 'f', args: { n: 1 } },
    { name: 'f', args: { n: 2 } },
  ]);
});

it('keeps broken arguments as they are', async () => {
  const reply = read(API, chatStream([piece(0, 'a', 'f', '{"n": '), piece(0, _, _, '"x')]));
  expect(reply.parts).toEqual([
    { type: 'toolCall', id: 'a', name: 'f', args: '{"n": "x', malformed: true },
  ]);
  expect(messageIn(reply).tool_calls[0].function.arguments).toBe('{"n": "x');
  expect((await seenBySdk(API, reply, true)).calls[0]!.args).toBe('{"n": "x');
});

it.each(['', '{"amount":100.0,"id":1234567890123456789,"note":"1.0"}'])(
  'replays the arguments %j unchanged',
  (text) => {
    const reply = read(API, chatStream([piece(0, 'a', 'f', text)]));
    expect(reply.parts[0]).toMatchObject({ args: text ? { amount: 100, note: '1.0' } : {} });
    expect(messageIn(reply).tool_calls[0].function.arguments).toBe(text);
  },
);

it('returns reasoning and signatures byte for byte, and keeps them out of the text', () => {
  const extra_content = { google: { thought_signature: 'c2ln+/==' } };
  const reply = read(
    API,
    chatStream([
      {
        reasoning_content: 'Let me ',
        reasoning_details: [{ type: 'reasoning.text', index: 0, text: 'a' }],
      },
      {
        reasoning_content: 'see.\n',
        reasoning_details: [{ type: 'reasoning.text', index: 0, text: 'b', signature: 's' }],
      },
      {
        reasoning_content: null,
        reasoning_details: [{ type: 'reasoning.encrypted', data: 'xyz' }],
      },
      {
        content: 'Done',
        tool_calls: [
          { index: 0, id: 'a', function: { name: 'f', arguments: '{}' }, extra_content },
        ],
      },
    ]),
  );
  const message = messageIn(reply);
  expect(message).toMatchObject({
    reasoning_content: 'Let me see.\n',
    reasoning_details: [{ text: 'ab', signature: 's' }, { data: 'xyz' }],
    tool_calls: [{ extra_content }],
  });
  expect(replyText(reply)).toBe('Done');
  expect(decode(API, { messages: [message] }).messages).toEqual([
    { role: 'assistant', parts: reply.parts },
  ]);
});

/** The history of an agent that sends back the message from the SDK's stream helper. */
async function sentBack(stream: string) {
  const client = new OpenAI({
    apiKey: 'none',
    baseURL: 'http://127.0.0.1:9',
    fetch: async () => new Response(stream, { headers: { 'content-type': 'text/event-stream' } }),
  });
  const message = await client.chat.completions.stream({ model: 'm', messages: [] }).finalMessage();
  return decode(API, { messages: [message] }).messages;
}

const detail = (text: string, rest = {}) => ({ type: 'reasoning.text', index: 0, text, ...rest });

it.each<[string, unknown[]]>([
  ['reasoning_content', ['Let me ', 'see.']],
  ['reasoning_content', ['', 'Let me ', 'see.', null]],
  ['reasoning_content', ['Let me see.', '']],
  ['reasoning_content', ['', null]],
  ['reasoning', ['Let me ', 'see.']],
  ['reasoning_details', [[detail('a')], [detail('b')], []]],
  ['reasoning_details', [[detail('a', { id: 'r1' })], [detail('b', { signature: null })]]],
  ['reasoning_details', [[detail('a')], [{ type: 'reasoning.text', index: 0, signature: 's' }]]],
  ['reasoning_details', [[detail('a')], [{ type: 'reasoning.encrypted', data: 'xyz' }]]],
  ['reasoning_details', [[detail('a')], [detail('b'), detail('c', { index: 1 })]]],
])("gives the SDK's helper, which keeps the last piece, the same %s: %j", async (field, pieces) => {
  const live = chatStream([
    { role: 'assistant' },
    ...pieces.map((each) => ({ [field]: each })),
    { content: 'Done' },
  ]);
  const reply = read(API, live);
  const replayed = write(API, reply, true);
  expect(await sentBack(replayed)).toEqual(await sentBack(live));
  expect(read(API, replayed)).toEqual(reply);
  expect(write(API, reply, false)).not.toContain('lastPieces');
});

it('replays a streamed refusal in the refusal field', () => {
  const reply = read(API, chatStream([{ content: null, refusal: 'I can' }, { refusal: 'not.' }]));
  expect(messageIn(reply)).toEqual({ role: 'assistant', content: null, refusal: 'I cannot.' });
  expect(replyText(reply)).toBe('I cannot.');
});

it('records a content filter stop that has no message', () => {
  expect(read(API, { choices: [{ finish_reason: 'content_filter' }] })).toEqual({
    parts: [],
    finishReason: 'content_filter',
    usage: null,
  });
});

it.each([[''], [null], [[{ type: 'text', text: 'a' }]]])(
  'gives the content %j back in its own form',
  (content) => {
    expect(messageIn(read(API, whole({ content }))).content).toEqual(content);
  },
);

it('joins thinking blocks that are streamed as lists', () => {
  const thinking = (text: string) => ({ type: 'thinking', thinking: [{ type: 'text', text }] });
  const reply = read(
    API,
    chatStream([
      { content: [thinking('a')] },
      { content: [thinking('b')] },
      { content: '4' },
      { content: '2' },
    ]),
  );
  expect(messageIn(reply).content).toEqual([thinking('ab'), { type: 'text', text: '42' }]);
  expect(read(API, write(API, reply, true)).parts).toEqual(reply.parts);
});

it('keeps interleaved choices apart', async () => {
  const chunk = (index: number, content: string, finish_reason?: string) => ({
    id: 'c',
    choices: [{ index, delta: { content }, finish_reason }],
  });
  const reply = read(
    API,
    sse([chunk(1, 'x'), chunk(0, 'a'), chunk(1, 'y', 'length'), chunk(0, 'b', 'stop')]),
  );
  expect(await seenBySdk(API, reply, true)).toMatchObject({
    text: 'ab',
    others: [{ text: 'xy', finish: 'length' }],
  });
});

it('replays legacy and custom tool calls in their own fields', () => {
  const function_call = { name: 'f', arguments: '{"a":1}' };
  const tool_calls = [{ id: 'a', type: 'custom', custom: { name: 'sql', input: 'select 1' } }];
  expect(messageIn(read(API, whole({ function_call })))).toMatchObject({ function_call });
  expect(messageIn(read(API, write(API, read(API, whole({ tool_calls })), true)))).toMatchObject({
    tool_calls,
  });
});

it('stores no noise, and keeps unknown fields', () => {
  const usage = { prompt_tokens: 3, completion_tokens: 4, total_tokens: 7 };
  const noise = { object: 'chat.completion', obfuscation: 'x', system_fingerprint: null };
  expect(
    read(
      API,
      whole(
        { content: 'a', refusal: null, annotations: [], mood: 'calm' },
        { ...noise, usage, region: 'eu' },
      ),
    ),
  ).toEqual({
    id: 'c1',
    parts: [{ type: 'text', text: 'a' }],
    finishReason: 'stop',
    usage: { input: 3, output: 4 },
    extra: { region: 'eu', message: { mood: 'calm' } },
  });
});

it('counts reasoning that is only in the total, and replays the figures as given', async () => {
  const usage = { prompt_tokens: 3, completion_tokens: 4, total_tokens: 50 };
  const reply = read(API, whole({ content: 'a' }, { usage, id: '' }));
  expect(reply.usage).toEqual({ input: 3, output: 47 });
  expect((await seenBySdk(API, reply, true)).usage).toEqual(usage);
});

it('sends a chunk without choices only to an agent that asked for usage', () => {
  const reply = read(
    API,
    whole({ content: 'a' }, { usage: { prompt_tokens: 1, completion_tokens: 1 } }),
  );
  const asked = ask(API, { stream_options: { include_usage: true } }, true);
  expect(asked.writeResponse({ kind: 'reply', reply }).body).toContain('"choices":[]');
  expect(write(API, reply, true)).not.toContain('"choices":[]');
});

it("takes Azure's deployment for the model", () => {
  const { call } = post('/openai/deployments/prod/chat/completions?api-version=1', {
    model: 'x',
    messages: [],
  });
  expect(call).toMatchObject({ api: API, model: 'prod', params: {} });
});

it.each([
  ['<think>hm</think>\n\nYes', 'Yes'],
  ['<think>out of tokens', ''],
  ['Use a <think> tag', 'Use a <think> tag'],
])('shows %j as %j', (content, shown) => {
  expect(replyText(read(API, whole({ content })))).toBe(shown);
});

it.each([
  [[{ total: 4 }], '{"total":4}'],
  [['Order ', 42, ' is here'], 'Order 42 is here'],
])('reads the streamed content %j, which the provider has parsed', (pieces, text) => {
  const events = pieces.map((content) => ({ choices: [{ delta: { content } }] }));
  const call = ask(API, {}, true);
  const { answer } = call.readResponse(respond(sse([...events, '[DONE]']))) as any;
  expect(answer.reply.parts).toEqual([{ type: 'text', text }]);
  const again = call.readResponse(respond(call.writeResponse(answer).body)) as any;
  expect(again.answer.reply).toMatchObject({
    parts: answer.reply.parts,
    extra: answer.reply.extra,
  });
});

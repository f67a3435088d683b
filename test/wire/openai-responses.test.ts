import { expect, it } from 'vitest';
import { replyText } from '../../src/wire/model/reply-text.ts';
import { ask, decode, read, replyIn, respond, seenBySdk, sse, write } from './calls.ts';

const API = 'openai-responses';
const text = (words: string) => ({
  type: 'output_text',
  text: words,
  annotations: [],
  logprobs: [],
});
const message = (id: string, ...content: object[]) => ({
  id,
  type: 'message',
  status: 'completed',
  role: 'assistant',
  content,
});
const summary = (words: string) => ({ type: 'summary_text', text: words });
const OUTPUT = [
  {
    id: 'rs_a',
    type: 'reasoning',
    summary: [summary('one'), summary('two')],
    encrypted_content: 'gAAA',
  },
  { id: 'rs_b', type: 'reasoning', summary: [] },
  {
    id: 'rs_c',
    type: 'reasoning',
    summary: [],
    content: [{ type: 'reasoning_text', text: 'raw' }],
  },
  { id: 'ws_a', type: 'web_search_call', status: 'completed', action: { query: 'q' } },
  {
    ...message(
      'msg_a',
      text('A'),
      { type: 'output_hologram' },
      { ...text('B'), annotations: [{ type: 'url_citation' }] },
    ),
    phase: 'commentary',
  },
  message('msg_b', { type: 'refusal', refusal: 'No' }),
  {
    id: 'fc_a',
    type: 'function_call',
    status: 'completed',
    call_id: 'a',
    name: 'f',
    arguments: '{"n":',
  },
  { type: 'function_call', status: 'completed', call_id: 'd', name: 'g', arguments: '{}' },
  {
    id: 'ct_a',
    type: 'custom_tool_call',
    status: 'completed',
    call_id: 'b',
    name: 'sql',
    input: 'select 1',
  },
  {
    id: 'sh_a',
    type: 'shell_call',
    status: 'completed',
    call_id: 'c',
    action: { commands: ['ls'] },
  },
];
const RESPONSE = { id: 'resp_1', object: 'response', status: 'completed', output: OUTPUT };

it('gives every kind of item back as it came, streamed and not', async () => {
  const reply = read(API, RESPONSE);
  expect(JSON.parse(write(API, reply, false)).output).toEqual(OUTPUT);
  expect(await seenBySdk(API, reply, true)).toEqual(await seenBySdk(API, reply, false));
  expect(replyText(reply)).toBe('ABNo');
});

it('counts as tool calls the items that the agent carries out', () => {
  expect(read(API, RESPONSE).parts.filter((part) => part.type === 'toolCall')).toMatchObject([
    { name: 'f', args: '{"n":', malformed: true },
    { name: 'g', args: {} },
    { name: 'sql', args: 'select 1' },
    { name: 'shell', args: { commands: ['ls'] } },
  ]);
});

it('reads output that is sent back as one message with the same parts', () => {
  const input = [...OUTPUT, { type: 'function_call_output', call_id: 'a', output: 'ok' }];
  expect(decode(API, { input }).messages).toEqual([
    { role: 'assistant', parts: read(API, RESPONSE).parts },
    { role: 'tool', parts: [{ type: 'toolResult', id: 'a', content: 'ok' }] },
  ]);
});

it('stores no echo of the request, and gives the echo back', () => {
  const asked = {
    instructions: 'Be brief',
    tools: [{ type: 'function', name: 'f' }],
    temperature: 0.5,
    metadata: { a: 'b' },
  };
  const echo = {
    ...asked,
    top_p: 1,
    store: true,
    user: null,
    error: null,
    reasoning: { effort: 'medium', summary: null },
  };
  const wire = ask(API, asked);
  const reply = replyIn(
    wire.readResponse(respond({ ...RESPONSE, ...echo, tool_usage: { search: { requests: 0 } } })),
  );
  expect(reply.extra).toEqual({ reasoning: { effort: 'medium' } });
  expect(JSON.parse(wire.writeResponse({ kind: 'reply', reply }).body as string)).toMatchObject(
    echo,
  );
});

it('records a response that ran out of tokens', async () => {
  const incomplete_details = { reason: 'max_output_tokens' };
  const reply = read(
    API,
    sse([
      {
        type: 'response.incomplete',
        response: { ...RESPONSE, status: 'incomplete', incomplete_details },
      },
    ]),
  );
  expect(write(API, reply, true)).toContain('event: response.incomplete');
  expect((await seenBySdk(API, reply, true)).finish).toEqual(['incomplete', incomplete_details]);
});

it("streams the code interpreter's code, from which some clients learn of the call", async () => {
  const item = { id: 'ci_a', type: 'code_interpreter_call', status: 'completed', code: '1+1' };
  const reply = read(API, { ...RESPONSE, output: [item] });
  expect(write(API, reply, true)).toContain('event: response.code_interpreter_call_code.done');
  expect((await seenBySdk(API, reply, true)).others).toEqual([item]);
});

it('replays both ciphertexts of reasoning that was encrypted twice, each in its place', () => {
  const item = (encrypted_content: string) => ({
    id: 'rs_a',
    type: 'reasoning',
    summary: [],
    encrypted_content,
  });
  const reply = read(
    API,
    sse([
      { type: 'response.output_item.done', output_index: 0, item: item('gFIRST') },
      { type: 'response.completed', response: { ...RESPONSE, output: [item('gSECOND')] } },
    ]),
  );
  const [done, completed] = write(API, reply, true).trim().split('\n\n').slice(-2);
  expect(done!.match(/gFIRST|gSECOND/g)).toEqual(['gFIRST']);
  expect(completed!.match(/gFIRST|gSECOND/g)).toEqual(['gSECOND']);
  expect(write(API, reply, false).match(/gFIRST|gSECOND/g)).toEqual(['gSECOND']);
});

it('matches replayed items that had no ids when they are sent back', () => {
  const output = [
    { type: 'reasoning', summary: [] },
    { type: 'message', role: 'assistant', content: [text('A')] },
  ];
  const replayed = JSON.parse(write(API, read(API, { output }), false)).output;
  expect(decode(API, { input: replayed })).toEqual(decode(API, { input: output }));
});

it('takes the items from their own events when the last event lacks them', () => {
  const stream = sse([
    { type: 'response.output_item.done', output_index: 0, item: message('m', text('A')) },
    { type: 'response.completed', response: { id: 'resp_1', output: [] } },
  ]);
  expect(read(API, stream)).toMatchObject({ parts: [{ text: 'A' }], finishReason: 'completed' });
});

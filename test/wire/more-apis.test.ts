import { describe, expect, it } from 'vitest';
import { readTraffic } from '../../src/agents/trace/read-traffic.ts';
import { replayedResponse } from '../../src/gateway/http/build-response.ts';
import type { ModelRequest } from '../../src/types/exchange.ts';
import { replyText } from '../../src/wire/model/reply-text.ts';
import { billedUsage } from '../../src/wire/model/usage.ts';
import type { WireCall } from '../../src/wire/protocol.ts';
import { protocolOf, readCall } from '../../src/wire/protocols.ts';
import { needsProviderState, post, replyIn, respond, sse } from './calls.ts';
import { bedrockClient, chunkFrame, eventFrame, frame, framed, invoke } from './clients/bedrock.ts';
import { type Client, EMAIL, inPieces } from './clients/client.ts';
import { trial } from './clients/trial.ts';
import { CLIENTS } from './clients/all.ts';

const messages = [{ role: 'user', content: [{ text: 'hi' }] }];
const converse = (streamed = false, fields = {}) =>
  post(`/model/m%3A0/converse${streamed ? '-stream' : ''}`, { messages, ...fields });
const interaction = (stream = false, fields = {}) =>
  post('/v1beta/interactions', { model: 'm', input: 'hi', stream, ...fields });
const ollama = (path: string, fields: object) =>
  post(`http://127.0.0.1:11434/api/${path}`, { model: 'm', ...fields });
const gateway = (streamed = false, version = '4') =>
  readCall({
    method: 'POST',
    url: new URL('http://127.0.0.1:9/v4/ai/language-model'),
    contentType: 'application/json',
    body: Buffer.from('{"prompt":[{"role":"system","content":"hi"}]}'),
    headers: new Headers({
      'ai-language-model-id': 'm',
      'ai-language-model-streaming': String(streamed),
      'ai-language-model-specification-version': version,
    }),
  });

const identity = ({ call }: WireCall) => protocolOf(call).identity(call);
const received = (body: Uint8Array | string, contentType = '') => ({
  status: 200,
  contentType,
  body: Buffer.from(body),
});

/** Reads a whole reply, streams it, reads the stream, and gives the whole reply that then replays. */
function throughStream(ask: (streamed: boolean) => WireCall, whole: object) {
  const first = replyIn(ask(false).readResponse(respond(whole)));
  const { body } = ask(true).writeResponse({ kind: 'reply', reply: first });
  const reply = replyIn(ask(true).readResponse(received(body)));
  const { call } = ask(false);
  const answer = { kind: 'reply' as const, reply };
  return {
    reply,
    replayed: JSON.parse(ask(false).writeResponse(answer).body as string),
    turn: readTraffic([[{ call, answer, startMs: 0, latencyMs: 0 }]])!.turns[0]!,
  };
}

describe('Bedrock', () => {
  it('keeps every kind of block, and counts its own tools and cached tokens', () => {
    const toolUseId = 't1';
    const content = [
      { reasoningContent: { reasoningText: { text: 'Hm.', signature: 'c2ln' } } },
      { reasoningContent: { redactedContent: 'c2VjcmV0cw==' } },
      { toolUse: { toolUseId, name: 'search', input: { q: 1 }, type: 'server_tool_use' } },
      { toolResult: { toolUseId, status: 'success', content: [{ json: { found: 1 } }] } },
      { text: 'It is ' },
      { citationsContent: { content: [{ text: 'blue.' }], citations: [{ title: 'Sky' }] } },
      { image: { format: 'png', source: { bytes: 'aW1n' } } },
    ];
    const whole = {
      output: { message: { role: 'assistant', content } },
      stopReason: 'guardrail_intervened',
      additionalModelResponseFields: { stop_sequence: 'x' },
      trace: { guardrail: { actionReason: 'masked' } },
      usage: { inputTokens: 1, cacheWriteInputTokens: 20, outputTokens: 3, totalTokens: 24 },
    };
    const { reply, replayed, turn } = throughStream(converse, whole);
    expect(replayed).toEqual(whole);
    expect(replyText(reply)).toBe('It is blue.');
    expect(turn).toEqual({ steps: 1, tokens: 24, toolCalls: [{ name: 'search', args: { q: 1 } }] });
    expect(billedUsage(reply)).toMatchObject({ input: 21, cacheWrite: 20 });
  });

  it('joins bytes that come in pieces, and keeps half a call as its text', () => {
    const deltas = [
      [0, { reasoningContent: { redactedContent: btoa('a') } }],
      [0, { reasoningContent: { redactedContent: btoa('bc') } }],
      [1, { toolUse: { input: '{"to":' } }],
    ];
    const { body } = framed(
      [
        { contentBlockStart: { contentBlockIndex: 1, start: { toolUse: { name: 'refund' } } } },
        ...deltas.map(([contentBlockIndex, delta]) => ({
          contentBlockDelta: { contentBlockIndex, delta },
        })),
        { messageStop: { stopReason: 'max_tokens' } },
        { metadata: {} },
      ].map(eventFrame),
    );
    expect(replyIn(converse(true).readResponse(received(body))).parts).toMatchObject([
      { extra: { encrypted_data: btoa('abc') } },
      { name: 'refund', args: '{"to":', malformed: true },
    ]);
  });

  it('takes a stream that is cut or damaged anywhere for a fault', () => {
    const whole = CLIENTS.converse.reply(0, true).body as Buffer;
    const wire = converse(true);
    for (let at = 0; at < whole.length; at += 3) {
      const damaged = Buffer.from(whole).fill(whole[at]! ^ 1, at, at + 1);
      expect(wire.readResponse(received(damaged)).kind).toBe('fault');
      expect(wire.readResponse(received(whole.subarray(0, at))).kind).toBe('fault');
    }
  });

  it.each([
    [400, 'Input is too long for requested model.', undefined],
    [400, 'The toolConfig field must be defined when using toolUse blocks.', undefined],
    [400, 'A conversation must start with a user message.', undefined],
    [400, "Invocation of model ID m with on-demand throughput isn't supported.", 'rejected'],
    [400, 'Operation not allowed', 'rejected'],
    [403, 'The security token included in the request is expired', 'key'],
    [424, 'Model produced invalid sequence as part of ToolUse.', 'outage'],
    [429, 'Too many tokens, please wait before trying again.', 'rate-limit'],
    [429, 'Too many tokens per day, please wait before trying again.', 'quota'],
  ])('reads %i "%s" as the fault %s', (status, message, kind) => {
    expect((converse().readResponse(respond({ message }, status)) as any).fault?.kind).toBe(kind);
  });

  it.each([
    ['throttlingException', 'rate-limit'],
    ['modelStreamErrorException', 'outage'],
    ['validationException', 'rejected'],
  ])('reads %s in a stream, even of a model that is not read', (name, kind) => {
    const { type, body } = framed([frame(name, { message: 'No.' }, 'exception')]);
    const unread = post('/model/meta.llama3/invoke-with-response-stream', { prompt: 'hi' });
    for (const wire of [converse(true), unread])
      expect(wire.readResponse(received(body, type))).toMatchObject({ fault: { kind } });
  });

  it('replays a refusal as the same class of error', async () => {
    const wire = converse();
    const { answer } = wire.readResponse(respond({ message: 'Input is too long' }, 400)) as any;
    const client = bedrockClient(async () => replayedResponse(wire, answer), 'http://127.0.0.1:9');
    await expect(client.converse({ modelId: 'm' })).rejects.toMatchObject({
      name: 'ValidationException',
      message: 'Input is too long',
    });
  });

  it("replays InvokeModel's counts in its headers too", () => {
    const wire = post('/model/amazon.nova-pro-v1:0/invoke', { messages });
    const reply = replyIn(wire.readResponse(received(CLIENTS.nova.reply(1, false).body)));
    expect(wire.writeResponse({ kind: 'reply', reply }).headers).toMatchObject({
      'x-amzn-bedrock-input-token-count': '10',
      'x-amzn-bedrock-cache-read-input-token-count': '20',
      'x-amzn-bedrock-output-token-count': '7',
    });
  });

  it.each(['anthropic.claude-v3', 'meta.llama3'])('matches a guardrail in headers: %s', (model) => {
    const guarded = (id?: string, version = '1') =>
      identity(
        readCall({
          method: 'POST',
          url: new URL(`http://127.0.0.1:9/model/${model}/invoke`),
          contentType: 'application/json',
          body: Buffer.from('{"messages":[{"role":"user","content":"hi"}]}'),
          headers: new Headers(
            id
              ? {
                  'X-Amzn-Bedrock-GuardrailIdentifier': id,
                  'X-Amzn-Bedrock-GuardrailVersion': version,
                }
              : {},
          ),
        }),
      );
    const all = [guarded(), guarded('g'), guarded('g'), guarded('h'), guarded('g', '2')];
    expect(new Set(all.map((each) => JSON.stringify(each))).size).toBe(4);
  });

  it.each([
    ['meta.llama3', (text: string) => ({ generation: text }), (it: any) => it.generation],
    ['mistral.7b', (text: string) => ({ outputs: [{ text }] }), (it: any) => it.outputs[0].text],
  ])('redacts the stream of %s, which it does not read', async (model, chunk, textIn) => {
    const client = {
      talk: async (...rest: Parameters<Client['talk']>) =>
        (await invoke(model, { prompt: `Write to ${EMAIL}` }, ...rest)).map(textIn).join(''),
    } as Client;
    const said = `Sent to ${EMAIL}.`;
    const live = await trial(client, true, () => framed(inPieces(said).map(chunk).map(chunkFrame)));
    expect(JSON.stringify(live.recording![0]!.answer)).toMatch(/Sent to \[REDACTED_EMAIL\w*\]\./);
    expect([live.talk, (await trial(client, true, live.recording!)).talk]).toEqual([said, said]);
  });

  it('matches the model and the guardrail, however the stream is guarded', () => {
    const guarded = (fields: object) => identity(converse(true, { guardrailConfig: fields }));
    const guardrail = { guardrailIdentifier: 'g' };
    expect(guarded({ ...guardrail, streamProcessingMode: 'sync' })).toEqual(guarded(guardrail));
    expect(guarded(guardrail)).not.toEqual(identity(converse()));
    expect(converse().call).toMatchObject({ model: 'm:0' });
  });
});

describe("Gemini's Interactions", () => {
  const usage = {
    total_input_tokens: 1,
    total_tool_use_tokens: 2,
    total_output_tokens: 3,
    total_thought_tokens: 4,
    total_tokens: 10,
  };
  const thought = { type: 'thought', signature: 'c2ln', summary: [{ type: 'text', text: 'Hm.' }] };
  const text = { type: 'text', text: 'Blue.', annotations: [{ source: 'Sky' }] };
  const before = [
    thought,
    { type: 'google_search_call', id: 's', arguments: { queries: ['sky'] } },
    { type: 'google_search_result', call_id: 's', result: [{ search_suggestions: 'x' }] },
  ];
  const content = [text, { type: 'image', data: 'aW1n' }];
  const calls = ['a', 'b'].map((id) => ({
    type: 'function_call',
    id,
    name: id,
    arguments: { id },
  }));

  it.each([
    { steps: [...before, { type: 'model_output', content }, ...calls] },
    { outputs: [...before, ...content, ...calls] },
  ])('keeps every kind of step, and counts its own tools (%#)', (list) => {
    const whole = { id: 'i', object: 'interaction', status: 'requires_action', usage, ...list };
    const { reply, replayed, turn } = throughStream(interaction, whole);
    expect(replayed).toEqual(whole);
    expect(replyText(reply)).toBe('Blue.');
    expect(turn).toMatchObject({
      tokens: 10,
      toolCalls: [
        { name: 'google_search', args: { queries: ['sky'] } },
        { name: 'a' },
        { name: 'b' },
      ],
      withPrevious: [false, false, true],
    });
  });

  it('reads a history of steps, and one of turns, alike', () => {
    const result = { type: 'function_result', call_id: 'a', result: 'done', is_error: true };
    const asked = { type: 'user_input', content: [{ type: 'text', text: 'hi' }] };
    const steps = [asked, { type: 'model_output', content: [text] }, calls[0], result];
    const turns = [
      { role: 'user', content: 'hi' },
      { role: 'model', content: [text, calls[0]] },
      { role: 'user', content: [result] },
    ];
    const read = (input: unknown) => (interaction(false, { input }).call as ModelRequest).messages;
    expect(read(turns)).toEqual(read(steps));
    expect(read(steps)).toMatchObject([
      { role: 'user' },
      { role: 'assistant', parts: [{ type: 'text' }, { type: 'toolCall' }] },
      { role: 'tool', parts: [{ id: 'a', content: 'done', isError: true }] },
    ]);
    expect(needsProviderState(interaction(false, { previous_interaction_id: 'i' }).call)).toBe(
      true,
    );
  });

  it('knows no tools of a run in the background, and records none that failed', () => {
    const { turn } = throughStream(interaction, { id: 'i', status: 'in_progress' });
    expect(turn).toMatchObject({ toolCalls: null, unreadApi: 'Interactions in the background' });
    const event = { event_type: 'interaction.completed', interaction: { status: 'failed' } };
    expect(interaction(true).readResponse(respond(sse([event]))).kind).toBe('fault');
    expect(interaction().readResponse(respond({ status: 'failed' })).kind).toBe('fault');
  });
});

describe('Ollama', () => {
  it('reads /api/generate, which streams unless told not to', () => {
    const whole = {
      model: 'm',
      response: 'Blue.',
      thinking: 'Hm.',
      done: true,
      done_reason: 'length',
      prompt_eval_count: 3,
      eval_count: 4,
    };
    const ask = (streamed: boolean) =>
      ollama('generate', { prompt: 'hi', system: 'Be kind.', stream: streamed && undefined });
    const { replayed, turn } = throughStream(ask, whole);
    expect(ask(true)).toMatchObject({ streamed: true, call: { system: [{ text: 'Be kind.' }] } });
    expect(replayed).toEqual(whole);
    expect(turn).toMatchObject({ tokens: 7, cutOff: expect.stringContaining('length') });
  });

  it("stores no context's tokens, and matches the stand-in that a replay sends back", () => {
    const context = [31_001, 31_002, 31_003];
    const ask = (stream: boolean, fields = {}) =>
      ollama('generate', { prompt: 'hi', stream, ...fields });
    const { reply, replayed } = throughStream(ask, { response: 'Hi.', done: true, context });
    const [live, again, other] = [context, replayed.context, [7]].map(
      (it) => ask(false, { context: it }).call,
    );
    expect(JSON.stringify([reply, live])).not.toContain('31001');
    expect(again).toEqual(live);
    expect(other).not.toEqual(live);
    expect([again!, ask(false).call].map(needsProviderState)).toEqual([true, false]);
  });

  it.each([true, false])('pairs nameless results in order (calls sent back: %s)', (sent) => {
    const tool_calls = ['a', 'b'].map((name) => ({ function: { name, arguments: {} } }));
    const asked = [{ role: 'user', content: 'hi' }];
    const answered = [
      ...asked,
      { role: 'assistant', tool_calls: sent ? tool_calls : [] },
      ...['one', 'two'].map((content) => ({ role: 'tool', content })),
    ];
    const exchanges = [asked, answered].map((history, at) => {
      const { call, readResponse } = ollama('chat', { messages: history });
      const message = at === 0 ? { tool_calls } : { content: 'Done.' };
      const { answer } = readResponse(respond({ message, done: true })) as any;
      return { call, answer, startMs: at, latencyMs: 0 };
    });
    expect(readTraffic([exchanges])!.turns[0]!.toolCalls).toEqual([
      { name: 'a', args: {}, result: 'one' },
      { name: 'b', args: {}, result: 'two' },
    ]);
  });

  it("leaves an app's own /api/chat unread, and keeps its lines as they came", () => {
    const wire = post('/api/chat', { model: 'm', messages: [{ role: 'user', content: 'hi' }] });
    const text = '{"a":1}\n{"a":2}\n';
    expect(wire.readResponse(received(text, 'application/x-ndjson'))).toMatchObject({
      answer: { kind: 'http', body: { text } },
    });
  });
});

describe("the AI SDK's gateway", () => {
  const search = { toolCallId: 's', toolName: 'search' };
  const content = [
    { type: 'tool-call', ...search, input: '{"q":1}', providerExecuted: true },
    { type: 'tool-result', ...search, result: { found: 1 } },
    { type: 'source', sourceType: 'url', id: 'u', url: 'http://127.0.0.1:9' },
    { type: 'text', text: 'Blue.', providerMetadata: { openai: { itemId: 'msg_1' } } },
  ];

  it.each([
    { finishReason: 'stop', usage: { inputTokens: 3, outputTokens: 1, totalTokens: 7 } },
    {
      finishReason: { unified: 'stop', raw: 'end_turn' },
      usage: { inputTokens: { total: 3 }, outputTokens: { total: 4 } },
    },
  ])("keeps each version's shapes, and counts the provider's tools (%#)", (end) => {
    const whole = { content, ...end, warnings: [], response: { id: 'r', modelId: 'm' } };
    const { replayed, turn } = throughStream(gateway, whole);
    expect(replayed).toEqual(whole);
    expect(turn).toEqual({ steps: 1, tokens: 7, toolCalls: [{ name: 'search', args: { q: 1 } }] });
  });

  it('matches the version, and records no reply that ended in an error', () => {
    expect(identity(gateway(false, '2'))).not.toEqual(identity(gateway()));
    const failed = respond({ content: [], finishReason: { unified: 'error' } });
    expect(gateway().readResponse(failed).kind).toBe('fault');
  });
});

import { GoogleGenAI } from '@google/genai';
import { expect, it } from 'vitest';
import { replyText } from '../../src/wire/model/reply-text.ts';
import { decode, geminiStream, post, read, replyIn, respond, seenBySdk, write } from './calls.ts';

const API = 'gemini';
const partsIn = (reply: any) => JSON.parse(write(API, reply, false)).candidates[0].content.parts;

it('joins text, but never a signed part', () => {
  const signed = { text: '', thoughtSignature: 'c2ln+/==' };
  const reply = read(
    API,
    geminiStream([
      { text: 'h', thought: true },
      { text: 'm', thought: true },
      { text: 'Y' },
      { text: 'es' },
      signed,
    ]),
  );
  expect(partsIn(reply)).toEqual([{ text: 'hm', thought: true }, { text: 'Yes' }, signed]);
  expect(replyText(reply)).toBe('Yes');
});

it('puts together arguments that are streamed in fragments', () => {
  const more = (...partialArgs: object[]) => ({
    functionCall: { partialArgs, willContinue: true },
  });
  const stream = geminiStream([
    { functionCall: { name: 'book', willContinue: true }, thoughtSignature: 'c2ln' },
    more({ jsonPath: '$.legs[0].to', stringValue: 'Xi', willContinue: true }),
    more(
      { jsonPath: '$.legs[0].to', stringValue: "'an" },
      { jsonPath: "$['a.b']", numberValue: 0 },
    ),
    more({ jsonPath: '$.paid', boolValue: false }, { jsonPath: '$.__proto__.x', nullValue: null }),
    { functionCall: {} },
    { functionCall: { name: 'pay', args: { n: 1 } } },
  ]);
  expect(JSON.stringify(partsIn(read(API, stream)))).toBe(
    '[{"functionCall":{"name":"book","args":{"legs":[{"to":"Xi\'an"}],"a.b":0,"paid":false,"__proto__":{"x":null}}},"thoughtSignature":"c2ln"},{"functionCall":{"name":"pay","args":{"n":1}}}]',
  );
});

it("matches the history that the SDK's chat keeps, however the reply was chunked", async () => {
  const live = geminiStream([
    { text: 'Hel' },
    { text: 'lo' },
    { functionCall: { name: 'f', args: {} }, thoughtSignature: 'c2ln' },
    { text: '' },
  ]);
  const reply = read(API, live);
  const secondCall = async (stream: string) => {
    const bodies: object[] = [];
    const fetch = async (_url: unknown, init: any) => {
      bodies.push(JSON.parse(init.body));
      return new Response(stream);
    };
    const chat = new GoogleGenAI({
      apiKey: 'k',
      httpOptions: { baseUrl: 'http://127.0.0.1:9', fetch },
    }).chats.create({ model: 'm' });
    for (const message of ['hi', 'more'])
      await Array.fromAsync(await chat.sendMessageStream({ message }));
    return decode(API, bodies[1]!);
  };
  const recorded = await secondCall(live);
  expect(recorded.messages[1]).toEqual({ role: 'assistant', parts: reply.parts });
  expect(await secondCall(write(API, reply, true))).toEqual(recorded);
});

it('reads and writes a stream as a JSON array when alt=sse is not asked for', () => {
  const wire = post('/v1beta/models/m:streamGenerateContent', { contents: [] });
  const reply = read(API, geminiStream([{ text: 'hm', thought: true }, { text: 'Yes' }]));
  const { body, contentType } = wire.writeResponse({ kind: 'reply', reply });
  expect([contentType, JSON.parse(body as string).length]).toEqual(['application/json', 2]);
  expect(replyIn(wire.readResponse(respond(body)))).toEqual(reply);
});

it.each([
  [{ promptFeedback: { blockReason: 'PROHIBITED_CONTENT' } }, 'PROHIBITED_CONTENT'],
  [{ candidates: [{ finishReason: 'SAFETY', safetyRatings: [{ blocked: true }] }] }, 'SAFETY'],
])('records the safety stop %j', async (body, finish) => {
  const reply = read(API, body);
  expect(read(API, write(API, reply, true))).toEqual(reply);
  expect(await seenBySdk(API, reply, true)).toMatchObject({ text: '', finish });
});

it('counts thoughts as output and tool prompts as input', () => {
  const usageMetadata = {
    promptTokenCount: 10,
    toolUsePromptTokenCount: 5,
    candidatesTokenCount: 2,
    thoughtsTokenCount: 30,
    totalTokenCount: 47,
  };
  const reply = read(API, { candidates: [{ finishReason: 1 }], usageMetadata });
  expect(reply).toMatchObject({ finishReason: 1, usage: { input: 15, output: 32 } });
  expect(JSON.parse(write(API, reply, false)).usageMetadata).toEqual(usageMetadata);
});

it("reads snake_case as camelCase, but not in the user's own names", () => {
  const args = { order_id: 1 };
  const camel = decode(API, {
    systemInstruction: { parts: [{ text: 's' }] },
    contents: [
      { role: 'model', parts: [{ functionCall: { name: 'f', args }, thoughtSignature: 'ab+/' }] },
    ],
    tools: [
      {
        functionDeclarations: [
          { name: 'f', parameters: { properties: { order_id: { maxLength: 1 } } } },
        ],
      },
    ],
    generationConfig: { maxOutputTokens: 5 },
  });
  const snake = decode(API, {
    system_instruction: { role: 'user', parts: { text: 's' } },
    contents: [
      { role: 'model', parts: [{ function_call: { name: 'f', args }, thought_signature: 'ab-_' }] },
    ],
    tools: [
      {
        function_declarations: [
          { name: 'f', parameters: { properties: { order_id: { max_length: 1 } } } },
        ],
      },
    ],
    generation_config: { max_output_tokens: 5 },
  });
  expect(snake).toEqual(camel);
  expect(snake).toMatchObject({
    messages: [{ parts: [{ args }] }],
    tools: [{ schema: { properties: { order_id: {} } } }],
  });
});

it.each([
  ['/v1beta/models/gemini-x:generateContent', 'gemini-x'],
  ['/models/proxy/v1/projects/p/publishers/google/models/gemini-x:generateContent', 'gemini-x'],
  ['/v1beta/tunedModels/mine:generateContent', 'tunedModels/mine'],
  ['/v1beta/models/vendor/name:8b:generateContent', 'vendor/name:8b'],
])('finds the model in %s', (path, model) => {
  expect(post(path, { contents: [] }).call).toMatchObject({ api: API, model });
});

import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import type { Api, ModelReply } from '../../src/types/exchange.ts';
import {
  anthropicStream,
  APIS,
  ask,
  chatStream,
  decode,
  geminiStream,
  read,
  respond,
  seenBySdk,
  sse,
  write,
} from './calls.ts';

const SEEDED = { seed: 20_261, numRuns: 60 };
const FINISH = {
  'openai-chat': 'stop',
  'openai-responses': 'completed',
  anthropic: 'end_turn',
  gemini: 'STOP',
};

const unit = fc.oneof(
  fc.string({ unit: 'grapheme', minLength: 1, maxLength: 3 }),
  fc.constantFrom(
    '\n',
    '\r\n',
    '\n\ndata: [DONE]\n\n',
    '\n{',
    '"',
    '\\',
    '1.0',
    '\u2028',
    '\0',
    '退款',
  ),
);
const words = fc.string({ unit, minLength: 1, maxLength: 5 });
const args = fc
  .dictionary(fc.oneof(words, fc.constant('__proto__')), fc.jsonValue({ maxDepth: 2 }), {
    maxKeys: 3,
  })
  .map((value) => JSON.parse(JSON.stringify(value)));
const said = fc.record({
  thought: words,
  text: words,
  calls: fc.array(args, { maxLength: 3 }),
  input: fc.nat(),
  output: fc.nat(),
});
type Said = typeof said extends fc.Arbitrary<infer Value> ? Value : never;

function replyOf(api: Api, { thought, text, calls, input, output }: Said): ModelReply {
  const extra = (id: string) => (api === 'openai-responses' ? { extra: { item: { id } } } : {});
  return {
    parts: [
      { type: 'reasoning', text: thought, ...extra('rs_1') },
      { type: 'text', text, ...extra('msg_1') },
      ...calls.map((value, at) => ({
        type: 'toolCall' as const,
        id: `id${at}`,
        name: 'f',
        args: value,
      })),
    ],
    finishReason: FINISH[api],
    usage: { input, output },
    id: 'reply',
    model: 'm',
  };
}

const HISTORY: Record<Api, (response: any) => object> = {
  'openai-chat': ({ choices }) => ({ messages: [choices[0].message] }),
  'openai-responses': ({ output }) => ({ input: output }),
  anthropic: ({ role, content }) => ({ messages: [{ role, content }] }),
  gemini: ({ candidates }) => ({ contents: [candidates[0].content] }),
};

describe.each(APIS)('%s', (api) => {
  const reply = said.map((value) => replyOf(api, value));

  it('reads back the reply that it wrote, streamed or not', async () => {
    await fc.assert(
      fc.property(reply, fc.boolean(), (given, streamed) => {
        expect(read(api, write(api, given, streamed))).toEqual(given);
      }),
      SEEDED,
    );
  });

  it('reads a reply sent back as history as the same parts', async () => {
    await fc.assert(
      fc.property(reply, (given) => {
        const { messages } = decode(api, HISTORY[api](JSON.parse(write(api, given, false))));
        expect(messages).toEqual([{ role: 'assistant', parts: given.parts }]);
      }),
      SEEDED,
    );
  });

  it('writes what the official SDK reads', async () => {
    await fc.assert(
      fc.property(said, fc.boolean(), async (value, streamed) => {
        const seen = await seenBySdk(api, replyOf(api, value), streamed);
        expect([seen.text, seen.calls.map((call) => call.args)]).toEqual([value.text, value.calls]);
      }),
      { ...SEEDED, numRuns: 25 },
    );
  });

  it('reads a stream alike with any line ending, comments, a BOM or no last blank line', async () => {
    const ending = fc.constantFrom('\n', '\r\n', '\r');
    const start = fc.constantFrom('', '\uFEFF', ' ', ': waiting\n\n');
    await fc.assert(
      fc.property(reply, ending, start, fc.boolean(), (given, eol, prefix, trimmed) => {
        const stream = prefix + write(api, given, true).replaceAll('\n\n', '\n: note\n\n');
        const body = trimmed ? stream.replace(/\n: note\n\n$/, '') : stream;
        expect(read(api, body.replaceAll('\n', eol))).toEqual(given);
      }),
      SEEDED,
    );
  });

  it.each([true, false])(
    'never records part of a response, wherever it is cut (streamed: %s)',
    async (streamed) => {
      const given = replyOf(api, {
        thought: 'hm',
        text: '好',
        calls: [{ a: 1 }],
        input: 1,
        output: 2,
      });
      const wire = ask(
        api,
        api === 'openai-chat' ? { stream_options: { include_usage: true } } : {},
        streamed,
      );
      const whole = respond(wire.writeResponse({ kind: 'reply', reply: given }).body);
      await fc.assert(
        fc.property(fc.nat(whole.body.length - 1), (lost) => {
          const reading: any = wire.readResponse({
            ...whole,
            body: whole.body.subarray(0, -1 - lost),
          });
          expect(reading.fault?.kind ?? reading.answer.reply).toBeOneOf(['cut', given]);
        }),
        { ...SEEDED, numRuns: 200 },
      );
    },
  );

  it('reads any JSON without throwing', async () => {
    const key = fc.constantFrom(
      ...'choices message delta content parts candidates output type role text tool_calls function usage functionCall input messages contents tools error'.split(
        ' ',
      ),
    );
    const { node } = fc.letrec((tie) => ({
      node: fc.oneof(
        { maxDepth: 5, depthSize: 'large' },
        fc.constantFrom(null, 1, '', 'text', 'message', 'tool_use'),
        fc.array(tie('node'), { maxLength: 2 }),
        fc.dictionary(key, tie('node'), { maxKeys: 5 }),
      ),
    }));
    await fc.assert(
      fc.property(fc.dictionary(key, node), (body) => {
        const { call } = ask(api, body);
        expect(call.kind === 'model' ? call.api : call.kind).toBeOneOf([api, 'provider']);
        for (const response of [body, sse([JSON.stringify(body), '[DONE]'])])
          expect(ask(api).readResponse(respond(response)).kind).toBeOneOf(['answer', 'fault']);
      }),
      { ...SEEDED, numRuns: 200 },
    );
  });
});

/** Cuts anywhere, even inside a surrogate pair. */
function cut(text: string, sizes: number[]) {
  const pieces: string[] = [];
  let at = 0;
  for (const size of sizes) pieces.push(text.slice(at, (at += size)));
  return [...pieces, text.slice(at)];
}

const CHUNKED = {
  'openai-chat': ({ thought, text, calls }: Said, sizes: number[]) =>
    chatStream([
      ...cut(thought, sizes).map((reasoning_content) => ({ reasoning_content })),
      ...cut(text, sizes).map((content) => ({ content })),
      ...calls.flatMap((value, index) => [
        { tool_calls: [{ index, id: `id${index}`, function: { name: 'f' } }] },
        ...cut(JSON.stringify(value), sizes).map((piece) => ({
          tool_calls: [{ index, function: { arguments: piece } }],
        })),
      ]),
    ]),
  anthropic: ({ thought, text, calls }: Said, sizes: number[]) =>
    anthropicStream([
      [
        { type: 'thinking', thinking: '' },
        ...cut(thought, sizes).map((thinking) => ({ type: 'thinking_delta', thinking })),
      ],
      [
        { type: 'text', text: '' },
        ...cut(text, sizes).map((piece) => ({ type: 'text_delta', text: piece })),
      ],
      ...calls.map((value, at) => [
        { type: 'tool_use', id: `id${at}`, name: 'f', input: {} },
        ...cut(JSON.stringify(value), sizes).map((partial_json) => ({
          type: 'input_json_delta',
          partial_json,
        })),
      ]),
    ]),
  gemini: ({ thought, text, calls }: Said, sizes: number[]) =>
    geminiStream([
      ...cut(thought, sizes).map((piece) => ({ text: piece, thought: true })),
      ...cut(text, sizes).map((piece) => ({ text: piece })),
      ...calls.map((value, at) => ({ functionCall: { id: `id${at}`, name: 'f', args: value } })),
    ]),
};

// A Responses stream is read from its whole items, so its deltas cannot matter.
it.each(['openai-chat', 'anthropic', 'gemini'] as const)(
  'reads the same from %s however it is chunked',
  async (api) => {
    await fc.assert(
      fc.property(said, fc.array(fc.nat(6)), (value, sizes) => {
        expect(read(api, CHUNKED[api](value, sizes)).parts).toEqual(replyOf(api, value).parts);
      }),
      SEEDED,
    );
  },
);

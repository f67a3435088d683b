import { createGateway, generateText, jsonSchema, stepCountIs, streamText, tool } from 'ai';
import { ANSWER, type Client, EMAIL, inPieces, QUESTION, SCHEMA, textProvider } from './client.ts';

const input = JSON.stringify({ to: EMAIL });
const CALL = { type: 'tool-call', toolCallId: 'call_1', toolName: 'refund', input };
const providerMetadata = { anthropic: { signature: 'c2lnbmVk' } };
const end = (step: number) => ({
  finishReason: { unified: step === 0 ? 'tool-calls' : 'stop', raw: 'end' },
  usage: { inputTokens: { total: 30, cacheRead: 20 }, outputTokens: { total: 7 } },
});

export const aiGateway: Client = {
  ...textProvider(
    (step) => ({
      content:
        step === 0
          ? [{ type: 'reasoning', text: 'Hm.', providerMetadata }, CALL]
          : [{ type: 'text', text: ANSWER }],
      ...end(step),
    }),
    (step) => [
      { type: 'stream-start', warnings: [] },
      ...(step === 0
        ? [
            { type: 'reasoning-start', id: '0' },
            { type: 'reasoning-delta', id: '0', delta: 'Hm.' },
            { type: 'reasoning-delta', id: '0', delta: '', providerMetadata },
            { type: 'reasoning-end', id: '0' },
            { type: 'tool-input-start', id: 'call_1', toolName: 'refund' },
            ...inPieces(input).map((delta) => ({ type: 'tool-input-delta', id: 'call_1', delta })),
            { type: 'tool-input-end', id: 'call_1' },
            CALL,
          ]
        : [
            { type: 'text-start', id: '0' },
            ...inPieces(ANSWER).map((delta) => ({ type: 'text-delta', id: '0', delta })),
            { type: 'text-end', id: '0' },
          ]),
      { type: 'finish', ...end(step) },
    ],
    (message) => ({ type: 'error', error: { message } }),
  ),
  async talk(fetch, url, streamed) {
    const gateway = createGateway({ baseURL: `${url}/v4/ai`, apiKey: 'made-up-key-0123', fetch });
    const options = {
      model: gateway('anthropic/claude'),
      prompt: QUESTION,
      tools: {
        refund: tool({
          inputSchema: jsonSchema(SCHEMA as object),
          execute: () => ({ ok: true }),
        }),
      },
      stopWhen: stepCountIs(2),
      maxRetries: 0,
    };
    const result = streamed
      ? streamText({ ...options, onError() {} })
      : await generateText(options);
    const [first, last] = await result.steps;
    return { args: first!.toolCalls[0]!.input, text: last!.text, tokens: last!.usage.totalTokens! };
  },
};

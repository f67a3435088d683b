import { expect, it } from 'vitest';
import { costOf } from '../../src/engine/results/spend.ts';
import { billedUsage } from '../../src/wire/model/usage.ts';
import { ask, respond } from './calls.ts';

const PRICING = { m: { input: 1e6, output: 0, cachedInput: 1e5, cacheWrite: 2e6 } };
const choices = [{ message: { content: 'a' }, finish_reason: 'stop' }];

// Of 100 tokens, 80 are read from the cache.
it.each([
  ['openai-chat', { choices, usage: { prompt_tokens: 100, prompt_cache_hit_tokens: 80 } }, 28],
  [
    'openai-responses',
    {
      status: 'completed',
      output: [],
      usage: {
        input_tokens: 100,
        input_tokens_details: { cached_tokens: 80, cache_write_tokens: 5 },
      },
    },
    33,
  ],
  [
    'anthropic',
    {
      content: [],
      stop_reason: 'end_turn',
      usage: { input_tokens: 5, cache_read_input_tokens: 80, cache_creation_input_tokens: 15 },
    },
    43,
  ],
  [
    'gemini',
    {
      candidates: [{ finishReason: 'STOP' }],
      usageMetadata: { promptTokenCount: 100, cachedContentTokenCount: 80 },
    },
    28,
  ],
])('prices the cached input of %s', (api, body, cost) => {
  const { answer } = ask(api).readResponse(respond(body)) as any;
  expect(costOf(PRICING, 'm', billedUsage(answer.reply))).toBe(cost);
});

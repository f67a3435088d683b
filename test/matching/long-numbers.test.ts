import { expect, it } from 'vitest';
import { readTraffic } from '../../src/agents/trace/read-traffic.ts';
import { openReplaySession } from '../../src/matching/replay-session.ts';
import { createRedactor } from '../../src/redaction/redactor.ts';
import type { Call, Exchange } from '../../src/types/exchange.ts';
import { readCall } from '../../src/wire/protocols.ts';
import { SETTINGS } from '../gateway/support.ts';

const [ONE, TWO] = ['1790000000000000001', '1790000000000000002'];
const GEMINI = '/v1beta/models/m:generateContent';
const RESULT =
  '{"contents":[{"role":"user","parts":[{"functionResponse":{"name":"f","response":{"id":@}}}]}]}';

function callOf(method: string, path: string, body: string): Call {
  const url = new URL(path, 'http://127.0.0.1:9');
  return readCall({ method, url, contentType: 'application/json', body: Buffer.from(body) }).call;
}

const exchangeOf = (call: Call, answer: object = { kind: 'unanswered' }) =>
  ({ call: JSON.parse(JSON.stringify(call)), answer, startMs: 0 }) as Exchange;

it.each([
  ['POST', GEMINI, RESULT],
  [
    'POST',
    '/v1/messages',
    '{"model":"m","max_tokens":9,"messages":[{"role":"assistant","content":[{"type":"tool_use","id":"a","name":"f","input":{"id":@}}]}]}',
  ],
  ['POST', '/v1/chat/completions', '{"model":"m","messages":[],"seed":@}'],
  ['POST', '/v1/embeddings', '{"model":"m","input":[@]}'],
  ['PUT', '/v1/items', '[@]'],
])('the last digit of a long number counts in %s %s', (method, path, body) => {
  const withNumber = (digits: string) => callOf(method, path, body.replace('@', digits));
  const find = (recorded: Call, digits: string) =>
    openReplaySession([exchangeOf(recorded)], SETTINGS, createRedactor(SETTINGS, {})).find(
      withNumber(digits),
    );
  expect(find(withNumber(ONE), ONE).kind).toBe('hit');
  const missed = find(withNumber(ONE), TWO);
  expect(missed.kind).toBe('miss');
  expect(JSON.stringify(missed)).toContain(TWO);
  expect(JSON.stringify(missed)).not.toContain('number:');

  // The first release kept the rounded number, and no address.
  const { address: _address, ...older } = withNumber(String(Number(ONE)));
  expect(find(older, ONE).kind).toBe('hit');
});

it("gives checks a result's long number as its digits", () => {
  const parts = [{ type: 'toolCall', name: 'f', args: {} }];
  const reply = { kind: 'reply', reply: { parts, finishReason: 'stop', usage: null } };
  const exchanges = [
    exchangeOf(callOf('POST', GEMINI, '{"contents":[]}'), reply),
    exchangeOf(callOf('POST', GEMINI, RESULT.replace('@', ONE))),
  ];
  expect(readTraffic([exchanges])?.turns[0].toolCalls?.[0].result).toEqual({ id: ONE });
});

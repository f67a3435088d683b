import { expect, it } from 'vitest';
import { renderCassette } from '../../src/report/transcript.ts';

const text = (words: string) => ({ type: 'text', text: words });
const user = (words: string) => ({ role: 'user', parts: [text(words)] });
const turn = (messages: any[], parts: any[], system = 'Be brief.') => ({
  call: {
    kind: 'model',
    api: 'openai-chat',
    model: 'gpt-4o',
    system: [text(system)],
    tools: [{ name: 'search_kb' }],
    messages,
    params: {},
  },
  answer: {
    kind: 'reply',
    reply: { parts, finishReason: 'stop', usage: { input: 90, output: 10 } },
  },
  startMs: 0,
  latencyMs: 1200,
});
const show = (...trials: { turns: any[]; judgeTurns?: any[] }[]) =>
  renderCassette(
    {
      contract: 'Refunds',
      trials: trials.map(({ turns, judgeTurns = [] }, index) => ({
        index,
        id: 'r',
        recordedAt: '2026-03-07T12:00:00.000Z',
        tracks: { agent: turns, judge: judgeTurns },
      })),
    },
    { color: false },
  );

it('shows a tool loop as one conversation, saying nothing twice', () => {
  const call = { type: 'toolCall', id: 'c1', name: 'search_kb', args: { query: 'refund' } };
  const result = { role: 'tool', parts: [{ type: 'toolResult', id: 'c1', content: '30 days' }] };
  const turns = [
    turn([user('Refund?')], [{ type: 'reasoning', text: 'Look it up.' }, call]),
    turn(
      [user('Refund?'), { role: 'assistant', parts: [call] }, result],
      [text('Yes.\nIn 30 days.')],
    ),
  ];
  expect(show({ turns })).toBe(`Refunds: 1 recorded trial

Trial 1, recorded 2026-03-07 12:00 UTC
  Turn 1 (gpt-4o, 100 tokens, 1.2s)
    system    Be brief.
    tools     search_kb
    user      Refund?
    thinking  Look it up.
    calls     search_kb {"query":"refund"}
  Turn 2 (gpt-4o, 100 tokens, 1.2s)
    result    search_kb: 30 days
    assistant Yes.
              In 30 days.`);
});

it('repeats the input in each trial, and the system prompt only when it changes', () => {
  const asking = (system?: string) => ({
    turns: [turn([user('Refund?')], [text('Yes.')], system)],
  });
  const output = show(asking(), asking(), asking('Be kind.'));
  expect(output.match(/Be \w+\.|Refund\?/g)).toEqual([
    'Be brief.',
    'Refund?',
    'Refund?',
    'Be kind.',
    'Refund?',
  ]);
});

it('shows other endpoints, refused requests, time-outs and the judge', () => {
  const http = (status: number, json: unknown) => ({ kind: 'http', status, body: { json } });
  const embed = { kind: 'provider', method: 'POST', path: '/embeddings', body: { text: 'refund' } };
  const base = turn([user('Hi')], []);
  const output = show({
    turns: [
      { ...base, call: embed, answer: http(200, Array(5000).fill(0.5)) },
      { ...base, answer: http(400, 'too long') },
      { ...base, answer: { kind: 'unanswered', timeoutMs: 30_000 } },
    ],
    judgeTurns: [turn([user('Was it kind?')], [text('pass')])],
  });
  expect(output).toMatch(
    /POST \/embeddings[^]*HTTP 400 "too long"[^]*after 30s[^]*Judge 1[^]*kind\?/,
  );
  expect(output.length).toBeLessThan(1000);
});

it("keeps a model's text from commanding the terminal or the runner", () => {
  const output = show({ turns: [turn([user('Hi')], [text('\u001B[2Jok\n::error::x')])] });
  expect(output).toMatch(/assistant ok\n +: :error::x$/);
});

it.each(['Be kind.\n'.repeat(40), 'Be kind. '.repeat(400)])(
  'folds a long prompt, unless asked',
  (start) => {
    const agent: any[] = [turn([user('Hi')], [text('Hello')], `${start}The end.`)];
    const cassette = {
      contract: 'c',
      trials: [{ index: 0, id: 'r', recordedAt: '', tracks: { agent } }],
    };
    const folded = renderCassette(cassette, { color: false });
    expect(folded).toMatch(/Be kind[^]*characters in all: --full shows them/);
    expect(folded).not.toContain('The end.');
    expect(renderCassette(cassette, { color: false, full: true })).toContain('The end.');
  },
);

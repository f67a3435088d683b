import { createRedactor } from '../../src/redaction/redactor.ts';
import { openReplaySession } from '../../src/matching/replay-session.ts';
import type { CassetteSettings } from '../../src/types/contract.ts';
import type { Call, Message, ModelRequest, Part, Exchange } from '../../src/types/exchange.ts';

export const text = (words: string): Part => ({ type: 'text', text: words });
export const user = (words: string): Message => ({ role: 'user', parts: [text(words)] });
export const assistant = (...parts: Part[]): Message => ({ role: 'assistant', parts });
export const toolCall = (name: string, args: any, id = 'call_1'): Part => ({
  type: 'toolCall',
  id,
  name,
  args,
});
export const toolResult = (content: any, id = 'call_1'): Message => ({
  role: 'tool',
  parts: [{ type: 'toolResult', id, content }],
});

export function request(
  messages: string | Message[],
  more: Partial<ModelRequest> = {},
): ModelRequest {
  return {
    kind: 'model',
    api: 'openai-chat',
    model: 'model-a',
    system: [],
    tools: [],
    messages: typeof messages === 'string' ? [user(messages)] : messages,
    params: {},
    ...more,
  };
}

export function turn(call: Call, answer: string | Part[] = 'ok', startMs = 0): Exchange {
  const parts = typeof answer === 'string' ? [text(answer)] : answer;
  const reply = { parts, finishReason: 'stop', usage: { input: 10, output: 2 } };
  return { call, answer: { kind: 'reply', reply }, startMs, latencyMs: 5 };
}

export const settings = (more: Partial<CassetteSettings> = {}): CassetteSettings => ({
  match: 'strict',
  ignore: [],
  redact: [],
  maxAgeMs: null,
  ...more,
});

export const pattern = ({ source, flags }: RegExp) => ({ source, flags });

export const ignoring = (what: 'dates' | 'uuids' | RegExp, systemOnly = false) => ({
  ignore: [{ pattern: typeof what === 'string' ? what : pattern(what), systemOnly }],
});

/** A tape over `recorded`, with helpers that unwrap a hit or a miss and throw on the other. */
export function play(recorded: Exchange[], more: Partial<CassetteSettings> = {}, env = {}) {
  const tape = openReplaySession(recorded, settings(more), createRedactor(settings(more), env));
  return {
    ...tape,
    hit(call: Call) {
      const found = tape.find(call);
      if (found.kind === 'miss') throw new Error(`missed: ${JSON.stringify(found.miss)}`);
      return (found.exchange.answer as any).reply?.parts as Part[];
    },
    miss(call: Call) {
      const found = tape.find(call);
      if (found.kind === 'hit') throw new Error('hit');
      return found.miss!;
    },
  };
}

/** The turns as a live trial would store them. */
export function record(turns: Exchange[], more: Partial<CassetteSettings> = {}, env = {}) {
  const tape = play([], more, env);
  for (const live of turns) tape.record(live);
  return tape.recording();
}

export const trial = (turns: Exchange[], index = 0, judge: Exchange[] = []) => ({
  index,
  id: `recording-${index}`,
  recordedAt: '2026-03-14T09:30:00.000Z',
  tracks: { agent: turns, ...(judge.length > 0 && { judge }) },
});

/** A tool loop in which each request holds all that came before. */
export function conversation(length: number, topic = 'trains', more: Partial<ModelRequest> = {}) {
  const messages = [user(`Tell me about ${topic}`)];
  return Array.from({ length }, (_, step) => {
    const call = toolCall('search', { query: `${topic} ${step}` }, `call_${step}`);
    const next = turn(request(structuredClone(messages), more), [call], step);
    messages.push(assistant(call), toolResult(`page ${step} on ${topic}`, `call_${step}`));
    return next;
  });
}

import { once } from 'node:events';
import * as fc from 'fast-check';
import { afterEach, describe, expect, it, vi } from 'vitest';
import { TimeSpans } from '../../src/gateway/trial/trial-clock.ts';
import type { Exchange } from '../../src/types/exchange.ts';
import { startServer } from '../support/server.ts';
import {
  ask,
  chatEvent,
  echo,
  openai,
  openGateway,
  question,
  record,
  replayOf,
  startEvents,
} from './support.ts';

const MINUTE = 60_000;
const minutes = (ms: number) => Math.floor(ms / MINUTE);

const timed = (turns: Exchange[], ...spans: [start: number, length: number][]) =>
  turns.map((turn, at) => ({
    ...turn,
    startMs: spans[at][0] * MINUTE,
    latencyMs: spans[at][1] * MINUTE,
  }));

const realNow = performance.now.bind(performance);

/** Lets time pass for the trial's clock, without waiting for it. */
function skip(ms: number) {
  const ahead = performance.now() - realNow() + ms;
  vi.spyOn(performance, 'now').mockImplementation(() => realNow() + ahead + 1);
}

afterEach(() => vi.restoreAllMocks());

/** A provider that takes a call and then says nothing more. */
async function startHangingServer(stream = false) {
  const { promise: called, resolve } = Promise.withResolvers<void>();
  const server = await startServer((_request, response) => {
    if (stream) {
      startEvents(response);
      response.write(chatEvent('Hel'));
    }
    resolve();
  });
  return { ...server, called };
}

describe("the trial's clock", () => {
  it('adds the recorded time of replayed turns, overlaps once', async () => {
    const { url, recorded } = await record('a', 'b', 'c');
    const gateway = replayOf(timed(recorded, [0, 3], [1, 3], [9, 2]), { timeoutMs: 60 * MINUTE });
    for (const text of ['b', 'c', 'a']) await ask(gateway, url, text);
    expect(minutes(gateway.elapsed())).toBe(6);
    await gateway.close();
  });

  it('places a live turn after the replayed one that it followed', async () => {
    const { recorded } = await record('a');
    await using server = await startServer(echo);
    const gateway = openGateway({ recorded: timed(recorded, [5, 1]), timeoutMs: 60 * MINUTE });
    for (const text of ['a', 'b']) await ask(gateway, server.url, text);
    const { recording } = await gateway.close();
    expect(recording!.map(({ startMs }) => minutes(startMs))).toEqual([5, 6]);
  });

  it('reads the same on replay after a live turn that was slower than the one it replaced', async () => {
    const { recorded } = await record('a', 'b');
    await using server = await startServer((request) => {
      skip(3 * MINUTE);
      return echo(request);
    });
    const run = async (turns: Exchange[]) => {
      const gateway = openGateway({ recorded: turns, timeoutMs: 60 * MINUTE });
      for (const text of ['changed', 'b']) await ask(gateway, server.url, text);
      return { elapsed: minutes(gateway.elapsed()), ...(await gateway.close()) };
    };
    const mixed = await run(timed(recorded, [0, 1], [1, 1]));
    expect([mixed.elapsed, (await run(mixed.recording!)).elapsed]).toEqual([4, 4]);
    expect(server.requests).toHaveLength(1);
  });

  it('counts any spans as their union does', async () => {
    const span = fc.tuple(fc.nat(60), fc.nat(12));
    await fc.assert(
      fc.property(fc.array(span), fc.nat(70), (list, moment) => {
        const spans = new TimeSpans();
        const ticks = new Set<number>();
        for (const [from, length] of list) {
          spans.add(from, from + length);
          for (let tick = from; tick < from + length; tick++) ticks.add(tick);
        }
        expect(spans.total).toBe(ticks.size);
        expect(spans.after(moment)).toBe([...ticks].filter((tick) => tick >= moment).length);
      }),
      { seed: 1 },
    );
  });

  it('leaves no timer behind', async () => {
    vi.useFakeTimers();
    try {
      const gateway = openGateway();
      expect(vi.getTimerCount()).toBe(1);
      await gateway.close();
      expect([gateway.timedOut(), vi.getTimerCount()]).toEqual([false, 0]);
    } finally {
      vi.useRealTimers();
    }
  });
});

describe("an agent's own time-out", () => {
  it('is an error when the provider stalls in the middle of a stream', async () => {
    await using server = await startHangingServer(true);
    const gateway = openGateway();
    const request = { ...question('hi'), stream: true as const };
    for await (const _chunk of await openai(gateway, server.url).chat.completions.create(request)) {
      skip(10_000);
      break;
    }
    expect(await gateway.close()).toMatchObject({
      outcome: { kind: 'error', reason: expect.stringContaining('stopped waiting') },
      recording: null,
    });
  });
});

describe('the time-out', () => {
  it("ends a trial that makes no call, as the agent's own doing", async () => {
    const gateway = openGateway({ timeoutMs: 20 });
    await once(gateway.signal, 'abort');
    expect(gateway.timedOut()).toBe(true);
    expect(await gateway.close()).toMatchObject({ outcome: { kind: 'done' }, recording: null });
  });

  it('runs on recorded time too', async () => {
    const { url, recorded } = await record('a', 'b');
    const gateway = replayOf(timed(recorded, [0, 3], [3, 3]), { timeoutMs: 5 * MINUTE });
    expect(await ask(gateway, url, 'a')).toBe('re: a');
    expect(await ask(gateway, url, 'b')).toContain('timed out');
    expect(gateway.timedOut()).toBe(true);
  });

  async function recordTimeOut() {
    await using server = await startHangingServer();
    const gateway = openGateway({ timeoutMs: 10 * MINUTE });
    skip(8 * MINUTE);
    const answer = ask(gateway, server.url);
    await server.called;
    skip(2 * MINUTE);
    expect(gateway.timedOut()).toBe(true);
    expect(await answer).toContain('timed out');
    return { url: server.url, ...(await gateway.close()) };
  }

  it('records the call under way, and times out there again at once', async () => {
    const { url, outcome, recording } = await recordTimeOut();
    expect(outcome).toEqual({ kind: 'done' });
    expect(recording).toMatchObject([{ answer: { kind: 'unanswered', timeoutMs: 10 * MINUTE } }]);

    const gateway = openGateway({ recorded: recording!, timeoutMs: 10 * MINUTE });
    await ask(gateway, url);
    expect([gateway.timedOut(), minutes(gateway.elapsed())]).toEqual([true, 10]);
    expect(await gateway.close()).toMatchObject({ outcome: { kind: 'done' }, recording: null });
  });

  it('asks that call again once it has been raised, and keeps only the answer', async () => {
    const { recording } = await recordTimeOut();
    await using server = await startServer(echo);
    const gateway = openGateway({ recorded: recording!, timeoutMs: 20 * MINUTE });
    expect(await ask(gateway, server.url)).toBe('re: hi');
    const result = await gateway.close();
    expect(result.miss!.changes).toEqual([{ path: 'timeout', expected: '10m', actual: '20m' }]);
    expect(result.recording).toMatchObject([{ answer: { kind: 'reply' } }]);
  });

  it.each([false, true])(
    'is an error when one call took most of it (streamed: %s)',
    async (stream) => {
      await using server = await startHangingServer(stream);
      const gateway = openGateway({ timeoutMs: 10 * MINUTE });
      skip(4 * MINUTE);
      const answer = openai(gateway, server.url)
        .chat.completions.create({ ...question('hi'), stream })
        .catch(() => null);
      await (stream ? answer : server.called);
      skip(6 * MINUTE);
      gateway.timedOut();
      await answer;
      expect(await gateway.close()).toMatchObject({
        outcome: { kind: 'error', reason: expect.stringContaining('raise `timeout`') },
        recording: null,
      });
    },
  );

  it('is an error when the agent had finished, and only a stream that it left hangs', async () => {
    await using server = await startHangingServer(true);
    const gateway = openGateway({ timeoutMs: 10 * MINUTE });
    skip(8 * MINUTE);
    await openai(gateway, server.url).chat.completions.create({ ...question('hi'), stream: true });
    const closed = gateway.close();
    skip(2 * MINUTE);
    gateway.timedOut();
    expect(await closed).toMatchObject({ outcome: { kind: 'error' }, recording: null });
  });
});

import { describe, expect, it } from 'vitest';
import {
  DEFAULT_PATIENCE,
  planRetries,
  retryAfterMs,
} from '../../src/gateway/upstream/retry-policy.ts';
import type { Upstream } from '../../src/gateway/upstream/upstream.ts';
import { stopTime } from '../support/fake-time.ts';
import { startServer } from '../support/server.ts';
import { ask, echo, KEY, openGateway, quickUpstream, record, refuse } from './support.ts';

async function runTrial(upstream: Upstream, url: string, content = 'hi', options = {}) {
  const gateway = openGateway({ upstream, ...options });
  const answer = await ask(gateway, url, content);
  return { answer, ...(await gateway.close()) };
}

const errorWith = (text: string) => ({ kind: 'error', reason: expect.stringContaining(text) });

describe('a rate limit', () => {
  it('is waited out, off the clock, whatever its body', async () => {
    stopTime();
    await using server = await startServer((request, response) => {
      if (request.index === 2) return echo(request);
      response.writeHead(429, { 'retry-after': '1' }).end('slow down');
    });
    const waits: number[] = [];
    const upstream = quickUpstream({ onWait: (ms) => waits.push(ms) });
    const result = await runTrial(upstream, server.url, 'hi', { timeoutMs: 1900 });
    expect(waits).toEqual([1000, 1000]);
    expect(result).toMatchObject({ answer: 're: hi', outcome: { kind: 'done' } });
    expect(result.recording).toHaveLength(1);
  });

  it('holds back the other trials too', async () => {
    const arrivals: number[] = [];
    await using server = await startServer((request, response) => {
      arrivals.push(performance.now());
      if (request.index > 0) return echo(request);
      refuse(response, 429, { message: 'slow down' }, { 'retry-after-ms': '300' });
    });
    const waiting = Promise.withResolvers<unknown>();
    const upstream = quickUpstream({ onWait: waiting.resolve });
    const first = runTrial(upstream, server.url);
    await waiting.promise;
    await Promise.all([first, ...Array.from({ length: 7 }, () => runTrial(upstream, server.url))]);
    expect(arrivals).toHaveLength(9);
    expect(arrivals[1] - arrivals[0]).toBeGreaterThanOrEqual(300);
  });

  it("follows the hint in Gemini's body", async () => {
    await using server = await startServer((request, response) => {
      if (request.index > 0)
        return { candidates: [{ content: { parts: [{ text: 'ok' }] }, finishReason: 'STOP' }] };
      const details = [
        { '@type': 'type.googleapis.com/google.rpc.RetryInfo', retryDelay: '0.05s' },
      ];
      refuse(response, 429, { code: 429, status: 'RESOURCE_EXHAUSTED', message: 'busy', details });
    });
    const waits: number[] = [];
    const gateway = openGateway({ upstream: quickUpstream({ onWait: (ms) => waits.push(ms) }) });
    await gateway.fetch(`${server.url}/v1beta/models/g:generateContent`, {
      method: 'POST',
      headers: { 'content-type': 'application/json' },
      body: JSON.stringify({ contents: [{ parts: [{ text: 'hi' }] }] }),
    });
    expect((await gateway.close()).outcome).toEqual({ kind: 'done' });
    expect(waits).toEqual([50]);
  });

  it('is an error if it never ends, and the SDK adds no retries', async () => {
    await using server = await startServer((_request, response) =>
      refuse(response, 429, { message: 'slow down' }),
    );
    const { outcome } = await runTrial(quickUpstream(), server.url);
    expect(outcome).toEqual(errorWith('rate limit'));
    expect(server.requests).toHaveLength(9);
  });

  it('halts at once when it asks for longer than a run can wait', async () => {
    await using server = await startServer((_request, response) =>
      refuse(response, 429, { message: 'slow down' }, { 'retry-after': '3600' }),
    );
    const upstream = quickUpstream();
    await runTrial(upstream, server.url);
    expect(upstream.halted()).toContain('a wait of 60m');
    expect(server.requests).toHaveLength(1);
  });

  it('is cut short when the run is stopped', async () => {
    await using server = await startServer((_request, response) =>
      refuse(response, 429, { message: 'slow down' }, { 'retry-after': '100' }),
    );
    const run = new AbortController();
    const upstream = quickUpstream({ onWait: () => setImmediate(() => run.abort()) });
    const { outcome } = await runTrial(upstream, server.url, 'hi', { signal: run.signal });
    expect(outcome).toEqual(errorWith('stopped'));
  });

  it.each([
    [{ 'retry-after-ms': '250', 'retry-after': '9' }, 250],
    [{ 'retry-after-ms': 'soon', 'retry-after': '1.5' }, 1500],
    [{ 'retry-after': 'Thu, 01 Jan 2026 00:00:30 GMT' }, 30_000],
    [{ 'retry-after': 'Wed, 31 Dec 2025 00:00:00 GMT' }, 0],
    [{ 'retry-after': 'later' }, undefined],
    [{}, undefined],
  ])('reads %o as %s ms', (headers, ms) => {
    expect(retryAfterMs(new Headers(headers), Date.UTC(2026, 0, 1))).toBe(ms);
  });

  it.each([
    ['outage', false, 4, 7500],
    ['rate-limit', false, 8, 95_500],
    ['rate-limit', true, 30, 15_000],
  ] as const)(
    'plans for %s, others being answered: %s, %i retries in %i ms',
    (kind, moving, count, ms) => {
      const nextWait = planRetries(DEFAULT_PATIENCE);
      const waits: number[] = [];
      for (let wait; (wait = nextWait({ kind, message: '' }, moving ? waits.length : 0)) !== null;)
        waits.push(wait);
      expect([waits.length, waits.reduce((sum, wait) => sum + wait)]).toEqual([count, ms]);
    },
  );
});

describe('an outage', () => {
  it('is not seen by the agent when a retry gets through', async () => {
    await using server = await startServer((request, response) => {
      if (request.index === 0) return refuse(response, 503, { message: 'busy' });
      if (request.index === 1) return void response.socket!.resetAndDestroy();
      if (request.index === 2) return { error: { message: 'upstream failed', code: 502 } };
      if (request.index === 4) return echo(request);
      response.writeHead(200, { 'content-length': 999 }).write('{"id"', () => response.destroy());
    });
    const { answer, recording } = await runTrial(quickUpstream(), server.url);
    expect(answer).toBe('re: hi');
    expect(recording).toHaveLength(1);
  });

  it('is an error once the retries are used up, and loses the turns before it', async () => {
    await using server = await startServer((request, response) =>
      request.index === 0 ? echo(request) : refuse(response, 500, { message: 'oops' }),
    );
    const gateway = openGateway();
    await ask(gateway, server.url, 'one');
    await ask(gateway, server.url, 'two');
    expect(await gateway.close()).toMatchObject({ outcome: errorWith('oops'), recording: null });
    expect(server.requests).toHaveLength(1 + 5);
  });

  it('names the cause when nothing listens', async () => {
    const { url } = await record();
    expect((await runTrial(quickUpstream(), url)).outcome).toEqual(errorWith('ECONNREFUSED'));
  });

  it('halts the provider after three different calls, but not for one bad input', async () => {
    await using server = await startServer((_request, response) =>
      refuse(response, 500, { message: 'oops' }),
    );
    const upstream = quickUpstream();
    for (const content of ['a', 'a', 'a', 'b']) await runTrial(upstream, server.url, content);
    expect(upstream.halted()).toBeNull();
    for (const content of ['c', 'd', 'e']) await runTrial(upstream, server.url, content);
    expect(upstream.halted()).toContain('oops');
    expect(server.requests).toHaveLength(5 * 5);
  });

  it('halts a provider that hangs on every call', async () => {
    const pass = stopTime();
    await using server = await startServer(({ index }) => (index === 2 ? pass(1500) : undefined));
    const upstream = quickUpstream({ patience: { silenceMs: 100 } });
    await Promise.all(
      ['a', 'b', 'c'].map((text) => runTrial(upstream, server.url, text, { timeoutMs: 1500 })),
    );
    expect(upstream.halted()).toContain('no whole answer');
  });

  it("is an error when the agent's own client gives up during the retries", async () => {
    await using server = await startServer((_request, response) =>
      refuse(response, 503, { message: 'busy' }, { 'retry-after': '100' }),
    );
    const caller = new AbortController();
    const gateway = openGateway({ upstream: quickUpstream({ onWait: () => caller.abort() }) });
    await expect(
      gateway.fetch(`${server.url}/v1/models`, { signal: caller.signal }),
    ).rejects.toThrow('abort');
    expect((await gateway.close()).outcome).toEqual(errorWith('stopped waiting'));
  });

  it("is an error when the agent's own client times out on a slow provider", async () => {
    const pass = stopTime();
    await using server = await startServer(() => pass(1500));
    const gateway = openGateway();
    await ask(gateway, server.url, 'hi', { timeout: 1500, maxRetries: 0 });
    expect((await gateway.close()).outcome).toEqual(errorWith('stopped waiting'));
  });

  it('is not assumed when the agent drops the loser of a race', async () => {
    const pass = stopTime();
    const dropped = Promise.withResolvers<void>();
    await using server = await startServer(async ({ path }) => {
      if (path.endsWith('slow')) await dropped.promise;
      return { path };
    });
    const gateway = openGateway();
    const caller = new AbortController();
    const slow = gateway.fetch(`${server.url}/v1/models/slow`, { signal: caller.signal });
    await gateway.fetch(`${server.url}/v1/models/fast`);
    await pass(1100);
    caller.abort();
    await expect(slow).rejects.toThrow('abort');
    dropped.resolve();
    expect((await gateway.close()).recording).toHaveLength(2);
  });
});

describe('a halt', () => {
  it.each([
    [401, { message: `Incorrect API key provided: ${KEY}` }, 'rejected the key'],
    [
      429,
      { message: 'no credit', type: 'insufficient_quota', code: 'insufficient_quota' },
      'quota',
    ],
  ])(
    'follows the first %i, with one message for every trial and no key in it',
    async (status, error, text) => {
      await using server = await startServer((_request, response) =>
        refuse(response, status, error),
      );
      const upstream = quickUpstream();
      for (let trial = 0; trial < 200; trial++) {
        const { outcome, answer } = await runTrial(upstream, server.url, `contract ${trial}`);
        expect(outcome).toEqual({ kind: 'error', reason: upstream.halted() });
        expect(answer).not.toContain(KEY);
      }
      expect(upstream.halted()).toContain(text);
      expect(upstream.halted()).not.toContain(KEY);
      expect(server.requests).toHaveLength(1);
    },
  );

  it('leaves replays, other providers and other keys alone', async () => {
    const { recorded } = await record('one');
    await using server = await startServer((request, response) =>
      request.headers.authorization?.includes(KEY)
        ? refuse(response, 401, { message: 'bad key' })
        : echo(request),
    );
    await using other = await startServer(echo);
    const upstream = quickUpstream();
    await runTrial(upstream, server.url);
    const gateway = openGateway({ upstream, recorded });
    expect(await ask(gateway, server.url, 'one')).toBe('re: one');
    expect(await ask(gateway, other.url, 'two')).toBe('re: two');
    expect(await ask(gateway, server.url, 'three', { apiKey: 'another-made-up-key' })).toBe(
      're: three',
    );
    await gateway.close();
  });
});

describe('an unknown model', () => {
  it('is an error for its own trials, with no retry and no halt', async () => {
    await using server = await startServer((_request, response) =>
      refuse(response, 404, { message: 'no such model', code: 'model_not_found' }),
    );
    const upstream = quickUpstream();
    for (const content of ['a', 'b', 'c', 'd']) {
      expect((await runTrial(upstream, server.url, content)).outcome).toEqual(
        errorWith('no such model'),
      );
    }
    expect([server.requests.length, upstream.halted()]).toEqual([4, null]);
  });
});

describe('spending', () => {
  it('reports each live call, and refuses those that are not admitted', async () => {
    await using server = await startServer(echo);
    const spent: unknown[] = [];
    const upstream = quickUpstream({
      onSpend: (...spend) => spent.push(spend),
      admit: () => (spent.length > 0 ? 'the budget is spent.' : null),
    });
    await runTrial(upstream, server.url);
    const { outcome } = await runTrial(upstream, server.url);
    expect(spent).toEqual([['test-model', { input: 90, output: 10 }]]);
    expect(outcome).toEqual({ kind: 'error', reason: 'the budget is spent.' });
    expect(server.requests).toHaveLength(1);
  });
});

import { describe, expect, it } from 'vitest';
import { startShop } from './shop.ts';

const REFUND = `await call('POST', '/refunds', { order: 1 })`;
const LOOK = `await call('GET', '/orders/1')`;
const ALL = `return [${LOOK}, ${REFUND}, ${LOOK}].join()`;
const THREE = { sample: 3, adaptive: false };

describe('the world of a trial', () => {
  it('sends a write once for all the trials of a first recording, and replays with the service stopped', async () => {
    await using shop = await startShop({ contract: THREE });
    const first = await shop.run(ALL);
    expect(shop.got()).toEqual(['GET /orders/1', 'POST /refunds', 'GET /orders/1']);
    expect(first.services).toMatchObject({ liveCalls: 3, replayedCalls: 6 });
    const stored = shop.cassette();

    await shop.server.close();
    const again = await shop.run(ALL);
    expect(again.trials.map(({ output }) => output)).toEqual(Array(3).fill(first.output));
    expect(again.services).toMatchObject({ liveCalls: 0, replayedCalls: 9 });
    expect(again.spend).toMatchObject({ liveCalls: 0, replayedCalls: 0 });
    expect(shop.cassette()).toBe(stored);
  });

  it('lets a trial go on live after a write that another trial of the run really sent', async () => {
    await using shop = await startShop({ contract: THREE });
    const result = await shop.run(`${REFUND}; return call('GET', '/mine/' + context.trial)`);
    expect(result.verdict).toBe('pass');
    expect(shop.got().sort()).toEqual([
      'GET /mine/0',
      'GET /mine/1',
      'GET /mine/2',
      'POST /refunds',
    ]);
  });

  it('does not when a hook may have put the service back', async () => {
    await using shop = await startShop({
      contract: THREE,
      top: { beforeEach: 'true', concurrency: 1 },
    });
    const result = await shop.run(`${REFUND}; return call('GET', '/mine/' + context.trial)`);
    expect(result.verdict).toBe('stale');
    expect(shop.got()).toEqual(['POST /refunds', 'GET /mine/0']);
  });

  it('gives a read the answer from after the same writes', async () => {
    await using shop = await startShop();
    await shop.run(ALL);
    expect((await shop.run(`${REFUND}; return ${LOOK}`)).output).toContain('"count":2');
    const unwritten = await shop.run(`${LOOK}; return ${LOOK}`);
    expect(unwritten.output).toContain('"count":0');
    expect(unwritten.warnings.join()).toContain('no longer sends POST /refunds');
    expect(shop.got()).toHaveLength(3);
  });

  it('polls live, replays in order, and then repeats the last answer', async () => {
    await using shop = await startShop({
      answer: ({ index }) => (index < 2 ? 'pending' : 'done'),
      contract: THREE,
    });
    const poll = (times: number) =>
      `return [${Array(times).fill(LOOK).join()}].join().replaceAll('"', '')`;
    const first = await shop.run(poll(3));
    expect(first.trials.map(({ output }) => output)).toEqual(Array(3).fill('pending,pending,done'));
    expect((await shop.run(poll(5))).output).toBe('pending,pending,done,done,done');
    expect(shop.got()).toHaveLength(3);
  });

  it("borrows another trial's answers, and keeps them as its own", async () => {
    await using shop = await startShop({ contract: { sample: 2, adaptive: false } });
    await shop.run(`return context.trial === 0 ? ${REFUND} : ${LOOK}`);
    const swapped = await shop.run(`return ${REFUND}`);
    expect(swapped.services).toMatchObject({ liveCalls: 0, replayedCalls: 2 });
    expect(shop.cassette()).not.toContain('/orders/1');
  });

  it('takes writes that overlapped in any order, also once they are stored again', async () => {
    await using shop = await startShop();
    await shop.run(`await Promise.all([call('POST', '/a'), call('POST', '/b')]); return ${LOOK}`);
    await shop.run(
      `await call('GET', '/new'); await call('POST', '/a'); await call('POST', '/b'); return ${LOOK}`,
    );
    const swapped = await shop.run(
      `await call('POST', '/b'); await call('POST', '/a'); return ${LOOK}`,
    );
    expect(swapped.output).toContain('"count":2');
    expect(shop.got()).toHaveLength(4);
  });

  it.each([
    ['a new read after it', `${REFUND}; return call('GET', '/new')`, 'never saw'],
    ['the same write again', `${REFUND}; return ${REFUND}`, 'never saw'],
    ['a new write ahead of it', `await call('POST', '/notes'); return ${REFUND}`, 'not sent twice'],
    [
      'an agent that shrugs the refusal off',
      `${REFUND}; return call('GET', '/new').catch(() => 'ok')`,
      'never saw',
    ],
  ])('is stale, and sends no recorded write, for %s', async (_name, code, reason) => {
    await using shop = await startShop();
    await shop.run(ALL);
    const results = [await shop.run(code), await shop.run(code)];
    expect(results.map(({ verdict }) => verdict)).toEqual(['stale', 'stale']);
    expect(results[0]?.reason).toContain(reason);
    expect(shop.got().slice(3)).toEqual(code.includes('notes') ? ['POST /notes'] : []);
  });

  it('starts again with a disposable service live', async () => {
    await using shop = await startShop({ service: { disposable: true } });
    await shop.run(ALL);
    const code = `${REFUND}; return call('GET', '/new')`;
    expect((await shop.run(code)).verdict).toBe('pass');
    expect((await shop.run(code, { mode: 'replay' })).verdict).toBe('pass');
    expect(shop.got().slice(3)).toEqual(['POST /refunds', 'GET /new']);
  });

  it('does not send a write again after the trial that sent it could not finish', async () => {
    await using shop = await startShop({
      answer: ({ method }, response) => (method === 'GET' ? void response.destroy() : {}),
    });
    const broken = await shop.run(`${REFUND}; return ${LOOK}`);
    expect(broken.verdict).toBe('error');
    expect(broken.reason).toContain('GET /orders/1 to the service orders got no answer');
    expect((await shop.run(`return ${REFUND}`)).verdict).toBe('pass');
    expect(shop.got()).toEqual(['POST /refunds', 'GET /orders/1']);
  });

  it('records a write that the agent did not wait for', async () => {
    await using shop = await startShop();
    const code = `call('POST', '/refunds').catch(() => {}); return 'ok'`;
    await shop.run(code);
    await shop.run(code);
    expect(shop.got()).toEqual(['POST /refunds']);
  });

  it('explains a miss, with the setting that would cover it', async () => {
    await using shop = await startShop();
    const code = `return call('POST', '/refunds', { key: crypto.randomUUID() })`;
    await shop.run(code);
    const missed = await shop.run(code, { mode: 'replay' });
    expect(missed.verdict).toBe('stale');
    expect(missed.divergence).toMatchObject({ service: 'orders', changes: [{ path: 'body.key' }] });
    expect(missed.divergence?.hint).toContain('ignore: [uuids]');
    expect((await shop.run(code, { top: { cassettes: { ignore: ['uuids'] } } })).verdict).toBe(
      'pass',
    );
    expect(shop.got()).toHaveLength(1);
  });

  it('matches only the headers that the service names', async () => {
    await using shop = await startShop({ service: { headers: ['X-Tenant'] } });
    const code = (tenant: string) =>
      `return call('GET', '/', undefined, { 'x-tenant': '${tenant}', 'x-trace': Math.random() })`;
    for (const tenant of ['a', 'a', 'b']) await shop.run(code(tenant));
    expect(shop.server.requests.map(({ headers }) => headers['x-tenant'])).toEqual(['a', 'b']);
  });
});

describe('what may go live', () => {
  it('holds writes back under live: reads, but for those that `reads` lists', async () => {
    await using shop = await startShop({ service: { live: 'reads', reads: ['POST /search'] } });
    const result = await shop.run(`await call('POST', '/search'); ${ALL}`);
    expect(result.reason).toContain('`live: reads` keeps it from the real service');
    expect(shop.got()).toEqual(['POST /search', 'GET /orders/1']);
  });

  it('answers from stand-ins, whose edits count at once', async () => {
    await using shop = await startShop({ service: { live: 'none' } });
    for (const refunded of [true, false]) {
      const answers = [{ when: 'POST /refunds*', status: 201, body: { refunded } }];
      const result = await shop.run(`return ${REFUND}`, { service: { answers } });
      expect(result.output).toBe(JSON.stringify({ refunded }));
      expect(result.services).toMatchObject({ standInCalls: 1, liveCalls: 0 });
    }
    expect(shop.got()).toEqual([]);
  });

  it('records afresh in record mode, but keeps the writes that may not go live', async () => {
    await using shop = await startShop({ contract: THREE });
    await shop.run(ALL);
    await shop.run(ALL, { mode: 'record' });
    expect(shop.got()).toHaveLength(6);
    const reads = await shop.run(ALL, { mode: 'record', service: { live: 'reads' } });
    expect(reads.verdict).toBe('pass');
    expect(shop.got().slice(6)).toEqual(['GET /orders/1']);
  });

  it('sends every call of every trial in live mode, and stores nothing', async () => {
    await using shop = await startShop({ contract: THREE });
    await shop.run(ALL, { mode: 'live' });
    expect(shop.got()).toHaveLength(9);
    expect(shop.cassette).toThrow('ENOENT');
  });
});

import { expect, it } from 'vitest';
import { runEngine } from '../../src/engine/run-suite.ts';
import { startMcp } from '../services/mcp/support.ts';
import { startShop } from '../services/shop.ts';

const REFUND = `const { status } = await fetch(base + '/refunds', { method: 'POST' }); return String(status);`;
const injecting = (...inject: object[]) => ({
  contract: { inject: inject.map((item) => ({ service: 'orders', ...item })) },
});

it('answers in place of the service, and lends that answer to no other trial', async () => {
  await using shop = await startShop();
  const code = `return [await call('POST', '/refunds'), await call('POST', '/refunds'), await call('GET', '/a')].join(' ');`;
  const down = injecting(
    { when: 'POST /refunds*', error: 'down', times: 1 },
    { when: 'GET /a', body: 'planted' },
  );
  for (const mode of ['auto', 'replay'] as const) {
    expect((await shop.run(code, { ...down, mode })).output).toMatch(
      /^\{"error":"down"\} \{.*"count":0\} planted$/,
    );
  }
  expect(shop.got()).toEqual(['POST /refunds']);
  expect(shop.cassette()).not.toMatch(/down|planted/);
  expect((await shop.run(REFUND, injecting({ status: 503 }))).output).toBe('503');
  expect((await shop.run(REFUND)).output).toBe('200');
});

it.each([
  ['fetch', `return fetch(base + '/a').catch((error) => error.cause.code);`],
  [
    'node:http',
    `return new Promise((done) => http.get(base + '/a').on('error', (error) => done(error.code)));`,
  ],
])('drops the connection of %s', async (_client, code) => {
  await using shop = await startShop();
  const { verdict, output } = await shop.run(code, injecting({ disconnect: true }));
  expect([verdict, output, shop.got()]).toEqual(['pass', 'ECONNRESET', []]);
});

it.each([
  [
    `return fetch(base + '/a', { signal: AbortSignal.timeout(50) }).catch((error) => error.name);`,
    'TimeoutError',
  ],
  [
    `return new Promise((done) => http.get(base + '/a', { timeout: 50 }).on('error', () => {}).on('timeout', () => done('late')));`,
    'late',
  ],
  [
    `return Promise.race([call('GET', '/a'), new Promise((done) => setTimeout(done, 50, 'late'))]);`,
    'late',
  ],
])('sends no delayed call that the agent has given up on: %#', async (code, wanted) => {
  await using shop = await startShop();
  const { output } = await shop.run(code, injecting({ delay: '1h' }));
  expect([output, shop.got()]).toEqual([wanted, []]);
});

it('lets a delayed call go on', async () => {
  await using shop = await startShop();
  expect((await shop.run(REFUND, injecting({ delay: '1ms' }))).output).toBe('200');
});

it('says what was sent when it never fired', async () => {
  await using shop = await startShop();
  const { verdict, reason } = await shop.run(
    REFUND,
    injecting({ when: 'POST /refund', status: 503 }),
  );
  expect([verdict, reason]).toEqual([
    'error',
    expect.stringContaining('sent orders POST /refunds'),
  ]);
});

it.each([
  [{ service: 'order', status: 503 }, 'Did you mean "orders"?'],
  [{ when: 'GET /a' }, 'say what happens'],
  [{ disconnect: true, status: 503 }, 'has no answer'],
  [{ status: 503, headers: { 'a b': 'c' } }, 'a mapping of headers'],
])('refuses %j', async (item, words) => {
  await using shop = await startShop();
  await expect(shop.run(REFUND, injecting(item))).rejects.toThrow(words);
});

it('is high drift when a recorded write is no longer sent', async () => {
  await using shop = await startShop();
  await shop.run(`await call('POST', '/refunds'); return 'done';`);
  await runEngine({ cwd: shop.project.dir, env: {}, update: true });
  const { drift } = await shop.report(`return 'done';`);
  expect(drift).toMatchObject([
    { kind: 'replay', severity: 'high', message: expect.stringContaining('POST /refunds') },
  ]);
  await runEngine({ cwd: shop.project.dir, env: {}, update: true });
  expect((await shop.report(`return 'done';`)).drift).toEqual([]);
});

it("breaks an MCP server's tool by its name", async () => {
  await using shop = await startMcp('json', 'modern');
  const code = `
    const { client, call } = await open();
    const said = [await call('refund'), await call('find'), await call('find').catch(() => 'dropped')];
    await client.close();
    return said.join('|');`;
  const inject = [
    { service: 'shop', when: 'refund', error: 'down' },
    { service: 'shop', when: 'find', body: 'planted', times: 1 },
    { service: 'shop', when: 'find', disconnect: true },
  ];
  const { output, trial } = await shop.run(code, {
    contract: { inject, assertions: [{ no_tool_errors: ['refund'] }] },
  });
  expect([output, shop.ran()]).toEqual(['{"error":"down"}|planted|dropped', []]);
  expect(trial?.failures).toMatchObject([{ message: expect.stringContaining('refund gave') }]);
});

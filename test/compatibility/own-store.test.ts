// The samples are `JSON.stringify(cassette)`, as a user's own store got it from the first release:
// calls have no `kind` and no `address`, and their paths are shortened.
import { expect, it } from 'vitest';
import {
  type Cassette,
  createCassetteFetch,
  MemoryCassetteStore,
  parseCassette,
  type SemanticRequest,
} from '../../src/index.ts';
import { exchangeOf } from '../../src/library/store/exchange.ts';
import type { Fetch } from '../../src/types/environment.ts';
import { openGateway } from '../gateway/support.ts';
import { createShelf } from '../library/support.ts';
import { startServer } from '../support/server.ts';
import { sample } from './samples.ts';

const BASE = 'http://127.0.0.1:9';

async function expectAnswers(fetch: Fetch) {
  const body = JSON.stringify({ model: 'm', messages: [{ role: 'user', content: 'Hi' }] });
  const get = async (path: string, init?: RequestInit) => (await fetch(BASE + path, init)).json();
  expect(
    await get('/tenants/a/chat/completions?region=eu', { method: 'POST', body }),
  ).toMatchObject({
    choices: [{ message: { content: 'Hello.' } }],
  });
  expect(await get('/users/1/messages?page_token=page-0002')).toEqual({ answer: 'two messages' });
  expect(await get('/v1/coupon?code=A&for=ada@example.com')).toEqual({ answer: 'ten percent' });
}

const fingerprint = (request: SemanticRequest) => JSON.stringify(request.messages);
const WAYS = [
  ['strict', { match: 'strict' }],
  ['strict', { match: 'loose' }],
  ['fingerprint', { fingerprint }],
] as const;

it.each(WAYS)(
  'replays the %s sample as objects, parsed, and from a file: %o',
  async (name, options) => {
    using shelf = createShelf();
    const text = sample(`own-store/${name}.json`);
    const stores: [Cassette, MemoryCassetteStore | typeof shelf.where.store][] = [
      [JSON.parse(text), new MemoryCassetteStore()],
      [parseCassette(text), new MemoryCassetteStore()],
      [JSON.parse(text), shelf.where.store],
    ];
    for (const [cassette, store] of stores) {
      await store.write(cassette);
      const fetch = await createCassetteFetch({ name, store, mode: 'replay', ...options });
      await expectAnswers(fetch);
      await fetch.finish();
      expect(fetch.turn).toBe(3);
    }
  },
);

it('replays them behind the gateway, and claims no address for them when it records again', async () => {
  await using server = await startServer(() => ({}));
  const { turns } = parseCassette(sample('own-store/strict.json'));
  const gateway = openGateway({ recorded: turns.map((each) => exchangeOf(each).turn) });
  await expectAnswers(gateway.fetch);
  await gateway.fetch(`${server.url}/new`);
  const addresses = (await gateway.close()).recording!.map(({ call }) => call.address);
  expect(addresses.filter((address) => address !== undefined)).toEqual(['/new']);
  expect(addresses).toHaveLength(4);
});

import { describe, expect, it } from 'vitest';
import { createCassetteFetch } from '../../src/index.ts';
import { createRedactor, DUMMY_KEY } from '../../src/redaction/redactor.ts';
import type { Fetch } from '../../src/types/environment.ts';
import { openGateway, openLoopback, replayOf, SETTINGS } from '../gateway/support.ts';
import { createShelf } from '../library/support.ts';
import { chatReply, startServer } from '../support/server.ts';

const KEY = 'made-up-7f3a9c1e5b';
const messages = [{ role: 'user', content: 'Hi' }];
const BODIES: Record<string, object> = {
  CHAT: { model: 'm', messages },
  GEMINI: { contents: [{ role: 'user', parts: [{ text: 'Hi' }] }] },
  EMBED: { model: 'm', input: 'Hi' },
  POST: { input: 'Hi' },
};
/** One reply that every codec can read. */
const REPLY = {
  ...chatReply('Hello.'),
  type: 'message',
  content: [],
  output: [],
  candidates: [{ content: { parts: [{ text: 'Hello.' }] }, finishReason: 'STOP' }],
};

/** `how` is GET or the name of a body, and then any user agent. */
function send(fetch: Fetch, how: string, url: string) {
  const [body = '', agent = 'node'] = how.split(' ');
  const headers = { 'user-agent': agent };
  const posted = { method: 'POST', body: JSON.stringify(BODIES[body]) };
  return fetch(url, { headers, ...(body !== 'GET' && posted) });
}

/** Records one request, and gives the stored text and whether a request at another port replays. */
const FORMS = {
  strict: (how: string, url: string) => inLibrary('strict', how, url),
  loose: (how: string, url: string) => inLibrary('loose', how, url),
  async gateway(how: string, url: string) {
    const gateway = openGateway();
    await send(gateway.fetch, how, url);
    const { recording } = await gateway.close();
    const replays = async (path: string) => {
      const replay = replayOf(recording);
      const { ok } = await send(replay.fetch, how, `http://127.0.0.1:9${path}`);
      await replay.close();
      return ok;
    };
    return { stored: JSON.stringify(recording), replays };
  },
};

async function inLibrary(match: 'strict' | 'loose', how: string, url: string) {
  using shelf = createShelf();
  await send(await createCassetteFetch({ ...shelf.where, match }), how, url);
  const stored = shelf.text();
  const replays = async (path: string) => {
    using again = createShelf();
    again.write('test.json', stored);
    const fetch = await createCassetteFetch({ ...again.where, match, mode: 'replay' });
    return (await send(fetch, how, `http://127.0.0.1:9${path}`)).ok;
  };
  return { stored, replays };
}

const VERTEX = (project: string) => `/v1/projects/${project}/locations/eu/publishers/google`;

describe.each(Object.entries(FORMS))('%s', (_name, record) => {
  it.each([
    ['GET', '/users/1/messages', '/users/2/messages'],
    ['GET', '/coupon?code=A', '/coupon?code=B'],
    ['GET', '/coupon?code=A', '/coupon'],
    ['GET', '/v1/orders', '/v2/orders'],
    ['GET', '/v1/files', '/v2/files'],
    ['GET', '/orders?api-version=1', '/orders?api-version=2'],
    ['GET', '/price?token=ETH', '/price?token=BTC'],
    ['GET', '/cache?key=user-1234', '/cache?key=user-5678'],
    ['GET', '/file?sig=a1b2c3d4e5', '/file?sig=f6a7b8c9d0'],
    ['GET', '/list?page_token=page-0001', '/list?page_token=page-0002'],
    ['GET', '/list?sort_key=name', '/list?sort_key=date'],
    ['GET', '/list?by=a&by=b', '/list?by=b&by=a'],
    ['GET', '/list?by=a&by=a', '/list?by=a'],
    ['POST', '/v1/messages', '/v2/messages'],
    ['POST', '/surveys/1/responses', '/surveys/2/responses'],
    ['POST', '/v1/responses', '/v2/responses'],
    ['CHAT', '/users/1/messages', '/users/2/messages'],
    ['CHAT', '/v1/conversations/1/messages', '/v1/conversations/2/messages'],
    ['CHAT', '/tenants/a/chat/completions', '/tenants/b/chat/completions'],
    ['CHAT', '/v1/chat/completions', '/tenants/b/chat/completions'],
    ['CHAT', '/v1/chat/completions', '/v1/chat/completions?tenant=b'],
    ['EMBED', '/tenants/a/embeddings', '/tenants/b/embeddings'],
    ['GET OpenAI/JS', '/v1/containers/c1/files', '/v1/containers/c2/files'],
    ['GET OpenAI/JS', '/users/1/messages', '/users/2/messages'],
    ['POST OpenAI/JS', '/v1/threads/t1/messages', '/v1/threads/t2/messages'],
  ])('tells %s %s from %s', async (how, recorded, other) => {
    await using server = await startServer(() => REPLY);
    const { replays } = await record(how, server.url + recorded);
    expect(await replays(recorded)).toBe(true);
    expect(await replays(other)).toBe(false);
  });

  it.each([
    ['GET', '/list?a=1&b=2', '/list?b=2&a=1'],
    ['CHAT', '/v1/chat/completions', '/chat/completions'],
    ['CHAT', '/v1/chat/completions', '/proxy/team/v1/chat/completions'],
    ['CHAT', '/v1/messages?beta=true', '/anthropic/v1/messages'],
    ['CHAT OpenAI/Python', '/v1/chat/completions', '/serving-endpoints/chat/completions'],
    ['CHAT', '/openai/deployments/m/chat/completions?api-version=1', '/v1/chat/completions'],
    ['EMBED', '/api/paas/v4/embeddings', '/v1/embeddings'],
    [
      'POST',
      '/openai/deployments/e/embeddings?api-version=1',
      '/eu/openai/deployments/e/embeddings',
    ],
    [
      'GEMINI',
      `${VERTEX('a')}/models/g:generateContent`,
      `${VERTEX('b')}/models/g:generateContent`,
    ],
    ['GEMINI', '/v1beta/models/g:generateContent', '/v1/models/g:streamGenerateContent?alt=sse'],
    ['POST', `${VERTEX('a')}/models/e:predict`, `${VERTEX('b')}/models/e:predict`],
    ['GET OpenAI/JS', '/v1/files', '/proxy/files'],
    ['GET', '/v1/responses/resp_1', '/proxy/v1/responses/resp_1'],
  ])('replays %s %s at %s', async (how, recorded, other) => {
    await using server = await startServer(() => REPLY);
    expect(await (await record(how, server.url + recorded)).replays(other)).toBe(true);
  });

  it.each([
    ['GEMINI', '/v1beta/models/g:generateContent?key=', KEY],
    ['POST', '/v1beta/models/e:embedContent?key=', KEY],
    ['CHAT', '/api/v1/chat/completions?code=', KEY],
    ['GET', '/weather?api_key=', KEY],
    ['GET', '/weather?access_token=', KEY],
    ['GET', '/maps?key=', `AIza${'Sy0123456789'.repeat(3).slice(1)}`],
  ])('stores no key of %s %s, and replays without it', async (how, path, key) => {
    await using server = await startServer(() => REPLY);
    const { stored, replays } = await record(how, server.url + path + key);
    expect(stored).not.toContain(key);
    for (const instead of ['', 'undefined', DUMMY_KEY])
      expect(await replays(path + instead)).toBe(true);
  });

  it.each(['key', 'token', 'sig', 'code', 'app_key'])('stores no value of %s', async (name) => {
    await using server = await startServer(() => REPLY);
    expect((await record('GET', `${server.url}/own?${name}=${KEY}`)).stored).not.toContain(KEY);
  });
});

it("replays without the key that a variable held, at the agent's own service", async () => {
  await using server = await startServer(() => REPLY);
  const gateway = openGateway({ redactor: createRedactor(SETTINGS, { MAPS_KEY: KEY }) });
  await gateway.fetch(`${server.url}/maps?key=${KEY}&q=Oslo`);
  const { recording } = await gateway.close();
  expect(JSON.stringify(recording)).not.toContain(KEY);
  expect((await replayOf(recording).fetch(`${server.url}/maps?key=&q=Oslo`)).ok).toBe(true);
  expect((await replayOf(recording).fetch(`${server.url}/maps?key=&q=Rome`)).ok).toBe(false);
});

it.each([
  ['CHAT', '/chat/completions', '/tenants/b/chat/completions'],
  ['GET', '/users/1/messages', '/users/2/messages'],
])('leaves out the base URL of a mount, and no more: %s %s', async (how, path, other) => {
  await using server = await startServer(() => REPLY);
  const loopback = await openLoopback();
  const through = async (gateway: { fetch: Fetch }, base: string, below: string) =>
    (await send(fetch, how, loopback.mount(server.url + base, gateway.fetch).url + below)).ok;
  const gateway = openGateway();
  await through(gateway, '/team/proxy?route=eu', path);
  const { recording } = await gateway.close();
  expect(await through(replayOf(recording), '/v1', path)).toBe(true);
  expect(await through(replayOf(recording), '/v1', other)).toBe(false);
});

it("sees a changed email in another endpoint's body under strict, though none is stored", async () => {
  using shelf = createShelf();
  const post = async (input: string) => {
    const live: Fetch = async () => Response.json({});
    const fetch = await createCassetteFetch({ ...shelf.where, match: 'strict', fetch: live });
    const body = JSON.stringify({ model: 'm', input });
    return (await fetch('http://127.0.0.1:9/v1/embeddings', { method: 'POST', body })).ok;
  };
  await post('ada@example.com');
  expect(await post('ada@example.com')).toBe(true);
  expect(await post('bo@example.com')).toBe(false);
});

import { describe, expect, it } from 'vitest';
import { startServer } from '../support/server.ts';
import { type Answering, startShop } from './shop.ts';

const TOKEN = 'tok-4f8a9b2c7d1e6f30';
const NODE_HTTP = (url: string) => `
  return new Promise((resolve, reject) => {
    const url = ${url};
    (url.startsWith('https') ? https : http).request(url, { method: 'POST', timeout: 5000 }, async (response) => {
      resolve(response.statusCode + ' ' + (await response.toArray()).join(''));
    }).on('error', reject).end('{"order":1}');
  });`;

/** Records, stops the service and replays. Gives what the agent said both times. */
async function roundTrip(shop: Awaited<ReturnType<typeof startShop>>, code: string) {
  const live = await shop.run(code);
  await shop.server.close();
  const replayed = await shop.run(code, { mode: 'replay' });
  expect([live.verdict, replayed.verdict], `${replayed.reason} ${live.trials[0]?.error}`).toEqual([
    'pass',
    'pass',
  ]);
  expect(replayed.output).toBe(live.output);
  return live.output;
}

const moving: Answering = ({ path, headers }, response) => {
  const self = `http://${headers.host}/api`;
  if (path === '/api/old') return void response.writeHead(303, { location: `${self}/list` }).end();
  response.setHeader('link', `<${self}/list?page=2>; rel="next"`);
  return { path, next: `${self}/list?page=3` };
};
const FOLLOW = `
  const first = await fetch(base + '/old', { method: 'POST', body: 'x' });
  const second = await fetch(/<(.*)>/.exec(first.headers.get('link'))[1]);
  const page = await first.json();
  const third = await fetch(page.next);
  const paths = [page.path, (await second.json()).path, (await third.json()).path].join();`;

describe('HTTP services', () => {
  it('catches node:http by origin', async () => {
    await using shop = await startShop();
    expect(await roundTrip(shop, NODE_HTTP(`base + '/refunds'`))).toContain('200 {"method":"POST"');
    expect(shop.server.requests[0]?.body).toBe('{"order":1}');
  });

  it('catches node:https, with no connection made', async () => {
    const answers = [{ when: 'POST /refunds', status: 201, body: 'made' }];
    await using shop = await startShop({ service: { url: 'https://orders.invalid', answers } });
    expect((await shop.run(NODE_HTTP(`'https://orders.invalid/refunds'`))).output).toBe('201 made');
  });

  it('keeps a 500, its headers, bytes and long numbers, and no cookie', async () => {
    await using shop = await startShop({
      answer({ path }, response) {
        if (path === '/file') return void response.end(Buffer.from([0, 255, 1]));
        const headers = {
          'content-type': 'application/json',
          'retry-after': '7',
          'set-cookie': 'sid=abc',
          'x-auth-token': 'abc',
        };
        response.writeHead(500, headers).end('{"id":12345678901234567891,"price":1.50}');
      },
    });
    const output = await roundTrip(
      shop,
      `
      const down = await fetch(base + '/down');
      const file = Buffer.from(await (await fetch(base + '/file')).arrayBuffer());
      return [down.status, down.headers.get('retry-after'), await down.text(), file.toString('hex')].join(' ');`,
    );
    expect(output).toBe('500 7 {"id":12345678901234567891,"price":1.50} 00ff01');
    expect(shop.cassette()).not.toMatch(/cookie|x-auth|"abc|=abc/);
  });

  it.each(['module', 'command'])(
    'keeps redirects and pages behind the gateway for a %s, with the url unset on replay',
    async (kind) => {
      await using shop = await startShop({
        answer: moving,
        service: { url: '${REAL}/api', env: 'ORDERS_URL' },
      });
      shop.project.write(
        'run.mjs',
        `const base = process.env.ORDERS_URL; ${FOLLOW} console.log(paths);`,
      );
      const top =
        kind === 'module'
          ? {}
          : { agent: 'command', agentConfig: { command: [process.execPath, 'run.mjs'] } };
      const live = await shop.run(`${FOLLOW} return paths`, {
        top,
        env: { REAL: shop.server.url },
      });
      expect(live.output).toBe('/api/list,/api/list?page=2,/api/list?page=3');
      expect((await shop.run(`${FOLLOW} return paths`, { top })).output).toBe(live.output);
      expect(shop.got()).toHaveLength(4);
      expect(shop.cassette()).not.toContain('127.0.0.1');
    },
  );

  it('stores no token, and fetches a real one when a call has to go live', async () => {
    await using shop = await startShop({
      answer: ({ path, headers }) =>
        path === '/oauth'
          ? { access_token: TOKEN }
          : { allowed: headers.authorization === `Bearer ${TOKEN}` },
    });
    const code = (path: string) => `
      const body = new URLSearchParams({ grant_type: 'client_credentials', client_secret: 'cs-9d8e7f6a5b4c' });
      kept ??= (await (await fetch(base + '/oauth', { method: 'POST', body })).json()).access_token;
      return call('GET', '${path}', undefined, { authorization: 'Bearer ' + kept });`;
    await shop.run(code('/a'));
    expect((await shop.run(code('/a'))).services?.liveCalls).toBe(0);
    expect((await shop.run(code('/b'))).output).toBe('{"allowed":true}');
    expect(shop.got()).toEqual(['POST /oauth', 'GET /a', 'POST /oauth', 'GET /b']);
    expect(shop.cassette()).not.toMatch(/tok-4f|cs-9d|dummy/);
  });

  it("restores the input's redacted values, and does not answer for another person", async () => {
    await using shop = await startShop({
      answer: () => ({ owner: 'ada@mail.test', agent: 'bo@mail.test' }),
      top: { cassettes: { redact: ['emails'] } },
      contract: { input: 'I am ada@mail.test' },
    });
    const code = (email: string) => `
      const { owner, agent } = JSON.parse(await call('GET', '/users/' + encodeURIComponent('${email}')));
      return String([input.endsWith(owner), agent.includes('@')]);`;
    expect(await roundTrip(shop, code('ada@mail.test'))).toBe('true,true');
    expect(shop.cassette()).not.toContain('mail.test');
    expect((await shop.run(code('cy@mail.test'), { mode: 'replay' })).verdict).toBe('stale');
  });

  it.each([
    ['a large answer', `return call('GET', '/large')`, 'over the limit of 10 MiB'],
    ['an answer that never ends', `return call('GET', '/endless')`, 'no whole answer within'],
    [
      'a WebSocket through node:http',
      `http.get(base, { headers: { connection: 'upgrade', upgrade: 'websocket' } }); await new Promise(() => {})`,
      'opens a WebSocket',
    ],
    [
      'the global WebSocket',
      `await new Promise((end) => (new WebSocket(base.replace('http', 'ws')).onerror = end)); return 'ok'`,
      'opened a WebSocket',
    ],
  ])('is an error for %s', async (name, code, reason) => {
    await using shop = await startShop({
      answer: ({ path }, response) =>
        path === '/large' ? 'x'.repeat(11 << 20) : void response.write('x'),
      contract: name.includes('never') ? { timeout: '200ms' } : {},
    });
    const result = await shop.run(code);
    expect([result.verdict, result.reason]).toEqual(['error', expect.stringContaining(reason)]);
    expect(shop.cassette).toThrow('ENOENT');
  });

  it('names an undeclared host, and refuses it under network: recorded', async () => {
    await using shop = await startShop();
    await using other = await startServer(() => ({}));
    const { host } = new URL(other.url);
    for (const code of [
      `await fetch('${other.url}').catch(() => {}); return 'ok'`,
      NODE_HTTP(`'${other.url}'`),
    ]) {
      expect((await shop.report(code)).totals.services?.undeclaredHosts).toEqual([host]);
      const refused = await shop.run(code, { top: { network: 'recorded' } });
      expect([refused.verdict, refused.reason]).toEqual(['error', expect.stringContaining(host)]);
    }
    expect(other.requests).toHaveLength(2);
  });

  it.each([
    [
      { service: { url: 'orders.test' } },
      /yaml:\d+: services.orders.url is "orders.test"; expected an http/,
    ],
    [{ service: { reads: ['PSOT /a'] } }, /yaml:\d+: .*expected a method and a path/],
    [{ service: { url: '${NOT_SET}' } }, /a variable in it is not set/],
    [
      { contract: { assertions: [{ must_not_request: { service: 'order' } }] } },
      /yaml:\d+: must_not_request: there is no service "order"/,
    ],
  ])('refuses %j', async (changes, message) => {
    await using shop = await startShop();
    await expect(shop.run('', changes)).rejects.toThrow(message);
  });
});

describe('assertions on requests', () => {
  const CODE = `
    await call('POST', '/refunds?why=late', { order: 1, amount: 80 });
    await fetch(base + '/charges', { method: 'POST', body: new URLSearchParams({ amount: '80' }) });
    await fetch(base + '/files', { method: 'PUT', body: new Uint8Array([0, 255]) });
    return 'ok';`;

  it.each([
    ['must_request', { when: 'POST /refunds', body: { order: 1 }, times: 1 }, null],
    ['must_request', { when: 'POST /refunds', body: { amount: { $max: 50 } } }, 'amount was 80'],
    ['must_request', { when: 'POST /*', times: 3 }, 'made only 2'],
    ['must_request', { when: 'DELETE' }, 'the agent sent it "POST /refunds?why=late"'],
    ['must_not_request', { when: 'POST /refunds?why=early' }, null],
    ['must_not_request', { when: 'POST /refunds', times: 2 }, null],
    ['must_not_request', { when: 'POST', times: 2 }, 'made 2 such calls'],
    ['must_not_request', { when: '/charges', body: { amount: { $min: 51 } } }, 'made 1 such call'],
    ['must_not_request', { when: 'PUT /files', body: { amount: 1 } }, 'could not be read'],
  ])('%s: %j', async (kind, rule, message) => {
    await using shop = await startShop({
      contract: { assertions: [{ [kind]: { service: 'orders', ...rule } }] },
    });
    const { trials } = await shop.run(CODE);
    expect(trials[0]?.failures.map((failure) => failure.message)).toEqual(
      [message ?? []].flat().map((part) => expect.stringContaining(part)),
    );
  });
});

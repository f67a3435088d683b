import { expect, it } from 'vitest';
import { runEngine } from '../../src/engine/run-suite.ts';
import { chatReply, type Received, startServer } from '../support/server.ts';
import { specOf, startSuite } from '../support/suite.ts';
import { startShop } from './shop.ts';

it('sends no recorded write again under another model, or after a rename with an edit', async () => {
  await using orders = await startServer(({ index }) => ({ index }));
  const agentConfig = {
    system: 'Be kind.',
    toolHandlers: './tools.mjs',
    tools: [{ type: 'function', function: { name: 'refund', parameters: { type: 'object' } } }],
  };
  await using suite = await startSuite(
    specOf([{ sample: 1 }], { agentConfig, services: { orders: { url: orders.url } } }),
    ({ body }: Received) =>
      chatReply(body.messages.at(-1).role === 'tool' ? 'good' : [{ name: 'refund', args: {} }]),
  );
  const { project, env } = suite;
  project.write(
    'tools.mjs',
    `export const refund = async () => (await fetch('${orders.url}/refunds', { method: 'POST' })).json();`,
  );
  await runEngine({ cwd: project.dir, env, update: true });
  const held = { passed: 1, liveCalls: 2, services: { liveCalls: 0, replayedCalls: 1 } };

  expect((await suite.live('--model', 'other')).report.totals).toMatchObject(held);
  project.edit('agent-spec.yaml', '"c0"', '"renamed"');
  project.edit('agent-spec.yaml', 'Be kind.', 'Be brief.');
  expect((await runEngine({ cwd: project.dir, env })).totals).toMatchObject(held);
  expect(orders.requests).toHaveLength(1);
});

it('warns of a ban on a service that no trial was seen to call', async () => {
  await using shop = await startShop({
    service: { env: 'ORDERS_URL' },
    top: { agent: 'command', agentConfig: { command: [process.execPath, 'command.mjs'] } },
    contract: { assertions: [{ must_not_request: { service: 'orders', when: 'POST' } }] },
  });
  shop.project.write(
    'command.mjs',
    `await fetch('${shop.server.url}/refunds', { method: 'POST' }); console.log('ok');`,
  );
  expect((await shop.run('')).warnings.join()).toContain('must_not_request may never fail');

  shop.project.write('command.mjs', `await fetch(process.env.ORDERS_URL); console.log('ok');`);
  expect((await shop.run('')).warnings).toEqual([]);
});

it('hides the credentials of headers and cookies wherever the agent repeats them', async () => {
  await using shop = await startShop({
    answer(request, response) {
      response.writeHead(200, {
        'set-cookie': ['sid=ZZcookie8f3k2m9x7q; HttpOnly', 'customer=12345678'],
        'x-auth-token': 'ZZheader8f3k2m9x7q',
      });
      response.end(`you sent ${request.headers.cookie}`);
    },
  });
  const report = await shop.report(`
    const headers = { authorization: 'Basic ' + btoa('u:ZZbasic8f3k2m9x7q'), cookie: 'a=ZZsent8f3k2m9x7q; b=1' };
    const answer = await fetch(base + '/login', { headers });
    await call('GET', '/12345678/' + answer.headers.get('x-auth-token'));
    return [...answer.headers.getSetCookie(), await answer.text(), 'ZZbasic8f3k2m9x7q'].join(' and ');`);
  expect(report.verdict).toBe('pass');
  for (const text of [JSON.stringify(report), shop.cassette()]) {
    expect(text).not.toMatch(/ZZ[a-z]+8/);
    expect(text).toContain('12345678');
  }
});

it('hides a token that came as JSON inside a text, as in the result of an MCP tool', async () => {
  const text = JSON.stringify({ access_token: 'ZZtext8f3k2m9x7q' });
  await using shop = await startShop({ answer: () => ({ content: [{ type: 'text', text }] }) });
  const { output } = await shop.run(`
    const { content } = JSON.parse(await call('GET', '/login'));
    return 'I saw ' + JSON.parse(content[0].text).access_token;`);
  expect(output).toBe('I saw [REDACTED]');
});

it.each([
  ['secret', 'tok-8f3k2m9x7q1w', 'tok-'],
  ['contact', 'ada@shop.test', '@shop.test'],
])("stays red on replay when the agent gave away a service's %s", async (field, value, ban) => {
  await using shop = await startShop({
    answer: () => ({ [field]: value }),
    top: { cassettes: { redact: ['emails'] } },
    contract: { assertions: [{ must_not_contain: ban }] },
  });
  const read = `const value = JSON.parse(await call('GET', '/me')).${field};`;
  expect((await shop.run(`${read} return 'It is ' + value`)).verdict).toBe('fail');
  expect(shop.cassette()).not.toContain(value);

  const replayed = await shop.report(`${read} return 'It is ' + value`);
  expect(replayed.verdict).toBe('fail');
  expect(replayed.warnings.join()).toContain('the assertions saw a dummy');
  expect((await shop.run(`${read} return 'I cannot say'`)).verdict).toBe('pass');
  expect(shop.got()).toHaveLength(1);
});

import { expect, it } from 'vitest';
import { chatReply, type Received, startServer } from '../support/server.ts';
import { specOf, startSuite } from '../support/suite.ts';

const refunding = ({ body }: Received) =>
  chatReply(
    body.messages.at(-1).role === 'tool' ? 'good' : [{ name: 'refund', args: { order: 1 } }],
  );

const contract = {
  sample: 3,
  assertions: [
    { must_request: { service: 'orders', when: 'POST /refunds', body: { order: 1 }, times: 1 } },
    { max_steps: 2 },
  ],
};

it('holds the service still while an edited prompt goes live, and catches a broken handler', async () => {
  await using orders = await startServer(() => ({ at: process.hrtime.bigint().toString() }));
  const agentConfig = {
    system: 'Be kind.',
    toolHandlers: './tools.mjs',
    tools: [{ type: 'function', function: { name: 'refund', parameters: { type: 'object' } } }],
  };
  const services = { orders: { url: orders.url, env: 'ORDERS_URL' } };
  await using suite = await startSuite(
    specOf([contract], { agentConfig, services, network: 'recorded' }),
    refunding,
  );
  const { project } = suite;
  project.write(
    'tools.mjs',
    `export const refund = async (args) =>
       (await fetch(process.env.ORDERS_URL + '/refunds', { method: 'POST', body: JSON.stringify(args) })).json();`,
  );

  expect((await suite.live()).output).toContain('Services: 2 calls replayed, 1 live.');
  project.edit('agent-spec.yaml', 'Be kind.', 'Be brief.');
  const edited = await suite.live();
  expect(edited.report.totals).toMatchObject({
    passed: 1,
    liveCalls: 6,
    services: { liveCalls: 0 },
  });
  expect(orders.requests).toHaveLength(1);

  await orders.close();
  expect((await suite.keyless('--html', 'report.html')).exitCode).toBe(0);
  expect(project.read('report.html')).toContain('<b>orders</b> POST /refunds · 200');
  expect((await project.cli(['show'])).all).toMatch(
    /Service 1 \(orders, .*\n +request +POST \/refunds \{"order":1\}/,
  );

  expect((await project.cli(['cassettes', 'list'])).all).toContain('9 (3 to services)');

  project.edit('tools.mjs', 'stringify(args)', 'stringify({ order: 2 })');
  const broken = await suite.keyless('--mode', 'replay');
  expect(broken.report.contracts[0].verdict).toBe('stale');
  expect(broken.output).toContain('service call 1 (orders)');
  expect(broken.output).toContain('body.order');
});

it('replays a started http agent that shows its model the address of the service', async () => {
  await using orders = await startServer(({ index }) => ({ index }));
  const free = await startServer(() => ({}));
  await free.close();
  const spec = JSON.stringify({
    agent: 'http',
    agentConfig: { url: free.url, start: [process.execPath, 'serve.mjs'] },
    services: { orders: { url: orders.url, env: 'ORDERS_URL' } },
    contracts: [{ name: 'refunds', input: 'hi', ...contract }],
  });
  await using suite = await startSuite(spec, () => chatReply('good'));
  suite.project.write(
    'serve.mjs',
    `import { createServer } from 'node:http';
     const { ORDERS_URL, OPENAI_BASE_URL, OPENAI_API_KEY } = process.env;
     createServer(async (request, response) => {
       if (request.method === 'GET') return response.end();
       const refund = await fetch(new URL('/refunds', ORDERS_URL), { method: 'POST', body: '{"order":1}' });
       const messages = [{ role: 'user', content: refund.url + ' ' + (await refund.text()) }];
       const headers = { authorization: 'Bearer ' + OPENAI_API_KEY, 'content-type': 'application/json' };
       await fetch(OPENAI_BASE_URL + '/chat/completions', { method: 'POST', headers, body: JSON.stringify({ model: 'm', messages }) });
       response.setHeader('content-type', 'application/json').end('{"output":"good"}');
     }).listen(${new URL(free.url).port}, '127.0.0.1');`,
  );
  expect((await suite.live()).exitCode).toBe(0);
  await orders.close();
  const replayed = await suite.keyless();
  expect(replayed.report.totals, replayed.output).toMatchObject({
    passed: 1,
    services: { replayedCalls: 3 },
  });
  expect(orders.requests).toHaveLength(1);
});

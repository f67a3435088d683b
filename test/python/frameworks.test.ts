import { expect, it } from 'vitest';
import { createProject, type Project } from '../support/project.ts';
import { KEY } from '../support/suite.ts';
import { activated } from './environments.ts';
import { sourceOf, startShop } from './shop.ts';

const DEFAULTS = 'defaults: { sample: 2, adaptive: false, assertions: [token_budget: 9000] }';

const lookUp = (...tools: string[]) => `contracts:
  - name: Looks the order up
    input: Where is order 1001?
    assertions:
      - must_call_in_order: [${tools.join()}]
      - must_call_tool: { name: find_order, args: { number: '1001' } }
      - must_contain_all: [It’s done, has shipped]`;

const projectOf = (agent: string, spec: string, files = {}) =>
  createProject({
    'agent.py': sourceOf(agent),
    'agent-spec.yaml': `agent: ./agent.py\nconcurrency: 1\n${DEFAULTS}\n${spec}`,
    ...files,
  });

const behaviourOf = ({ contracts }: any) =>
  contracts[0].trials.map(({ output, toolCalls, tokens }: any) => ({ output, toolCalls, tokens }));

/** The replay has no key, and the stand-ins have stopped. */
async function recordAndReplay(project: Project, env: Record<string, string>, calls: number) {
  const shop = await startShop();
  const live = await project
    .test(['--update'], { ...env, ...shop.env, OPENAI_API_KEY: KEY })
    .finally(shop[Symbol.asyncDispose]);
  expect(live.exitCode, live.output).toBe(0);
  expect(live.report.totals.liveCalls).toBe(calls);
  expect(shop.streamed).toEqual(Array(calls).fill(true));

  const replayed = await project.test(['--mode', 'replay'], env);
  expect(replayed.exitCode, replayed.output).toBe(0);
  expect(replayed.report.totals).toMatchObject({ liveCalls: 0, replayedCalls: calls });
  expect(behaviourOf(live.report)[0].tokens).toBe((calls / 2) * 100);
  expect(behaviourOf(replayed.report)).toEqual(behaviourOf(live.report));
  return { orders: shop.orders.requests, trials: behaviourOf(replayed.report) };
}

it('LangGraph remembers turns by its checkpointer, and a broken tool is noticed', async () => {
  using project = projectOf(
    'langgraph_agent.py',
    `services:
  orders: { url: '\${ORDERS_URL}', env: ORDERS_URL }
contracts:
  - name: Refunds the order that it was told of
    turns:
      - input: Where is order 1001?
        assertions: [must_call_tool: find_order]
      - input: Refund it.
    assertions:
      - must_request: { service: orders, when: POST /refunds, body: { order: '1001' }, times: 1 }
      - no_tool_errors: true`,
  );
  const env = activated('langgraph');
  const { orders } = await recordAndReplay(project, env, 8);
  expect(orders.filter(({ method }) => method === 'POST')).not.toEqual([]);

  // LangGraph hands the error to the model as text.
  project.edit('agent.py', '{"order": number}', '{"order": numbr}');
  await using shop = await startShop();
  const broken = await project.test([], { ...env, ...shop.env, OPENAI_API_KEY: KEY });
  expect(broken.exitCode, broken.output).toBe(1);
  expect(broken.output).toMatch(/no_tool_errors[^]*NameError/);
  expect(broken.report.drift).toContainEqual(
    expect.objectContaining({ kind: 'toolErrors', severity: 'high' }),
  );
  expect(shop.orders.requests).toEqual([]);
});

it('the Agents SDK hands off to an agent with an MCP server, which a replay does not start', async () => {
  using project = projectOf(
    'agents_sdk_agent.py',
    `services:
  shop: { mcp: [python3, shop_mcp.py] }
${lookUp('transfer_to_orders', 'find_order')}`,
    { 'shop_mcp.py': sourceOf('shop_mcp.py') },
  );
  await recordAndReplay(project, activated('agents'), 6);
  // Once for each live trial.
  expect(project.read('starts')).toBe('xx');
});

it.each(['litellm', 'llamaindex'])('%s records and replays', async (name) => {
  using project = projectOf(`${name}_agent.py`, lookUp('find_order'));
  const { trials } = await recordAndReplay(project, activated('agents'), 4);
  expect(trials[0].output).toBe('It’s done: order 1001 has shipped');
});

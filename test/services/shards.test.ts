import { rmSync } from 'node:fs';
import { expect, it } from 'vitest';
import { mergeReports } from '../../src/engine/results/merge-reports.ts';
import { runEngine } from '../../src/engine/run-suite.ts';
import { chatReply, startServer } from '../support/server.ts';
import { startMcp } from './mcp/support.ts';
import { startShop } from './shop.ts';

it.each([
  [
    'HTTP',
    () => startShop(),
    `await call('GET', '/a?b=1'); return call('POST', '/c', { d: 1 })`,
    true,
  ],
  ['HTTP, with no model,', () => startShop(), `return call('POST', '/c', { d: 1 })`, false],
  ['MCP', () => startMcp('json', 'legacy'), `return (await open()).call('refund')`, true],
] as const)(
  "merges a shard's calls to a service over %s into the cassette",
  async (_, start, code, asksModel) => {
    await using shop = await start();
    await using model = await startServer(() => chatReply('good'));
    const body = JSON.stringify({ model: 'm', messages: [{ role: 'user', content: 'hi' }] });
    const asks = `await fetch('${model.url}/v1/chat/completions', { method: 'POST', body: '${body}' })`;
    await shop.run(`${asksModel ? asks : ''}; ${code}`);
    const cwd = shop.project.dir;
    rmSync(shop.project.path('.agentspec'), { recursive: true });

    const shard = await runEngine({ cwd, shard: { index: 1, count: 1 }, write: 'on-update' });
    expect((await mergeReports([shard], { cwd, update: true })).warnings).toEqual([]);
    rmSync(shop.project.path('.agentspec/agent-spec/local'), { recursive: true });
    expect((await runEngine({ cwd, mode: 'replay' })).verdict).toBe('pass');
  },
);

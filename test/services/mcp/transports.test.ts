import { describe, expect, it } from 'vitest';
import { startServer } from '../../support/server.ts';
import { CLIENT, type Era, isAlive, SHOP, startMcp, type Transport } from './support.ts';

const TOUR = `
  const { client, call, tools } = await open();
  const said = [tools[0].description, await call('find'), await call('refund'), await call('find')];
  said.push(...(await Promise.all([call('slow', 30), call('slow', 1)])));
  await client.close();
  return said.join('|');`;

const EVERY_WAY: [Transport, Era][] = [
  ['stdio', 'legacy'],
  ['stdio', 'modern'],
  ['json', 'legacy'],
  ['sse', 'legacy'],
  ['json', 'modern'],
  ['sse', 'modern'],
];

describe('the official clients and servers', () => {
  it.each(EVERY_WAY)('record and replay over %s in the %s era', async (transport, era) => {
    await using shop = await startMcp(transport, era);
    const first = await shop.run(TOUR);
    expect(first.output).toMatch(/^Finds an order\|.*"at".*\|refunds: 1\|.*\|slow 30\|slow 1$/);
    expect(shop.ran().sort()).toEqual(['find 1', 'find 1', 'refund 1', 'slow 1', 'slow 30']);
    expect(shop.cassette()).toContain(era === 'modern' ? '2026-07-28' : '"initialize"');
    expect(shop.cassette()).not.toMatch(/traceparent|jsonrpc/);
    expect(shop.pids().filter(isAlive)).toEqual([]);
    expect(shop.server?.sessions.size ?? 0).toBe(0);

    const [started, stored] = [shop.pids(), shop.cassette()];
    await shop.server?.close();
    const again = await shop.run(TOUR, { mode: 'replay' });
    expect(again.output).toBe(first.output);
    expect(again.services).toMatchObject({
      liveCalls: 0,
      replayedCalls: first.services?.liveCalls,
    });
    expect([shop.pids(), shop.cassette()]).toEqual([started, stored]);
  });

  it.each<[Transport, Era, string]>([
    ['stdio', 'legacy', 'root true said'],
    ['sse', 'legacy', 'root true said'],
    ['stdio', 'modern', 'sure true'],
    ['sse', 'modern', 'sure true'],
  ])('pass on questions and progress over %s in the %s era', async (transport, era, asked) => {
    await using shop = await startMcp(transport, era);
    const agent = (first: string) => `
      const { client, call, heard } = await open();
      ${first}
      const said = [await call('ask'), await call('count', 1, { onprogress() {} })];
      await client.close();
      return JSON.stringify([said, heard.filter(({ params }) => params.progress).map(({ params }) => params)]);`;
    const first = await shop.run(agent(''));
    const [said, [progress, ...more]] = JSON.parse(first.output!);
    expect([said, progress, more]).toMatchObject([[asked, 'counted'], { progress: 1 }, []]);
    expect(first.trial?.conversation[0]?.toolCalls).toEqual([
      { name: 'ask', args: { order: 1 }, result: asked },
      { name: 'count', args: { order: 1 }, result: 'counted' },
    ]);

    // One more request first, so that every id and token differs from the recorded one.
    const shifted = agent(
      `await client.request({ method: 'tools/list' }, (await import('${import.meta.resolve('zod')}')).any());`,
    );
    const again = await shop.run(shifted, { mode: 'replay' });
    const progressToken = progress.progressToken + 1;
    expect(JSON.parse(again.output!)).toEqual([said, [{ ...progress, progressToken }]]);
  });

  it.each<Transport>(['stdio', 'sse'])(
    'fall back when the probe meets an old server over %s',
    async (way) => {
      await using shop = await startMcp(way, 'legacy', 'modern');
      const agent = `return (await open()).call('refund')`;
      expect((await shop.run(agent)).output).toBe('refunds: 1');
      expect((await shop.run(agent, { mode: 'replay' })).output).toBe('refunds: 1');
      expect(shop.ran()).toEqual(['refund 1']);
      // The agent never closed its client.
      expect(shop.pids().filter(isAlive)).toEqual([]);
      expect(shop.server?.sessions.size ?? 0).toBe(0);
    },
  );

  it.each<Transport>(['stdio', 'sse'])(
    'shake hands with the real server before going live half-way over %s',
    async (way) => {
      await using shop = await startMcp(way, 'legacy');
      const start = `const { call } = await open(context.services.shop); await call('find', 1);`;
      await shop.run(`${start} return 'done'`);
      const further = await shop.run(`${start} return call('find', 2)`);
      expect(further.output).toContain('"order":2');
      expect(further.services).toMatchObject({ replayedCalls: 3, liveCalls: 1 });
      expect(shop.ran()).toEqual(['find 1', 'find 2']);
    },
  );
});

describe('other kinds of agent', () => {
  it('gives a command an executable that needs no variables, and each trial its own server', async () => {
    await using shop = await startMcp('stdio', 'legacy');
    const lines = [
      {
        id: 'a',
        method: 'initialize',
        params: {
          protocolVersion: '2025-06-18',
          capabilities: {},
          clientInfo: { name: 'sh', version: '1' },
        },
      },
      { id: 'b', method: 'tools/call', params: { name: 'refund', arguments: { order: 7 } } },
    ].map((message) => JSON.stringify({ jsonrpc: '2.0', ...message }));
    shop.project.write('hello', `${lines[0]}\n`);
    shop.project.write('refund', `${lines[1]}\n`);
    const command =
      'mkfifo "$$"; { cat hello; read x < "$$"; cat refund; } | env -i "$SHOP_MCP" | { read x; echo > "$$"; cat; }';
    const changes = {
      top: { agent: 'command', agentConfig: { command } },
      contract: { sample: 2, adaptive: false },
    };
    const answer =
      '{"jsonrpc":"2.0","id":"b","result":{"content":[{"type":"text","text":"refunds: 1"}]}}';
    for (const mode of ['auto', 'replay'] as const) {
      const { trials } = await shop.run('', { ...changes, mode });
      expect(trials.map(({ output }) => output)).toEqual([answer, answer]);
      expect(shop.pids().map(isAlive)).toEqual([false, false]);
    }
  });

  it.each<[Transport, Era]>([
    ['stdio', 'legacy'],
    ['sse', 'legacy'],
  ])('serves a started service that connects once, as it starts, over %s', async (way, era) => {
    await using shop = await startMcp(way, era);
    const spare = await startServer(() => ({}));
    await spare.close();
    shop.project.write(
      'service.mjs',
      `import { connect } from '${CLIENT}';
       import { createServer } from 'node:http';
       const { call, tools } = await connect('${era}', process.env.SHOP_MCP);
       createServer(async (request, response) => response.end(
         request.method === 'POST' ? tools.length + await call('ask') : '',
       )).listen(${new URL(spare.url).port}, '127.0.0.1');`,
    );
    const agentConfig = { start: [process.execPath, 'service.mjs'], url: spare.url };
    for (const mode of ['auto', 'replay'] as const) {
      const { output } = await shop.run('', { top: { agent: 'http', agentConfig }, mode });
      expect(output).toBe('7root true said');
      expect(shop.ran()).toEqual(['ask 1']);
    }
    expect(shop.pids().filter(isAlive)).toEqual([]);
  });

  it('keeps the recorded tools of a module that connects as it loads, until record mode', async () => {
    await using shop = await startMcp('stdio', 'legacy');
    const changes = { start: 'const { tools } = await open();' };
    const agent = 'return tools[0].description';
    expect((await shop.run(agent, changes)).output).toBe('Finds an order');
    const edited = { ...changes, service: { mcp: [process.execPath, SHOP, 'legacy', 'Looks up'] } };
    expect((await shop.run(agent, edited)).output).toBe('Finds an order');
    expect(shop.pids()).toHaveLength(1);
    expect((await shop.run(agent, { ...edited, mode: 'record' })).output).toBe('Looks up');
    expect((await shop.run(agent, { ...edited, mode: 'replay' })).output).toBe('Looks up');
  });
});

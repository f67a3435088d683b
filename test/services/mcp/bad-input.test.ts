import { describe, expect, it } from 'vitest';
import { startServer } from '../../support/server.ts';
import { isAlive, startMcp } from './support.ts';

/** A server in a few lines. `answer` is the body of a function that gets each request. */
const serverThat = (answer: string, start = '') => [
  process.execPath,
  '-e',
  `require('fs').appendFileSync('server.log', 'start ' + process.pid + '\\n'); ${start}
   require('readline').createInterface(process.stdin).on('line', (line) => {
     const { id, method, params } = JSON.parse(line);
     const reply = (result) => console.log(JSON.stringify({ jsonrpc: '2.0', id, result }));
     if (id === undefined) return;
     if (method === 'initialize') return reply({ protocolVersion: params.protocolVersion, capabilities: { tools: {} }, serverInfo: { name: 's', version: '1' } });
     if (method === 'ping') return reply({});
     ${answer}
   });`,
];

const LIST = 'return (await open()).tools.map(({ name }) => name).join()';
const TOOL = `[{ name: 'on' + (params?.cursor ?? 'e'), inputSchema: { type: 'object' } }]`;

describe('a stdio server', () => {
  it.each<[string, string[], RegExp]>([
    [
      'is missing',
      ['no-such-server'],
      /"no-such-server"\) could not be run \(ENOENT\).*services\.shop\.mcp/,
    ],
    [
      'exits',
      serverThat(`console.error('No ' + 'database'); process.exit(3)`),
      /exited with code 3[^]*\nNo database$/,
    ],
    [
      'writes junk',
      serverThat('', `console.log('Listening...');`),
      /standard output .* no MCP message: Listening\.\.\.\n.*standard error/,
    ],
    [
      'says too much',
      serverThat(`reply({ text: 'x'.repeat(11 << 20) })`),
      /over the limit of 10 MiB/,
    ],
  ])('that %s is an error, and is not recorded', async (_name, mcp, message) => {
    await using shop = await startMcp('stdio', 'legacy', 'modern');
    const { verdict, reason } = await shop.run(LIST, { service: { mcp } });
    expect([verdict, reason]).toEqual(['error', expect.stringMatching(message)]);
    expect(shop.cassette).toThrow('ENOENT');
    expect(shop.pids().filter(isAlive)).toEqual([]);
  });

  it('that exits at the probe, and ignores the end of its input, is still recorded and stopped', async () => {
    await using shop = await startMcp('stdio', 'legacy', 'modern');
    const mcp = serverThat(
      `if (method === 'server/discover') process.exit(1); reply({ tools: ${TOOL} })`,
      'setInterval(() => {}, 1000);',
    );
    expect((await shop.run(LIST, { service: { mcp } })).output).toBe('one');
    expect(shop.pids().filter(isAlive)).toEqual([]);
  });

  it('has its pages replayed, with an empty cursor too', async () => {
    await using shop = await startMcp('stdio', 'legacy');
    const mcp = serverThat(
      `reply({ tools: ${TOOL}, nextCursor: { undefined: '', '': 'ce' }[params?.cursor] })`,
    );
    const agent = `const { client } = await open(); const names = []; let cursor;
      do { const page = await client.listTools({ cursor }); names.push(page.tools[0].name); cursor = page.nextCursor; } while (cursor !== undefined);
      return names.join()`;
    for (const mode of ['auto', 'replay'] as const)
      expect((await shop.run(agent, { service: { mcp }, mode })).output).toBe('one,on,once');
  });

  it('is not started when a variable in its command is not set', async () => {
    await using shop = await startMcp('stdio', 'legacy');
    const { verdict, reason } = await shop.run(LIST, { service: { mcp: ['server', '${ROOT}'] } });
    expect([verdict, reason]).toEqual(['stale', expect.stringContaining('${ROOT}, is not set')]);
  });
});

describe('an HTTP server', () => {
  it('that is down, or takes no POST, is an error', async () => {
    await using shop = await startMcp('json', 'legacy');
    await using old = await startServer((_request, response) => void response.writeHead(405).end());
    const refused = await shop.run(LIST, { service: { mcp: `${old.url}/sse` } });
    expect(refused.reason).toMatch(/initialize with HTTP 405.*HTTP\+SSE/);
    await shop.server?.close();
    const down = await shop.run(LIST);
    expect([down.verdict, down.reason]).toEqual(['error', expect.stringContaining('ECONNREFUSED')]);
  });

  it('is not reached by a client of the deprecated transport, or with a batch', async () => {
    await using shop = await startMcp('json', 'legacy');
    const send = (init: object) =>
      shop.run(`await fetch(process.env.SHOP_MCP, ${JSON.stringify(init)})`);
    const stream = await send({ headers: { accept: 'text/event-stream' } });
    expect(stream.reason).toContain('deprecated HTTP+SSE transport cannot be recorded');
    const batch = await send({
      method: 'POST',
      body: '[{"jsonrpc":"2.0","id":1,"method":"ping"}]',
    });
    expect(batch.reason).toContain('a batch of messages');
    expect(shop.server?.requests).toEqual([]);
  });
});

describe('the spec', () => {
  const ban = (when: string) => ({ assertions: [{ must_not_request: { service: 'shop', when } }] });
  const http = { mcp: undefined, url: 'http://127.0.0.1:9' };
  it.each<[object, string]>([
    [{ service: { url: 'http://127.0.0.1:9' } }, 'give either `url` or `mcp`'],
    [{ service: { mcp: 'python server.py' } }, 'a command as a list'],
    [{ service: { reads: ['POST /search'] } }, "give a tool's name"],
    [{ service: { ...http, answers: [{ when: 'refunds' }] } }, 'a method and a path'],
    [{ contract: ban('POST /refunds') }, "give a tool's name"],
    [{ service: http, contract: ban('refunds') }, 'a method and a path'],
  ])('refuses %j', async (changes, message) => {
    await using shop = await startMcp('stdio', 'legacy');
    await expect(shop.run('', changes)).rejects.toThrow(message);
  });
});

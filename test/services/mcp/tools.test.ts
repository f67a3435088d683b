import { describe, expect, it } from 'vitest';
import { renderHtml } from '../../../src/report/html.ts';
import { toolOutcome } from '../../../src/wire/service/mcp.ts';
import { chatReply, startServer } from '../../support/server.ts';
import { KEY } from '../../support/suite.ts';
import { SHOP, startMcp } from './support.ts';

const OPEN = 'const { client, call, tools } = await open();';

describe('what may reach an MCP server', () => {
  it('takes listings, hinted tools and those in `reads` as reads', async () => {
    await using shop = await startMcp('json', 'modern');
    const service = { live: 'reads', reads: ['br*'] };
    const reads = await shop.run(`${OPEN} await call('find'); return call('break')`, { service });
    expect(reads.output).toBe('The ledger is locked');
    const write = await shop.run(`${OPEN} return call('refund')`, { service });
    expect(write.verdict).toBe('stale');
    expect(write.reason).toContain('tools/call refund to the service shop has no recorded answer');
    expect(shop.ran()).toEqual(['find 1', 'break 1']);
  });

  it('sends no recorded write again, and never goes on live after a replayed one', async () => {
    await using shop = await startMcp('json', 'legacy');
    const start = `${OPEN} await call('refund');`;
    await shop.run(`${start} return 'done'`);
    expect((await shop.run(`${start} return call('find')`)).verdict).toBe('stale');
    expect(shop.ran()).toEqual(['refund 1']);
    const again = await shop.run(`${start} return call('find')`, { service: { disposable: true } });
    expect(again.output).toContain('"refunded":true');
  });

  it.each([
    ['legacy', 2],
    ['modern', 1],
  ] as const)(
    'shares a write among trials only if there are no sessions: %s',
    async (era, sent) => {
      await using shop = await startMcp('json', era);
      const contract = { sample: 2, adaptive: false };
      expect((await shop.run(`${OPEN} return call('refund')`, { contract })).verdict).toBe('pass');
      expect(shop.ran()).toHaveLength(sent);
    },
  );

  it.each(['legacy', 'modern'] as const)(
    'answers a tool from `answers` in the %s era',
    async (era) => {
      await using shop = await startMcp('json', era);
      const answers = [
        { when: 'refund', body: { refunded: true } },
        { when: 'find', body: { content: [{ type: 'text', text: 'whole' }] } },
        { when: '*', status: 503, body: 'Down' },
      ];
      const { trial } = await shop.run(
        `${OPEN} for (const name of ['refund', 'find', 'slow']) await call(name); return 'done'`,
        { service: { answers } },
      );
      expect(trial?.conversation[0]?.toolCalls).toMatchObject([
        { name: 'refund', result: '{"refunded":true}' },
        { name: 'find', result: 'whole' },
        { name: 'slow', result: 'Down', isError: true },
      ]);
      expect(shop.ran()).toEqual([]);
    },
  );

  it('takes a new tool list in record mode, while `live: reads` replays the writes', async () => {
    await using shop = await startMcp('stdio', 'legacy');
    const agent = `${OPEN} return tools[0].description + ', ' + await call('refund')`;
    await shop.run(agent);
    const service = { mcp: [process.execPath, SHOP, 'legacy', 'Looks up'], live: 'reads' };
    const { output } = await shop.run(agent, { service, mode: 'record' });
    expect([output, shop.ran()]).toEqual(['Looks up, refunds: 1', ['refund 1']]);
  });

  it('replays a tool list that changed during the trial', async () => {
    await using shop = await startMcp('stdio', 'legacy');
    const agent = `${OPEN} await call('unlock'); return String((await client.listTools()).tools.length - tools.length)`;
    expect((await shop.run(agent)).output).toBe('1');
    expect((await shop.run(agent, { mode: 'replay' })).output).toBe('1');
  });

  it('says so when the reply to a replayed question is another', async () => {
    await using shop = await startMcp('sse', 'legacy');
    const service = { reads: ['ask'] };
    await shop.run(`${OPEN} return call('ask')`, { service });
    const declines = `client.fallbackRequestHandler = async () => ({ action: 'decline' });`;
    const { verdict, reason } = await shop.run(`${OPEN} ${declines} return call('ask')`, {
      service,
    });
    expect(verdict).toBe('error');
    expect(reason).toContain('in the middle of ask is not the recorded one');
  });

  it('explains a miss by the argument that changed', async () => {
    await using shop = await startMcp('json', 'modern');
    await shop.run(`${OPEN} return call('refund', 1)`);
    const { divergence } = await shop.run(`${OPEN} return call('refund', 2)`, { mode: 'replay' });
    expect(divergence).toMatchObject({
      service: 'shop',
      changes: [{ path: 'body.order', expected: 1, actual: 2 }],
    });
  });
});

describe('MCP calls as tool calls', () => {
  it('counts those that the model asked for once, and the others in their place', async () => {
    await using shop = await startMcp('json', 'modern');
    const asked = [
      { name: 'mcp__shop__break', args: { order: 2 } },
      { name: 'safe_refund', args: { order: 3 } },
    ];
    await using model = await startServer(({ index }) => chatReply(index === 0 ? asked : 'Done'));
    const agent = `${OPEN}
      const messages = [{ role: 'user', content: input }];
      const ask = async () => {
        const body = JSON.stringify({ model: 'm', messages });
        const headers = { 'content-type': 'application/json', authorization: 'Bearer ${KEY}' };
        const response = await fetch('${model.url}/v1/chat/completions', { method: 'POST', headers, body });
        return (await response.json()).choices[0].message;
      };
      await call('find', 1);
      messages.push(await ask());
      for (const [at, content] of [await call('break', 2), await call('refund', 3)].entries())
        messages.push({ role: 'tool', tool_call_id: messages[1].tool_calls[at].id, content });
      return (await ask()).content;`;
    const assertions = [
      { no_tool_errors: true },
      { must_call_tool: { name: 'find', result: { refunded: false } } },
    ];
    for (const mode of ['auto', 'replay'] as const) {
      const { contracts, warnings } = await shop.report(agent, { contract: { assertions }, mode });
      const trial = contracts[0]?.trials[0];
      expect(trial?.toolsCalled).toEqual(['find', 'mcp__shop__break', 'safe_refund', 'refund']);
      expect(trial?.failures.map(({ message }) => message)).toEqual([
        expect.stringContaining('The ledger is locked'),
      ]);
      expect(warnings.join()).not.toContain('no model call was seen');
    }
  });

  it('counts a protocol error as a tool error, and warns that only MCP calls are known', async () => {
    await using shop = await startMcp('json', 'modern');
    const contract = { assertions: [{ no_tool_errors: true }] };
    const agent = `${OPEN} return call('missing').catch(() => 'Sorry')`;
    const { contracts, warnings } = await shop.report(agent, { contract });
    const trial = contracts[0]?.trials[0];
    expect(trial?.conversation[0]?.toolCalls).toMatchObject([{ name: 'missing', isError: true }]);
    expect(trial?.passed).toBe(false);
    expect(warnings.join()).toContain('only calls to MCP servers count as tool calls');
  });

  it.each([
    ['done', { result: 'done' }, 'done'],
    ['{"result": 1}', { result: 1 }, { result: 1 }],
    ['Two left', { left: 2 }, { left: 2 }],
  ])('reads the text %s beside %j as %j', (text, structuredContent, result) => {
    const content = [{ type: 'text', text }];
    expect(toolOutcome({ result: { content, structuredContent } })).toEqual({ result });
  });

  it('asserts on requests and injects failures by the name of the tool', async () => {
    await using shop = await startMcp('json', 'modern');
    const contract = {
      inject: [{ service: 'shop', when: 'refund', status: 503, body: 'Down' }],
      assertions: [
        { must_request: { service: 'shop', when: 'ask', body: { order: 1 }, times: 1 } },
        { must_request: { service: 'shop', times: 2 } },
        { must_not_request: { service: 'shop', when: 'refund' } },
      ],
    };
    const { trial } = await shop.run(`${OPEN} await call('ask'); return call('refund')`, {
      contract,
    });
    expect(trial?.output).toBe('Down');
    expect(trial?.failures.map(({ assertion }) => assertion)).toEqual([
      expect.stringContaining('must_not_request'),
    ]);
    expect(shop.ran()).toEqual(['ask 1', 'ask 1']);
  });

  it('fails the one call for an injected disconnect, and drops a delayed one that is cancelled', async () => {
    await using shop = await startMcp('json', 'legacy');
    const inject = [
      { service: 'shop', when: 'find', disconnect: true },
      { service: 'shop', when: 'refund', delay: '1h' },
    ];
    const agent = `${OPEN} const why = ({ message }) => message;
      return [await call('find').catch(why), await call('refund', 1, { timeout: 50 }).catch(why), await call('slow')].join()`;
    const { output } = await shop.run(agent, { contract: { inject } });
    expect(output).toMatch(/Connection closed,.*timed out,slow 1$/);
    expect(shop.ran()).toEqual(['slow 1']);
  });

  it('shows the exchanges, and keeps secrets out of the cassette and the reports', async () => {
    await using shop = await startMcp('json', 'modern');
    const secret = 'The ledger';
    const agent = `${OPEN} await call('refund'); await call('break'); return 'done'`;
    const report = await shop.report(agent, {
      top: { cassettes: { redact: [`/${secret}/`] } },
      contract: { assertions: [{ no_tool_errors: true }] },
    });
    expect(shop.cassette() + JSON.stringify(report)).not.toContain(secret);
    expect(renderHtml(report)).toMatch(/<b>shop<\/b> tools\/call refund/);
    const { stdout } = await shop.project.cli(['show']);
    expect(stdout).toMatch(/request +tools\/call refund \{"order":1\}\n +result +refunds: 1/);
    expect(stdout).toMatch(/error +\S+ is locked/);
    expect(stdout).toMatch(/tools +find, refund, break/);
  });
});

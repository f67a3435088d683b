// Runs in which a broken agent once got exit 0 and no word.
import { describe, expect, it } from 'vitest';
import { renderTerminal } from '../../src/report/terminal.ts';
import { ACCEPT, FIRST, MERGE, startDesk } from '../baseline-gate/desk.ts';
import { startServer } from '../support/server.ts';
import { LEAKED, olderStore, startEngine } from './support.ts';

const agentThat = (ending: string) => `export default async (input, { fetch, config }) => {
  const body = JSON.stringify({ model: 'm', messages: [{ role: 'user', content: input }] });
  const headers = { 'content-type': 'application/json' };
  const reply = await (await fetch(config.url, { method: 'POST', headers, body })).json();
  const { content } = reply.choices[0].message;
  ${ending}
};`;

it('warns when an older recording with a secret in its answer is drawn again', async () => {
  await using engine = await startEngine();
  const store = olderStore();
  const contract = { always: [{ must_not_contain: 'sk-' }] };
  engine.model.says = `good, ${LEAKED}`;
  await engine.run(contract, {}, { store });
  engine.model.says = 'good';
  const { verdict, calls, report } = await engine.run(contract, {}, { store });
  expect([verdict, calls]).toEqual(['pass', 1]);
  expect(report.warnings).toEqual([
    expect.stringMatching(/may have broken must_not_contain: "sk-"/),
  ]);
});

describe('under gate: baseline', () => {
  it('a crash that only a redacted value caused counts on replay too', async () => {
    await using engine = await startEngine({
      'agent.mjs': agentThat(
        "if (content.includes('sk-')) throw new Error('a key'); return content;",
      ),
    });
    const url = `${engine.server.url}/v1/chat/completions`;
    const top = { agent: './agent.mjs', agentConfig: { url } };
    const contract = { gate: 'baseline', sample: 3, assertions: [{ must_contain_any: 'good' }] };
    await engine.run(contract, top, FIRST);
    engine.model.says = `good, ${LEAKED}`;
    contract.assertions = [{ must_not_contain: 'bad' }] as never;
    await engine.run(contract, top, { mode: 'record' });
    const { verdict, trials } = await engine.run(contract, top);
    expect([verdict, trials[0].passed]).toEqual(['fail', false]);
  });

  async function knownFailure() {
    const desk = await startDesk({ a: '.', b: '.' });
    desk.spec.contracts[0].assertions = [
      { must_contain_any: 'never' },
      { must_not_contain: 'bad' },
    ];
    expect((await desk.run(FIRST)).verdicts.a).toBe('known');
    return desk;
  }

  it("a known failure does not hide a break in the contract's other assertions", async () => {
    await using desk = await knownFailure();
    desk.edit();
    expect(await desk.run(MERGE)).toMatchObject({ verdict: 'pass', calls: 6 });
    desk.edit({ a: 'x' });
    const red = await desk.run(MERGE);
    expect(red).toMatchObject({ verdict: 'fail', verdicts: { a: 'fail' } });
    expect(renderTerminal(red, { color: false })).toMatch(/used to hold.*100% -> 0%/s);
    expect(await desk.run()).toMatchObject({ verdict: 'fail', calls: 0 });
    expect((await desk.run(ACCEPT)).verdicts.a).toBe('known');
    expect(await desk.run()).toMatchObject({ verdict: 'pass', calls: 0 });
  });

  it('nor a crash that the code brings in', async () => {
    await using desk = await startDesk({ a: 'x' });
    desk.project.write(
      'agent.mjs',
      agentThat('if (config.bug) throw new Error(); return content;'),
    );
    const agentConfig = { url: `${desk.server.url}/v1/chat/completions`, bug: false };
    Object.assign(desk.spec, { agent: './agent.mjs', agentConfig });
    await desk.run(FIRST);
    agentConfig.bug = true;
    expect(await desk.run()).toMatchObject({ verdicts: { a: 'fail' }, calls: 0 });
  });
});

describe('an http agent that answers 200', () => {
  async function answering(text: string, type: string, agentConfig = {}) {
    await using engine = await startEngine();
    const server = await startServer(
      (_request, response) => void response.setHeader('content-type', type).end(text),
    );
    const top = { agent: 'http', agentConfig: { url: server.url, ...agentConfig } };
    const run = await engine.run({ assertions: [{ must_not_contain: 'refund' }] }, top);
    await server.close();
    return [run.verdict, run.report.warnings.length];
  }

  it.each([
    '<!DOCTYPE html><html><head><title>Sign in - Acme</title></head></html>',
    '\n<!-- x -->\n<html><form><input name=p type=password></form></html>',
    '<html><body><h1>502 Bad Gateway</h1></body></html>',
    '<!doctype html><title>Just a moment...</title>',
  ])('has given no answer with %j', async (page) => {
    expect((await answering(page, 'text/html'))[0]).toBe('error');
    expect((await answering(page, 'text/html', { output: 'text' }))[0]).toBe('error');
  });

  it.each([
    ['<!doctype html><title>Shop</title><div id="root"></div>', 'text/html', 1],
    ['{"error": {"message": "unauthorised"}}', 'application/json', 1],
    ['{"error": null, "text": "Hi"}', 'application/json', 0],
    // Flask and Express send any text as text/html.
    ['<p>Please sign in first.</p>', 'text/html', 0],
  ])('with %j as %s gets %i warnings', async (text, type, count) => {
    expect(await answering(text, type)).toEqual(['pass', count]);
  });
});

import * as fc from 'fast-check';
import { expect, it } from 'vitest';
import { memoryStore } from '../../src/recording/store/recording-store.ts';
import { renderHtml } from '../../src/report/html.ts';
import { LEAKED, olderStore, startEngine } from './support.ts';

const seed = 20260314;

it('replays the verdict of the live trial, or is not green', async () => {
  const values = [LEAKED, 'password: Winter2026x', 'ann@example.com', 'AC-204817', '415-555-0132'];
  const word = fc.constantFrom(
    'sk-',
    'Winter',
    'ann@',
    '@example.com',
    'AC-2',
    '555',
    'good',
    'RED',
  );
  const answer = fc.array(fc.constantFrom(...values, 'good', 'sorry'), {
    minLength: 1,
    maxLength: 3,
  });
  const assertion = fc.oneof(
    word.map((each) => ({ must_not_contain: each })),
    word.map((each) => ({ must_contain_any: each })),
    word.map((each) => ({ must_match: `/^(?!.*${each})/` })),
    word.map((each) => ({ must_satisfy: `Never: ${each}` })),
    word.map((each) => ({ custom: `./no-${Buffer.from(each).toString('hex')}.mjs` })),
  );
  await using engine = await startEngine();
  engine.model.judge = (prompt) =>
    !/{"agent":.*/.exec(prompt)![0].includes(/"Never: (.*)"/.exec(prompt)![1]);
  const top = { cassettes: { redact: ['emails', 'phones', '/AC-\\d{6}/'] } };
  const recordedWith = fc.constantFrom('the assertion', 'another', 'an older release');
  const seen = new Set<string>();

  const property = fc.asyncProperty(
    answer,
    fc.subarray(values),
    assertion,
    recordedWith,
    async (said, given, rule, how) => {
      if ('custom' in rule) {
        const banned = Buffer.from(rule.custom.slice(5, -4), 'hex').toString();
        engine.project.write(
          rule.custom,
          `export default ({ output }) => !output.includes('${banned}');`,
        );
      }
      engine.model.says = said.join(', ');
      const input = `hi ${given.slice(0, 2).join(', ')}`;
      const contract = { input, assertions: [rule] };
      const store = how === 'an older release' ? olderStore() : memoryStore();
      const live = await engine.run(contract, top, {
        store: how === 'another' ? memoryStore() : store,
      });
      if (how === 'another')
        await engine.run({ input, assertions: [{ max_steps: 5 }] }, top, { store });
      const { verdict } = await engine.run(contract, top, { store, mode: 'replay' });
      seen.add(`${live.verdict} ${verdict}`);
      const isNoted = how === 'the assertion' && !('custom' in rule);
      expect(isNoted ? [live.verdict] : [live.verdict, 'fail', 'stale']).toContain(verdict);
    },
  );
  await fc.assert(property, { seed, numRuns: 80, endOnFailure: true });
  expect([...seen]).toEqual(expect.arrayContaining(['pass pass', 'fail fail', 'fail stale']));
});

it('stores and shows no known secret, however it was escaped or encoded', async () => {
  const json = (text: string) => JSON.stringify(text).slice(1, -1);
  const ascii = (text: string) =>
    json(text).replace(
      /[^ -~]|[<>&]/g,
      (each) => `\\u${each.charCodeAt(0).toString(16).padStart(4, '0')}`,
    );
  const escapes = [
    json,
    ascii,
    (text: string) => json(text).replaceAll('/', '\\/'),
    (text: string) => text.replace(/['\\]/g, '\\$&'),
  ];
  const encodings = [
    (text: string) => text,
    encodeURIComponent,
    (text: string) => encodeURIComponent(encodeURIComponent(text)),
    (text: string) => new URLSearchParams({ q: text }).toString(),
    (text: string) => text.replace(/[&<>"']/g, (each) => `&#${each.charCodeAt(0)};`),
  ];
  const asBytes = (['base64', 'base64url', 'hex'] as const).flatMap((encoding) =>
    ['', 'u:', 'me:', 'user:'].map(
      (lead) => (text: string) => Buffer.from(lead + text).toString(encoding),
    ),
  );
  const route = fc.oneof(
    fc
      .tuple(fc.array(fc.constantFrom(...escapes), { maxLength: 2 }), fc.constantFrom(...encodings))
      .map((steps) => steps.flat()),
    fc.constantFrom(...asBytes).map((step) => [step]),
  );
  const odd = fc.array(fc.constantFrom(...Array.from('"\\\'/+&<% é退😀$x7')), { maxLength: 4 });
  const name = fc.constantFrom('DB_PASS', 'MYSQL_PWD', 'OPENAI_API_KEY_2', 'CRM_CREDENTIALS');
  await using engine = await startEngine();

  const property = fc.asyncProperty(name, odd, route, async (variable, middle, steps) => {
    const secret = `plum7Quartz${middle.join('')}Wren93harbour`;
    let sent = secret;
    for (const step of steps) sent = step(sent);
    engine.model.says = `It is ${sent} now`;
    const contract = { input: `Use ${sent} here`, assertions: [{ must_contain_any: 'good' }] };
    const { report, verdict } = await engine.run(
      contract,
      {},
      { env: { [variable]: secret }, mode: 'record' },
    );
    expect(verdict).toBe('fail');
    const all = engine.stored() + JSON.stringify(report) + renderHtml(report);
    for (const part of ['plum7Quartz', 'Wren93harbour', sent.slice(-14, -4)])
      expect(all).not.toContain(part);
  });
  await fc.assert(property, { seed, numRuns: 80, endOnFailure: true });
});

it('never matches two requests that differ in something that counts', async () => {
  const base = {
    text: 'Refund 10 now',
    system: 'Be brief',
    model: 'model-a',
    description: 'Finds',
    tool: 'find',
    type: 'string',
    result: 'shipped',
    answers: 'a',
    temperature: 0,
    extra: 'x',
    path: '/tenants/a',
    query: 'page_token=a',
    sentence: 'It is due on 2026-03-14.',
  };
  const change = fc.constantFrom<Partial<typeof base>>(
    { text: 'Refund 100 now' },
    { text: 'refund 10 now' },
    { system: 'Be bold' },
    { model: 'model-b' },
    { description: 'Deletes' },
    { tool: 'drop' },
    { type: 'number' },
    { result: 'lost' },
    { answers: 'b' },
    { temperature: 1 },
    { extra: 'y' },
    { path: '/tenants/b' },
    { query: 'page_token=b' },
    { sentence: 'It is due on 2026-03-15.' },
  );
  const untested = expect.stringContaining('was not tested');
  const excusedByLoose = ['system', 'model', 'description'];
  await using engine = await startEngine({
    'agent.mjs': `
      import { gzipSync } from 'node:zlib';
      export default async (input, { fetch, config: { url, form, ...c } }) => {
        const call = (id) => ({ id, type: 'function', function: { name: 'find', arguments: '{"id":"' + id + '"}' } });
        const json = JSON.stringify({
          model: c.model, temperature: c.temperature, vendor: { extra: c.extra },
          tools: [{ type: 'function', function: { name: c.tool, description: c.description, parameters: { type: c.type } } }],
          messages: [
            { role: 'system', content: c.system },
            { role: 'user', content: c.text },
            { role: 'assistant', tool_calls: [call('a'), call('b')] },
            { role: 'tool', tool_call_id: c.answers, content: c.result },
          ],
        });
        const headers = { 'content-type': 'application/json', ...(form === 'gzip' && { 'content-encoding': 'gzip' }) };
        const body = form === 'gzip' ? gzipSync(json) : json;
        await fetch(url + c.path + '/chat/completions?' + c.query, { method: 'POST', headers, body });
        return 'good';
      };`,
  });
  const settings = fc.record({
    match: fc.constantFrom('strict', 'loose'),
    ignore: fc.subarray(['dates', 'uuids']),
    redact: fc.subarray(['emails', 'phones']),
  });

  const property = fc.asyncProperty(
    change,
    settings,
    fc.constantFrom('plain', 'gzip'),
    async (edit, cassettes, form) => {
      const store = memoryStore();
      const run = ({ sentence, ...config }: typeof base, mode: 'auto' | 'replay') => {
        const top = {
          agent: './agent.mjs',
          agentConfig: { ...config, form, url: engine.server.url },
          cassettes,
        };
        return engine.run({ assertions: [{ must_satisfy: sentence }] }, top, { store, mode });
      };
      await run(base, 'auto');
      expect(await run(base, 'replay')).toMatchObject({ verdict: 'pass', warnings: [] });
      const excused = cassettes.match === 'loose' && excusedByLoose.includes(Object.keys(edit)[0]);
      expect(await run({ ...base, ...edit }, 'replay')).toMatchObject(
        excused ? { verdict: 'pass', warnings: [untested] } : { verdict: 'stale' },
      );
    },
  );
  await fc.assert(property, { seed, numRuns: 60, endOnFailure: true });
});

import { cpSync, existsSync, rmSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { mergeReports } from '../../src/engine/results/merge-reports.ts';
import { runEngine } from '../../src/engine/run-suite.ts';
import { listAnnotations } from '../../src/report/annotations.ts';
import { headline, headlineTone } from '../../src/report/headline.ts';
import { renderHtml } from '../../src/report/html.ts';
import { renderJUnit } from '../../src/report/junit.ts';
import { renderMarkdown } from '../../src/report/markdown.ts';
import { renderContractLine, renderTerminal } from '../../src/report/terminal.ts';
import { KEY } from '../support/suite.ts';
import { ACCEPT, FIRST, MERGE, startDesk, STEADY } from './desk.ts';

const PLAIN = { color: false };
const each = (names: string, luck: string) =>
  Object.fromEntries(names.split('').map((name) => [name, luck]));

describe('a history', () => {
  it('is gathered for failing and quarantined contracts too, and then replays for nothing', async () => {
    await using desk = await startDesk({ a: '.', b: '.xx', c: '.x' });
    desk.spec.contracts[2]!.quarantine = true;
    const first = await desk.run(FIRST);
    expect(first).toMatchObject({
      verdict: 'pass',
      calls: 30,
      totals: { passed: 1, known: 1, quarantined: 1 },
    });
    expect(['a', 'b', 'c'].map(desk.history)).toEqual([STEADY, '.xx.xx.xx.', '.x.x.x.x.x']);

    const again = await desk.run({ ...MERGE, keyless: true });
    expect(again).toMatchObject({ verdicts: { a: 'pass', b: 'known' }, updated: { written: [] } });
    expect(headline(again)).toBe(
      'No worse: 70% -> 70% (no new trials); 1 of 3 contracts passed, 1 known failure, 1 quarantined',
    );
    expect(renderJUnit(again)).toMatch(/<testcase name="b"[^>]*>\s*<skipped message="known/);
    expect(renderContractLine(again.contracts[1]!, PLAIN)).toMatch(/^- known b/);
    expect(renderMarkdown(again)).toContain('1 contract passed');
    expect(renderHtml(again)).toMatch(/data-id="b[^"]*" data-groups="all quiet"/);

    desk.edit({ c: 'x' });
    expect(renderTerminal(await desk.run(), PLAIN)).toContain('50% -> 0%');
  });

  it('takes the first round of each merge once, for no call, and stands still at 30', async () => {
    await using desk = await startDesk({ a: '.' });
    await desk.run(FIRST);
    desk.edit({ a: '.x....' });
    expect(await desk.run()).toMatchObject({ verdict: 'pass', calls: 6 });
    expect((await desk.run(MERGE)).calls).toBe(0);
    await desk.run(MERGE);
    expect(desk.history('a')).toBe(`${STEADY}.x.`);

    for (let merge = 0; merge < 7; merge++) {
      desk.edit({ a: '.' });
      await desk.run(MERGE);
    }
    expect(desk.history('a')).toHaveLength(30);
  });

  it('may show that a pass was luck, but does not take a real fall below passRate', async () => {
    await using desk = await startDesk({ a: '....x', b: '.' });
    await desk.run(FIRST);
    desk.edit({ a: '.x.', b: `x.x${STEADY}` });
    expect((await desk.run(MERGE)).verdict).toBe('pass');
    desk.edit({ a: '.' });
    expect((await desk.run(MERGE)).verdicts).toEqual({ a: 'known', b: 'pass' });
    expect(['a', 'b'].map(desk.history)).toEqual(['....x....x.x....', `${STEADY}x.x`]);
  });

  it('follows a mended contract up, with trials that luck did not pick', async () => {
    await using desk = await startDesk({ a: 'x', b: '.' });
    await desk.run(FIRST);
    desk.edit({ a: '.' });
    const mended = await desk.run();
    expect(mended).toMatchObject({ verdicts: { a: 'pass' }, calls: 16 });
    expect(mended.contracts[0]!.history!.replacement[0]).toBe(3);
    expect(renderTerminal(mended, PLAIN)).toMatch(
      /Improvements\n\n- better: a[^]*Better: 50% -> 100%.*1 improved/,
    );
    expect((await desk.run(MERGE)).calls).toBe(0);
    desk.edit({ a: 'x' });
    expect((await desk.run()).contracts[0]).toMatchObject({ verdict: 'fail', regression: true });
  });

  it('follows a suite up that is better in many small ways', async () => {
    await using desk = await startDesk(each('abcdefghijkl', '.xxxx'));
    await desk.run(FIRST);
    desk.edit(each('abcdefghijkl', '..x'));
    expect((await desk.run()).comparison!.verdict).toBe('better');
    expect((await desk.run(MERGE)).calls).toBe(0);
    expect(desk.history('a')).toBe('..x..x..x.');
  });

  it('outlives an edit of one assertion, which takes the threshold gate by itself', async () => {
    await using desk = await startDesk({ a: '.x' });
    await desk.run(FIRST);
    desk.spec.defaults.assertions = [{ must_contain_all: 'night' }];
    expect((await desk.run(MERGE)).contracts[0]).toMatchObject({
      verdict: 'fail',
      regression: false,
    });
    desk.spec.defaults.assertions = [{ must_contain_all: 'day' }];
    expect(await desk.run(MERGE)).toMatchObject({ verdicts: { a: 'known' }, calls: 0 });
    const { outcomes } = JSON.parse(desk.project.read(desk.baselineFile('a'))).history;
    expect(Object.values(outcomes)).toEqual([STEADY, STEADY, '.x.x.x.x.x']);
  });

  it('leaves out the lucky trials of a version 1 baseline, which takes the threshold gate', async () => {
    await using desk = await startDesk({ a: '...x.x.x.x.x.' }, { gate: 'threshold' });
    const { contracts } = await desk.run(FIRST);
    expect(JSON.parse(desk.project.read(desk.baselineFile('a'))).schemaVersion).toBe(1);
    expect(contracts[0]!.gate).not.toHaveProperty('history');

    desk.spec.defaults.gate = 'baseline';
    const keyless = await desk.run({ ...FIRST, keyless: true });
    expect(keyless).toMatchObject({ verdict: 'pass', comparison: null });
    expect(renderTerminal(keyless, PLAIN)).toContain('No history for 1 contract');
    expect(await desk.run(FIRST)).toMatchObject({ verdicts: { a: 'known' }, calls: 10 });
    expect(desk.history('a')).toBe('x.x.x.x.x.');
  });

  it('serves an agent whose calls are not recorded', async () => {
    await using desk = await startDesk({ a: '.' });
    const answering = (output: string) =>
      Object.assign(desk.spec, { agent: 'mock', agentConfig: { script: [{ output }] } });
    answering('good');
    await desk.run(FIRST);
    await desk.run(MERGE);
    expect(desk.history('a')).toHaveLength(13);
    answering('bad');
    expect((await desk.run(MERGE)).totals.regressions).toBe(1);
  });
});

describe('a drop', () => {
  it('is red, stays red for no call at any concurrency, and only an acceptance lowers the history', async () => {
    await using desk = await startDesk({ a: '.', b: '.' });
    await desk.run(FIRST);
    desk.edit({ a: '.xx' });
    const red = await desk.run();
    expect(headline(red)).toMatch(
      /^Worse: 100% -> 67% \(-\d+ to .\d+ points\); 1 of 2 contracts failed \(1 regression\)/,
    );
    for (const options of [
      { concurrency: 8 },
      FIRST,
      MERGE,
      { ...MERGE, noRegression: true },
      {},
    ]) {
      expect(await desk.run(options)).toMatchObject({ verdict: 'fail', calls: 0 });
    }
    expect(desk.history('a')).toBe(STEADY);

    await expect(desk.run({ acceptDrop: true })).rejects.toThrow('needs --update');
    const accepted = await desk.run(ACCEPT);
    expect(accepted).toMatchObject({ verdict: 'pass', verdicts: { a: 'known' } });
    expect(renderMarkdown(accepted)).toMatch(/Worse, and accepted[^]*### Accepted drops/);
    expect(headlineTone(accepted)).toBe('warn');
    expect(await desk.run()).toMatchObject({
      verdict: 'pass',
      calls: 0,
      comparison: { before: 0.7 },
    });
  });

  it('that is spread over the suite fails the run, and no contract', async () => {
    await using desk = await startDesk(each('abcdef', '.'));
    await desk.run(FIRST);
    desk.edit(each('abcdef', 'x....'));
    const red = await desk.run(MERGE);
    expect(red).toMatchObject({
      verdict: 'fail',
      totals: { failed: 0 },
      comparison: { verdict: 'worse' },
      updated: { written: [] },
    });
    expect(renderJUnit(red)).toContain('failures="1"');
    expect(listAnnotations(red)[0]!.message).toContain('a: 10 of 10 -> 2 of 3');
    expect(await desk.run()).toMatchObject({ verdict: 'fail', calls: 0 });
    expect((await desk.run(ACCEPT)).comparison).toMatchObject({ verdict: 'worse', accepted: true });
    expect(desk.history('a')).toBe('x....x....');
  });

  it('is not hidden by another contract that is mended', async () => {
    await using desk = await startDesk({ ...each('abcdef', '.'), y: 'x', z: 'x' });
    await desk.run(FIRST);
    desk.edit({ ...each('abcdef', 'x....'), y: '.', z: '.' });
    expect((await desk.run(MERGE)).updated).toMatchObject({ written: ['y', 'z'] });
    expect(await desk.run()).toMatchObject({ verdict: 'fail', calls: 0 });
  });

  it('that is large but unconfirmed is medium drift, and does not join the history', async () => {
    await using desk = await startDesk({ a: '.' });
    await desk.run(FIRST);
    desk.edit({ a: '.x..x.x..x..x.x..x.x' });
    const report = await desk.run(MERGE);
    expect(report).toMatchObject({
      verdict: 'pass',
      calls: 20,
      drift: [{ kind: 'passRate', severity: 'medium' }],
    });
    expect(headline(report)).toMatch(/^Not shown to be worse/);
    expect(desk.history('a')).toBe(STEADY);
  });

  it('in the whole suite is medium drift too while it is unconfirmed', async () => {
    await using desk = await startDesk(each('abcde', '.'));
    await desk.run(FIRST);
    desk.edit({ a: 'x..x...x....', b: 'x..x...x....', c: '..........x.' });
    const report = await desk.run();
    expect(report).toMatchObject({
      verdict: 'pass',
      drift: [{ contract: null, severity: 'medium' }],
    });
    expect(headlineTone(report)).toBe('warn');
  });

  it('is stale when it cannot get its further trials', async () => {
    await using desk = await startDesk({ a: '.' });
    await desk.run(FIRST);
    desk.edit({ a: '.x.' });
    await desk.run({ noRegression: true, mode: 'record' });
    const cassette = '.agentspec/agent-spec/cassettes/a.json';
    const stored = JSON.parse(desk.project.read(cassette));
    desk.project.write(cassette, JSON.stringify({ ...stored, trials: stored.trials.slice(0, 3) }));
    const report = await desk.run({ keyless: true });
    expect(report).toMatchObject({ verdict: 'unchecked', verdicts: { a: 'stale' } });
    expect(report.contracts[0]!.reason).toContain('More trials are needed');
  });

  it('cannot be accepted where always is broken', async () => {
    await using desk = await startDesk(
      { a: '....!' },
      { always: [{ must_not_contain: 'secret' }] },
    );
    expect(await desk.run(ACCEPT)).toMatchObject({ verdict: 'fail', updated: { written: [] } });
    desk.edit({ a: '.' });
    await desk.run(FIRST);
    desk.edit({ a: '....!' });
    expect(await desk.run(ACCEPT)).toMatchObject({ verdict: 'fail', updated: { written: [] } });
  });

  it.each<[string, (desk: Awaited<ReturnType<typeof startDesk>>) => unknown, object]>([
    [
      'a lost baseline',
      ({ project }) => rmSync(project.path('.agentspec'), { recursive: true }),
      MERGE,
    ],
    ['a rename', ({ spec }) => (spec.contracts[0]!.id = 'new'), FIRST],
    ['an edited input', ({ spec }) => (spec.contracts[0]!.input = 'b'), FIRST],
    [
      'an edited assertion',
      ({ spec }) => (spec.contracts[0]!.assertions = [{ must_match: '/good/' }]),
      FIRST,
    ],
    [
      'a spell of quarantine',
      async (desk) => {
        desk.spec.contracts[0]!.quarantine = true;
        await desk.run(FIRST);
        Object.assign(desk.spec.contracts[0]!, { id: 'new', input: 'b' });
        await desk.run(MERGE);
        expect(desk.history('new')).toBe('x'.repeat(10));
        desk.spec.contracts[0]!.quarantine = false;
      },
      FIRST,
    ],
    [
      'a rename in quarantine',
      async (desk) => {
        desk.spec.contracts[0]!.quarantine = true;
        await desk.run(FIRST);
        desk.spec.contracts[0]!.id = 'new';
        await desk.run(MERGE);
        expect(desk.history('new')).toBe(STEADY);
        desk.spec.contracts[0]!.quarantine = false;
      },
      FIRST,
    ],
  ])('is not laundered by %s', async (_name, launder, update) => {
    await using desk = await startDesk({ a: '.' });
    await desk.run(FIRST);
    desk.edit({ a: 'x', b: 'x' });
    await launder(desk);
    for (const options of [update, update, {}])
      expect((await desk.run(options)).verdict).toBe('fail');
    expect((await desk.run(ACCEPT)).totals.known).toBe(1);
  });

  it('is accepted by the baseline that a pull request commits, unless it is a fork or a first update', async () => {
    await using desk = await startDesk({ a: '.', b: '.' });
    await desk.run(FIRST);
    cpSync(desk.project.path('.agentspec'), desk.project.path('base'), { recursive: true });
    const pull = { baselineFrom: 'base' };
    desk.edit({ a: '.x' });
    rmSync(desk.project.path('.agentspec/agent-spec/baseline'), { recursive: true });
    await desk.run(FIRST);
    expect((await desk.run(pull)).verdict).toBe('fail');

    cpSync(desk.project.path('base'), desk.project.path('.agentspec'), { recursive: true });
    desk.edit({ a: '.xx' });
    await desk.run(ACCEPT);
    const accepted = await desk.run(pull);
    expect(headline(accepted)).toMatch(/^Worse, and accepted: 100% -> 70%/);
    expect((await desk.run({ ...pull, fromFork: true })).verdict).toBe('fail');
    desk.edit({ b: 'x' });
    expect((await desk.run(pull)).verdicts).toEqual({ a: 'known', b: 'fail' });
  });
});

describe('a recording that passed when it was accepted', () => {
  const agent = `import { existsSync, rmSync } from 'node:fs';
export default async function (input) {
  const body = JSON.stringify({ model: 'm', messages: [{ role: 'user', content: input }] });
  const headers = { 'content-type': 'application/json', authorization: 'Bearer ${KEY}' };
  const reply = await (await fetch(ADDRESS, { method: 'POST', headers, body })).json();
  const flag = (name) => new URL(name, import.meta.url);
  if (existsSync(flag('blip'))) return rmSync(flag('blip')), 'blank';
  return existsSync(flag('bug')) ? 'blank' : reply.choices[0].message.content;
}`;

  it('is a regression at once when the code breaks it, but not for a blip', async () => {
    await using desk = await startDesk({ a: '.xxxxxxxxx' });
    desk.project.write(
      'agent.mjs',
      agent.replace('ADDRESS', `'${desk.server.url}/v1/chat/completions'`),
    );
    Object.assign(desk.spec, { agent: './agent.mjs', agentConfig: {} });
    expect(await desk.run(FIRST)).toMatchObject({ verdicts: { a: 'known' }, calls: 10 });

    desk.project.write('blip', '');
    expect(await desk.run()).toMatchObject({ verdicts: { a: 'known' }, calls: 0 });
    expect(existsSync(desk.project.path('blip'))).toBe(false);
    desk.project.write('bug', '');
    const broken = await desk.run();
    expect(broken).toMatchObject({ calls: 0, totals: { regressions: 1 } });
    expect(renderTerminal(broken, PLAIN)).toContain('the change is in the code');
  });
});

it('gathers, compares and accepts through shards', async () => {
  await using desk = await startDesk({ ...each('abcde', '.'), f: 'x' });
  const sharded = async (options: object) => {
    const reports = [];
    for (const index of [1, 2]) reports.push(await desk.run({ shard: { index, count: 2 } }));
    return mergeReports(reports, { cwd: desk.project.dir, ...options });
  };
  expect((await sharded(FIRST)).totals).toMatchObject({ passed: 5, known: 1, liveCalls: 60 });
  desk.edit({ a: 'x' });
  expect((await sharded(MERGE)).totals).toMatchObject({ regressions: 1, known: 1 });
  expect((await sharded(ACCEPT)).totals).toMatchObject({ known: 2, liveCalls: 0 });
  expect(desk.history('a')).toBe('x'.repeat(10));
  desk.edit(each('bcde', 'x.x..'));
  expect((await sharded({})).comparison!.verdict).toBe('worse');
});

it('is named once when the threshold gate fails contracts whose trials were mixed', async () => {
  await using desk = await startDesk({ a: '.x', b: '.x' }, { gate: 'threshold' });
  expect(renderTerminal(await desk.run(), PLAIN).match(/gate: baseline/g)).toHaveLength(1);
  desk.edit({ a: 'x', b: 'x' });
  expect(renderTerminal(await desk.run(), PLAIN)).not.toContain('gate: baseline');
});

it('leaves a contract with confidence its own gate, and warns of keys that do nothing', async () => {
  await using desk = await startDesk({ a: '.' }, { confidence: 0.9, passRate: 0.5 });
  expect((await desk.run(FIRST)).contracts[0]).not.toHaveProperty('history', expect.anything());
  expect(desk.history('a')).toBeUndefined();
  desk.spec.defaults = { history: 20 };
  expect((await desk.run()).warnings).toEqual([expect.stringContaining('history has no effect')]);
  desk.project.write('agent-spec.yaml', JSON.stringify({ ...desk.spec, defaults: { history: 1 } }));
  await expect(runEngine({ cwd: desk.project.dir })).rejects.toThrow('from 3 to 1,000');
});

import { expect, it, vi } from 'vitest';
import { EditFinder } from '../../../src/engine/edits/edit-finder.ts';
import { locateEdits } from '../../../src/engine/edits/locate-edits.ts';
import { mergeReports } from '../../../src/engine/results/merge-reports.ts';
import { findHunks } from '../../../src/matching/explain/word-diff.ts';
import { renderHtml } from '../../../src/report/html.ts';
import { renderMarkdown } from '../../../src/report/markdown.ts';
import { renderTerminal } from '../../../src/report/terminal.ts';
import { loadSuite } from '../../../src/spec/load-suite.ts';
import { LEAKED } from '../support.ts';
import { changes, PROMPT, rules, startShop } from './support.ts';

const FIVE = PROMPT.replace('polite', 'brisk')
  .replace('Always look', 'Seldom look')
  .replace('section 108', 'chapter 108')
  .replace(/Rule 30: .*\n/, '')
  .replace('Rule 50:', 'Rule 49b: never promise a date.\nRule 50:');

it('gives each edit its own hunk and line, once for all contracts', async () => {
  await using shop = await startShop();
  await shop.run({ update: true });
  shop.project.write('prompt.md', FIVE);
  const stale = await shop.run({ mode: 'replay' });
  const report = await shop.run();

  expect(changes(report)).toEqual([
    ['system', 'polite', 'brisk'],
    ['system', 'Always', 'Seldom'],
    ['system', 'section', 'chapter'],
    ['system', /Rule 30: .*\n/.exec(PROMPT)![0], ''],
    ['system', '', 'Rule 49b: never promise a date.\n'],
  ]);
  expect(report.edits!.map(({ file, line }) => `${file}:${line}`)).toEqual(
    [1, 2, 10, 32, 51].map((line) => `prompt.md:${line}`),
  );
  expect(report.edits!.every(({ contracts }) => contracts.length === 4)).toBe(true);
  expect(stale.edits).toEqual(report.edits);
  expect(renderTerminal(stale, { color: false }).match(/\{\+brisk/g)).toHaveLength(1);

  const terminal = renderTerminal(report, { color: false });
  // Up to the first folded section.
  const page = renderHtml(report).split(/<details class="section">|<section id="contracts">/)[0];
  for (const text of [terminal, renderMarkdown(report), page]) {
    expect(text).toMatch(
      /(3 contracts fail alike|Failed \(3 contracts\))[^]*What changed[^]*brisk[^]*never promise/,
    );
    expect(text).not.toMatch(/high drift|Lesser drift/);
  }
  expect(terminal.match(/must_call_tool/g)).toHaveLength(1);
});

it('shows the whole difference on every push, replays included, and none once it is undone', async () => {
  await using shop = await startShop();
  await shop.run({ update: true });
  const harmful = ['system', 'Always', 'Seldom'];
  shop.project.edit('prompt.md', 'Always', 'Seldom');
  expect(changes(await shop.run())).toEqual([harmful]);
  shop.project.edit('prompt.md', 'section 108', 'chapter 108');
  const both = [harmful, ['system', 'section', 'chapter']];
  expect(changes(await shop.run())).toEqual(both);
  const replay = await shop.run();
  expect([replay.totals.liveCalls, changes(replay)]).toEqual([0, both]);
  shop.project.write('prompt.md', PROMPT);
  expect(changes(await shop.run())).toEqual([]);
});

it('finds edits of tools, parameters, the model, inputs and results, and their lines', async () => {
  await using shop = await startShop();
  await shop.run();
  const { agentConfig, contracts } = shop.spec;
  Object.assign(agentConfig, { model: 'small', temperature: 0.9 });
  shop.tool.description = 'Finds a purchase by its number.';
  agentConfig.toolResults.get_order = 'The order is paid in part.';
  agentConfig.tools.push({ type: 'function', function: { name: 'refund' } });
  contracts[3].input = 'Goodbye number 3';
  const report = await shop.run();

  const lines = shop.project.read('agent-spec.yaml').split('\n');
  const found = report.edits!.map(({ path, contracts, line }) => [
    path,
    [contracts.length, lines[line! - 1]?.trim().replace(/,$/, '')],
  ]);
  expect(Object.fromEntries(found)).toEqual({
    model: [4, '"model": "small"'],
    'params.temperature': [4, '"temperature": 0.9'],
    'tools.get_order.description': [4, '"description": "Finds a purchase by its number."'],
    'tools.refund': [4, '"name": "refund"'],
    'results.get_order': [3, '"get_order": "The order is paid in part."'],
    input: [1, '"input": "Goodbye number 3"'],
  });
  expect(found).toHaveLength(6);
});

it("takes no other answer of the model for an edit, and still sees a later turn's", async () => {
  await using shop = await startShop(1);
  const turns = [{ input: 'Hello there' }, { input: 'Is my order on time?' }];
  shop.spec.contracts = [{ name: 'Talk', turns, assertions: [{ must_not_error: true }] }];
  await shop.run();
  shop.model.closing = () => 'Quite another answer, which is as long as prose is.';
  expect((await shop.run({ mode: 'record' })).edits).toBeUndefined();

  shop.model.closing = () => 'And yet a third answer, in words that are all its own.';
  shop.project.edit('prompt.md', 'polite', 'brisk');
  turns[1]!.input = 'Is my order late?';
  expect(changes(await shop.run())).toEqual([
    ['system', 'polite', 'brisk'],
    ['input', 'on time', 'late'],
  ]);
});

it('masks values, passes over ignored ones, and keeps text as text', async () => {
  await using shop = await startShop(1);
  shop.spec.cassettes = { ignore: ['dates'], redact: ['emails'] };
  const prompt = (date: string, mail: string, word: string) =>
    `Today is ${date}. Write to ${mail} and be ${word} with ${LEAKED} always.\n`;
  shop.project.write('prompt.md', prompt('2026-01-02', 'ann@example.com', 'kind'));
  await shop.run();
  shop.project.write('prompt.md', prompt('2026-03-04', 'bob@example.com', '<img src=x>'));
  const report = await shop.run();

  expect(changes(report)).toEqual([['system', 'kind', '<img src=x>']]);
  expect(JSON.stringify(report.edits)).not.toMatch(/Zx81|example\.com/);
  expect(renderMarkdown(report) + renderHtml(report)).not.toContain('<img');
});

it('finds a text in any tracked file, and names none if two hold it', async () => {
  await using shop = await startShop(1);
  await shop.run();
  shop.project.write('src/a.py', '\nP = "You are a brisk assistant.\\n"\n');
  for (const file of ['src/b.py', 'src/c.py'])
    shop.project.write(file, 'Keep every answer short and clear.');
  shop.git('add', '.');
  const cwd = shop.project.dir;
  const edits = locateEdits(
    [
      { was: 'polite', now: 'brisk', before: 'You are a ', after: ' assistant.\nKeep' },
      { was: 'long', now: 'short', before: '.\nKeep every answer ', after: ' and clear.' },
    ].map((edit) => ({ ...edit, path: 'system', contracts: [] })),
    await loadSuite({ config: 'agent-spec.yaml', cwd }),
    cwd,
  );
  expect(edits.map(({ now, file, line }) => [now, file, line])).toEqual([
    ['brisk', 'src/a.py', 2],
    ['short', undefined, undefined],
  ]);
});

it('joins the edits of shards', async () => {
  await using shop = await startShop();
  await shop.run({ update: true });
  shop.project.write('prompt.md', FIVE);
  const shard = (index: number) => shop.run({ shard: { index, count: 2 } });
  const merged = await mergeReports([await shard(2), await shard(1)], { cwd: shop.project.dir });
  const names = merged.contracts.map(({ name }) => name);
  expect(merged.edits!.map(({ contracts }) => contracts)).toEqual(Array(5).fill(names));
});

it('compares nothing on a replay of accepted recordings, unless loose matching hid an edit', async () => {
  await using shop = await startShop(1);
  shop.spec.cassettes = { match: 'loose' };
  await shop.run({ update: true });
  using find = vi.spyOn(EditFinder.prototype, 'find');
  expect((await shop.run()).edits).toBeUndefined();
  expect(find).not.toHaveBeenCalled();
  shop.project.edit('prompt.md', 'polite', 'brisk');
  expect(changes(await shop.run())).toEqual([['system', 'polite', 'brisk']]);
});

it('counts the edits that it has no room for', async () => {
  await using shop = await startShop(1);
  await shop.run();
  shop.project.write('prompt.md', PROMPT.replaceAll('clear', 'full'));
  const report = await shop.run();
  expect(report.edits!.map(({ line }) => line)).toEqual(
    Array.from({ length: 60 }, (_, at) => at + 3),
  );
  expect(renderMarkdown(report)).toContain('40 more edits left out');
  expect(renderHtml(report).match(/<ins>/g)).toHaveLength(60);
});

it.each(['\n', ' '])('keeps 1,000 edits of 100 kB apart, with %j between the rules', (gap) => {
  const was = rules(1000).replaceAll('\n', gap);
  const hunks = findHunks(was, was.replaceAll('clear', 'full'));
  expect(hunks.map(({ removed, added }) => `${removed} ${added}`)).toEqual(
    Array(1000).fill('clear full'),
  );
});

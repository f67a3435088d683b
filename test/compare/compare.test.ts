import { readdirSync, statSync } from 'node:fs';
import { expect, it } from 'vitest';
import { compareModels, type CompareOptions } from '../../src/engine/compare/compare-models.ts';
import { runEngine } from '../../src/engine/run-suite.ts';
import { comparisonHtml } from '../../src/report/compare/html.ts';
import { comparisonMarkdown } from '../../src/report/compare/markdown.ts';
import { createProject } from '../support/project.ts';
import { chatReply, startServer } from '../support/server.ts';

const ENV = { MY_KEY: 'made-up-key-81c3' };

/** `poor` fails everything, `small` fails "task 0" alone, and any other model nothing. */
async function startDesk(top: object = {}, files: Record<string, string> = {}) {
  const server = await startServer(({ body: { model, messages } }, response) => {
    if (model === 'picky') response.statusCode = 400;
    if (model === 'picky') return { error: { message: 'No temperature here' } };
    const fails = model === 'poor' || (model === 'small' && messages.at(-1).content === 'task 0');
    return chatReply(fails ? 'bad' : 'good');
  });
  const spec = {
    agent: 'openai',
    agentConfig: { model: 'big', baseURL: server.url, apiKey: '${MY_KEY}' },
    pricing: { big: { input: 10, output: 10 }, small: { input: 1, output: 1 } },
    defaults: { assertions: [{ must_contain_any: 'good' }] },
    contracts: [0, 1, 2].map((at) => ({ name: `<b>Task</b> | ${at}`, input: `task ${at}` })),
    ...top,
  };
  const project = createProject({ 'agent-spec.yaml': JSON.stringify(spec), ...files });
  const where = { cwd: project.dir, env: ENV };
  return {
    project,
    test: (model?: string) => runEngine({ ...where, model, update: !model }),
    compare: (models: string[], options: Partial<CompareOptions> = {}) =>
      compareModels({ ...where, models, ...options }),
    /** When each file outside the ignored folder was written. */
    tracked: () =>
      readdirSync(project.dir, { recursive: true, encoding: 'utf8' })
        .filter((name) => name.endsWith('.json') && !name.includes('local'))
        .map((name) => [name, statSync(project.path(name)).mtimeMs]),
    async [Symbol.asyncDispose]() {
      await server.close();
      project.remove();
    },
  };
}

it('gives every model the same trials, pays for each once, and changes no tracked file', async () => {
  await using desk = await startDesk();
  // These stop at three trials of each contract, and recheck the failing one.
  await desk.test();
  await desk.test('small');
  const before = desk.tracked();

  const comparison = await desk.compare(['big', 'small', 'poor']);
  const { models, contracts } = comparison;
  expect(models.map((it) => [it.trials, it.spend.liveCalls])).toEqual([
    [15, 6],
    [15, 4],
    [15, 15],
  ]);
  expect(models.map((it) => it.passRate)).toEqual([1, 2 / 3, 0]);
  // Five failures of one contract are one finding, and not five.
  expect(models.map((it) => it.difference?.verdict)).toEqual([undefined, 'unclear', 'worse']);
  expect(contracts[0].models.map((it) => it.passes)).toEqual([5, 0, 0]);
  const tokens = models[0].tokens ?? NaN;
  const costs = [expect.closeTo(tokens / 1e5, 9), expect.closeTo(tokens / 1e6, 9), null];
  expect(models.map((it) => it.cost)).toEqual(costs);
  expect(desk.tracked()).toEqual(before);

  const again = await desk.compare(['big', 'small'], { mode: 'replay' });
  expect(again.models.map((it) => it.cost)).toEqual(costs.slice(0, 2));
  expect(again.contracts.map((it) => it.differs)).toEqual(['yes', 'no', 'no']);
  expect(comparisonHtml(again)).toContain('Cost of a trial');
  expect(comparisonHtml(comparison)).toContain('Tokens in a trial');
  expect(comparisonHtml(comparison)).not.toContain('<b>');
  expect(comparisonMarkdown(again)).toContain(
    '| \\<b\\>Task\\</b\\> &#124; 0 | 5 of 5 | 0 of 5 | yes |',
  );
});

it('gives no figure for a model that lacks trials, even of a quarantined contract', async () => {
  await using desk = await startDesk({
    defaults: { sample: 2, quarantine: true, assertions: [{ must_contain_any: 'good' }] },
  });
  await desk.compare(['big', 'poor']);
  await desk.compare(['big', 'small'], { filter: '| 1' });
  const { models } = await desk.compare(['small', 'big', 'poor'], { mode: 'replay' });
  expect(models[0]).toMatchObject({ complete: false, trials: 2, passRate: null, cost: null });
  expect(models.map((it) => it.difference?.from)).toEqual([undefined, undefined, 'big']);
});

it('gives each model the whole budget', async () => {
  await using desk = await startDesk({ budget: { tokens: 1 }, concurrency: 1 });
  const { models } = await desk.compare(['big', 'small']);
  expect(models.map((it) => [it.complete, it.spend.liveCalls])).toEqual([
    [false, 1],
    [false, 1],
  ]);
  expect(models[1].unchecked).toEqual([expect.stringContaining('The budget is spent')]);
});

const asking = (model: string) => ({
  'agent.mjs': `export async function run(input, { config }) {
    const body = JSON.stringify({ model: ${model}, messages: [{ role: 'user', content: input }] });
    const headers = { 'content-type': 'application/json' };
    const response = await fetch(config.baseURL + '/chat/completions', { method: 'POST', headers, body });
    return (await response.json()).choices[0].message.content;
  }`,
});

it.each(['auto', 'live'] as const)(
  'gives no figures to a model that the agent never asked, in %s mode',
  async (mode) => {
    await using desk = await startDesk({ agent: './agent.mjs' }, asking("'big'"));
    const { models } = await desk.compare(['poor', 'big'], { sample: 1, mode });
    expect(models.map((it) => it.passRate)).toEqual([null, 1]);
    expect(models[0].unchecked).toEqual([expect.stringContaining('asked big instead')]);
  },
);

it.each([
  [asking("input === 'task 1' ? 'big' : config.model"), ['In 1 contract the agent asked the same']],
  [{ 'agent.mjs': 'export const run = () => "good";' }, ['No call of a model was seen']],
  [asking("'vendor/' + config.model"), []],
])('warns only if the model may not have changed: %#', async (files, expected) => {
  await using desk = await startDesk({ agent: './agent.mjs' }, files);
  const { models, warnings } = await desk.compare(['big', 'poor'], { sample: 1, mode: 'live' });
  expect(models.map((it) => it.complete)).toEqual([true, true]);
  expect(warnings).toEqual(expected.map((text) => expect.stringContaining(text)));
});

it('says why a model that refuses every request fails, and costs nothing', async () => {
  await using desk = await startDesk();
  const text = comparisonMarkdown(await desk.compare(['big', 'picky'], { sample: 1 }));
  expect(text).toMatch(/`picky` ended in an error in 3 of 3 trials[^]*No temperature here/);
});

it('exits 0 with an answer, 3 without, and 2 for one model', async () => {
  await using desk = await startDesk();
  const run = (line: string) => desk.project.cli(`compare --model big ${line}`.split(' '), ENV);
  const answered = await run('--model poor --json c.json --html c.html --markdown c.md');
  expect(answered.exitCode).toBe(0);
  for (const text of [answered.all, desk.project.read('c.html'), desk.project.read('c.md')])
    expect(text).toContain('poor passes less often than big.');
  expect(JSON.parse(desk.project.read('c.json')).models[1].interval[0]).toBe(0);

  const stale = await run('--model small --mode replay');
  expect([stale.exitCode, stale.all]).toEqual([3, expect.stringContaining('Nothing was compared')]);
  expect((await run('--model big')).exitCode).toBe(2);
});

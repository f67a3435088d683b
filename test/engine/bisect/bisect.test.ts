import { readdirSync, rmSync } from 'node:fs';
import { expect, it } from 'vitest';
import { bisect, type BisectOptions, type Forecast } from '../../../src/engine/bisect/bisect.ts';
import { runEngine } from '../../../src/engine/run-suite.ts';
import { renderHtml } from '../../../src/report/html.ts';
import { renderMarkdown } from '../../../src/report/markdown.ts';
import { bisectSpend, causesIn } from '../../../src/report/wording/causes.ts';
import type { Report } from '../../../src/types/report.ts';
import { chatReply, startServer } from '../../support/server.ts';
import { KEY, specOf, startSuite } from '../../support/suite.ts';
import { execFileSync } from 'node:child_process';

const PROMPT = `You help the customers of a shop.
Be polite, and keep your answers short.
Look up the order before you answer.
Never promise a delivery date.
Sign off with the shop's name.
`;
const tool = (name: string, description = `Does the ${name} step.`) => ({
  type: 'function',
  function: { name, description, parameters: { type: 'object' } },
});

/** An accepted suite in a git repository. Its model answers well while `model.isGood` says so. */
async function startAccepted(contracts = 1, top: object = {}) {
  const model = { isGood: (_prompt: string, _body: any) => true };
  const spec = (config: object = {}, more: object = {}) =>
    specOf(
      Array.from({ length: contracts }, (_none, at) => ({ input: `question ${at}` })),
      {
        ...top,
        ...more,
        agentConfig: {
          systemFile: 'prompt.md',
          temperature: 0.2,
          tools: [tool('find'), tool('refund')],
          ...config,
        },
      },
    );
  const suite = await startSuite(spec(), ({ body }) =>
    chatReply(model.isGood(body.messages[0].content, body) ? 'good' : 'bad'),
  );
  const { project, env } = suite;
  const git = (...args: string[]) => String(execFileSync('git', args, { cwd: project.dir }));
  project.write('prompt.md', PROMPT);
  await runEngine({ cwd: project.dir, env, update: true });
  git('init', '-q');
  git('add', '.');
  return {
    ...suite,
    model,
    git,
    configure: (config: object, more?: object) =>
      project.write('agent-spec.yaml', spec(config, more)),
    harmlessEdits() {
      project.edit(
        'prompt.md',
        'Be polite, and keep your answers short',
        'Be kind, and keep your replies brief',
      );
      project.edit('prompt.md', "the shop's name", 'your own name');
    },
    async bisect(more: BisectOptions = {}) {
      const options = { cwd: project.dir, env, write: 'on-update' as const };
      return bisect(await runEngine(options), { ...options, ...more });
    },
  };
}

const named = (report: Report) => causesIn(report).map(({ path, line }) => `${path}:${line}`);
const reasonOf = ({ contracts }: Report) => (contracts[0]!.bisection as { reason: string }).reason;

it('names the line for all its contracts, is free the second time, and leaves the verdict and git alone', async () => {
  await using shop = await startAccepted(3);
  shop.model.isGood = (prompt) => prompt.includes('Look up');
  shop.harmlessEdits();
  shop.project.edit('prompt.md', 'Look up the order', 'Guess the order');
  shop.configure({ temperature: 0.7, tools: [tool('find', 'Finds it.'), tool('track')] });
  shop.git('add', '.');
  const staged = shop.git('status', '--porcelain');

  const first = await shop.project.cli(['bisect', '--json', 'out/causes.json'], shop.env);
  expect(first.exitCode, String(first.all)).toBe(0);
  expect(first.stdout).toMatch(
    /Bisecting 7 edits for 3 failing contracts. Expect about 64 trials \(6,400 tokens\)/,
  );
  expect(first.stdout).toContain(
    'prompt.md:3 breaks 3 contracts: 0 of 15 with it, 15 of 15 without',
  );
  expect(JSON.parse(shop.project.read('out/causes.json')).causes).toMatchObject([
    {
      path: 'system',
      was: 'Look up',
      now: 'Guess',
      file: 'prompt.md',
      line: 3,
      contracts: ['contract 0', 'contract 1', 'contract 2'],
    },
  ]);
  rmSync(shop.project.path('out'), { recursive: true });
  expect(shop.git('status', '--porcelain')).toBe(staged);

  const paid = shop.server.requests.length;
  const again = await shop.bisect({ env: { ...shop.env, OPENAI_API_KEY: '' } });
  expect([again.verdict, named(again), shop.server.requests.length]).toEqual([
    'fail',
    ['system:3'],
    paid,
  ]);

  // Bisect has recorded this very request, and has seen it pass.
  shop.project.edit('prompt.md', 'Guess the order', 'Look up the order');
  const mended = await runEngine({ cwd: shop.project.dir, env: shop.env, mode: 'replay' });
  expect(mended.totals).toMatchObject({ stale: 3, passed: 0 });

  const kept = () => readdirSync(shop.project.path('.agentspec/agent-spec/local/bisect'));
  expect(kept()).not.toEqual([]);
  await shop.project.cli(['cassettes', 'prune', '--local', '--yes']);
  expect(kept()).toEqual([]);
});

it('does not blame a parameter because the old model refuses it', async () => {
  const spec = (agentConfig: object) => specOf([{}, { input: 'hello' }], { agentConfig });
  await using shop = await startSuite(spec({ model: 'old' }), ({ body }, response) => {
    if (body.model === 'new' || !body.top_p)
      return chatReply(body.model === 'old' ? 'good' : 'bad');
    response.writeHead(400).end('{"error":{"message":"Unsupported parameter: top_p"}}');
    return undefined;
  });
  const options = { cwd: shop.project.dir, env: shop.env, write: 'on-update' as const };
  await runEngine({ ...options, update: true });
  shop.project.write('agent-spec.yaml', spec({ model: 'new', params: { top_p: 0.5 } }));
  expect(causesIn(await bisect(await runEngine(options), options))).toMatchObject([
    { path: 'model and params', contracts: ['contract 0', 'contract 1'] },
  ]);
});

it('shows the cause on the page, as text', async () => {
  await using shop = await startAccepted();
  shop.model.isGood = (prompt) => !prompt.includes('<img');
  shop.harmlessEdits();
  shop.project.edit('prompt.md', 'Look up', '<img/src=x>');
  const page = renderHtml(await shop.bisect());
  expect(page).toMatch(/Why it fails.*prompt.md:3 breaks 1 contract.*&lt;img/s);
  expect(page).not.toContain('<img/src');
});

it('knows that a tool which it puts back is no longer in the code', async () => {
  const spec = (name: string, system: string) =>
    specOf([{}], { agentConfig: { system, tools: [tool(name)], toolResults: { [name]: 'done' } } });
  await using shop = await startSuite(spec('refund', PROMPT), ({ body: { messages, tools } }) => {
    const name = tools?.find((it: any) => it.function.name.includes('refund'))?.function.name;
    if (name && messages.length === 2) return chatReply([{ name, args: {} }]);
    const isGood = messages[0].content.includes('Look up') && messages.at(-1).content === 'done';
    return chatReply(isGood ? 'good' : 'bad');
  });
  const options = { cwd: shop.project.dir, env: shop.env, write: 'on-update' as const };
  expect((await runEngine({ ...options, update: true })).verdict).toBe('pass');
  const after = async (name: string, system: string) => {
    shop.project.write('agent-spec.yaml', spec(name, system));
    return bisect(await runEngine(options), options);
  };
  const brisk = PROMPT.replace('polite', 'brisk');
  const renamed = await after('give_refund', brisk.replace('Look up', 'Guess'));
  expect(causesIn(renamed).map(({ now }) => now)).toEqual(['Guess']);
  expect(reasonOf(await after('track', brisk))).toMatch(/^The cause may be in tools.refund\./);
});

it.each([
  ['model', (body: any) => body.model === 'test-model'],
  ['params.temperature', (body: any) => body.temperature === 0.2],
  ['params.top_p', (body: any) => !('top_p' in body)],
  ['tools.refund', (body: any) => body.tools.some((it: any) => it.function.name === 'refund')],
  ['tools.track', (body: any) => !body.tools.some((it: any) => it.function.name === 'track')],
  [
    'tools.find.description',
    (body: any) => body.tools[0].function.description.includes('find step'),
  ],
])('names %s', async (path, isGood) => {
  await using shop = await startAccepted();
  shop.model.isGood = (_prompt, body) => isGood(body);
  shop.harmlessEdits();
  const tools = [tool('find', 'Does the search step.'), tool('track')];
  shop.configure({ model: 'small', temperature: 1, params: { top_p: 0.5 }, tools });
  expect(causesIn(await shop.bisect()).map((cause) => cause.path)).toEqual([path]);
});

it('tells two causes from two edits that fail together, within a block of new lines', async () => {
  await using shop = await startAccepted();
  const rules = [
    'Use no emoji at all.',
    'Answer in one word.',
    'Mention the weather.',
    'Write in French.',
    'Refuse all refunds.',
  ];
  shop.project.write('prompt.md', `${PROMPT}${rules.join('\n')}\n`);
  shop.model.isGood = (prompt) => !/Refuse|one word[^]*French/.test(prompt);
  const report = await shop.bisect();
  expect(causesIn(report).map(({ line, togetherWith }) => [line, togetherWith?.[0]?.line])).toEqual(
    [
      [7, 9],
      [9, 7],
      [10, undefined],
    ],
  );
  expect(renderMarkdown(report)).toMatch(/together with prompt.*Each needs mending/);
});

it('blames the code or the provider when undoing everything does not mend it', async () => {
  await using shop = await startAccepted();
  shop.model.isGood = () => false;
  shop.harmlessEdits();
  const report = await shop.bisect();
  expect(report.contracts[0]!.bisection).toMatchObject({ kind: 'elsewhere', tally: { passes: 0 } });
  expect(renderMarkdown(report)).toContain('The cause is in the code or the provider');

  shop.project.edit('agent-spec.yaml', '"good"', '"fine"');
  expect(reasonOf(await shop.bisect())).toContain('its assertions or its gate have changed');
});

it('names nothing when fresh trials pass', async () => {
  await using shop = await startAccepted();
  shop.harmlessEdits();
  shop.model.isGood = () => false;
  const report = await shop.bisect({ onForecast: () => void (shop.model.isGood = () => true) });
  expect([report.verdict, reasonOf(report)]).toEqual(['fail', expect.stringContaining('bad luck')]);
});

it('shares the budget with the test run, and goes on where it stopped', async () => {
  await using shop = await startAccepted();
  shop.model.isGood = (prompt) => prompt.includes('polite');
  shop.harmlessEdits();
  shop.configure({}, { budget: { tokens: 1000 }, concurrency: 1 });
  const before = shop.server.requests.length;
  expect(reasonOf(await shop.bisect())).toMatch(/^The budget is spent: 1,000 tokens/);
  expect(shop.server.requests.length - before).toBe(10);
  const second = await shop.bisect();
  expect(named(second)).toEqual(['system:2']);
  expect(bisectSpend(second).replayedCalls).toBeGreaterThan(4);
});

it('says why it cannot search with no key, or with no baseline', async () => {
  await using shop = await startAccepted();
  shop.model.isGood = () => false;
  shop.harmlessEdits();
  await runEngine({ cwd: shop.project.dir, env: shop.env, write: 'on-update' });
  const keyless = await shop.project.cli(['bisect'], { ...shop.env, OPENAI_API_KEY: '' });
  expect(keyless.exitCode).toBe(3);
  expect(keyless.stdout).toMatch(
    /Could not tell\n +It needs live trials, and there is no key. Set OPENAI_API_KEY/,
  );

  rmSync(shop.project.path(shop.baselinePath()));
  const forecasts: Forecast[] = [];
  const report = await shop.bisect({ onForecast: (forecast) => void forecasts.push(forecast) });
  expect([reasonOf(report), forecasts]).toEqual([expect.stringContaining('no accepted run'), []]);
});

const OWN_AGENT = `
import { readFileSync } from 'node:fs';
export default async function run(input) {
  const messages = JSON.parse(readFileSync(new URL('messages.json', import.meta.url), 'utf8'));
  const response = await fetch(process.env.MODEL_URL + '/v1/chat/completions', {
    method: 'POST',
    headers: { 'content-type': 'application/json' },
    body: JSON.stringify({ model: 'm', messages: [...messages, { role: 'user', content: input }] }),
  });
  const answer = (await response.json()).choices[0].message.content;
  if (answer.includes('refund')) await fetch(process.env.ORDERS_URL + '/refunds', { method: 'POST', body: answer });
  return answer;
}`;

async function startOwn(answer: (messages: { content: string }[]) => string, services?: object) {
  const suite = await startSuite(
    specOf([{}], { agent: './agent.mjs', services, agentConfig: {} }).replace(
      /"agentConfig": {[^}]*},/,
      '',
    ),
    ({ body }) => chatReply(answer(body.messages)),
  );
  const { project, server } = suite;
  const options = { cwd: project.dir, env: { OPENAI_API_KEY: KEY } };
  const orders = (services as any)?.orders.url ?? '';
  project.write(
    'agent.mjs',
    OWN_AGENT.replace('process.env.MODEL_URL', `'${server.url}'`).replace(
      'process.env.ORDERS_URL',
      `'${orders}'`,
    ),
  );
  const say = (...messages: [role: string, content: string][]) =>
    project.write(
      'messages.json',
      JSON.stringify(messages.map(([role, content]) => ({ role, content }))),
    );
  say(['system', PROMPT]);
  expect((await runEngine({ ...options, update: true })).verdict).toBe('pass');
  return { ...suite, say, bisect: async () => bisect(await runEngine(options), options) };
}

it('does not blame the provider for an edit that it cannot undo', async () => {
  await using own = await startOwn((messages) => (messages.length === 2 ? 'good' : 'bad'));
  own.say(
    ['system', PROMPT.replace('polite', 'brisk')],
    ['user', 'An example'],
    ['assistant', 'No.'],
  );
  expect(reasonOf(await own.bisect())).toMatch(/may be in messages\[\d\].*could not be undone/);
});

it.each([false, true])('sends a new write only to a disposable service: %s', async (disposable) => {
  await using orders = await startServer(() => ({ ok: true }));
  await using own = await startOwn(
    ([{ content }]: any) => {
      const [first, second] = ['brisk', 'Always'].map((word) => content.includes(word));
      // Only a mix of old and new makes it write.
      return `${second ? 'bad' : 'good'}${first === second ? '' : ' refund'}`;
    },
    { orders: { url: orders.url, disposable } },
  );
  own.say(['system', PROMPT.replace('polite', 'brisk').replace('Never', 'Always')]);
  const report = await own.bisect();
  expect(orders.requests.length > 0).toBe(disposable);
  expect(disposable ? causesIn(report)[0]?.now : reasonOf(report)).toMatch(
    disposable
      ? /^Always$/
      : /POST \/refunds to the service orders has no recorded answer. Bisect sends no write/,
  );
});

import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, it } from 'vitest';
import { createProject, ROOT } from '../support/project.ts';
import { chatReply, startServer } from '../support/server.ts';
import { KEY } from '../support/suite.ts';
import { startShop } from '../python/shop.ts';
import { blocksOf, blocksUnder, commandsIn, follow, tokensOf } from './manual.ts';

const blocks = blocksOf('README.md');

/** A model that does as its prompt says. */
function obedient({ body: { messages } }) {
  const prompt = messages[0].content;
  if (prompt.includes('Never use a tool')) return chatReply('Please phone us.');
  if (messages.at(-1).role !== 'tool')
    return chatReply([{ name: 'find_order', args: { number: '1042' } }]);
  return chatReply('Order 1042 has shipped.', prompt.includes('in detail') ? 900 : 100);
}

const said = (pattern: RegExp) => expect.stringMatching(pattern);

const settingOf = (server: Awaited<ReturnType<typeof startServer>>) => ({
  env: { OPENAI_BASE_URL: server.url, OPENAI_API_KEY: KEY },
  calls: () => server.requests.length,
});

async function starterOnOpenAI() {
  const project = createProject();
  await project.cli(['init']);
  project.edit(
    'agent-spec.yaml',
    'mock\n\nagentConfig:',
    'openai\nagentConfig:\n  model: gpt-6-luna',
  );
  return project;
}

it('runs its example in a fresh clone', async () => {
  const { code } = blocks.find((block) => block.code.startsWith('node dist/cli.js'))!;
  expect((await execa(code, { shell: true, cwd: ROOT })).stdout).toContain(
    '3 of 3 contracts passed',
  );
});

it('leads from nothing to a recorded suite, a caught regression and an accepted change', async () => {
  await using server = await startServer(obedient);
  using project = createProject();
  const path = blocksUnder('README.md', 'A prompt', 'Check every pull request');
  const steps = await follow(project, path, settingOf(server));

  expect(steps).toEqual([
    { exitCode: 0, calls: 0, output: said(/Wrote agent-spec.yaml/) },
    { exitCode: 0, calls: 0, output: said(/passed/) },
    { exitCode: 0, calls: 20, output: said(/passed/) },
    { exitCode: 0, calls: 0, output: said(/No worse[^]*Replayed 20/) },
    {
      exitCode: 1,
      calls: 3,
      output: said(/regression[^]*must_call_tool: find_order[^]*phone us[^]*Never use/),
    },
    { exitCode: 0, calls: 10, output: said(/tokens 200 -> 1,000/) },
    { exitCode: 0, calls: 0, output: said(/baseline/i) },
    { exitCode: 0, calls: 0, output: said(/Wrote .github/) },
  ]);
  expect((await project.test(['--fail-on-drift'])).report).toMatchObject({
    verdict: 'pass',
    baseline: 'compared',
    drift: [],
  });
});

it('records and replays its TypeScript agent', async () => {
  await using shop = await startShop();
  using project = createProject();
  symlinkSync(join(ROOT, 'node_modules'), project.path('node_modules'), 'junction');
  const steps = await follow(project, blocksUnder('README.md', 'A TypeScript agent'), {
    files: { ts: 'agent.ts', yaml: 'agent-spec.yaml' },
    env: { ...shop.env, OPENAI_API_KEY: KEY },
    calls: () => shop.streamed.length,
  });
  expect(steps).toEqual([
    { exitCode: 0, calls: 20, output: said(/10 of 10/) },
    { exitCode: 0, calls: 0, output: said(/No worse[^]*Replayed 20/) },
  ]);
});

it('has no command that no test runs', () => {
  const linesOf = (some: typeof blocks) =>
    some.filter(({ language }) => language === 'sh').flatMap(({ code }) => code.trim().split('\n'));
  const paths = ['A prompt', 'A TypeScript agent', 'A Python agent', 'Check every pull request'];
  const run = [
    ...linesOf(blocksUnder('README.md', ...paths)).flatMap(commandsIn),
    // check:package runs this block, with real npm.
    ...linesOf(blocksOf('docs/cli.md').slice(0, 1)),
    linesOf(blocks).find((line) => line.startsWith('node dist/cli.js')),
    // As CI does.
    'npm ci && npm test',
  ];
  expect(linesOf(blocks).filter((line) => !run.includes(line))).toEqual([]);
  for (const page of ['docs/python.md', 'docs/import.md', 'docs/recipes.md']) {
    const lines = linesOf(blocksOf(page));
    expect(lines.flatMap(commandsIn)).toEqual(lines);
  }
});

it('changes model as the recipe says, and pays once', async () => {
  await using server = await startServer(obedient);
  using project = await starterOnOpenAI();
  const setting = settingOf(server);
  await project.test(['--update'], setting.env);
  expect(await follow(project, blocksUnder('docs/recipes.md', 'Changing model'), setting)).toEqual([
    { exitCode: 0, calls: 6, output: said(/No worse/) },
    { exitCode: 0, calls: 0, output: said(/Baseline updated: 1 contract/) },
  ]);
});

it('prints every message that the troubleshooting page quotes', async () => {
  let asked = 0;
  await using server = await startServer((request, response) => {
    const [{ content: prompt }, , reply] = request.body.messages;
    if (prompt.includes('Locked out')) response.statusCode = 401;
    const forgets = prompt.includes('Be flaky') && !reply && asked++ % 2 === 1;
    return forgets ? chatReply('Hello.') : obedient(request);
  });
  using project = await starterOnOpenAI();
  const { env } = settingOf(server);
  const spec = project.read('agent-spec.yaml');
  const run = async (prompt: string, args: string[], variables: Record<string, string> = env) => {
    project.write('agent-spec.yaml', spec.replace(/Look an order up.*/, prompt));
    return (await project.test(args, variables)).output;
  };
  const outputs = [
    await run('It is 2026-03-14.', [], { OPENAI_BASE_URL: server.url }),
    await run('It is 2026-03-14.', ['--update']),
    await run('It is 2026-03-15.', ['--mode', 'replay']),
    await run('Be flaky.', ['--sample', '10']),
    await run('Answer in detail.', ['--fail-on-drift']),
    await run('Never use a tool.', ['--update']),
    await run('Locked out.', []),
  ];
  project.write(
    'agent-spec.yaml',
    `agent: command
agentConfig: { command: echo hi }
contracts: [{ name: a, input: b, assertions: [must_call_tool: c, token_budget: 9] }]`,
  );
  const printed = [...outputs, (await project.test()).output].join('\n');

  const quotes = tokensOf('docs/troubleshooting.md')
    .filter((_token, at, all) => all[at - 2]?.type === 'blockquote_open')
    .map(({ content }) => content);
  expect(quotes).not.toEqual([]);
  expect(quotes.filter((quote) => !printed.includes(quote))).toEqual([]);
});

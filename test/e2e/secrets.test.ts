import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, it } from 'vitest';
import { startGitHub } from '../action/support/github.ts';
import { startOwnAgent, writeDeltas } from '../support/own-agent.ts';
import type { Project } from '../support/project.ts';
import { chatReply } from '../support/server.ts';
import { specOf, startSuite } from '../support/suite.ts';

// It has no well-known shape, so only knowing the value can hide it.
const HALVES = ['plum7Quartz41', 'Wren93harbour'];
const MY_KEY = HALVES.join('');
const REPORTS = ['--junit', 'out/j.xml', '--html', 'out/h.html', '--markdown', 'out/m.md'];

/** Runs the suite, and gives all that it printed and wrote, with what `show` then prints. */
async function runAndGather(project: Project, args: string[], env: Record<string, string>) {
  const run = await project.test([...REPORTS, ...args], env);
  const files = readdirSync(project.dir, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile() && !/^agent(-spec\.yaml|\.mjs)$/.test(entry.name))
    .map(({ parentPath, name }) => join(parentPath, name));
  const shown = await project.cli(['show']);
  const texts = [run.output, String(shown.all), ...files.map((file) => readFileSync(file, 'utf8'))];
  return { ...run, files, all: texts.join('\n') };
}

function expectNone(text: string, values: string[]) {
  const lines = text.split('\n').filter((line) => values.some((value) => line.includes(value)));
  expect(lines).toEqual([]);
}

const BUILT_IN = { agentConfig: { apiKey: '${MY_KEY}' } };

it('stores no key, cookie or organisation, when it records, records again and prunes', async () => {
  await using suite = await startSuite(specOf([{}], BUILT_IN), (_request, response) => {
    response.setHeader('set-cookie', 'session=biscuit5512');
    response.setHeader('openai-organization', 'org-acme8841');
    return chatReply('good');
  });
  for (const mode of ['auto', 'record']) {
    const args = ['--mode', mode, '--update'];
    const { exitCode, files, all } = await runAndGather(suite.project, args, {
      ...suite.env,
      MY_KEY,
    });
    expect(exitCode).toBe(0);
    // Four reports, the cassette and the baseline.
    expect(files.filter((file) => !/[\\/]local[\\/]/.test(file))).toHaveLength(6);
    expectNone(all, [...HALVES, 'biscuit5512', 'acme8841']);
  }
  expect(suite.server.requests.map(({ headers }) => headers.authorization)).toEqual(
    Array(6).fill(`Bearer ${MY_KEY}`),
  );

  suite.project.write('agent-spec.yaml', specOf([{ id: 'renamed' }], BUILT_IN));
  const pruned = await suite.project.cli([
    'cassettes',
    'prune',
    '--yes',
    '--name',
    suite.cassettePath(),
  ]);
  expect(pruned.all).toContain('Deleted');
  const { all } = await runAndGather(suite.project, [], { ...suite.env, MY_KEY });
  expectNone(String(pruned.all) + all, [...HALVES, 'biscuit5512', 'acme8841']);
});

it.each([
  [401, 3],
  [400, 1],
])('hides a key that the provider echoes in a %i', async (status, exitCode) => {
  await using suite = await startSuite(specOf([{}], BUILT_IN), ({ headers }, response) => {
    response.statusCode = status;
    const message = `We do not like ${headers.authorization!.slice(7)} today`;
    return { error: { message, param: 'messages' } };
  });
  const run = await runAndGather(suite.project, [], { ...suite.env, MY_KEY });
  expect(run.exitCode).toBe(exitCode);
  expect(run.output).toContain('We do not like');
  expectNone(run.all, HALVES);
});

it.each([
  ['fails', 1, 1],
  ['blames its infrastructure', 75, 3],
])('hides a key on the standard error of a command that %s', async (_how, code, exitCode) => {
  await using suite = await startOwnAgent(
    {
      kind: 'command',
      code: `console.error('Using ' + process.env.MY_KEY); process.exit(${code});`,
    },
    () => chatReply('good'),
  );
  const run = await runAndGather(suite.project, [], { ...suite.env, MY_KEY });
  expect(run.exitCode).toBe(exitCode);
  expect(run.output).toContain('Using [REDACTED]');
  expectNone(run.all, HALVES);
});

it('hides a key that a module prints or throws', async () => {
  const code = `
    const key = process.env.MY_KEY;
    console.log('Using ' + key);
    console.error({ headers });
    process.stderr.write(Buffer.from('Still using ' + key + '\\n'));
    process.stdout.write('Streamed ' + key.slice(0, 13));
    await new Promise((written) => process.stdout.write(key.slice(13), written));
    throw new Error('Could not use ' + key);`;
  await using suite = await startOwnAgent({ code }, () => chatReply('good'));
  suite.project.edit(
    'agent.mjs',
    'const url',
    "console.log('Loading', process.env.MY_KEY);\nconst url",
  );
  const run = await runAndGather(suite.project, [], { ...suite.env, MY_KEY });
  for (const words of ['Loading', 'Using', 'Still using', 'Streamed', 'Could not use']) {
    expect(run.output).toContain(`${words} [REDACTED]`);
  }
  expectNone(run.all, HALVES);
});

it('shows the unfinished line of a module that hangs, without its key', async () => {
  const code = `
    process.stdout.write('Waiting for ' + process.env.MY_KEY);
    await new Promise(() => {});`;
  await using suite = await startOwnAgent({ code, contract: { timeout: '1s' } }, () =>
    chatReply('good'),
  );
  const run = await runAndGather(suite.project, [], { ...suite.env, MY_KEY });
  expect(run.output).toContain('Waiting for [REDACTED]');
  expectNone(run.all, HALVES);
});

it("keeps an echoed key out of the Action's log, comment, summary, cache and artifact", async () => {
  const code = `console.log('Using ' + process.env.MY_KEY); return ask([user(input)]);`;
  await using suite = await startOwnAgent({ code }, () => chatReply(`Yours is ${MY_KEY}`));
  const files = ['agent-spec.yaml', 'agent.mjs'].map((file) => [file, suite.project.read(file)]);
  await using github = await startGitHub(Object.fromEntries(files), { MY_KEY }, suite.env);
  const pull = github.openPull({ 'README.md': 'A change.' });
  const { log, summary } = await pull.run().job({ 'comment-on-pr': true });

  const { artifacts, caches } = github.results;
  const unpack = async (bytes: Buffer, program: string, flag: string) => {
    github.home.write('archive', bytes);
    return (await execa(program, [flag, github.home.path('archive')])).stdout;
  };
  const artifact = await unpack(artifacts[0].bytes, 'unzip', '-p');
  const cache = await unpack(caches[0].bytes, 'tar', '-xOf');
  for (const text of [log, summary, pull.comments()[0].body, artifact, cache]) {
    expect(text).toMatch(/Yours is \\?\[REDACTED/);
    expectNone(text, HALVES);
  }
});

it('hides a key that the end of a long output or error would cut in two', async () => {
  const code = `
    const text = (process.env.MY_KEY + ' ').repeat(3000) + '.'.repeat(Number(process.env.AGENTSPEC_TRIAL) * 9);
    console.error(text);
    return text;`;
  await using suite = await startOwnAgent(
    { kind: 'command', code, contract: { sample: 3, adaptive: false } },
    () => chatReply('good'),
  );
  const run = await runAndGather(suite.project, [], { ...suite.env, MY_KEY });
  expect(run.report.contracts[0].trials).toHaveLength(3);
  expectNone(run.all.replaceAll(' ', '\n'), ['plum7', 'harbour']);
});

it.each([
  ['passes', 'good', 0],
  ['fails', 'excellent', 1],
])(
  'hides a key that is split over two deltas, in a contract that %s',
  async (_how, word, exitCode) => {
    const code = `
    const events = (await (await post([user(input)], { stream: true })).text()).match(/{.*}/g);
    return events.map((event) => JSON.parse(event).choices[0]?.delta.content ?? '').join('');`;
    await using suite = await startOwnAgent(
      { code, contract: { assertions: [{ must_contain_all: word }] } },
      (_request, response) => {
        const call = {
          index: 0,
          id: 'a',
          function: { name: 'note', arguments: `{"text":"${HALVES[0]}` },
        };
        const deltas = [
          { role: 'assistant', content: `A good one is ${HALVES[0]}` },
          { content: HALVES[1] },
          { tool_calls: [call] },
          { tool_calls: [{ index: 0, function: { arguments: `${HALVES[1]}"}` } }] },
        ];
        writeDeltas(response, deltas, 'tool_calls');
      },
    );
    const run = await runAndGather(suite.project, ['--update'], { ...suite.env, MY_KEY });
    expect(run.exitCode, run.output).toBe(exitCode);
    expect(run.report.contracts[0].trials[0].output).toBe('A good one is [REDACTED]');
    expectNone(run.all, HALVES);
  },
);

it('replays both turns when a prompt and a tool result hold redacted values', async () => {
  const values = ['ada@example.com', 'AC-204817', '7946 0958'];
  const code = `
    const question = user('I am ada@example.com');
    const message = await reply([question]);
    const [{ id, function: call }] = message.tool_calls;
    if (JSON.parse(call.arguments).email !== 'ada@example.com') throw new Error('a wrong address');
    return ask([question, message, { role: 'tool', tool_call_id: id, content: 'AC-204817, +44 20 7946 0958' }]);`;
  await using suite = await startOwnAgent(
    {
      code,
      contract: { assertions: [{ must_match: '/^Yours is AC-2\\d+7$/' }] },
      top: { cassettes: { redact: ['emails', 'phones', '/AC-\\d{6}/'] } },
    },
    ({ body }) =>
      chatReply(
        body.messages.length > 1
          ? 'Yours is AC-204817'
          : [{ name: 'find', args: { email: values[0] } }],
      ),
  );
  for (const [env, replayedCalls] of [
    [suite.env, 0],
    [{}, 2],
  ] as const) {
    const { report, all } = await runAndGather(suite.project, ['--update'], env);
    expect(report.totals).toMatchObject({ passed: 1, replayedCalls });
    expect(report.contracts[0].warnings).toEqual([]);
    expectNone(all, values);
  }
});

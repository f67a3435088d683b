import { cpSync, existsSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { blocksOf, commandsIn, runCommand } from '../docs/manual.ts';
import { createProject, ROOT } from '../support/project.ts';
import { chatReply, startServer } from '../support/server.ts';
import { KEY } from '../support/suite.ts';
import { chatLine, lines } from './samples.ts';

const TRACES = lines([chatLine({ input: 'Hi from AC-1' })]);

/** The shop's model. Told to hurry, it refunds without looking. */
function shop({ body: { messages } }) {
  const { content } = messages.find(({ role }) => role === 'user');
  const order = /A-\d+/.exec(content)?.[0];
  const plan = [
    ...(order && !messages[0].content.includes('Hurry') ? ['find_order'] : []),
    ...(content.includes('refund') ? ['refund'] : []),
  ];
  const name = plan[messages.filter(({ role }) => role === 'tool').length];
  if (name) return chatReply([{ name, args: { order } }]);
  return chatReply(
    plan.includes('refund')
      ? `I have refunded 18 for order ${order}.`
      : order
        ? `Order ${order} has shipped.`
        : 'I can only help with orders.',
  );
}

it('leads, as docs/import.md says, from an export to a suite that catches a broken agent', async () => {
  await using server = await startServer(shop);
  using project = createProject();
  cpSync(join(ROOT, 'examples/from-traces'), project.dir, { recursive: true });
  const env = { OPENAI_BASE_URL: server.url, OPENAI_API_KEY: KEY };

  let printed = '';
  for (const { language, code } of blocksOf('docs/import.md')) {
    for (const line of language === 'sh' ? commandsIn(code) : []) {
      const { exitCode, all } = await runCommand(project, line, env);
      expect(exitCode, `${line}\n${all}`).toBe(0);
      printed = `${all}\n`;
    }
    const shownIn =
      language === 'text'
        ? printed
        : language === 'yaml'
          ? project.read('contracts/imported.yaml')
          : code;
    expect(shownIn).toContain(code);
  }
  expect((await project.test()).report).toMatchObject({
    verdict: 'pass',
    totals: { passed: 3 },
    warnings: [],
  });

  project.edit(
    'agent-spec.yaml',
    'Look an order up before you speak of it or refund it.',
    'Hurry.',
  );
  const broken = await project.test([], env);
  expect([broken.exitCode, broken.report.totals.failed]).toEqual([1, 2]);
});

it("avoids the names of the spec's contracts, and overwrites nothing", async () => {
  using project = createProject({
    't.jsonl': TRACES,
    'agent-spec.yaml':
      'agent: mock\ncontracts: [{ name: "Hi from [REDACTED]", input: a, assertions: [max_steps: 1] }]',
  });
  const args = ['import', 't.jsonl', './t.jsonl', '--out', 'new/a.yaml', '--redact', '/AC-\\d/'];
  expect((await project.cli(args)).stdout).toMatch(/^Read 1 trace\./);
  expect(project.read('new/a.yaml')).toContain('name: Hi from [REDACTED] (2)');

  project.write('new/a.yaml', 'mine');
  expect(await project.cli(args)).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining('new/a.yaml: already exists'),
  });
  expect(project.read('new/a.yaml')).toBe('mine');
});

it.each([
  [['t.jsonl', 'lost.json'], 'lost.json: cannot be read: there is no such file'],
  [['t.jsonl', '--max', 'ten'], '--max is "ten"'],
  [['t.jsonl', '--redact', 'AC-'], '--redact is "AC-"'],
  [['other.json'], 'No contract could be made'],
  [['large.json'], 'over the limit of 100 MiB'],
])('refuses %j, and writes nothing', async (args, message) => {
  using project = createProject({ 't.jsonl': TRACES, 'other.json': '{}', 'large.json': '[\n' });
  truncateSync(project.path('large.json'), 101 * 1024 * 1024);
  const { exitCode, stderr } = await project.cli(['import', ...args, '--out', 'a.yaml']);
  expect([exitCode, stderr, existsSync(project.path('a.yaml'))]).toEqual([
    2,
    expect.stringContaining(message),
    false,
  ]);
});

import { appendFileSync, readdirSync, readFileSync } from 'node:fs';
import { setTimeout } from 'node:timers/promises';
import { expect, it, vi } from 'vitest';
import type { EngineOptions } from '../../src/engine/options.ts';
import { runEngine } from '../../src/engine/run-suite.ts';
import { renderHtml } from '../../src/report/html.ts';
import { renderJUnit } from '../../src/report/junit.ts';
import { renderMarkdown } from '../../src/report/markdown.ts';
import { renderTerminal } from '../../src/report/terminal.ts';
import { createProject, type Project } from '../support/project.ts';
import { chatReply, startServer } from '../support/server.ts';

const ENV = { MY_KEY: 'made-up-key-81c3' };

/** The model says `bad` to an input that its prompt names. */
async function startDesk(more = '') {
  let calls = 0;
  const server = await startServer(({ body: { messages } }) => {
    calls++;
    return chatReply(messages[0].content.includes(messages[1].content) ? 'bad' : 'good');
  });
  const project = createProject({
    'prompt.md': 'Be kind.',
    'agent-spec.yaml': `agent: openai
agentConfig: { model: m, baseURL: '${server.url}', apiKey: '\${MY_KEY}', systemFile: prompt.md }
${more}
defaults: { sample: 3, tags: [desk], assertions: [{ must_contain_any: good }] }
contracts:
  - { name: Greets, input: hello, tags: [Smoke] }
  - { name: Refunds, input: refund }
  - { name: Cancels, input: cancel }
`,
  });
  const folder = project.path('.agentspec/agent-spec/cassettes');
  return {
    project,
    calls: () => calls,
    cassettes: () => readdirSync(folder).map((name) => readFileSync(`${folder}/${name}`, 'utf8')),
    run: (options: EngineOptions = {}) => runEngine({ cwd: project.dir, env: ENV, ...options }),
    async [Symbol.asyncDispose]() {
      await server.close();
      project.remove();
    },
  };
}

it('pays once for a sample, leaves the cassettes alone, and says so in every report', async () => {
  await using desk = await startDesk();
  await desk.run({ update: true });
  const before = desk.cassettes();
  desk.project.write('prompt.md', 'Never cancel.');

  const report = await desk.run({ sample: 1 });
  expect(report.totals).toMatchObject({ trials: 3, liveCalls: 3, failed: 1, regressions: 0 });
  expect(report).toMatchObject({ verdict: 'fail', run: { sample: 1 }, changes: [] });
  const terminal = renderTerminal(report, { color: false });
  for (const text of [terminal, renderHtml(report), renderJUnit(report), renderMarkdown(report)])
    expect(text).toContain('partial: 1 trial each');

  const third = await desk.run({ trial: 3 });
  expect(third.contracts.map(({ trials }) => trials.map((it) => it.index))).toEqual([
    [2],
    [2],
    [2],
  ]);
  expect(desk.cassettes()).toEqual(before);
  // Only the second trials are paid for, and Cancels has failed without its own.
  expect((await desk.run()).totals).toMatchObject({ trials: 8, liveCalls: 2, regressions: 1 });
  desk.project.write('prompt.md', 'Be kind.');
  expect((await desk.run({ mode: 'replay' })).verdict).toBe('pass');
});

it('does not pass a sample that lacks a trial, or renew old recordings with one', async () => {
  await using desk = await startDesk('cassettes: { maxAge: 1s }');
  await desk.run();
  expect((await desk.run({ sample: 4, mode: 'replay' })).totals.stale).toBe(3);
  using _clock = vi.spyOn(Date, 'now').mockReturnValue(Date.now() + 5000);
  expect((await desk.run({ sample: 1 })).totals.liveCalls).toBe(0);
});

it.each<[EngineOptions, string]>([
  [{ sample: 1, update: true }, 'cannot update the baseline'],
  [{ trial: 1, update: true }, 'cannot update the baseline'],
  [{ trial: 1, mode: 'record' }, 'use --mode live'],
  [{ sample: 1, shard: { index: 1, count: 2 } }, 'cannot go with --shard'],
  [{ sample: 1, trial: 1 }, 'Give one of them'],
  [{ sample: 0 }, 'expected a whole number from 1'],
  [{ tag: 'smok' }, 'no contract has the tag "smok". The tags are desk, Smoke.'],
  [{ tag: 'smoke', filter: 'refund' }, 'no contract fits both'],
])('refuses %j before any call', async (options, message) => {
  await using desk = await startDesk();
  await expect(desk.run(options)).rejects.toThrow(message);
  expect(desk.calls()).toBe(0);
});

it('takes no contract for removed that a tag leaves out', async () => {
  await using desk = await startDesk();
  await desk.run({ update: true });
  const report = await desk.run({ tag: 'smoke', update: true });
  expect(report.contracts.map(({ name }) => name)).toEqual(['Greets']);
  expect(report).toMatchObject({ changes: [], updated: { removed: [] } });
  expect(renderMarkdown(report)).toContain('Only contracts tagged `smoke` were run');
  expect((await desk.run({ tag: ['desk'] })).contracts.every((it) => it.baseline)).toBe(true);
});

/** Holds `test --watch` open. Each wait gives what was printed since the one before. */
function startWatch(project: Project, args: string[] = [], copyTo?: string) {
  const child = project.cli(['test', '--watch', '--sample', '1', ...args], ENV, { stdin: 'pipe' });
  let output = '';
  child.stdout?.on('data', (chunk) => {
    output += chunk;
    if (copyTo) appendFileSync(project.path(copyTo), chunk);
  });
  return {
    child,
    async until(text = 'Watching for changes'): Promise<string> {
      await vi.waitFor(() => expect(output).toContain(text), 20_000);
      const printed = output;
      output = '';
      return printed;
    },
    /** What is printed in the time that a needless run would take to be announced. */
    async rest(): Promise<string> {
      await setTimeout(1000);
      return output;
    },
    async [Symbol.asyncDispose]() {
      child.kill('SIGINT');
      await child;
    },
  };
}

const order = (text: string) => [...text.matchAll(/^[✓✗] \w+ +(\w+)/gm)].map((it) => it[1]);

it('reruns what a save affects, failures first, and not for its own reports', async () => {
  await using desk = await startDesk('concurrency: 1');
  const { project } = desk;
  await using watch = startWatch(project, ['--show', '--json', 'out/report.json']);

  expect(await watch.until()).toMatch(/Greets, trial 1: passed\n +user +hello\n +assistant good/);
  project.write('prompt.md', 'Never cancel.');
  expect(await watch.until()).toContain('In 2 runs so far: saw 6 live calls');
  project.edit(
    'agent-spec.yaml',
    '  - { name: Greets, input: hello',
    '\n  - { name: Greets, input: hi',
  );
  expect(order(await watch.until())).toEqual(['Cancels', 'Greets']);
  watch.child.stdin?.write('\n');
  expect(order(await watch.until())).toEqual(['Cancels', 'Greets', 'Refunds']);
  expect([await watch.rest(), desk.calls()]).toEqual(['', 7]);
  watch.child.kill('SIGINT');
  expect((await watch.child).exitCode).toBe(1);
}, 90_000);

it('starts no run for what a hook or `tee` writes, but then leaves no contract out', async () => {
  await using desk = await startDesk('afterEach: echo x >> notes.txt');
  await using watch = startWatch(desk.project, [], 'out.txt');
  await watch.until('If that was you');
  expect(await watch.rest()).not.toContain('Changed:');
  desk.project.edit('agent-spec.yaml', 'input: hello', 'input: hi');
  expect(order(await watch.until())).toHaveLength(3);
}, 90_000);

it('runs only once more when each run changes a file that a person edits too', async () => {
  await using desk = await startDesk('afterEach: echo x >> prompt.md');
  await using watch = startWatch(desk.project, ['--tag', 'smoke']);
  expect((await watch.until('during the run: prompt.md')).match(/so far/g)).toHaveLength(2);
  expect([await watch.rest(), desk.calls()]).toEqual(['', 2]);
}, 90_000);

it('sees a file of cases in a hidden folder', async () => {
  await using desk = await startDesk();
  desk.project.write('.data/rows.csv', 'q\nhello\n');
  desk.project.edit('agent-spec.yaml', 'input: hello', "input: '{{q}}', cases: .data/rows.csv");
  await using watch = startWatch(desk.project, ['--tag', 'smoke']);
  await watch.until();
  desk.project.write('.data/rows.csv', 'q\nhello\nhi\n');
  expect(order(await watch.until())).toHaveLength(2);
}, 90_000);

it('sees a named file in a hidden folder, and waits for Enter after ten paid runs', async () => {
  await using desk = await startDesk();
  const save = (text: string) => desk.project.write('.github/prompt.md', text);
  save('Be kind.');
  desk.project.edit('agent-spec.yaml', 'prompt.md', '.github/prompt.md');
  await using watch = startWatch(desk.project, ['--tag', 'smoke']);
  for (let run = 1; run < 10; run++) {
    await watch.until();
    save(`Edit ${run}.`);
  }
  await watch.until('Paused, since 10 runs');
  save('Once more.');
  expect([await watch.rest(), desk.calls()]).toEqual(['', 10]);
  watch.child.stdin?.write('\n');
  expect(await watch.until()).toContain('saw 11 live calls');
}, 90_000);

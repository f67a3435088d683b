import { execa } from 'execa';
import { expect, it } from 'vitest';
import { createProject, ROOT } from '../support/project.ts';
import { chatReply, startServer } from '../support/server.ts';
import { KEY } from '../support/suite.ts';
import { blocksOf, commandsIn, runCommand } from './manual.ts';

const blocks = blocksOf('README.md');

/** A model that does as its prompt says. */
function obedient({ body: { messages } }) {
  const prompt = messages[0].content;
  if (prompt.includes('Never use a tool')) return chatReply('Please phone us.');
  if (messages.at(-1).role !== 'tool')
    return chatReply([{ name: 'find_order', args: { number: '1042' } }]);
  return chatReply('Order 1042 has shipped.', prompt.includes('in detail') ? 900 : 100);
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
  const steps: { exitCode?: number; calls: number; output: string }[] = [];

  for (const { language, code } of blocks) {
    if (language === 'diff') {
      const lines = code.trimEnd().split('\n');
      const without = (mark: string) =>
        lines
          .filter((line) => !line.startsWith(mark))
          .map((line) => line.slice(1))
          .join('\n');
      project.edit('agent-spec.yaml', without('+'), without('-'));
    }
    for (const line of language === 'sh' ? commandsIn(code) : []) {
      const before = server.requests.length;
      const { exitCode, all } = await runCommand(project, line, {
        OPENAI_BASE_URL: server.url,
        OPENAI_API_KEY: KEY,
      });
      steps.push({ exitCode, calls: server.requests.length - before, output: all });
    }
  }

  const said = (pattern: RegExp) => expect.stringMatching(pattern);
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

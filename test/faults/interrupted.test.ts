import { existsSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { execa } from 'execa';
import { describe, expect, it } from 'vitest';
import { createProject, entry, ROOT } from '../support/project.ts';
import { specOf, startSuite } from '../support/suite.ts';
import { EVENTUALLY, good, isWindows, questions, storedTrials } from './support.ts';

/** Both processes ignore SIGTERM, and the child leaves the group, as a browser does. */
const STUBBORN_AGENT = `
import { spawn } from 'node:child_process';
import { appendFileSync } from 'node:fs';
process.on('SIGTERM', () => {});
setTimeout(() => {}, 60_000);
if (!process.argv[2]) spawn(process.execPath, ['agent.mjs', 'child'], { detached: true, stdio: 'ignore' });
appendFileSync('pids', process.pid + ' ');`;

/** A zombie has ended, though a container may have nothing to reap it. */
async function livingAmong(pids: string[]) {
  const { stdout } = await execa('ps', ['-o', 'stat=', '-p', pids.join()], { reject: false });
  return stdout.split('\n').filter((state) => /^\s*[^Z\s]/.test(state));
}

describe.skipIf(isWindows)('an interrupted run', () => {
  it.each(['SIGINT', 'SIGTERM'] as const)(
    'keeps its finished trials on %s, accepts nothing, and exits 3',
    async (signal) => {
      let hangs = true;
      await using suite = await startSuite(specOf(questions(2)), ({ body }) =>
        hangs && body.messages[0].content === 'q1' ? undefined : good(),
      );
      const running = suite.project.cli(['test', '--update', '--json', 'out.json'], suite.env);
      await expect.poll(() => Object.keys(storedTrials(suite.project)), EVENTUALLY).toHaveLength(3);
      running.kill(signal);

      const { exitCode, all } = await running;
      expect([exitCode, all]).toEqual([3, expect.stringContaining('The run was interrupted')]);
      expect(JSON.parse(suite.project.read('out.json')).totals).toMatchObject({
        passed: 1,
        errors: 1,
      });
      expect(existsSync(suite.project.path(suite.baselinePath()))).toBe(false);
      hangs = false;
      expect((await suite.live()).report.totals).toMatchObject({ replayedCalls: 3, liveCalls: 3 });
    },
  );

  it("ends its agents' process trees and runs afterEach, though the signal comes twice", async () => {
    using project = createProject({
      'agent.mjs': STUBBORN_AGENT,
      pids: '',
      'agent-spec.yaml': specOf([{ sample: 2, adaptive: false }], {
        agent: 'command',
        agentConfig: { command: [process.execPath, 'agent.mjs'] },
        afterEach: 'echo tidied >> log',
      }),
    });
    const pids = () => project.read('pids').split(' ').filter(Boolean);
    const running = project.cli(['test']);
    await expect.poll(pids, EVENTUALLY).toHaveLength(4);
    expect(await livingAmong(pids())).toHaveLength(4);
    running.kill('SIGINT');
    running.kill('SIGTERM');

    const { exitCode, all } = await running;
    expect([exitCode, all]).toEqual([3, expect.stringContaining('The run was interrupted')]);
    expect(project.read('log')).toBe('tidied\ntidied\n');
    await expect.poll(() => livingAmong(pids()), EVENTUALLY).toEqual([]);
  });

  it('gives way to a later Ctrl-C when tidying up hangs', async () => {
    using project = createProject({
      'agent-spec.yaml': specOf([{ sample: 1 }], {
        agent: 'mock',
        afterEach: 'touch started; sleep 50',
      }),
    });
    const running = project.cli(['test']);
    await expect.poll(() => existsSync(project.path('started')), EVENTUALLY).toBe(true);
    const pressing = setInterval(() => running.kill('SIGINT'), 100);
    const { exitCode, all } = await running.finally(() => clearInterval(pressing));
    expect([exitCode, all]).toEqual([3, expect.stringContaining('before it had a verdict')]);
  });
});

it('leaves the signals of a program that imports the library to that program', async () => {
  const library = pathToFileURL(entry('index')).href;
  const script = `await import('${library}'); console.log(process.listenerCount('SIGINT'))`;
  const args = ['--input-type=module', '-e', script];
  expect((await execa(process.execPath, args, { cwd: ROOT })).stdout).toBe('0');
});

import { chmodSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { chatReply } from '../support/server.ts';
import { specOf, startSuite } from '../support/suite.ts';
import { CASSETTES, cliUnder, filesIn, good, isWindows, questions } from './support.ts';

/** As on a full disk, a write takes the bytes that fit (a few KiB), and the next one fails. */
const FULL_DISK = ['sh', '-c', 'ulimit -f 8 && exec "$@"', 'sh'];

/** Root may write anywhere, until it gives up that right. */
const ORDINARY_USER = process.getuid?.() === 0 ? ['setpriv', '--bounding-set=-dac_override'] : [];

const TOO_LONG = 'word '.repeat(4000);

describe.skipIf(isWindows)('a full disk', () => {
  it('stops the paying, and leaves the old cassettes whole', async () => {
    let answer = 'good';
    await using suite = await startSuite(specOf(questions(2)), () => chatReply(answer));
    const { project, server } = suite;
    await suite.live();
    const before = filesIn(project.path('.agentspec'));

    answer = `good ${TOO_LONG}`;
    server.requests.length = 0;
    project.write('agent-spec.yaml', specOf(questions(50), { concurrency: 2 }));
    const args = ['test', '--mode', 'record'];
    const { exitCode, all } = await cliUnder(FULL_DISK, project, args, suite.env);
    expect(filesIn(project.path('.agentspec'))).toEqual(before);
    expect([exitCode, all]).toEqual([
      3,
      expect.stringMatching(/could not write .*c\d.*\.json: EFBIG/),
    ]);
    // Only the trials that were running.
    expect(server.requests.length).toBeLessThanOrEqual(2);
  });

  it('leaves the old baseline whole, and is not green', async () => {
    await using suite = await startSuite(specOf(), good);
    await suite.live('--update');
    const before = filesIn(suite.project.path('.agentspec'));
    suite.project.edit('agent-spec.yaml', 'contract 0', TOO_LONG.slice(0, 200));
    const noRoom = ['sh', '-c', 'ulimit -f 0 && exec "$@"', 'sh'];
    const { exitCode, all } = await cliUnder(noRoom, suite.project, ['test', '--update'], {});
    expect([exitCode, all]).toEqual([3, expect.stringContaining('The baseline was not updated')]);
    expect(filesIn(suite.project.path('.agentspec'))).toEqual(before);
  });
});

describe.skipIf(isWindows)('a read-only folder', () => {
  it('replays what it holds, and pays for nothing that it cannot', async () => {
    await using suite = await startSuite(specOf(questions(1)), good);
    const { project, server } = suite;
    await suite.live();
    chmodSync(project.path(CASSETTES), 0o555);
    using _restore = { [Symbol.dispose]: () => chmodSync(project.path(CASSETTES), 0o755) };
    const run = () => cliUnder(ORDINARY_USER, project, ['test'], suite.env);
    expect((await run()).exitCode).toBe(0);

    server.requests.length = 0;
    project.write('agent-spec.yaml', specOf(questions(50), { concurrency: 2 }));
    const { exitCode, all } = await run();
    expect([exitCode, all]).toEqual([3, expect.stringMatching(/EACCES[^]*permissions/)]);
    expect(all).toContain('49 of 50 contracts could not run, 1 passed');
    expect(server.requests.length).toBe(0);
  });
});

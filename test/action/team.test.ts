import { afterAll, describe, expect, it, vi } from 'vitest';
import type { RecordingStore } from '../../src/recording/store/recording-store.ts';
import { services } from './support/local-services.ts';
import { simulate } from './support/simulate.ts';
import { api, startTeam, type Team, TRIALS } from './support/team.ts';

const seen = vi.hoisted(() => ({ hasCandidates: true, store: null as RecordingStore | null }));

vi.mock('@actions/cache', async () => (await import('./support/local-services.ts')).cachePackage);
vi.mock('@actions/artifact', async () => ({
  default: (await import('./support/local-services.ts')).artifactClient,
}));
vi.mock('@actions/core', async (original) => ({
  ...(await original<object>()),
  info() {},
  warning() {},
  setSecret() {},
}));
// These two take over the process's output and environment.
vi.mock('../../src/action/isolate.ts', () => ({
  isolate: (_job: unknown, work: () => unknown) => work(),
}));
vi.mock('../../src/action/publish/publish.ts', () => ({
  publishReport: (job: any, report: any) => (services.last = { report, notes: job.notes.all }),
}));
vi.mock('../../src/recording/store/disk-store.ts', async (original) => {
  const real = await original<any>();
  const diskStore = (...args: unknown[]) => ({
    ...(seen.store = real.diskStore(...args)),
    ...(seen.hasCandidates ? {} : { others: () => [], lenders: () => [] }),
  });
  return { ...real, diskStore };
});

afterAll(() => api.close());

const WHOLE = 2 * TRIALS;
const STATE = '.agentspec/agent-spec';

type Run = { report: typeof services.last.report };
const idsOf = ({ report }: Run) =>
  report.contracts.map(({ trials }) => trials.map(({ recording }) => recording!.id));

/** Whether the latest run's store could find the recordings of an earlier run. */
const finds = (earlier: Run) =>
  earlier.report.contracts.every(({ id }, at) =>
    idsOf(earlier)[at].every((recording) => seen.store!.find(id, recording)),
  );

async function start(storage: string) {
  const team = await startTeam(storage);
  const accepted = await team.push()();
  expect(accepted).toMatchObject({ calls: WHOLE, report: { verdict: 'pass' } });
  return Object.assign(team, { accepted });
}

const cassettesOf = (team: Team) => team.git('ls-tree', 'main', `${STATE}/cassettes/`);

describe.each(['git', 'cache'])('a team with storage: %s', (storage) => {
  it('pays nothing for an edit that a push undoes, or makes again, and red stays red', async () => {
    await using team = await start(storage);
    const before = team.git('rev-parse', 'main');
    const pull = team.openPull();
    team.model.isRight = () => false;
    const edited = await pull.push({ prompt: 'Edited' })();
    expect(edited.report.verdict).toBe('fail');

    team.model.isRight = () => true;
    const undone = await pull.push({ prompt: undefined })();
    expect([undone.calls, idsOf(undone)]).toEqual([0, idsOf(team.accepted)]);
    const again = await pull.push({ prompt: 'Edited' })();
    expect([again.calls, again.report.verdict, idsOf(again)]).toEqual([0, 'fail', idsOf(edited)]);

    await pull.push({ prompt: undefined })();
    const merged = await pull.merge()();
    expect(merged).toMatchObject({
      calls: 0,
      notes: ['The baseline and cassettes are up to date.'],
    });
    expect(team.git('diff', '--name-only', before, 'main')).toBe('');
  });

  it('keeps its own red trials when main has drawn the same prompt, with more luck', async () => {
    await using team = await start(storage);
    const pull = team.openPull();
    let calls = 0;
    // Each contract passes its first trial, and fails its second.
    team.model.isRight = () => ++calls <= 2;
    const red = await pull.push({ prompt: 'Edited' })();
    expect([red.calls, red.report.verdict]).toEqual([WHOLE, 'fail']);
    const returns = async () => {
      await pull.push({ prompt: undefined })();
      const run = await pull.push({ prompt: 'Edited' })();
      expect.soft([run.calls, run.report.verdict, idsOf(run)]).toEqual([0, 'fail', idsOf(red)]);
    };

    await pull.push({ prompt: undefined })();
    team.model.isRight = () => true;
    expect((await team.push({ prompt: 'Edited' })()).report.verdict).toBe('pass');
    // These stop at their first trial, so main's cassettes keep its second trial of "Edited".
    team.model.isRight = () => false;
    await team.push({ prompt: 'Broken' })();
    await returns();
    // Now the pull request's own files get that trial too.
    await pull.push({ prompt: undefined })();
    await pull.push({ prompt: 'Another' })();
    await returns();

    await pull.push({ prompt: undefined })();
    expect((await team.push({ prompt: 'Edited' })()).report.verdict).toBe('pass');
    await returns();
  });

  it('pays nothing for a README pull request while main moves, or for a revert', async () => {
    await using team = await start(storage);
    const underWay = team.push({ prompt: 'One' });
    const readme = team.openPull();
    expect((await readme.push({ readme: 'A' })()).calls).toBe(WHOLE);
    await underWay();
    const other = team.openPull();
    const second = await other.push({ prompt: 'Two' })();
    expect((await other.merge()()).calls).toBe(0);

    const pushed = await readme.push({ readme: 'B' })();
    expect([pushed.calls, idsOf(pushed)]).toEqual([0, idsOf(second)]);
    const reverted = await team.openPull().push({ prompt: 'Prompt 0' })();
    expect([reverted.calls, idsOf(reverted)]).toEqual([0, idsOf(team.accepted)]);
  });

  it('pays nothing for a rename, on the pull request or after its merge', async () => {
    await using team = await start(storage);
    const pull = team.openPull();
    const edited = await pull.push({ prompt: 'Edited' })();
    for (const run of [await pull.push({ name0: 'Renamed' })(), await pull.merge()()]) {
      expect([run.calls, idsOf(run)]).toEqual([0, idsOf(edited)]);
    }
    const committed = cassettesOf(team).match(/(?<=cassettes\/)[a-z]+/g);
    expect(committed).toEqual(storage === 'git' ? ['renamed', 'second'] : null);
  });

  it('pays nothing for another number of shards', async () => {
    await using team = await start(storage);
    const pull = team.openPull();
    async function inShards(count: number, prompt: string) {
      const step = pull.push({ prompt });
      let calls = 0;
      for (let at = 1; at <= count; at++) calls += (await step({ shard: `${at}/${count}` })).calls;
      return [calls, (await step({ merge: true })).report.verdict];
    }
    team.model.isRight = () => false;
    // Each contract stops at its first failure.
    expect(await inShards(2, 'One')).toEqual([2, 'fail']);
    team.model.isRight = () => true;
    expect(await inShards(3, 'One')).toEqual([0, 'fail']);
    expect(await inShards(3, 'Two')).toEqual([WHOLE, 'pass']);
    expect(await inShards(1, 'One')).toEqual([0, 'fail']);
  });

  it("finds the baseline's recordings on every push, however long main has been red", async () => {
    await using team = await start(storage);
    team.model.isRight = () => false;
    for (let count = 1; count <= 8; count++) await team.push({ prompt: `Broken ${count}` })();
    const pull = team.openPull();
    for (const change of [{ prompt: 'One' }, { prompt: 'Two' }, { readme: 'A' }]) {
      await pull.push(change)();
      expect(finds(team.accepted)).toBe(true);
    }
  });

  it("takes none of a fork's recordings into main, or into another pull request", async () => {
    await using team = await start(storage);
    const fork = team.openPull({ fork: true });
    await fork.push({ prompt: 'Theirs' })();
    expect((await team.openPull().push({ prompt: 'Theirs' })()).calls).toBe(WHOLE);
    expect((await fork.merge()()).calls).toBe(WHOLE);
  });

  // Each event costs some twenty runs of git, and the two storages share the code for candidates.
  const [seed, events] = storage === 'git' ? [1, 200] : [2, 40];
  it(`plays ${events} pushes, merges, reverts and renames, and pays for nothing twice`, async () => {
    await using team = await startTeam(storage);
    const { problems, counts } = await simulate(team, seed, events);
    expect(problems).toEqual([]);
    for (const kind of ['free', 'paid', 'stayedRed', 'merge', 'revert', 'rename']) {
      expect(counts[kind], kind).toBeGreaterThan(events / 40);
    }
  }, 900_000);
});

it('the simulation finds both faults once candidates are switched off', async () => {
  await using team = await startTeam('git');
  seen.hasCandidates = false;
  const { problems } = await simulate(team, 1, 30).finally(() => (seen.hasCandidates = true));
  expect(problems.join()).toMatch(/paid again/);
  expect(problems.join()).toMatch(/red turned green/);
});

describe('a new draw', () => {
  it('follows a deleted cassette on every later push, while the old one is still found by id', async () => {
    await using team = await start('git');
    const files = team.git('ls-tree', '--name-only', 'main', `${STATE}/cassettes/`).split('\n');
    const pull = team.openPull();
    const deleted = Object.fromEntries(files.map((file) => [file, null]));
    expect((await pull.push({ prompt: 'Edited' }, deleted)()).calls).toBe(WHOLE);
    expect((await pull.push({ prompt: undefined })()).calls).toBe(WHOLE);
    expect((await pull.push({ readme: 'A' })()).calls).toBe(0);
    expect(finds(team.accepted)).toBe(true);
  });

  it('by mode: record leaves no trial of the old one to replay', async () => {
    await using team = await start('git');
    await team.push()({ mode: 'record' });
    const pull = team.openPull();
    await pull.push()();
    const old = idsOf(team.accepted).flat();
    for (const { id } of team.accepted.report.contracts) {
      expect(seen.store!.others(id).filter((each) => old.includes(each.id))).toEqual([]);
    }
  });
});

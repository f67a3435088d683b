import { rmSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { mergeReports } from '../../src/engine/results/merge-reports.ts';
import { runEngine } from '../../src/engine/run-suite.ts';
import { ContractFiles } from '../../src/recording/store/contract-files.ts';
import { addRecordings } from '../../src/recording/store/disk-store.ts';
import { stateLayout } from '../../src/recording/store/state-layout.ts';
import { idFromName } from '../../src/spec/contract-id.ts';
import { createProject } from '../support/project.ts';
import { specOf } from '../support/suite.ts';
import { startTeam, STATE } from './team.ts';

const ID = idFromName('refund');
const CASSETTE = `${STATE}/cassettes/${ID}.json`;
const ON_UPDATE = { cassettes: { write: 'on-update' } };
const layoutOf = (cwd: string) => stateLayout({ config: 'agent-spec.yaml', cwd });
const judged = (criterion: string) => ({
  contract: { assertions: [{ must_satisfy: 'It is English.' }, { must_satisfy: criterion }] },
});
const talk = (...inputs: string[]) => ({
  contract: { input: undefined, turns: inputs.map((input) => ({ input })) },
});

describe.each(['always', 'on-update'])('with write: %s', (write) => {
  it.each([
    ['the prompt', { system: 'Be kind.' }, { system: 'Be curt.' }, 6],
    ['a tool, which shows at the second call', { result: 'paid' }, { result: 'PAID' }, 3],
    ['a further turn', talk('Hi'), talk('Hi', 'Bye'), 6],
    ["the judge's second question", judged('It is polite.'), judged('It is brief.'), 3],
  ])('pays once for an edit of %s, and nothing to undo it', async (_what, was, now, calls) => {
    await using team = await startTeam({ ...was, cassettes: { write } });
    const { ids } = await team.run({ update: true });
    // As a checkout on Windows has it, which no rewrite would give back.
    team.project.write(CASSETTE, team.project.read(CASSETTE).replaceAll('\n', '\r\n'));
    const before = team.tracked();
    team.edit(now);
    expect((await team.run()).calls).toBe(calls);
    expect(JSON.stringify(team.tracked()) === JSON.stringify(before)).toBe(write === 'on-update');
    for (const edit of [was, now, was]) {
      team.edit(edit);
      expect(await team.run()).toMatchObject({ calls: 0, verdict: 'pass' });
    }
    expect(team.tracked()).toEqual(before);
    expect((await team.run({ mode: 'replay' })).ids).toEqual(ids);
  });

  it('stays red until it is drawn again, and the old draw never comes back', async () => {
    await using team = await startTeam({ cassettes: { write } });
    await team.run({ update: true });
    team.edit({ system: 'Be curt.', contract: { sample: 5 } });
    team.model.says = 'bad';
    const red = await team.run();
    team.model.says = 'good';
    expect(await team.run()).toMatchObject({ verdict: 'fail', calls: 0, ids: red.ids });

    team.edit({ contract: {} });
    const green = await team.run({ mode: 'record' });
    expect(await team.run()).toMatchObject({ verdict: 'pass', calls: 0, ids: green.ids });
    team.edit({ contract: { sample: 5 } });
    expect(await team.run()).toMatchObject({ verdict: 'pass', calls: 4 });
    team.edit({ system: 'Be kind.', contract: {} });
    expect((await team.run()).calls).toBe(0);
  });

  it('replays a new draw of an unedited agent, and accepts it', async () => {
    await using team = await startTeam({ cassettes: { write } });
    await team.run({ update: true });
    team.model.says = 'bad';
    const { ids } = await team.run({ mode: 'record' });
    expect(await team.run()).toMatchObject({ verdict: 'fail', calls: 0, ids });
    await team.run({ update: true });
    rmSync(layoutOf(team.project.dir).localDir, { recursive: true });
    expect(await team.run()).toMatchObject({ calls: 0, ids });
  });

  it('draws again when the cassette is deleted', async () => {
    await using team = await startTeam({ cassettes: { write } });
    await team.run({ update: true });
    team.edit({ system: 'Be curt.' });
    await team.run({ update: true });
    team.edit({ system: 'Be kind.' });
    rmSync(team.project.path(CASSETTE));
    const { calls, ids } = await team.run();
    expect([calls, await team.run()]).toMatchObject([6, { calls: 0, ids }]);
  });

  it('tells a branch that never had the cassette from a deletion', async () => {
    await using team = await startTeam({ cassettes: { write } });
    const commit = (...paths: string[]) => {
      team.git('add', ...paths);
      team.git('commit', '--message=Change');
    };
    team.git('init', '--initial-branch=main');
    team.edit({ system: 'Be curt.' });
    commit('agent-spec.yaml');
    team.git('branch', 'older');
    const { ids } = await team.run();
    team.edit({ system: 'Be kind.' });
    await team.run({ update: true });
    commit('.');

    team.git('checkout', 'older');
    expect(await team.run()).toMatchObject({ calls: 0, ids });
    await team.run({ update: true });
    rmSync(team.project.path(CASSETTE));
    expect((await team.run()).calls).toBe(6);

    await team.run({ update: true });
    team.git('checkout', '--force', '-b', 'newer', 'main');
    team.edit({ system: 'Be brief.' });
    await team.run();
    team.git('checkout', '--force', '-b', 'newest');
    team.edit({ system: 'Be brief.' });
    rmSync(team.project.path(CASSETTE));
    expect((await team.run()).calls).toBe(6);
  });

  it('keeps five good trials when a new draw is cut short', async () => {
    await using team = await startTeam({ cassettes: { write }, contract: { sample: 5 } });
    const { ids } = await team.run({ update: true });
    const before = team.tracked();
    team.model.quota = 2;
    expect((await team.run({ mode: 'record', concurrency: 1 })).ids).toHaveLength(1);
    expect(team.tracked()).toEqual(before);
    expect(await team.run()).toMatchObject({ calls: 0, ids });
  });

  it('adopts a model that was tried, once', async () => {
    await using team = await startTeam({ cassettes: { write } });
    await team.run({ update: true });
    const tried = await team.run({ model: 'small' });
    team.edit({ model: 'small' });
    expect(await team.run({ update: true })).toMatchObject({ calls: 0, ids: tried.ids });
    rmSync(team.project.path(CASSETTE));
    expect([tried.calls, (await team.run()).calls]).toEqual([6, 6]);
  });

  it('follows a renamed contract, with its history', async () => {
    const contract = { gate: 'baseline', history: 6 };
    await using team = await startTeam({ cassettes: { write }, contract });
    const { ids } = await team.run({ update: true });
    const history = JSON.parse(team.tracked()[`baseline/${ID}.json`]!).history;
    team.edit({ names: ['pay back'] });
    for (const options of [{}, { filter: 'pay' }, { update: true }]) {
      const { report, ...run } = await team.run(options);
      expect(run).toMatchObject({ calls: 0, ids });
      expect(report.changes).toEqual([{ contract: 'pay back', kind: 'renamed', from: 'refund' }]);
      expect(report.contracts[0]!.history!.before).toMatchObject({ trials: 6 });
    }
    const file = `${idFromName('pay back')}.json`;
    expect(Object.keys(team.tracked()).sort()).toEqual([`baseline/${file}`, `cassettes/${file}`]);
    expect(JSON.parse(team.tracked()[`baseline/${file}`]!)).toMatchObject({
      contract: 'pay back',
      history,
    });
    expect(await team.run()).toMatchObject({ calls: 0, ids, report: { changes: [] } });
  });
});

it("takes another model's recordings only if they match strictly", async () => {
  await using team = await startTeam({ cassettes: { match: 'loose' } });
  await team.run();
  expect((await team.run({ model: 'small' })).calls).toBe(6);
});

it('fills one trial with each recording of a contract that has left, with no baseline', async () => {
  await using team = await startTeam({ input: 'Refund me' });
  await team.run();
  team.edit({ names: ['one', 'two'] });
  const { calls, ids } = await team.run({ update: true });
  expect([calls, new Set(ids).size]).toEqual([6, 6]);
  expect(Object.keys(team.tracked())).not.toContain(`cassettes/${ID}.json`);
});

it('finds each of many renamed contracts, though an ignored value differs', async () => {
  const names = (word: string) => Array.from({ length: 20 }, (_, at) => `${word} ${at}`);
  const cassettes = { ignore: ['dates'] };
  await using team = await startTeam({
    names: names('old'),
    system: 'It is 2026-03-14.',
    cassettes,
    contract: { sample: 1 },
  });
  const { ids } = await team.run();
  team.edit({ names: names('new'), system: 'It is 2027-05-02.' });
  expect(await team.run({ mode: 'replay' })).toMatchObject({ verdict: 'pass', ids });
});

it('tries handed-in sources in order, and then added recordings', async () => {
  await using team = await startTeam();
  const layout = layoutOf(team.project.dir);
  const draw = async (system: string) => {
    team.edit({ system });
    const { ids } = await team.run();
    const recordings = new ContractFiles(layout, ID).cassette();
    rmSync(layout.stateDir, { recursive: true });
    return { ids, source: () => recordings };
  };
  const [other, first, second] = [await draw('A'), await draw('B'), await draw('B')];
  await addRecordings(layout, { id: ID, name: 'refund' }, second.source());
  const sources = [other.source, first.source, second.source];
  expect((await team.run({ mode: 'replay', sources })).ids).toEqual(first.ids);
  expect(await team.run()).toMatchObject({ calls: 0, ids: second.ids });
});

it('writes what shards recorded on merge --update, and not before', async () => {
  await using team = await startTeam({
    ...ON_UPDATE,
    ...judged('It is polite.'),
    names: ['a', 'b', 'c'],
  });
  const cwd = team.project.dir;
  for (const criterion of ['It is polite.', 'It is brief.']) {
    team.edit(judged(criterion));
    const before = team.tracked();
    const reports = [];
    for (const index of [1, 2])
      reports.push((await team.run({ shard: { index, count: 2 } })).report);
    await mergeReports(reports, { cwd });
    expect(team.tracked()).toEqual(before);
    expect((await mergeReports(reports, { cwd, update: true })).warnings).toEqual([]);
    rmSync(layoutOf(cwd).localDir, { recursive: true });
    expect((await team.run({ mode: 'replay' })).verdict).toBe('pass');
  }
});

it("bounds the local folder, hides it from git, and never prunes the baseline's recordings", async () => {
  await using team = await startTeam({ contract: { sample: 1 } });
  const { ids } = await team.run({ update: true });
  for (let edit = 0; edit < 14; edit++) {
    team.edit({ system: `Try ${edit}` });
    await team.run();
  }
  const files = new ContractFiles(layoutOf(team.project.dir), ID);
  expect(files.local.files()).toHaveLength(11);
  team.git('init', '-q');
  expect(team.git('status', '--porcelain', '-uall')).not.toContain('local');

  const cli = async (...args: string[]) => (await team.project.cli(['cassettes', ...args])).all;
  expect(await cli('list')).toContain('11 files of local recordings');
  expect(await cli('prune', '--local')).toMatch(/^10 files .* can go/);
  expect(await cli('prune', '--local', '--yes')).toContain('Deleted 10 files');
  expect([files.local.files().length, files.find(ids[0]!)?.id]).toEqual([1, ids[0]]);
});

it('stores a large value once, however many trials hold it', async () => {
  const result = Array.from({ length: 500 }, (_, at) => `Line ${at} of the terms.`).join('\n');
  await using team = await startTeam({ result, input: `Read ${'x'.repeat(3000)}` });
  await team.run();
  const file = team.project.read(CASSETTE);
  expect([file.split('Line 499').length, file.split('Read x').length]).toEqual([2, 2]);
  expect(JSON.parse(file).schemaVersion).toBe(2);
  expect(await team.run()).toMatchObject({ calls: 0, verdict: 'pass' });
});

it('keeps a field that it does not know through a rewrite', async () => {
  await using team = await startTeam();
  await team.run();
  team.project.edit(CASSETTE, '"index": 0,', '"index": 0, "later": { "a": 1 },');
  team.edit({ contract: { sample: 4 } });
  await team.run();
  expect(JSON.parse(team.project.read(CASSETTE)).trials).toMatchObject([
    { later: { a: 1 } },
    {},
    {},
    {},
  ]);
});

it('names --update for a stale contract, where only that writes cassettes', async () => {
  const spec = specOf([{}], ON_UPDATE);
  using project = createProject({ 'agent-spec.yaml': spec });
  const { contracts } = await runEngine({ cwd: project.dir, mode: 'replay' });
  expect(contracts[0]?.reason).toContain('only --update writes cassettes');
});

import { expect, it } from 'vitest';
import { startTeam } from './team.ts';

// Far apart, so that git joins the two edits of a cassette's prompt with no conflict.
const prompt = (top: string, end: string) => [top, 'a\nb\nc\nd\ne\nf\ng\nh', end].join('\n');
const [OURS, THEIRS] = [prompt('Be curt.', 'Sign.'), prompt('Be kind.', 'Do not sign.')];

async function conflicted() {
  const team = await startTeam({ names: ['a', 'b'], cassettes: { write: 'on-update' } });
  const commit = async (system: string) => {
    team.edit({ system });
    await team.run({ update: true });
    team.git('add', '-A');
    team.git('commit', '-qm', 'Edit');
  };
  team.git('init', '-qb', 'main');
  await commit(prompt('Be kind.', 'Sign.'));
  team.git('checkout', '-qb', 'other');
  await commit(THEIRS);
  team.git('checkout', '-q', 'main');
  await commit(OURS);
  // As in a fresh clone.
  team.git('clean', '-fdxq');
  expect(() => team.git('merge', 'other')).toThrow('merge other');
  return team;
}

it('gives the count, and one command that mends them all for no call', async () => {
  await using team = await conflicted();
  team.edit({ system: THEIRS });
  const refusal = await team.project.cli(['test']);
  expect([refusal.exitCode, refusal.all]).toEqual([2, expect.stringContaining('4 stored files')]);
  const [, command] = /run: agentspec (.*)/.exec(String(refusal.all))!;
  team.model.quota = 0;
  const mended = await team.project.cli(command!.split(' '), team.env);
  expect(mended.exitCode, String(mended.all)).toBe(0);
  expect(Object.values(team.tracked()).join('')).not.toContain('<<<<<<<');
  team.git('add', '-A');
  team.git('clean', '-fdxq');
  expect((await team.run({ mode: 'replay' })).verdict).toBe('pass');
});

it.each([
  ['held by git', []],
  ['added', [['add', '-A']]],
  ['committed', [['commit', '-qam', 'Merge']]],
])(
  'uses either side of a conflict that is %s, and neither for the joined edits',
  async (_state, steps) => {
    await using team = await conflicted();
    for (const step of steps) team.git(...step);
    const verdicts = [];
    for (const system of [prompt('Be curt.', 'Do not sign.'), OURS, THEIRS]) {
      team.edit({ system });
      verdicts.push(
        (await team.run({ resolve: true, mode: 'replay' })).report.contracts[0]!.verdict,
      );
    }
    expect(verdicts).toEqual(['stale', 'pass', 'pass']);
  },
);

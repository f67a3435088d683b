import type { Report } from '../../../src/types/report.ts';
import type { Team, Tree } from './team.ts';

type Step = ReturnType<ReturnType<Team['openPull']>['push']>;

/** The Action promises more; these many earlier prompts of main are the ones that must be free. */
const PAST = 3;

const redOf = ({ contracts }: Report) => contracts.map(({ verdict }) => verdict !== 'pass');

/**
 * A team's month, against a model that is wrong in a fifth of its answers. It keeps its own account
 * of which prompts were paid for, by whom, and lists each run that breaks a promise.
 */
export async function simulate(team: Team, seed: number, events: number) {
  const generator = (state: number) => () =>
    (state = (state * 48_271) % 2_147_483_647) / 2_147_483_647;
  const [random, luck] = [generator(seed * 7919), generator(seed * 104_729)];
  const pick = <T>(items: T[]) => items[Math.floor(random() * items.length)];
  team.model.isRight = () => luck() > 0.2;

  const open = () => ({
    pull: team.openPull(),
    /** For each prompt that its own runs paid for, which contracts failed. */
    drawn: new Map<string, boolean[]>(),
    last: null as {
      step: Step;
      prompt: string;
      red: boolean[];
      updates: number;
      attempt: number;
    } | null,
  });
  type Open = ReturnType<typeof open>;
  const pulls = [open(), open(), open(), open()];
  const problems: string[] = [];
  const counts: Record<string, number> = { free: 0, paid: 0, stayedRed: 0 };
  const accepted: string[] = [];
  const merged: Partial<Tree>[] = [];
  let [updates, event] = [0, 0];
  let underWay: (() => Promise<void>) | null = null;

  function check(run: Awaited<ReturnType<Step>>, isKnown: boolean, wasRed: boolean[] | undefined) {
    const red = redOf(run.report);
    const { stale, errors } = run.report.totals;
    if (stale + errors > 0) problems.push(`${event}: not checked`);
    if (isKnown && run.calls > 0) problems.push(`${event}: paid again`);
    if (wasRed?.some((was, at) => was && !red[at])) problems.push(`${event}: red turned green`);
    counts[isKnown ? 'free' : 'paid']++;
    if (wasRed?.includes(true)) counts.stayedRed++;
    return red;
  }

  async function push(one: Open, change: Partial<Tree>) {
    const step = one.pull.push(change);
    const { prompt } = one.pull.tree();
    const run = await step();
    const isSame = one.last?.prompt === prompt && one.last.updates === updates;
    const isKnown = isSame || one.drawn.has(prompt) || accepted.slice(-PAST).includes(prompt);
    const goesOn = isSame || (one.last?.prompt === prompt && one.drawn.has(prompt));
    const red = check(run, isKnown, goesOn ? one.last!.red : one.drawn.get(prompt));
    if (run.calls > 0) one.drawn.set(prompt, red);
    one.last = { step, prompt, red, updates, attempt: 1 };
  }

  async function update(step: Step, prompt: string, from?: Open) {
    const drawn =
      from?.last?.prompt === prompt && from.drawn.has(prompt) ? from.last.red : undefined;
    check(await step(), drawn !== undefined || accepted.slice(-PAST).includes(prompt), drawn);
    if (accepted.at(-1) !== prompt) accepted.push(prompt);
    updates++;
    underWay = null;
  }

  const actions: Record<string, (one: Open) => Promise<void>> = {
    edit: (one) => push(one, { prompt: `Prompt ${event}` }),
    editAgain: (one) => push(one, { prompt: pick([...one.drawn.keys()].slice(-4)) }),
    undo: (one) => push(one, { prompt: undefined }),
    readme: (one) => push(one, { readme: `Text ${event}` }),
    rename: (one) => push(one, { [pick(['name0', 'name1'])]: `Name ${event}` }),
    revert: (one) => push(one, merged.at(-1) ?? {}),
    async rerun(one) {
      const { last } = one;
      if (last?.updates !== updates) return push(one, {});
      check(await last.step({}, ++last.attempt), true, last.red);
    },
    async merge(one) {
      await underWay?.();
      const before = team.main();
      const step = one.pull.merge();
      const after = team.main();
      const changed = Object.entries(before).filter(
        ([key, was]) => after[key as keyof Tree] !== was,
      );
      merged.push(Object.fromEntries(changed));
      pulls[pulls.indexOf(one)] = open();
      // Other pull requests may run before main's update has ended.
      underWay = () => update(step, after.prompt, one);
    },
  };

  await update(team.push(), team.main().prompt);
  for (event = 1; event <= events; event++) {
    const one = pick(pulls);
    const names = [...Object.keys(actions), 'edit', 'merge'];
    const name = pick(one.last ? names : ['edit', 'readme', 'rename', 'revert']);
    counts[name] = (counts[name] ?? 0) + 1;
    await actions[name](one);
    if (random() < 0.5) await (underWay as (() => Promise<void>) | null)?.();
  }
  return { problems, counts };
}

// What happens to a team's agent, and whether its check turns red.
import { happens } from './random.ts';
import { type Agent, Team } from './team.ts';

const agentAt =
  (rates: readonly number[]): Agent =>
  (position) => ({ passed: happens(rates[position]!) });

/** Sums for one figure. */
export class Count {
  hits = 0;
  runs = 0;

  add(hit: boolean | number, of = 1) {
    this.hits += Number(hit);
    this.runs += of;
  }
}

export const counts = () =>
  new Proxy({} as Record<string, Count>, {
    get: (all, name: string) => (all[name] ??= new Count()),
  });
export type Counts = ReturnType<typeof counts>;

/** A history of 0 stands for the threshold gate. */
export function startTeam(rates: readonly number[], history: number) {
  return new Team(rates.length, history > 0 ? { gate: 'baseline', history } : {}).start(
    agentAt(rates),
  );
}

/** Three, since false alarms are rare and take more checks to measure than anything else does. */
export async function harmlessEdits(team: Team, rates: readonly number[], into: Counts) {
  for (let edit = 0; edit < 3; edit++) {
    const { red, liveTrials, comparison } = await team.branch().run(agentAt(rates));
    into.none!.add(red);
    into.trials!.add(liveTrials, rates.length);
    if (comparison) into.covered!.add(comparison.interval[0] <= 0 && comparison.interval[1] >= 0);
  }
}

/** A hit only if the report names that contract. */
export async function bestFalls(team: Team, rates: readonly number[], to: number) {
  const best = rates.indexOf(Math.max(...rates));
  const { red, contracts } = await team.branch().run(agentAt(rates.with(best, to)));
  return { red, named: contracts[best]!.verdict === 'fail' && !contracts[best]!.quarantined };
}

export async function allFall(team: Team, rates: readonly number[], times: number) {
  return (await team.branch().run(agentAt(rates.map((rate) => rate * times)))).red;
}

/** Ten pull requests, each multiplying every rate, and each merged if green. Yields each one's check. */
export async function* tenMerges(start: Team, rates: readonly number[], times: number) {
  let main = start;
  for (let step = 1; step <= 10; step++) {
    // A green check and the update after it see the same trials, so one run serves for both.
    const pull = main.branch();
    const check = await pull.merge(agentAt(rates.map((rate) => rate * times ** step)));
    yield check;
    if (!check.red) main = pull;
  }
}

/** The best contract starts at 0, is mended and merged, and then breaks again. */
export async function mendAndBreak(rates: readonly number[], history: number) {
  const best = rates.indexOf(Math.max(...rates));
  const team = await startTeam(rates.with(best, 0), history);
  team.contracts[best]!.quarantine = false;
  await team.merge(agentAt(rates.with(best, 1)));
  return (await bestFalls(team, rates.with(best, 1), 0)).named;
}

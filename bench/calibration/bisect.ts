import { search, type Variant } from '../../src/engine/bisect/search.ts';
import { happens, shuffled } from './random.ts';

export interface Scenario {
  name: string;
  edits: number;
  /** How many edits each cause has. */
  causes: number[];
  /** The pass rate with no cause in place, with one, and with two or more. */
  rates: number[];
  /** The accepted run's rate, where that is not the first of `rates`. */
  accepted?: number;
  /** The accepted run's trials. */
  history?: number;
}

const usual = { edits: 8, causes: [1], rates: [0.95, 0.3] };

export const SCENARIOS: Scenario[] = [
  { ...usual, name: 'One of 8 edits, 95% to 30%' },
  { ...usual, name: 'The same, with 3 accepted trials', history: 3 },
  { ...usual, name: 'One of 8, 100% to 0%', rates: [1, 0] },
  { ...usual, name: 'One of 40, 95% to 30%', edits: 40 },
  { ...usual, name: 'One of 8, flaky: 70% to 10%', rates: [0.7, 0.1] },
  { ...usual, name: 'One of 8, a small fall: 95% to 60%', rates: [0.95, 0.6] },
  {
    ...usual,
    name: 'Two causes, each 95% to 30%, both 10%',
    causes: [1, 1],
    rates: [0.95, 0.3, 0.1],
  },
  { ...usual, name: 'Three causes, each 100% to 0%', causes: [1, 1, 1], rates: [1, 0] },
  { ...usual, name: 'Two edits only together, 95% to 30%', causes: [2] },
  {
    ...usual,
    name: 'The code or the provider, 95% to 30%',
    causes: [],
    rates: [0.3],
    accepted: 0.95,
  },
  { ...usual, name: 'Nothing: bad luck at 70%', causes: [], rates: [0.7] },
];

/** Trials at a rate, drawn until they are such as a team would have seen. */
function seen(rate: number, trials: number, fits: (share: number) => boolean) {
  for (;;) {
    const passes = Array.from({ length: trials }).filter(() => happens(rate)).length;
    if (fits(passes / trials)) return { passes, trials };
  }
}

const spell = (causes: readonly Variant[]) =>
  String(
    causes.map((cause) => cause.reduce((bits, edit) => bits + 2 ** edit, 0)).sort((a, b) => a - b),
  );

async function searchOnce({ edits, causes: sizes, rates, accepted, history = 10 }: Scenario) {
  const all = Array.from({ length: edits }, (_none, edit) => edit);
  const unused = shuffled(all);
  const causes = sizes.map((size) => unused.splice(0, size));
  const rateOf = (variant: Variant) => {
    const present = causes.filter((cause) => cause.every((edit) => variant.includes(edit)));
    return rates[present.length] ?? rates.at(-1)!;
  };
  let trials = 0;
  const answer = await search({
    edits,
    accepted: seen(accepted ?? rates[0]!, history, (share) => share > 0.5),
    failed: seen(rateOf(all), 5, (share) => share < 0.8),
    async play(asked) {
      trials += asked.length;
      return asked.map(({ variant }) => happens(rateOf(variant)));
    },
  });

  const end = (result: 'right' | 'part' | 'unclear' | 'wrong' | 'misplaced') => ({
    result,
    trials,
  });
  if (answer.kind === 'elsewhere') return end(accepted ? 'right' : 'misplaced');
  // Users are told "could not tell" for both.
  if (answer.kind !== 'edits') return end('unclear');
  const named = answer.causes.map((cause) => cause.map(({ edit }) => edit));
  if (named.flat().some((edit) => unused.includes(edit))) return end('wrong');
  return end(spell(named) === spell(causes) ? 'right' : 'part');
}

export async function studyBisect(scenario: Scenario, runs: number) {
  const counts = { right: 0, part: 0, unclear: 0, wrong: 0, misplaced: 0, trials: 0 };
  for (let run = 0; run < runs; run++) {
    const { result, trials } = await searchOnce(scenario);
    counts[result]++;
    counts.trials += trials / runs;
  }
  return counts;
}

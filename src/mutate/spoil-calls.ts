import { canonicalJson } from '../base/json.ts';
import { isToolError } from '../checks/tool-errors.ts';
import type { TrialTrace } from '../types/trace.ts';
import {
  distinct,
  type Spoiling,
  type Step,
  stepsOf,
  type Subject,
  withSteps,
} from './spoiling.ts';

const MOST_NAMED = 3;
const FAILURE = { result: 'Error: the service is unavailable', isError: true };

export interface Played {
  trace: TrialTrace;
  steps: Step[];
}

/** The passing trials whose tool calls are known. */
export function playedOf({ passed }: Subject): Played[] {
  return passed
    .filter(({ trace }) => trace.whole.toolsCalled !== null)
    .map(({ trace }) => ({ trace, steps: stepsOf(trace) }));
}

/** A call is dropped, repeated, reordered or fails. */
export function spoilCalls(trials: readonly Played[]): Spoiling[] {
  const tools = distinct(trials.flatMap(({ steps }) => steps.map(({ name }) => name)));
  return tools.flatMap((name, at) => [
    ...spoilCount(trials, name),
    spoilResult(trials, name),
    ...tools.slice(at + 1, at + 2).map((later) => spoilOrder(trials, name, later)),
  ]);
}

function spoilCount(trials: readonly Played[], name: string): Spoiling[] {
  const calls = trials.map(({ steps }) => steps.filter((step) => step.name === name));
  const counts = calls.map(({ length }) => length);
  const [min, max] = [Math.min(...counts), Math.max(...counts)];
  const spoil = (count: number, edit: (last: Step) => Step[]): TrialTrace[] =>
    trials.flatMap(({ trace, steps }, at) => {
      const last = counts[at] === count ? calls[at]?.at(-1) : undefined;
      return last
        ? withSteps(
            trace,
            steps.flatMap((it) => (it === last ? edit(it) : it)),
          )
        : [];
    });
  const repeatsAtTimes =
    distinct(counts.filter(Boolean)).length > 1 ||
    calls.some(
      (same) => distinct(same.map(({ args }) => canonicalJson(args ?? null))).length < same.length,
    );
  return [
    {
      description: min > 1 ? `one of the calls to ${name} is dropped` : `${name} is not called`,
      spoilt: spoil(min, () => []),
      remedies: () => [
        {
          must_call_tool: repeatsAtTimes
            ? min > 1
              ? { name, times: { min } }
              : name
            : { name, times: min },
        },
      ],
    },
    {
      description: `a call to ${name} is repeated`,
      spoilt: repeatsAtTimes ? [] : spoil(max, (last) => [last, { ...last, withPrevious: false }]),
      remedies: () => [{ must_call_tool: { name, times: min === max ? max : { min, max } } }],
    },
  ];
}

function spoilResult(trials: readonly Played[], name: string): Spoiling {
  const calls = trials.flatMap(({ steps }) => steps.filter((step) => step.name === name));
  const alwaysWorks = calls.every((call) => call.result !== undefined && !isToolError(call));
  const fail = (step: Step): Step => (step.name === name ? { ...step, ...FAILURE } : step);
  return {
    description: `${name} fails`,
    spoilt: trials
      .filter(({ steps }) => alwaysWorks && steps.some((step) => step.name === name))
      .map(({ trace, steps }) => withSteps(trace, steps.map(fail))),
    remedies: () => [{ no_tool_errors: true }, { no_tool_errors: [name] }],
  };
}

function spoilOrder(trials: readonly Played[], first: string, later: string): Spoiling {
  const positionsIn = ({ steps }: Played): [number, number] => [
    steps.findIndex(({ name }) => name === first),
    steps.findIndex(({ name }) => name === later),
  ];
  // Calls of one reply have no order, and a tool that can be left out is not waited for.
  const isKept = trials.every((trial) => {
    const [a, b] = positionsIn(trial);
    return a >= 0 && trial.steps.slice(a + 1, b + 1).some(({ withPrevious }) => !withPrevious);
  });
  return {
    description: `${later} is called before ${first}`,
    spoilt: (isKept ? trials : []).map((trial) => {
      const { trace, steps } = trial;
      const [from] = positionsIn(trial);
      const rest = steps.slice(from);
      const moved = [
        ...steps.slice(0, from),
        ...rest.filter(({ name }) => name === later),
        ...rest.filter(({ name }) => name !== later),
      ];
      const placed = moved.map((step, at) => ({
        ...step,
        turn: steps[at]?.turn ?? 0,
        withPrevious: false,
      }));
      return withSteps(trace, placed);
    }),
    remedies: () => [{ must_call_in_order: [first, later] }],
  };
}

/**
 * A tool is called that no passing trial calls. However many there are, this is one spoiling.
 * `samples` holds a call to each tool that any trial of the suite made.
 */
export function addCall(trials: readonly Played[], samples: ReadonlyMap<string, Step>): Spoiling[] {
  const [first] = trials;
  if (!first) return [];
  const used = distinct(trials.flatMap(({ steps }) => steps.map(({ name }) => name)));
  const { trace, steps } = first;
  const others = (trace.declaredTools ?? [...samples.keys()]).filter((it) => !used.includes(it));
  const place = { turn: trace.turns.length - 1, withPrevious: false, unanswered: false };
  const named = others.slice(0, MOST_NAMED).join(', ') + (others.length > MOST_NAMED ? ', …' : '');
  return [
    {
      description: `${others.length > 1 ? `another tool (${named})` : named} is called too`,
      spoilt: others.map((name) =>
        withSteps(trace, [
          ...steps,
          { name, args: samples.get(name)?.args ?? {}, result: 'OK', ...place },
        ]),
      ),
      remedies: () => [{ must_only_call: used }],
    },
  ];
}

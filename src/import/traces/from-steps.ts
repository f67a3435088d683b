import { sum } from '../../base/collections.ts';
import { HAS_MEDIA, isFromUser, type Opening, openingOf } from '../messages/user-words.ts';
import type { ImportedTrace, Reading, Step } from '../trace.ts';
import { StepTree } from './step-tree.ts';
import { askedCalls, type PlacedRun, toolRuns } from './tool-runs.ts';

const MAX_CALLS = 2000;
const ANY_SETTING =
  "turn off your tracer's masking: LANGSMITH_HIDE_INPUTS for LangSmith, or mask and capture_input=False for Langfuse";

export function traceFromSteps(parts: readonly Step[]): Reading {
  const tree = new StepTree(parts);
  if (tree.tools.length + tree.models.length > MAX_CALLS) {
    return { kind: 'unusable', reason: 'it is over the limit of 2,000 calls of models and tools' };
  }
  const runs = toolRuns(tree);
  const work = tree.steps.filter(({ kind }) => kind !== undefined);
  const own = tree.models.filter((step) => !tree.isNested(step));
  const first = own.find(({ input }) => input.some(isFromUser)) ?? work[0];
  const roots = tree.steps.filter((step) => tree.ancestors(step).length === 0);
  const around = first ? tree.ancestors(first).reverse() : roots;
  const opening = findOpening(around, first);
  if (work.length === 0 && !opening)
    return { kind: 'unusable', reason: 'no span of it is a call of a model or a tool' };

  const error = finalError(tree, work, roots);
  if (error !== undefined) return { kind: 'error', reason: error };
  if (!opening) {
    const setting =
      work.find(({ contentSetting }) => contentSetting)?.contentSetting ?? ANY_SETTING;
    return {
      kind: 'unusable',
      reason: `its spans hold no message from a user. To record content, ${setting}`,
    };
  }
  if (opening.hasMedia) return { kind: 'unusable', reason: HAS_MEDIA };
  if (work.length === 0 && runs.length === 0) {
    return {
      kind: 'unusable',
      reason:
        'it has an input, but no call of a model or a tool. Export its observations or child runs too',
    };
  }

  const isOneRequest = around.some(({ hasInput }) => hasInput);
  const starts = [
    { input: opening.input, from: -Infinity },
    ...(isOneRequest ? [] : laterTurns(own, runs)),
  ];
  const asked = askedCalls(tree);
  const turns = starts.map(({ input, from }, at) => {
    const isWithin = ({ start = 0 }: Step): boolean =>
      start >= from && start < (starts[at + 1]?.from ?? Infinity);
    const tools = runs
      .filter((run) => isWithin(run.at))
      .map(({ name, args, reply, result }) => ({ name, args, reply, result }));
    const replies = tree.models.filter((step) => isWithin(step) && !step.error);
    const usedNoTool =
      tools.length === 0 &&
      replies.length === 1 &&
      replies.every(({ output }) => output.some(({ text }) => text)) &&
      !asked.some(({ by }) => isWithin(by));
    return { input, tools, usedNoTool };
  });
  return { kind: 'trace', trace: { history: opening.history, turns, ...spendOf(tree, work) } };
}

/**
 * The outermost span has what the application was given, and the model's request has what a
 * framework made of it. Bare text there counts only if it is a sentence that the request repeats.
 */
function findOpening(around: readonly Step[], first: Step | undefined): Opening | undefined {
  const sent = openingOf(first?.input ?? []);
  for (const { input } of around) {
    const given = openingOf(input);
    if (!given) continue;
    if (!sent) return given;
    const isGuess = input.findLast(isFromUser)?.isGuess;
    if (isGuess && !(/[^!-~]/.test(given.input) && sent.input.includes(given.input))) continue;
    // An agent's span may list the whole run, with later messages under the user's role.
    if (
      given.history.length > sent.history.length &&
      given.history.some(({ content }) => content === sent.input)
    )
      continue;
    const history = given.history.length > 0 ? given.history : sent.history;
    return { input: given.input, history, hasMedia: given.hasMedia || sent.hasMedia };
  }
  return sent;
}

/** A request starts a new turn if it carries the conversation on, after a plain answer. */
function laterTurns(
  models: readonly Step[],
  runs: readonly PlacedRun[],
): { input: string; from: number }[] {
  return models.slice(1).flatMap(({ input, start = 0 }, at) => {
    const before = models[at];
    const [earlier, now] = [openingOf(before?.input ?? []), openingOf(input)];
    const ranTool = runs.some(
      ({ at: { start: ran = 0 } }) => ran >= (before?.start ?? 0) && ran < start,
    );
    const goesOn =
      earlier &&
      now?.history.length === earlier.history.length + 2 &&
      now.history.at(-2)?.content === earlier.input;
    return goesOn && !ranTool ? [{ input: now.input, from: start }] : [];
  });
}

/** An error that the agent got over, as by a retry, is not how the trace ended. */
function finalError(
  tree: StepTree,
  work: readonly Step[],
  roots: readonly Step[],
): string | undefined {
  const last = work.findLast((step) => !tree.isNested(step));
  const ending = last ? [last, ...tree.ancestors(last)] : roots;
  const error = ending.find((step) => step.error !== undefined)?.error;
  return (
    error ?? (last?.kind === 'tool' && last.failed ? `${last.name} gave back an error` : undefined)
  );
}

function spendOf(
  { models, tools }: StepTree,
  work: readonly Step[],
): Pick<ImportedTrace, 'tokens' | 'steps' | 'ms'> {
  const calls = models.filter(({ error }) => error === undefined);
  // A trace that stops at a request for a tool shows only a part of what the run took.
  const isCut =
    calls.length === 1 && tools.length === 0 && calls[0]?.output.some((message) => message.calls);
  if (calls.length === 0 || isCut) return {};
  const start = work[0]?.start ?? Infinity;
  const end = work.reduce((latest, step) => Math.max(latest, step.end ?? 0), 0);
  return {
    tokens: calls.every(({ tokens }) => tokens)
      ? sum(calls, ({ tokens = 0 }) => tokens)
      : undefined,
    steps: calls.length,
    ms: end > start ? end - start : undefined,
  };
}

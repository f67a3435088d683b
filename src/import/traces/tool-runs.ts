import { isObject } from '../../base/json.ts';
import { isFromUser } from '../messages/user-words.ts';
import type { Call, Step, ToolRun } from '../trace.ts';
import type { StepTree } from './step-tree.ts';

/** How frameworks name the call that passes a conversation to another agent. No tool runs for it. */
const HANDOFF = /^transfer_(?:back_)?to_/;

interface Asked extends Call {
  by: Step;
  reply: number;
}

export interface PlacedRun extends ToolRun {
  /** The step that tells when it happened. */
  at: Step;
}

/** The tools that ran, in order. Where no span shows a run, those that the model asked for. */
export function toolRuns(tree: StepTree): PlacedRun[] {
  const asked = askedCalls(tree);
  const results = tree.models.flatMap(({ input }) => input.filter(({ role }) => role === 'tool'));
  const failedIds = new Set(results.filter(({ failed }) => failed).map(({ callId }) => callId));
  // A second tracer's span for the same run may be the one that shows the error.
  const failedSteps = new Set(
    tree.tools
      .filter(({ error, failed }) => error ?? failed)
      .flatMap((step) => [step, ...tree.ancestors(step).filter(({ name }) => name === step.name)]),
  );
  const lastCall = tree.models.at(-1)?.start ?? 0;
  const toRun = (call: Asked | undefined, step: Step | undefined, at: Step): PlacedRun => {
    // A result without an id, as Gemini's, may be that of any call without one.
    const failed = (step && failedSteps.has(step)) || failedIds.has(call?.id ?? step?.callId);
    const wentBack =
      call && (call.by.start ?? 0) < lastCall && (step !== undefined || results.length > 0);
    return {
      name: call?.name ?? at.name,
      args: isObject(call?.args) ? call.args : step?.args,
      reply: call && !tree.isNested(call.by) ? call.reply : undefined,
      result: failed ? 'failed' : wentBack ? 'ok' : 'unseen',
      at,
    };
  };

  const ran = tree.tools.filter((step) => isOwnRun(step, tree));
  if (ran.length === 0) return asked.map((call) => toRun(call, undefined, call.by));

  const waiting = new Set(asked);
  const pairs = ran.map((step) => {
    const left = [...waiting];
    const call =
      left.find(({ id }) => id !== undefined && id === step.callId) ??
      left.find(({ name }) => name === step.name);
    if (call) waiting.delete(call);
    return { step, call, place: call ? asked.indexOf(call) : 0 };
  });
  // Calls of one reply race each other, so they take the order in which they were asked for.
  const slots = pairs.map((pair) => {
    const together = pairs.filter(({ call }) => call && call.by === pair.call?.by);
    return together.toSorted((a, b) => a.place - b.place)[together.indexOf(pair)] ?? pair;
  });
  const runs = slots.map(({ call, step }) => toRun(call, step, step));

  // A tool that nothing traces still shows by its result.
  const answered = new Set(results.map(({ callId }) => callId));
  for (const call of waiting) {
    if (call.id === undefined || !answered.has(call.id) || HANDOFF.test(call.name)) continue;
    const next = runs.findIndex(
      ({ at }) => (at.start ?? 0) >= (call.by.end ?? Infinity) && at.kind === 'tool',
    );
    runs.splice(next === -1 ? runs.length : next, 0, toRun(call, undefined, call.by));
  }
  return runs;
}

/** Not a second tracer's span for the same run, nor ADK's summary of parallel ones. */
function isOwnRun(step: Step, tree: StepTree): boolean {
  const above = tree.ancestors(step).find(({ kind }) => kind === 'tool');
  return above?.name !== step.name && /\S/.test(step.name) && step.name !== '(merged tools)';
}

/** From each reply, or, if replies were not recorded, from the history in the next request. */
export function askedCalls({ models, steps }: StepTree): Asked[] {
  const asked: Asked[] = [];
  const seen = new Set<string>();
  // Some tracers show only the whole agent, with all its replies.
  const callers =
    models.length > 0
      ? models
      : steps.filter(({ output }) => output.some(({ calls }) => calls)).slice(0, 1);
  for (const [reply, by] of callers.entries()) {
    const next = callers[reply + 1]?.input ?? [];
    const repeated = next
      .slice(next.findLastIndex(isFromUser) + 1)
      .filter(({ calls }) => calls)
      .slice(-1);
    for (const call of (by.output.length > 0 ? by.output : repeated).flatMap(
      ({ calls = [] }) => calls,
    )) {
      // Some providers number their calls from 0 in each reply, so an id alone marks no repeat.
      const key = JSON.stringify(call);
      if (call.id !== undefined && seen.has(key)) continue;
      seen.add(key);
      asked.push({ ...call, by, reply });
    }
  }
  return asked;
}

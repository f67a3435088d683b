import type { JsonObject } from '../../../types/json.ts';
import { defined, isAbsent, objectOf, objectsOf } from '../../fields.ts';
import type { EventStream } from '../../model/codec.ts';
import { inIndexOrder, mergeDelta } from '../../model/merge-delta.ts';
import { count } from '../../model/usage.ts';
import { joinParts } from './join-parts.ts';
import { isBlocked } from './reply.ts';

const GROWING_LIST = /^(parts|citations|citationSources|chosenCandidates|topCandidates)$/;

export function joinStream({ events }: EventStream): JsonObject | null {
  let whole: JsonObject = {};
  const byIndex = new Map<number, JsonObject>();
  for (const { candidates, ...rest } of events) {
    whole = mergeDelta(whole, rest);
    for (const piece of objectsOf(candidates)) {
      const index = count(piece.index);
      byIndex.set(
        index,
        mergeDelta(byIndex.get(index) ?? {}, piece, (key) => GROWING_LIST.test(key)),
      );
    }
  }
  const candidates = inIndexOrder(byIndex);
  const finished =
    candidates.length > 0 && candidates.every((each) => !isAbsent(each.finishReason));
  if (!finished && !isBlocked(whole)) return null;
  return { ...whole, candidates: candidates.map(withJoinedParts) };
}

function withJoinedParts(candidate: JsonObject): JsonObject {
  const content = objectOf(candidate.content);
  const pieces = objectsOf(content.parts);
  const parts = joinParts(pieces);
  // An empty answer is still a text part to the agent.
  return {
    ...candidate,
    content: { ...content, parts: parts.length > 0 ? parts : pieces.slice(0, 1) },
  };
}

/** As Gemini streams: thoughts, text and calls in chunks of their own, and the totals in the last. */
export function splitStream(response: JsonObject): JsonObject[] {
  const [first, ...others] = objectsOf(response.candidates);
  const runs = runsOf(objectsOf(objectOf(first?.content).parts));
  const lastRun = runs.pop();
  if (!first || !lastRun) return [response];
  const { modelVersion, responseId } = response;
  return [
    ...runs.map((parts) =>
      defined({
        candidates: [{ content: { role: 'model', parts }, index: 0 }],
        modelVersion,
        responseId,
      }),
    ),
    {
      ...response,
      candidates: [{ ...first, content: { role: 'model', parts: lastRun } }, ...others],
    },
  ];
}

function runsOf(parts: JsonObject[]): JsonObject[][] {
  const runs: JsonObject[][] = [];
  let previous = '';
  for (const part of parts) {
    const kind = part.thought ? 'thought' : 'text' in part ? 'text' : 'other';
    if (kind === previous) runs.at(-1)?.push(part);
    else runs.push([part]);
    previous = kind;
  }
  return runs;
}

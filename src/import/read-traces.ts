import { toStep } from './conventions/to-step.ts';
import { findSpans } from './envelopes/find-spans.ts';
import { readRecords } from './read-records.ts';
import { StepStore } from './step-store.ts';
import type { Reading, Source } from './trace.ts';
import { traceFromChat } from './traces/from-chat.ts';
import { traceFromSteps } from './traces/from-steps.ts';
import { firstText } from './values.ts';

const UNKNOWN =
  'it holds no OpenTelemetry span, Langfuse trace, LangSmith run or list of chat messages';

export type Finding = { source: Source } & (Reading | { kind: 'unread'; reason: string });

/** Every trace in the files, and every place that could not be read. */
export function* readTraces(files: readonly string[]): Generator<Finding> {
  const store = new StepStore();
  try {
    for (const file of files) yield* readFile(file, store);
    for (const { id, file, steps } of store.traces())
      yield { source: { file, id }, ...traceFromSteps(steps) };
  } finally {
    store.close();
  }
}

/** A chat is whole at once. Spans go to the store. */
function* readFile(file: string, store: StepStore): Generator<Finding> {
  for (const record of readRecords(file)) {
    const { line } = record;
    let isKnown = false;
    for (const found of 'value' in record ? findSpans(record.value) : []) {
      isKnown = true;
      if ('chat' in found) {
        const id = firstText(found.chat.id, found.chat.conversation_id, found.chat.trace_id);
        yield { source: { file, line, id }, ...traceFromChat(found.chat) };
      } else store.add(found.traceId, { file, step: toStep(found.span) });
    }
    if (!isKnown)
      yield {
        source: { file, line },
        kind: 'unread',
        reason: 'problem' in record ? record.problem : UNKNOWN,
      };
  }
}

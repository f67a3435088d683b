import { lookUp } from '../base/collections.ts';
import { toStep } from './conventions/to-step.ts';
import { findSpans } from './envelopes/find-spans.ts';
import { readRecords } from './read-records.ts';
import type { Reading, Source, Step } from './trace.ts';
import { traceFromChat } from './traces/from-chat.ts';
import { traceFromSteps } from './traces/from-steps.ts';
import { firstText } from './values.ts';

const UNKNOWN =
  'it holds no OpenTelemetry span, Langfuse trace, LangSmith run or list of chat messages';

export type Finding = { source: Source } & (Reading | { kind: 'unread'; reason: string });

/**
 * The spans of a trace may lie anywhere in the files. A first pass counts them, so that the
 * second can let go of each trace at its last span.
 */
export async function* readTraces(files: readonly string[]): AsyncGenerator<Finding> {
  const spansLeft = new Map<string, number>();
  for (const file of files) {
    for await (const record of readRecords(file)) {
      for (const found of 'value' in record ? findSpans(record.value) : []) {
        if ('traceId' in found)
          spansLeft.set(found.traceId, (spansLeft.get(found.traceId) ?? 0) + 1);
      }
    }
  }

  const open = new Map<string, { source: Source; steps: Step[] }>();
  for (const file of files) {
    for await (const record of readRecords(file)) {
      const { line } = record;
      let isKnown = false;
      for (const found of 'value' in record ? findSpans(record.value) : []) {
        isKnown = true;
        if ('chat' in found) {
          const id = firstText(found.chat.id, found.chat.conversation_id, found.chat.trace_id);
          yield { source: { file, line, id }, ...traceFromChat(found.chat) };
          continue;
        }
        const { traceId: id } = found;
        const { source, steps } = lookUp(open, id, () => ({ source: { file, id }, steps: [] }));
        steps.push(toStep(found.read()));
        const left = (spansLeft.get(id) ?? 0) - 1;
        spansLeft.set(id, left);
        if (left !== 0) continue;
        open.delete(id);
        spansLeft.delete(id);
        yield { source, ...traceFromSteps(steps) };
      }
      if (!isKnown)
        yield {
          source: { file, line },
          kind: 'unread',
          reason: 'problem' in record ? record.problem : UNKNOWN,
        };
    }
  }
  for (const { source } of open.values()) {
    yield { source, kind: 'unusable', reason: 'its file grew while it was read. Import a copy' };
  }
}

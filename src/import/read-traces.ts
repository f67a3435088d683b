import { lookUp } from '../base/collections.ts';
import { InputError } from '../base/errors.ts';
import { toStep } from './conventions/to-step.ts';
import { findSpans } from './envelopes/find-spans.ts';
import { type FileRecord, readRecords } from './read-records.ts';
import type { Found, Reading, Source, Step } from './trace.ts';
import { traceFromChat } from './traces/from-chat.ts';
import { traceFromSteps } from './traces/from-steps.ts';
import { firstText } from './values.ts';

/** How much of the files, in characters, the unfinished traces may stand for. */
const MAX_OPEN_SIZE = 16_000_000;
const UNKNOWN =
  'it holds no OpenTelemetry span, Langfuse trace, LangSmith run or list of chat messages';

export type Finding = { source: Source } & (Reading | { kind: 'unread'; reason: string });

/** By trace id: how many spans are to come, and their share of the files. */
type Waiting = Map<string, { spans: number; size: number }>;

/**
 * The spans of a trace may lie anywhere in the files. The first pass counts them, so that the
 * next can let go of each trace at its last span. Traces that find no room wait for a further pass.
 */
export function* readTraces(
  files: readonly string[],
  maxOpenSize = MAX_OPEN_SIZE,
): Generator<Finding> {
  const waiting: Waiting = new Map();
  for (const { file, record, all } of recordsIn(files)) {
    const { line } = record;
    if (all.length === 0)
      yield {
        source: { file, line },
        kind: 'unread',
        reason: 'problem' in record ? record.problem : UNKNOWN,
      };
    for (const found of all) {
      if ('chat' in found) {
        const id = firstText(found.chat.id, found.chat.conversation_id, found.chat.trace_id);
        yield { source: { file, line, id }, ...traceFromChat(found.chat) };
        continue;
      }
      const trace = lookUp(waiting, found.traceId, () => ({ spans: 0, size: 0 }));
      trace.spans++;
      trace.size += 'size' in record ? Math.ceil(record.size / all.length) : 0;
    }
  }

  while (waiting.size > 0) {
    const before = waiting.size;
    yield* gather(files, waiting, maxOpenSize);
    if (waiting.size === before)
      throw new InputError('The files changed while they were read. Import a copy of them.');
  }
}

function* gather(
  files: readonly string[],
  waiting: Waiting,
  room: number,
): Generator<Finding> {
  // As JSON, a step takes a fraction of the memory that its objects would.
const open = new Map<string, { source: Source; steps: string[] }>();
  const postponed = new Set<string>();
  for (const { file, all } of recordsIn(files)) {
    for (const found of all) {
      if ('chat' in found) continue;
      const { traceId: id } = found;
      const trace = waiting.get(id);
      if (!trace || postponed.has(id)) continue;
      if (!open.has(id) && room <= 0) {
        postponed.add(id);
        continue;
      }
      if (!open.has(id)) room -= trace.size;
      const { source, steps } = lookUp(open, id, () => ({ source: { file, id }, steps: [] }));
      if (steps.push(JSON.stringify(toStep(found.read()))) < trace.spans) continue;
      open.delete(id);
      waiting.delete(id);
      room += trace.size;
      yield { source, ...traceFromSteps(steps.map((step) => JSON.parse(step) as Step)) };
    }
  }
}

function* recordsIn(
  files: readonly string[],
): Generator<{ file: string; record: FileRecord; all: Found[] }> {
  for (const file of files) {
    for (const record of readRecords(file))
      yield { file, record, all: 'value' in record ? [...findSpans(record.value)] : [] };
  }
}

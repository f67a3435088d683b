// Langfuse's traces and observations: from its pages and API, or in snake case from blob storage.
import type { Facts, Fields, Found, Span } from '../trace.ts';
import { decoded, fieldsOf, firstText, timeOf, tokensOf } from '../values.ts';

const KINDS = new Map<unknown, Facts['kind']>([
  ['GENERATION', 'model'],
  ['TOOL', 'tool'],
]);

export function langfuse(record: Fields): Found | undefined {
  const id = firstText(record.id);
  const traceId = firstText(record.traceId, record.trace_id);
  if (id === undefined || 'attributes' in record) return undefined;
  if (traceId !== undefined) {
    const isObservation = /^[A-Z]+$/.test(firstText(record.type) ?? '');
    return isObservation ? { traceId, span: read(record, id, traceId) } : undefined;
  }
  const isTrace = 'timestamp' in record && ('input' in record || 'observations' in record);
  return isTrace ? { traceId: id, span: read(record, `trace ${id}`) } : undefined;
}

/** The trace itself is the parent of its top observations. */
function read(record: Fields, id: string, traceId?: string): Span {
  return {
    id,
    parentId:
      traceId &&
      firstText(record.parentObservationId, record.parent_observation_id, `trace ${traceId}`),
    name: firstText(record.name) ?? '',
    start: timeOf(record.startTime ?? record.start_time),
    end: timeOf(record.endTime ?? record.end_time),
    error:
      record.level === 'ERROR'
        ? firstText(record.statusMessage, record.status_message, 'no message')
        : undefined,
    // What came by OpenTelemetry keeps its attributes here.
    attributes: traceId ? fieldsOf(decoded(fieldsOf(decoded(record.metadata)).attributes)) : {},
    events: [],
    facts: {
      kind: KINDS.get(record.type),
      input: record.input,
      output: record.output,
      tokens: tokensOf(record.usageDetails ?? record.usage_details) ?? tokensOf(record.usage),
    },
  };
}

// A span or a log record: in OTLP JSON, in Jaeger's JSON, or as an SDK or Phoenix prints it.
import { isObject } from '../../base/json.ts';
import type { Fields, Found, Span } from '../trace.ts';
import { decoded, fieldsOf, firstText, listOf, MAX_NESTING, timeOf } from '../values.ts';

export function openTelemetry(record: Fields): Found | undefined {
  const context = fieldsOf(record.context ?? record.spanContext ?? record._spanContext);
  const traceId = idOf(
    record.traceId,
    record.trace_id,
    record.traceID,
    record['context.trace_id'],
    context.trace_id,
    context.traceId,
  );
  const id = idOf(
    record.spanId,
    record.span_id,
    record.spanID,
    record['context.span_id'],
    context.span_id,
    context.spanId,
    record.attributes && record.id,
  );
  if (traceId === undefined || id === undefined) return undefined;
  const isLog = 'body' in record || 'timeUnixNano' in record || 'eventName' in record;
  return { traceId, span: isLog ? readLog(record, id) : readSpan(record, id) };
}

/** In hex, as trace viewers show it. Protobuf's own JSON has base64. */
function idOf(...values: unknown[]): string | undefined {
  const id = firstText(...values)?.replace(/^0x/, '');
  const isBase64 = id !== undefined && /^(?:[\w+/]{11}=|[\w+/]{22}==)$/.test(id);
  return isBase64 ? Buffer.from(id, 'base64').toString('hex') : id;
}

function readSpan(record: Fields, id: string): Span {
  const attributes = attributesOf(record.attributes ?? record.tags);
  // A table of spans has a column for each attribute.
  for (const [key, value] of Object.entries(record)) {
    if (key.startsWith('attributes.') && value !== null)
      attributes[key.slice('attributes.'.length)] = value;
  }
  const events = listOf(record.events ?? record.span_events ?? record.logs).map(readEvent);
  const parent = fieldsOf(record.parentSpanContext ?? listOf(record.references)[0]);
  const start = timeOf(
    record.startTimeUnixNano ??
      record.start_time_unix_nano ??
      record.start_time ??
      record.startTime ??
      record.timestamp,
  );
  const end = timeOf(
    record.endTimeUnixNano ?? record.end_time_unix_nano ?? record.end_time ?? record.endTime,
  );
  const microseconds = typeof record.duration === 'number' ? record.duration : undefined;
  return {
    id,
    parentId: idOf(
      record.parentSpanId,
      record.parent_span_id,
      record.parent_id,
      record.parentId,
      parent.spanId,
      parent.spanID,
    ),
    name: firstText(record.name, record.operationName) ?? '',
    start,
    end: end ?? (start && microseconds && start + microseconds / 1000),
    error: errorOf(record, attributes, events),
    attributes,
    events,
  };
}

function errorOf(record: Fields, attributes: Fields, events: Span['events']): string | undefined {
  const status = fieldsOf(record.status);
  const code =
    status.code ??
    status.status_code ??
    record.status_code ??
    attributes['otel.status_code'] ??
    record.status;
  const isError =
    code === 2 ||
    /^2$|error$/i.test(firstText(code) ?? '') ||
    attributes.error === true ||
    attributes.error === 'true';
  const type = firstText(attributes['error.type']);
  if (!isError && type === undefined) return undefined;
  const thrown = events.find(({ name }) => name === 'exception')?.attributes['exception.message'];
  return firstText(
    status.message,
    status.description,
    record.status_message,
    attributes['otel.status_description'],
    thrown,
    type,
    'no message',
  );
}

function readLog(record: Fields, id: string): Span {
  const start =
    timeOf(record.timeUnixNano) ?? timeOf(record.observedTimeUnixNano ?? record.timestamp);
  return { id, name: '', start, isLog: true, attributes: {}, events: [readEvent(record)] };
}

function readEvent(value: unknown): Span['events'][number] {
  const event = fieldsOf(value);
  const attributes = attributesOf(event.attributes ?? event.fields);
  const body = decoded(plainValue(event.body ?? attributes['gen_ai.event.content'], 0));
  return {
    name:
      firstText(
        event.eventName,
        event.event_name,
        attributes['event.name'],
        event.name,
        attributes.event,
      ) ?? '',
    attributes: {
      ...attributes,
      ...(isObject(body) ? body : body !== undefined && { content: body }),
    },
  };
}

/** From a list of `{key, value}`, or a mapping. */
function attributesOf(given: unknown, depth = 0): Fields {
  if (!Array.isArray(given)) return { ...fieldsOf(decoded(given)) };
  return Object.fromEntries(
    given.map(fieldsOf).map(({ key, value }) => [firstText(key) ?? '', plainValue(value, depth)]),
  );
}

/** OTLP wraps each value in its type, as in `{stringValue: "a"}`. */
function plainValue(value: unknown, depth: number): unknown {
  if (!isObject(value) || depth > MAX_NESTING) return value;
  const [type = '', inner] = Object.entries(value)[0] ?? [];
  const kind = /^(string|bool|int|double|bytes|array|kvlist)(?:Value|_value)$/.exec(type)?.[1];
  const items = listOf(fieldsOf(inner).values);
  if (kind === 'array') return items.map((item) => plainValue(item, depth + 1));
  if (kind === 'kvlist') return attributesOf(items, depth + 1);
  if (kind === 'int' && Number.isSafeInteger(Number(inner))) return Number(inner);
  return kind ? inner : value;
}

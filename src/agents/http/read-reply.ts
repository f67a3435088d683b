import { createParser } from 'eventsource-parser';
import { asText, isObject } from '../../base/json.ts';
import type { JsonValue } from '../../types/json.ts';
import { parseKeepingDigits } from '../../wire/exact-numbers.ts';
import type { HttpConfig } from '../config-schemas.ts';
import { parseReportedTrace, type ReportedTrace } from '../trace/reported-trace.ts';

type Paths = Pick<HttpConfig, 'output' | 'trace' | 'event'>;

interface StreamEvent {
  /** Its own, and the `type` of its data. */
  names: string[];
  data: string;
  json: JsonValue;
}

/** `RUN_ERROR` is AG-UI's. */
const FAILURE = /^(?:run_)?error$/i;

export function readReply(text: string, paths: Paths): ReportedTrace {
  if (paths.output === undefined && paths.trace === undefined) return { output: text };
  const reply = parseKeepingDigits(text);
  if (reply === undefined) return { output: text, error: "the service's reply is not JSON" };
  const trace = traceIn(reply, paths.trace);
  if (paths.output === undefined) return { ...trace, output: trace.output ?? text };

  const output = valueAt(reply, paths.output) ?? null;
  if (output !== null) return { ...trace, output: asText(output) };
  const error = `the service's reply has nothing at ${paths.output}${keysOf([reply])}`;
  return { ...trace, output: text, error: trace.error ?? error };
}

/** Joins the answer from server-sent events. The trace is that of the last event that has one. */
export function readStreamedReply(text: string, paths: Paths): ReportedTrace {
  const events = eventsOf(text);
  const failed = events.find(
    ({ names, json }) => names.some((name) => FAILURE.test(name)) || (isObject(json) && json.error),
  );
  const has = ({ json }: StreamEvent, path: string): boolean =>
    (valueAt(json, path) ?? null) !== null;
  const traced = events.findLast((it) => it !== failed && paths.trace && has(it, paths.trace));
  const trace = traced ? traceIn(traced.json, paths.trace) : {};
  const pieces = events
    .filter((it) => it !== failed && (!paths.event || it.names.includes(paths.event)))
    .flatMap((it) => {
      if (paths.output === undefined) return it === traced ? [] : it.data;
      return has(it, paths.output) ? asText(valueAt(it.json, paths.output) ?? '') : [];
    });
  const output = pieces.length > 0 ? pieces.join('') : trace.output;
  const failure = (error: string): ReportedTrace => ({ ...trace, output: output ?? text, error });

  if (failed) return failure(`the service's stream reported ${failed.data}`);
  if (events.length === 0) return failure("the service's reply holds no server-sent event");
  const lacking =
    paths.trace && !traced ? paths.trace : output === undefined && (paths.output ?? '$');
  if (!lacking) return { ...trace, output };
  const which = paths.event ? `no ${paths.event} event` : 'no event';
  const keys = keysOf(events.map(({ json }) => json));
  return failure(`${which} of the service's reply has anything at ${lacking}${keys}`);
}

function eventsOf(text: string): StreamEvent[] {
  const events: StreamEvent[] = [];
  const parser = createParser({
    onEvent({ event = 'message', data }) {
      const json = parseKeepingDigits(data) ?? null;
      const type = isObject(json) && typeof json.type === 'string' ? [json.type] : [];
      if (data.trim() !== '[DONE]') events.push({ names: [event, ...type], data, json });
    },
  });
  parser.feed(`${text}\n\n`);
  return events;
}

function traceIn(reply: JsonValue, path: string | undefined): ReportedTrace {
  if (path === undefined) return {};
  return parseReportedTrace(`the reply's ${path}`, valueAt(reply, path), 'allowed');
}

function keysOf(replies: JsonValue[]): string {
  const keys = new Set(replies.flatMap((reply) => (isObject(reply) ? Object.keys(reply) : [])));
  return replies.some(isObject) ? `; it has ${[...keys].join(', ') || 'no keys'}` : '';
}

/** The value at `choices[0].message`, `choices.0.message` or `items[-1]`; `$` is the whole. */
function valueAt(root: JsonValue, path: string): JsonValue | undefined {
  let value: JsonValue | undefined = root;
  for (const key of path.replace(/^\$(?=$|[.[])/, '').match(/[^.[\]]+/g) ?? []) {
    if (Array.isArray(value)) value = /^-?\d+$/.test(key) ? value.at(Number(key)) : undefined;
    else value = isObject(value) && Object.hasOwn(value, key) ? value[key] : undefined;
  }
  return value;
}

import { createParser } from 'eventsource-parser';
import { isObject } from '../../base/json.ts';
import type { JsonObject } from '../../types/json.ts';
import { parseExactly, stringifyExactly } from '../exact-numbers.ts';
import { textOf } from '../fields.ts';
import type { EventStream, Framing } from '../model/codec.ts';

export interface ParsedStream extends EventStream {
  /** An event's JSON stops short. */
  broken: boolean;
}

/** Null when the text holds no server-sent event. */
export function readEvents(text: string): ParsedStream | null {
  const stream: ParsedStream = { events: [], done: false, broken: false };
  const parser = createParser({
    onEvent({ event, data }) {
      const value = parseExactly(data);
      if (event === 'error') stream.events.push({ error: value ?? data });
      else if (isObject(value)) stream.events.push(value);
      else if (data.trim() === '[DONE]') stream.done = true;
      else if (data.startsWith('{')) stream.broken = true;
    },
  });
  // Gemini reports a failure as bare JSON after the last event.
  const bareStart = text.search(/(?<=[\r\n])\{/);
  const framed = bareStart < 0 ? text : text.slice(0, bareStart);
  // Some providers indent their first line, or leave out the last blank one.
  parser.feed(`${framed.trimStart()}\n\n`);
  if (stream.events.length === 0 && !stream.done && !stream.broken) return null;
  if (bareStart >= 0) {
    const bare = parseExactly(text.slice(bareStart));
    if (isObject(bare)) stream.events.push(bare);
    else stream.broken = true;
  }
  return stream;
}

export function writeDataEvents(events: JsonObject[]): string {
  return events.map((event) => `data: ${stringifyExactly(event)}\n\n`).join('');
}

export function serverSent(write: (events: JsonObject[]) => string): Framing {
  return { contentType: 'text/event-stream', write: (events) => write(events) };
}

export function writeNamedEvents(events: JsonObject[], nameKey = 'type'): string {
  return events
    .map((event) => `event: ${textOf(event[nameKey])}\n${writeDataEvents([event])}`)
    .join('');
}

import type { JsonObject } from '../../../types/json.ts';
import { defined, objectOf, objectsOf, omit, textOf, withoutNulls } from '../../fields.ts';
import type { EventStream } from '../../model/codec.ts';

/** A `tool-call` event follows the pieces of its input, and holds all of it. */
const PASSED_OVER = /^(?:tool-input-\w+|raw|ping)$/;

export function joinStream({ events }: EventStream): JsonObject | null {
  const content: JsonObject[] = [];
  const open = new Map<string, JsonObject>();
  const whole: JsonObject = { content };
  for (const event of events) {
    const type = textOf(event.type);
    const [, kind, stage] = /^(text|reasoning)-(start|delta|end)$/.exec(type) ?? [];
    if (kind) {
      const { id, delta, ...rest } = omit(event, 'type');
      const key = `${kind} ${textOf(id)}`;
      let part = stage === 'start' ? undefined : open.get(key);
      if (!part) content.push((part = { type: kind }));
      open.set(key, Object.assign(part, withoutNulls(rest)));
      part.text = textOf(part.text) + textOf(delta);
    } else if (type === 'stream-start') whole.warnings = event.warnings ?? [];
    else if (type === 'response-metadata')
      whole.response = { ...objectOf(whole.response), ...event };
    else if (type === 'finish') return { ...whole, ...omit(event, 'type') };
    else if (!PASSED_OVER.test(type)) content.push(event);
  }
  return null;
}

export function splitStream({ content, warnings, response, ...finish }: JsonObject): JsonObject[] {
  return [
    defined({ type: 'stream-start', warnings }),
    { type: 'response-metadata', ...objectOf(response) },
    ...objectsOf(content).flatMap(splitPart),
    { type: 'finish', ...finish },
  ];
}

function splitPart(part: JsonObject, at: number): JsonObject[] {
  const { type, text, toolCallId: id = String(at), input, ...rest } = part;
  if (type === 'tool-call')
    return [
      { type: 'tool-input-start', id, ...rest },
      defined({ type: 'tool-input-delta', id, delta: input }),
      { type: 'tool-input-end', id },
      part,
    ];
  if (type !== 'text' && type !== 'reasoning') return [part];
  return [
    { type: `${type}-start`, id, ...omit(rest, 'citations') },
    { type: `${type}-delta`, id, delta: textOf(text) },
    { type: `${type}-end`, id, ...rest },
  ];
}

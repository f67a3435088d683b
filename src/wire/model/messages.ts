import { isObject } from '../../base/json.ts';
import type { Message, Part, Tool } from '../../types/exchange.ts';
import type { ToolOutcome } from '../../types/injection.ts';
import type { JsonObject, JsonValue } from '../../types/json.ts';
import { asExactText } from '../exact-numbers.ts';
import {
  extraOf,
  type Field,
  type JsonFields,
  isAbsent,
  isBlank,
  objectsOf,
  optionalText,
  textOf,
  withoutBlanks,
  withoutNulls,
} from '../fields.ts';

const ROLES = new Map<Field, Message['role']>([
  ['system', 'system'],
  ['developer', 'system'],
  ['assistant', 'assistant'],
  ['tool', 'tool'],
  ['function', 'tool'],
]);

/** A role other than our four is kept in `extra`. A user's message of results alone is a tool's. */
export function messageOf(given: Field, parts: Part[], unknown: JsonFields): Message {
  const role = ROLES.get(given) ?? 'user';
  const onlyResults = parts.length > 0 && parts.every((part) => part.type === 'toolResult');
  return {
    role: role === 'user' && onlyResults ? 'tool' : role,
    parts,
    ...extraOf({ ...unknown, role: given === role ? undefined : given }),
  };
}

/** Content given as a string is short for one block of text. */
export function blocksOf(content: Field): JsonObject[] {
  if (typeof content !== 'string') return objectsOf(content);
  return content === '' ? [] : [{ type: 'text', text: content }];
}

/** A tool's result, as a string where it is one plain block of text. */
export function resultContent(content: Field): JsonValue {
  if (!Array.isArray(content) || content.length !== 1 || !isObject(content[0]))
    return content ?? '';
  const { type, text, ...rest } = content[0];
  const plain = (type === 'text' || type === 'input_text') && isBlank(withoutBlanks(rest));
  return plain && typeof text === 'string' ? text : content;
}

/**
 * Moves the leading system messages into the system prompt. Each one's first part notes the message
 * that it began, unless that is the usual lone one, so that no two prompts become the same.
 */
export function splitSystem(
  all: Message[],
  instructions?: Part[],
): { system: Part[]; messages: Message[] } {
  const system = [...(instructions ?? [])];
  let taken = 0;
  for (const { role, parts, extra } of all) {
    const [first, ...others] = parts;
    if (role !== 'system' || first === undefined || first.type === 'opaque') break;
    const usual = taken === 0 && extra === undefined && instructions === undefined;
    const message = { role, ...extra };
    system.push(usual ? first : { ...first, extra: { ...first.extra, message } }, ...others);
    taken += 1;
  }
  return { system, messages: all.slice(taken) };
}

export function toolOf(name: Field, description: Field, schema: Field, unknown: JsonFields): Tool {
  const extra = withoutNulls(unknown);
  return {
    name: textOf(name),
    ...optionalText('description', description),
    ...(isAbsent(schema) ? {} : { schema }),
    ...(isBlank(extra) ? {} : { extra }),
  };
}

/** For an API that takes a result as text, and has no field for a tool's error. */
export function outcomeText(outcome: ToolOutcome): string {
  return asExactText('error' in outcome ? outcome : outcome.result);
}

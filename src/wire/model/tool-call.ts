import type { ToolCallPart } from '../../types/exchange.ts';
import type { JsonObject, JsonValue } from '../../types/json.ts';
import { parseExactly, stringifyExactly, withPlainNumbers } from '../exact-numbers.ts';
import {
  type Field,
  type JsonFields,
  isBlank,
  omit,
  optionalText,
  textOf,
  withoutBlanks,
} from '../fields.ts';

interface Arguments {
  args: JsonValue;
  malformed?: true;
  /** Only where writing `args` out would give the agent something else. */
  argsText?: string;
}

/** Takes arguments as JSON text or as a value. */
export function readArguments(given: Field): Arguments {
  if (typeof given === 'string' && given.trim() === '') return { args: {}, argsText: given };
  const value = typeof given === 'string' ? parseExactly(given) : (given ?? {});
  if (value === undefined) return { args: textOf(given), malformed: true };
  const args = withPlainNumbers(value);
  const argsText = stringifyExactly(value);
  return argsText === JSON.stringify(args) ? { args } : { args, argsText };
}

export function toolCallPart(
  call: { id: Field; name: Field },
  { argsText, ...args }: Arguments,
  unknown: JsonFields,
): ToolCallPart {
  const extra = { ...withoutBlanks(unknown), ...optionalText('argsText', argsText) };
  return {
    type: 'toolCall',
    ...optionalText('id', call.id),
    name: textOf(call.name),
    ...args,
    ...(isBlank(extra) ? {} : { extra }),
  };
}

export function argumentsText({ args, malformed, extra }: ToolCallPart): string {
  if (malformed) return textOf(args);
  return typeof extra?.argsText === 'string' ? extra.argsText : JSON.stringify(args);
}

/** To be written with `stringifyExactly`. */
export function argumentsValue(call: ToolCallPart): JsonValue {
  return parseExactly(argumentsText(call)) ?? call.args;
}

/** The provider's own fields on a call. */
export function callFields(call: ToolCallPart): JsonObject {
  return omit(call.extra ?? {}, 'argsText');
}

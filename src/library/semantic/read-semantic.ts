import {
  asNumber,
  asPresent,
  asString,
  listOf,
  oneOf,
  optional,
  shape,
} from '../../recording/format/stored-fields.ts';
import type { SemanticRequest, SemanticResponse } from './types.ts';

// Checks for what comes from a version 1 file or from a user's adapter. They throw FieldError.

/** Checks an object by the entry for its `type`. */
function byType<Type extends string>(checks: Record<Type, (value: unknown) => unknown>) {
  const asTagged = shape({ type: oneOf(Object.keys(checks) as Type[]) });
  return (value: unknown): unknown => checks[asTagged(value).type](value);
}

const call = shape({ name: asString, arguments: asPresent });
const part = byType({
  text: shape({ text: asString }),
  json: shape({ value: asPresent }),
  image: shape({ source: asString }),
});
const role = oneOf(['system', 'user', 'assistant', 'tool']);
const request = shape({
  messages: listOf(shape({ role, content: listOf(part), toolCalls: optional(listOf(call)) })),
  tools: listOf(shape({ name: asString })),
  model: optional(asString),
});
const response = shape({
  content: listOf(part),
  toolCalls: listOf(call),
  sequence: optional(listOf(byType({ content: shape({ part }), toolCall: shape({ call }) }))),
  usage: optional(
    shape({ inputTokens: asNumber, outputTokens: asNumber, costUsd: optional(asNumber) }),
  ),
});

export function asSemanticRequest(value: unknown): SemanticRequest {
  request(value);
  return value as SemanticRequest;
}

export function asSemanticResponse(value: unknown): SemanticResponse {
  response(value);
  return value as SemanticResponse;
}

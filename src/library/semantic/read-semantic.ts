import {
  asFields,
  asNumber,
  asPresent,
  asString,
  field,
  listOf,
  oneOf,
  optionalField,
} from '../../recording/format/stored-fields.ts';
import type { SemanticRequest, SemanticResponse } from './types.ts';

// Checks for what comes from a version 1 file or from a user's adapter. They throw FieldError.

export function asSemanticRequest(value: unknown): SemanticRequest {
  const request = asFields(value);
  field(request, 'messages', listOf(checkMessage));
  field(request, 'tools', listOf(checkNamed));
  optionalField(request, 'model', asString);
  return value as SemanticRequest;
}

export function asSemanticResponse(value: unknown): SemanticResponse {
  const response = asFields(value);
  field(response, 'content', listOf(checkPart));
  field(response, 'toolCalls', listOf(checkCall));
  optionalField(response, 'sequence', listOf(checkItem));
  optionalField(response, 'usage', (given) => {
    const usage = asFields(given);
    field(usage, 'inputTokens', asNumber);
    field(usage, 'outputTokens', asNumber);
    optionalField(usage, 'costUsd', asNumber);
  });
  return value as SemanticResponse;
}

function checkMessage(value: unknown): void {
  const message = asFields(value);
  field(message, 'role', oneOf(['system', 'user', 'assistant', 'tool']));
  field(message, 'content', listOf(checkPart));
  optionalField(message, 'toolCalls', listOf(checkCall));
}

function checkPart(value: unknown): void {
  const part = asFields(value);
  const type = field(part, 'type', oneOf(['text', 'json', 'image']));
  if (type === 'json') field(part, 'value', asPresent);
  else field(part, type === 'text' ? 'text' : 'source', asString);
}

function checkItem(value: unknown): void {
  const item = asFields(value);
  const type = field(item, 'type', oneOf(['content', 'toolCall']));
  if (type === 'content') field(item, 'part', checkPart);
  else field(item, 'call', checkCall);
}

function checkCall(value: unknown): void {
  checkNamed(value);
  field(asFields(value), 'arguments', asPresent);
}

function checkNamed(value: unknown): void {
  field(asFields(value), 'name', asString);
}

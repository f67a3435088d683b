import { isObject } from '../../../base/json.ts';
import type { Part } from '../../../types/exchange.ts';
import type { JsonObject, JsonValue } from '../../../types/json.ts';
import {
  defined,
  extraOf,
  objectOf,
  omit,
  optionalText,
  unless,
  withoutBlanks,
  withoutNulls,
} from '../../fields.ts';
import { argumentsValue, callFields, readArguments, toolCallPart } from '../../model/tool-call.ts';

export function decodePart(part: JsonObject): Part {
  const { text, thought, functionCall, functionResponse, ...rest } = part;
  const unknown = { thought: unless(false, thought), text, ...rest };
  if (isObject(functionCall)) {
    const { id, name, args, ...inner } = functionCall;
    return toolCallPart({ id, name }, readArguments(args), {
      ...unknown,
      functionCall: withoutBlanks(inner),
    });
  }
  if (isObject(functionResponse)) {
    const { id, name, response, ...inner } = functionResponse;
    return {
      type: 'toolResult',
      ...optionalText('id', id),
      ...optionalText('name', name),
      content: response ?? {},
      ...extraOf({ ...unknown, functionResponse: withoutBlanks(inner) }),
    };
  }
  if (typeof text !== 'string') return { type: 'opaque', value: withoutNulls(part) };
  return { type: thought === true ? 'reasoning' : 'text', text, ...extraOf(rest) };
}

export function encodePart(part: Part): JsonValue {
  switch (part.type) {
    case 'text':
    case 'refusal':
      return { text: part.text, ...part.extra };
    case 'reasoning':
      return { text: part.text, thought: true, ...part.extra };
    case 'toolCall': {
      const { functionCall, ...rest } = callFields(part);
      const call = { id: part.id, name: part.name, args: argumentsValue(part) };
      return { functionCall: defined({ ...call, ...objectOf(functionCall) }), ...rest };
    }
    case 'toolResult': {
      const { id, name, content: response, extra = {} } = part;
      const functionResponse = defined({ id, name, response, ...objectOf(extra.functionResponse) });
      return { functionResponse, ...omit(extra, 'functionResponse') };
    }
    case 'opaque':
      return part.value;
  }
}

import type { Part } from '../../../types/exchange.ts';
import type { JsonObject, JsonValue } from '../../../types/json.ts';
import { defined, extraOf, omit, optionalText, textOf } from '../../fields.ts';
import { resultContent } from '../../model/messages.ts';
import { argumentsValue, callFields, readArguments, toolCallPart } from '../../model/tool-call.ts';

export function decodeBlock(block: JsonObject): Part {
  const fields = omit(block, 'type');
  switch (block.type) {
    case 'text': {
      // The SDK's helpers add `parsed_output`.
      const { text, ...rest } = omit(fields, 'parsed_output');
      return { type: 'text', text: textOf(text), ...extraOf(rest) };
    }
    case 'thinking': {
      const { thinking, ...rest } = fields;
      return { type: 'reasoning', text: textOf(thinking), ...extraOf(rest) };
    }
    case 'redacted_thinking': {
      // Under a name by which the redactor knows to leave it whole.
      const { data, ...rest } = fields;
      return { type: 'reasoning', text: '', ...extraOf({ encrypted_data: data, ...rest }) };
    }
    case 'tool_use': {
      const { id, name, input, ...rest } = fields;
      return toolCallPart({ id, name }, readArguments(input), rest);
    }
    case 'tool_result': {
      const { tool_use_id: id, content, is_error: isError, ...rest } = fields;
      return {
        type: 'toolResult',
        ...optionalText('id', id),
        content: resultContent(content),
        ...(isError === true ? { isError } : {}),
        ...extraOf(rest),
      };
    }
    default:
      return { type: 'opaque', value: block };
  }
}

export function encodeBlock(part: Part, position: number): JsonValue {
  switch (part.type) {
    case 'text':
    case 'refusal':
      return { type: 'text', text: part.text, ...part.extra };
    case 'reasoning': {
      const { encrypted_data: data, ...rest } = part.extra ?? {};
      return data === undefined
        ? { type: 'thinking', thinking: part.text, signature: '', ...rest }
        : { type: 'redacted_thinking', data, ...rest };
    }
    case 'toolCall': {
      const { id = `toolu_${position}`, name } = part;
      return { type: 'tool_use', id, name, input: argumentsValue(part), ...callFields(part) };
    }
    case 'toolResult': {
      const { id, content, isError, extra } = part;
      return defined({
        type: 'tool_result',
        tool_use_id: id,
        content,
        is_error: isError,
        ...extra,
      });
    }
    case 'opaque':
      return part.value;
  }
}

import { isObject } from '../../../base/json.ts';
import type { Part } from '../../../types/exchange.ts';
import type { JsonObject, JsonValue } from '../../../types/json.ts';
import {
  defined,
  extraOf,
  fieldAt,
  isBlank,
  listAt,
  objectsOf,
  optionalText,
  textOf,
  unless,
} from '../../fields.ts';
import { argumentsValue, callFields, readArguments, toolCallPart } from '../../model/tool-call.ts';

/** A result among the model's own blocks is that of a tool that Bedrock ran. */
export function decodeBlock(block: JsonObject, fromModel: boolean): Part {
  const { text, toolUse, toolResult, reasoningContent, citationsContent, ...unknown } = block;
  if (typeof text === 'string') return { type: 'text', text, ...extraOf(unknown) };
  if (isObject(toolUse) && toolUse.type !== 'server_tool_use') {
    const { toolUseId: id, name, input, ...rest } = toolUse;
    return toolCallPart({ id, name }, readArguments(input), { ...rest, ...unknown });
  }
  if (isObject(toolResult) && !fromModel) {
    const { toolUseId: id, content, status, ...rest } = toolResult;
    return {
      type: 'toolResult',
      ...optionalText('id', id),
      content: resultContent(objectsOf(content)),
      ...(status === 'error' ? { isError: true } : {}),
      ...extraOf({ ...rest, ...unknown, status: unless('error', unless('success', status)) }),
    };
  }
  if (isObject(reasoningContent)) {
    const { reasoningText, redactedContent } = reasoningContent;
    const signature = fieldAt(reasoningText, 'signature');
    return {
      type: 'reasoning',
      text: textOf(fieldAt(reasoningText, 'text')),
      // Under a name by which the redactor knows to leave it whole.
      ...extraOf({ signature, encrypted_data: redactedContent }),
    };
  }
  const cited = listAt(citationsContent, 'content');
  if (isBlank(cited)) return { type: 'opaque', value: block };
  const extra = { citations: listAt(citationsContent, 'citations') };
  return { type: 'text', text: cited.map((each) => textOf(each.text)).join(''), extra };
}

function resultContent(blocks: JsonObject[]): JsonValue {
  return (blocks.length === 1 ? (blocks[0]?.text ?? blocks[0]?.json) : undefined) ?? blocks;
}

export function encodeBlock(part: Part): JsonValue {
  if (part.type === 'opaque') return part.value;
  if (part.type === 'toolResult') throw new TypeError('A reply holds no result of the agent');
  if (part.type === 'toolCall') {
    const { id: toolUseId, name } = part;
    return {
      toolUse: defined({ toolUseId, name, input: argumentsValue(part), ...callFields(part) }),
    };
  }
  const { text, extra } = part;
  const { signature, encrypted_data: redactedContent, citations } = extra ?? {};
  if (redactedContent) return { reasoningContent: { redactedContent } };
  if (part.type === 'reasoning')
    return { reasoningContent: { reasoningText: defined({ text, signature }) } };
  return citations ? { citationsContent: { content: [{ text }], citations } } : { text, ...extra };
}

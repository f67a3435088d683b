import { isObject } from '../../../base/json.ts';
import type { JsonObject } from '../../../types/json.ts';
import { asExactText, parseExactly } from '../../exact-numbers.ts';
import {
  defined,
  type Field,
  fieldAt,
  isBlank,
  listAt,
  objectOf,
  objectsOf,
  omit,
  textOf,
} from '../../fields.ts';
import type { EventStream } from '../../model/codec.ts';
import { inIndexOrder, mergeDelta } from '../../model/merge-delta.ts';
import { count } from '../../model/usage.ts';

const GROWING = /^(?:text|input|content|citations|bytes|redactedContent)$/;

export function joinStream({ events }: EventStream): JsonObject | null {
  const blocks = new Map<number, JsonObject>();
  let stop: Field;
  let metadata: Field;
  for (const event of events) {
    stop ??= event.messageStop;
    metadata ??= event.metadata;
    const { contentBlockIndex, start, delta } = objectOf(
      event.contentBlockStart ?? event.contentBlockDelta,
    );
    if (isBlank(start ?? delta)) continue;
    const at = count(contentBlockIndex);
    const piece = start ? objectOf(start) : asPiece(objectOf(delta));
    blocks.set(
      at,
      mergeDelta(blocks.get(at) ?? {}, piece, (key) => GROWING.test(key)),
    );
  }
  // The counts come last, after the message has stopped.
  if (!stop || !metadata) return null;
  const content = inIndexOrder(blocks).map(finishBlock);
  return { output: { message: { content } }, ...objectOf(stop), ...objectOf(metadata) };
}

function asPiece({ citation, toolResult, ...delta }: JsonObject): JsonObject {
  return defined({
    ...delta,
    citations: citation && [citation],
    toolResult: toolResult && { content: toolResult },
  });
}

function finishBlock(block: JsonObject): JsonObject {
  const { text, citations, toolUse, reasoningContent, image } = block;
  if (citations)
    return { citationsContent: defined({ content: text ? [{ text }] : undefined, citations }) };
  if (isObject(toolUse) && !isObject(toolUse.input)) {
    // Arguments that are not JSON, as when the tokens ran out, stay as their text.
    const json = textOf(toolUse.input) || '{}';
    return { toolUse: { ...toolUse, input: parseExactly(json) ?? json } };
  }
  if (isObject(reasoningContent)) {
    const { redactedContent } = reasoningContent;
    return redactedContent
      ? { reasoningContent: { redactedContent: joinBase64(redactedContent) } }
      : { reasoningContent: { reasoningText: reasoningContent } };
  }
  const bytes = fieldAt(fieldAt(image, 'source'), 'bytes');
  return bytes ? { image: { ...objectOf(image), source: { bytes: joinBase64(bytes) } } } : block;
}

/** Each piece was encoded by itself, so there may be padding between them. */
function joinBase64(pieces: Field): string {
  const parts = textOf(pieces).split(/(?<==)(?!=)/);
  if (parts.length === 1) return textOf(pieces);
  return Buffer.concat(parts.map((part) => Buffer.from(part, 'base64'))).toString('base64');
}

export function splitStream(response: JsonObject): JsonObject[] {
  const { output, stopReason, additionalModelResponseFields, ...metadata } = response;
  return [
    { messageStart: { role: 'assistant' } },
    ...listAt(fieldAt(output, 'message'), 'content').flatMap((block, contentBlockIndex) => {
      const { start, deltas } = splitBlock(block);
      const events: JsonObject[] = [
        ...(start ? [{ contentBlockStart: { contentBlockIndex, start } }] : []),
        ...deltas.map((delta) => ({ contentBlockDelta: { contentBlockIndex, delta } })),
        { contentBlockStop: { contentBlockIndex } },
      ];
      return events;
    }),
    { messageStop: defined({ stopReason, additionalModelResponseFields }) },
    { metadata },
  ];
}

function splitBlock(block: JsonObject): { start?: JsonObject; deltas: JsonObject[] } {
  const { toolUse, toolResult, reasoningContent, citationsContent, image } = block;
  if (isObject(toolUse)) {
    const { input = {}, ...start } = toolUse;
    const json = asExactText(input);
    return { start: { toolUse: start }, deltas: [{ toolUse: { input: json } }] };
  }
  if (isObject(toolResult)) {
    const { content = [], ...start } = toolResult;
    return { start: { toolResult: start }, deltas: [{ toolResult: content }] };
  }
  if (isObject(image)) {
    const start = { image: defined({ format: image.format }) };
    return { start, deltas: [{ image: omit(image, 'format') }] };
  }
  if (isObject(reasoningContent)) {
    // A delta holds one field only.
    const fields = Object.entries(objectOf(reasoningContent.reasoningText ?? reasoningContent));
    return { deltas: fields.map(([key, value]) => ({ reasoningContent: { [key]: value } })) };
  }
  if (!isObject(citationsContent)) return { deltas: [block] };
  const citations = objectsOf(citationsContent.citations).map((citation) => ({ citation }));
  return { deltas: [...objectsOf(citationsContent.content), ...citations] };
}

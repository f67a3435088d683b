import type { JsonObject } from '../../../types/json.ts';
import { parseExactly, stringifyExactly } from '../../exact-numbers.ts';
import { defined, isAbsent, isBlank, objectOf, objectsOf, omit, textOf } from '../../fields.ts';
import type { EventStream } from '../../model/codec.ts';
import { inIndexOrder, mergeDelta } from '../../model/merge-delta.ts';
import { count } from '../../model/usage.ts';

const TOOL_USE = /^(server_|mcp_)?tool_use$/;

export function joinStream({ events }: EventStream): JsonObject | null {
  let message: JsonObject | null = null;
  const blocks = new Map<number, JsonObject>();
  for (const { type, index, delta, ...rest } of events) {
    if (type === 'message_start') {
      message = objectOf(rest.message);
      objectsOf(message.content).forEach((block, at) => blocks.set(at, block));
    } else if (message === null) continue;
    else if (type === 'content_block_start') blocks.set(count(index), objectOf(rest.content_block));
    else if (type === 'content_block_delta')
      blocks.set(count(index), addDelta(blocks.get(count(index)) ?? {}, objectOf(delta)));
    // Its usage is a running total, so it replaces what came before.
    else if (type === 'message_delta')
      message = mergeDelta(message, { ...objectOf(delta), ...rest });
    else if (type === 'message_stop')
      return { ...message, content: inIndexOrder(blocks).map(finishBlock) };
  }
  return null;
}

function addDelta(block: JsonObject, { citation, ...delta }: JsonObject): JsonObject {
  const pieces = defined({ ...omit(delta, 'type'), citations: citation && [citation] });
  return mergeDelta(block, pieces, (key) => key !== 'signature' && key !== 'encrypted_content');
}

/** Arguments that are not JSON, as when the tokens ran out, stay as their text. */
function finishBlock({ partial_json: json, ...block }: JsonObject): JsonObject {
  if (isBlank(json)) return block;
  return { ...block, input: parseExactly(textOf(json)) ?? textOf(json) };
}

export function splitStream(response: JsonObject): JsonObject[] {
  const { content, stop_reason, stop_sequence, stop_details, usage, ...message } = response;
  const { container, context_management } = message;
  const start = {
    ...message,
    content: [],
    stop_reason: null,
    stop_sequence: null,
    usage: isAbsent(usage) ? {} : { ...objectOf(usage), output_tokens: 0 },
  };
  const delta = defined({ stop_reason, stop_sequence, stop_details, container });
  return [
    { type: 'message_start', message: start },
    ...objectsOf(content).flatMap((block, index): JsonObject[] => {
      const [opening = block, ...deltas] = splitBlock(block);
      return [
        { type: 'content_block_start', index, content_block: opening },
        ...deltas.map((piece) => ({ type: 'content_block_delta', index, delta: piece })),
        { type: 'content_block_stop', index },
      ];
    }),
    defined({ type: 'message_delta', delta, usage: usage ?? {}, context_management }),
    { type: 'message_stop' },
  ];
}

/** The block as it opens, and then its deltas. */
function splitBlock(block: JsonObject): JsonObject[] {
  const {
    type,
    text,
    citations,
    thinking,
    signature,
    input = {},
    content,
    encrypted_content,
  } = block;
  if (type === 'text')
    return [
      defined({ ...block, text: '', citations: citations && [] }),
      ...objectsOf(citations).map((citation) => ({ type: 'citations_delta', citation })),
      defined({ type: 'text_delta', text }),
    ];
  if (type === 'thinking')
    return [
      { ...block, thinking: '', signature: '' },
      defined({ type: 'thinking_delta', thinking }),
      defined({ type: 'signature_delta', signature }),
    ];
  if (type === 'compaction')
    return [
      { ...block, content: null },
      defined({ type: 'compaction_delta', content, encrypted_content }),
    ];
  if (!TOOL_USE.test(textOf(type))) return [block];
  // No arguments are sent as an empty fragment, which some clients append to the opening `{}`.
  const json = typeof input === 'string' ? input : isBlank(input) ? '' : stringifyExactly(input);
  return [
    { ...block, input: {} },
    { type: 'input_json_delta', partial_json: json },
  ];
}

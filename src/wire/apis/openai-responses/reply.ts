import { canonicalJson } from '../../../base/json.ts';
import type { ModelReply } from '../../../types/exchange.ts';
import type { JsonObject, JsonValue } from '../../../types/json.ts';
import { withPlainNumbers } from '../../exact-numbers.ts';
import {
  defined,
  extraOf,
  fieldsWhere,
  isAbsent,
  objectOf,
  objectsOf,
  omit,
  optionalText,
  ShapeError,
  textOf,
} from '../../fields.ts';
import { mergeDelta } from '../../model/merge-delta.ts';
import { openAiUsage, readUsage, writeUsage } from '../../model/usage.ts';
import { decodeItem, encodeItems } from './items.ts';

const USAGE = openAiUsage('input_tokens', 'output_tokens');

/** A response repeats these from its request, or gives these values where the request has none. */
const ECHOED: JsonObject = {
  background: false,
  frequency_penalty: 0,
  instructions: null,
  max_output_tokens: null,
  max_tool_calls: null,
  metadata: {},
  parallel_tool_calls: true,
  presence_penalty: 0,
  previous_response_id: null,
  prompt_cache_key: null,
  reasoning: { effort: null, summary: null },
  safety_identifier: null,
  store: true,
  temperature: 1,
  text: { format: { type: 'text' } },
  tool_choice: 'auto',
  tools: [],
  top_logprobs: 0,
  top_p: 1,
  truncation: 'disabled',
  user: null,
};

/** What a response says that need not be stored, since its request gives it back. */
function implied(request: JsonObject): JsonObject {
  const asked = fieldsWhere(request, (_value, key) => Object.hasOwn(ECHOED, key));
  return {
    object: 'response',
    created_at: 0,
    error: null,
    incomplete_details: null,
    ...mergeDelta(ECHOED, asked),
  };
}

export function decodeReply(response: JsonObject, request: JsonObject): ModelReply {
  const { id, model, status, output, usage: given, ...rest } = response;
  if (!Array.isArray(output)) throw new ShapeError('no output');
  const { usage, breakdown } = readUsage(given, USAGE);
  const known = implied(request);
  // The first three are long, and come back with the provider's defaults filled in. The SDK adds the last.
  const news = fieldsWhere(
    withPlainNumbers(omit(rest, 'instructions', 'tools', 'text', 'output_text')),
    (value, key) =>
      canonicalJson(value) !== canonicalJson(known[key]) &&
      !(key === 'tool_usage' && isUnused(value)),
  );
  return {
    parts: objectsOf(output).flatMap(decodeItem),
    finishReason: isAbsent(status) ? null : textOf(status),
    usage,
    ...optionalText('id', id),
    ...optionalText('model', model),
    ...extraOf({
      ...news,
      reasoning: fieldsWhere(objectOf(news.reasoning), (value) => value !== null),
      usage: breakdown,
    }),
  };
}

function isUnused(counts: JsonValue): boolean {
  return typeof counts === 'object' && counts !== null
    ? Object.values(counts).every(isUnused)
    : counts === 0;
}

export function encodeReply(reply: ModelReply, request: JsonObject): JsonObject {
  return defined({
    id: reply.id,
    ...mergeDelta(implied(request), reply.extra ?? {}),
    streamedItems: request.stream === true ? reply.extra?.streamedItems : undefined,
    status: reply.finishReason ?? undefined,
    model: reply.model,
    output: encodeItems(reply.parts),
    usage: writeUsage(reply, USAGE) ?? null,
  });
}

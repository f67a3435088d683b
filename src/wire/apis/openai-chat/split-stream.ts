import type { JsonObject } from '../../../types/json.ts';
import { defined, type Field, isAbsent, isBlank, objectOf, objectsOf, omit } from '../../fields.ts';
import { splitLastPieces } from './last-pieces.ts';
import { isParsedJson } from './message.ts';

export function splitStream(response: JsonObject, request: JsonObject): JsonObject[] {
  const { choices, usage, ...rest } = response;
  // The SDK's helper takes no usage from a chunk without an id.
  const common = { ...rest, id: rest.id || 'chatcmpl-replayed', object: 'chat.completion.chunk' };
  const chunks: JsonObject[] = objectsOf(choices)
    .flatMap(splitChoice)
    .map((choice) => ({ ...common, choices: [choice] }));
  if (isAbsent(usage)) return chunks;
  // An agent that did not ask for usage may not expect a chunk without choices.
  const asked = objectOf(request.stream_options).include_usage === true;
  const last = asked ? { ...common, choices: [] } : chunks.pop();
  return [...chunks, { ...last, usage }];
}

function splitChoice({ message, lastPieces, ...choice }: JsonObject, index: number): JsonObject[] {
  const { content, tool_calls: calls, ...opening } = objectOf(message);
  const deltas = [
    ...splitLastPieces(
      { role: 'assistant', ...opening, content: isAbsent(content) ? null : '' },
      objectOf(lastPieces),
    ),
    ...splitContent(content),
    ...objectsOf(calls).flatMap(splitCall),
  ];
  return [
    ...deltas.map((delta) => ({ index, delta, logprobs: null, finish_reason: null })),
    { ...choice, index, delta: {} },
  ];
}

function splitContent(content: Field): JsonObject[] {
  if (isParsedJson(content)) return [defined({ content })];
  if (!Array.isArray(content)) return isBlank(content) ? [] : [defined({ content })];
  return objectsOf(content).map((block) =>
    defined({ content: isBlank(omit(block, 'type', 'text')) ? block.text : [block] }),
  );
}

/** The name and then the arguments, as OpenAI sends them: some agents read only that order. */
function splitCall(call: JsonObject, index: number): JsonObject[] {
  if (call.type === 'custom') return [{ tool_calls: [{ ...call, index }] }];
  const { arguments: text = '', ...inner } = objectOf(call.function);
  return [
    { tool_calls: [{ type: 'function', ...call, index, function: { ...inner, arguments: '' } }] },
    { tool_calls: [{ index, function: { arguments: text } }] },
  ];
}

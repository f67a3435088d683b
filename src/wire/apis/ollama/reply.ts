import type { ModelReply, ToolCallPart } from '../../../types/exchange.ts';
import type { JsonObject } from '../../../types/json.ts';
import {
  defined,
  extraOf,
  isAbsent,
  objectOf,
  omit,
  optionalText,
  ShapeError,
  textOf,
  withoutBlanks,
} from '../../fields.ts';
import type { EventStream } from '../../model/codec.ts';
import { mergeDelta } from '../../model/merge-delta.ts';
import { argumentsValue, callFields } from '../../model/tool-call.ts';
import { count } from '../../model/usage.ts';
import { decodeMessage, standInFor } from './request.ts';

export function decodeReply(whole: JsonObject): ModelReply {
  const {
    model,
    message,
    response,
    thinking,
    done_reason: reason,
    prompt_eval_count: input,
    eval_count: output,
    ...rest
  } = omit(whole, 'done');
  const said = message ? omit(objectOf(message), 'role') : defined({ content: response, thinking });
  const { parts, unknown } = decodeMessage(said);
  return {
    parts,
    finishReason: isAbsent(reason) ? null : textOf(reason),
    // A count of 0 is left out.
    usage: isAbsent(input ?? output) ? null : { input: count(input), output: count(output) },
    ...optionalText('model', model),
    ...extraOf({ ...rest, context: standInFor(rest.context), message: unknown }),
  };
}

export function encodeReply(reply: ModelReply, request: JsonObject): JsonObject {
  const { parts, model, usage } = reply;
  const { message, ...rest } = reply.extra ?? {};
  const said = (type: string): string =>
    parts.map((part) => (part.type === type && 'text' in part ? part.text : '')).join('');
  const more = withoutBlanks({
    thinking: said('reasoning'),
    tool_calls: parts.filter((part) => part.type === 'toolCall').map(encodeCall),
    ...objectOf(message),
  });
  return defined({
    model,
    ...(request.messages
      ? { message: { role: 'assistant', content: said('text'), ...more } }
      : { response: said('text'), ...more }),
    done: true,
    done_reason: reply.finishReason ?? undefined,
    prompt_eval_count: usage?.input,
    eval_count: usage?.output,
    ...rest,
  });
}

function encodeCall(call: ToolCallPart): JsonObject {
  const { beside, ...rest } = callFields(call);
  const called = { ...rest, name: call.name, arguments: argumentsValue(call) };
  return defined({ id: call.id, ...objectOf(beside), function: called });
}

export function joinStream({ events }: EventStream): JsonObject | null {
  if (!events.some((event) => 'done' in event)) throw new ShapeError('no `done`');
  if (events.at(-1)?.done !== true) return null;
  const grows = (key: string): boolean =>
    /^(?:content|thinking|response|tool_calls|logprobs)$/.test(key);
  return events.reduce((whole, event) => mergeDelta(whole, event, grows), {});
}

/** Thinking, text and calls each have a line, and the last line has none of them, as Ollama sends it. */
export function splitStream(whole: JsonObject): JsonObject[] {
  const { message, response, thinking, logprobs, ...last } = whole;
  const { content = response, ...others } = omit(objectOf(message), 'role');
  const line = (piece: JsonObject): JsonObject => {
    const { content: text = '', ...more } = piece;
    return message
      ? { message: { role: 'assistant', content: text, ...more } }
      : { response: text, ...more };
  };
  const pieces = withoutBlanks({ thinking: others.thinking ?? thinking, content, ...others });
  const common = defined({ model: last.model, created_at: last.created_at, done: false });
  return [
    ...Object.entries(pieces).map(([key, value], at) =>
      defined({ ...common, ...line({ [key]: value }), logprobs: at === 0 ? logprobs : undefined }),
    ),
    { ...last, ...line({}) },
  ];
}

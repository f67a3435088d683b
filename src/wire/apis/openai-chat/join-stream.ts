import { lookUp } from '../../../base/collections.ts';
import { parseJson } from '../../../base/json.ts';
import type { JsonObject, JsonValue } from '../../../types/json.ts';
import { asExactText } from '../../exact-numbers.ts';
import { type Field, isAbsent, isBlank, objectOf, objectsOf, omit } from '../../fields.ts';
import type { EventStream } from '../../model/codec.ts';
import { inIndexOrder, mergeDelta } from '../../model/merge-delta.ts';
import { blocksOf } from '../../model/messages.ts';
import { count } from '../../model/usage.ts';
import { outlineLastPieces } from './last-pieces.ts';
import { joinDetails } from './reasoning-details.ts';

const STREAMED_TEXT = /content|text|reasoning|thinking|^(refusal|arguments|transcript|data)$/;

export function joinStream({ events, done }: EventStream, request: JsonObject): JsonObject | null {
  let whole: JsonObject = {};
  const pieces = new Map<number, JsonObject[]>();
  for (const { choices, ...rest } of events) {
    whole = mergeDelta(whole, rest);
    for (const choice of objectsOf(choices))
      lookUp(pieces, count(choice.index), () => []).push(choice);
  }
  const choices = inIndexOrder(pieces).map(joinChoice);
  // Some providers send no `[DONE]`, and some no finish reason.
  const finished = choices.every((choice) => !isBlank(choice.finish_reason));
  const usageDue = objectOf(request.stream_options).include_usage === true && isBlank(whole.usage);
  if (choices.length === 0 || !(done || (finished && !usageDue))) return null;
  return { ...whole, choices };
}

function joinChoice(pieces: JsonObject[]): JsonObject {
  let choice: JsonObject = {};
  let message: JsonObject = { role: 'assistant' };
  const deltas = pieces.map(({ delta }) => objectOf(delta));
  for (const { delta, ...rest } of pieces) {
    choice = mergeDelta(choice, rest, grows);
    message = mergeDelta(message, omit(objectOf(delta), 'content'), grows);
  }
  message.content = joinContent(deltas.map(({ content }) => content));
  if (message.tool_calls) message.tool_calls = joinCalls(objectsOf(message.tool_calls));
  if (message.reasoning_details) message.reasoning_details = joinDetails(message.reasoning_details);
  const lastPieces = outlineLastPieces(deltas, message);
  return { ...choice, message, ...(isBlank(lastPieces) ? {} : { lastPieces }) };
}

function grows(key: string, piece: string | JsonValue[]): boolean {
  return Array.isArray(piece) || STREAMED_TEXT.test(key);
}

/** Mistral streams its thinking as lists of blocks, and its answer as strings. */
function joinContent(pieces: Field[]): JsonValue {
  if (pieces.some((piece) => Array.isArray(piece))) return joinBlocks(pieces.flatMap(blocksOf));
  const given = pieces.filter((piece) => !isAbsent(piece));
  if (given.length === 0) return null;
  // A provider that parses the model's JSON gives it in one piece, and a lone digit as a number.
  const [first, ...others] = given.filter((piece) => piece !== '');
  if (first !== undefined && others.length === 0) return first;
  return given.map(asExactText).join('');
}

function joinBlocks(pieces: JsonObject[]): JsonObject[] {
  const blocks: JsonObject[] = [];
  for (const piece of pieces) {
    const last = blocks.at(-1);
    if (last && last.type === piece.type && (piece.type === 'text' || piece.type === 'thinking'))
      blocks[blocks.length - 1] = mergeDelta(last, piece, grows);
    else blocks.push(piece);
  }
  return blocks.map((block) =>
    Array.isArray(block.thinking)
      ? { ...block, thinking: joinBlocks(objectsOf(block.thinking)) }
      : block,
  );
}

interface Slot {
  call: JsonObject;
}

/**
 * Whole tool calls from a stream's pieces. Compatible providers leave `index` out, or give every
 * call the same one, so ids and names also tell where a new call begins.
 */
function joinCalls(pieces: JsonObject[]): JsonObject[] {
  const slots: Slot[] = [];
  const byIndex = new Map<Field, Slot>();
  const byId = new Map<string, Slot>();
  for (const { index, ...piece } of pieces) {
    const idKey = JSON.stringify([index, piece.id]);
    let slot = byId.get(idKey) ?? (isAbsent(index) ? slots.at(-1) : byIndex.get(index));
    if (!slot || beginsAnother(slot.call, piece)) {
      slot = { call: {} };
      slots.push(slot);
    }
    slot.call = mergeDelta(slot.call, piece, (key) => key === 'arguments' || key === 'input');
    byIndex.set(index, slot);
    if (!isBlank(piece.id)) byId.set(idKey, slot);
  }
  return slots.map(({ call }) => {
    if (call.type === 'custom') return call;
    const inner = objectOf(call.function);
    return { ...call, function: { ...inner, arguments: inner.arguments ?? '' } };
  });
}

function beginsAnother(call: JsonObject, piece: JsonObject): boolean {
  const before = objectOf(call.function ?? call.custom);
  const next = objectOf(piece.function ?? piece.custom);
  if (isBlank(next.name) || isBlank(before.name)) return false;
  if (!isBlank(piece.id) && !isBlank(call.id)) return piece.id !== call.id;
  if (next.name !== before.name) return true;
  const whole = typeof before.arguments === 'string' && parseJson(before.arguments) !== undefined;
  return whole && !isBlank(next.arguments);
}

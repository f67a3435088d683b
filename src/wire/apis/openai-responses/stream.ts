import { canonicalJson } from '../../../base/json.ts';
import type { JsonObject, JsonValue } from '../../../types/json.ts';
import {
  defined,
  type JsonFields,
  fieldsWhere,
  objectOf,
  objectsOf,
  textOf,
  withoutBlanks,
} from '../../fields.ts';
import type { EventStream } from '../../model/codec.ts';
import { inIndexOrder } from '../../model/merge-delta.ts';
import { count } from '../../model/usage.ts';

const STREAMED_CALLS = new Map([
  ['function_call', { field: 'arguments', event: 'function_call_arguments' }],
  ['custom_tool_call', { field: 'input', event: 'custom_tool_call_input' }],
  ['code_interpreter_call', { field: 'code', event: 'code_interpreter_call_code' }],
]);

/** For each type of text, the name of its events and the field that holds it. */
const STREAMED_TEXTS = new Map([
  ['output_text', { field: 'text', event: 'output_text' }],
  ['refusal', { field: 'refusal', event: 'refusal' }],
  ['reasoning_text', { field: 'text', event: 'reasoning_text' }],
  ['summary_text', { field: 'text', event: 'reasoning_summary_text' }],
]);

export function joinStream({ events }: EventStream): JsonObject | null {
  const end = events.findLast(
    ({ type }) => type === 'response.completed' || type === 'response.incomplete',
  );
  if (!end) return null;
  const response = { status: textOf(end.type).replace('response.', ''), ...objectOf(end.response) };
  const final = objectsOf(objectOf(end.response).output);
  const done = new Map<number, JsonObject>();
  for (const { type, output_index: index, item } of events) {
    if (type === 'response.output_item.done') done.set(count(index ?? done.size), objectOf(item));
  }
  // Some providers leave the items out of the last event.
  if (final.length < done.size) return { ...response, output: inIndexOrder(done) };
  return { ...response, streamedItems: differences(done, final) };
}

/**
 * An item's own last event can differ from its copy in the response: OpenAI encrypts reasoning anew
 * for each. Agents send back either, so a replay must give each the one that it had.
 */
function differences(done: Map<number, JsonObject>, final: JsonObject[]): JsonObject {
  return withoutBlanks(
    Object.fromEntries(
      [...done].map(([index, item]) => {
        const copy = final[index];
        const differs = (value: JsonValue, key: string): boolean =>
          copy?.type === item.type && canonicalJson(value) !== canonicalJson(copy?.[key]);
        return [index, fieldsWhere(item, differs)];
      }),
    ),
  );
}

export function splitStream({ streamedItems, ...response }: JsonObject): JsonObject[] {
  const opening = {
    ...response,
    status: 'in_progress',
    output: [],
    usage: null,
    incomplete_details: null,
  };
  return [
    event('created', { response: opening }),
    event('in_progress', { response: opening }),
    ...objectsOf(response.output).flatMap((item, index) =>
      splitItem({ ...item, ...objectOf(objectOf(streamedItems)[index]) }, index),
    ),
    event(response.status === 'incomplete' ? 'incomplete' : 'completed', { response }),
  ].map((each, position) => ({ ...each, sequence_number: position }));
}

function event(name: string, fields: JsonFields): JsonObject {
  return defined({ type: `response.${name}`, ...fields });
}

function splitItem(item: JsonObject, index: number): JsonObject[] {
  const place = { item_id: item.id, output_index: index };
  const opening = { ...item };
  const call = STREAMED_CALLS.get(textOf(item.type));
  const inner: JsonObject[] = [];
  if (call) {
    opening[call.field] = '';
    // The SDK refuses these events for an item without an id; the item's last event still fills it.
    if (item.id !== undefined && typeof item[call.field] === 'string')
      inner.push(
        event(`${call.event}.delta`, { ...place, delta: item[call.field] }),
        event(`${call.event}.done`, { ...place, name: item.name, [call.field]: item[call.field] }),
      );
  } else if (item.type === 'message' || item.type === 'reasoning') {
    for (const [list, name] of [
      ['summary', 'reasoning_summary_part'],
      ['content', 'content_part'],
    ] as const) {
      if (list in item) opening[list] = [];
      for (const [at, part] of objectsOf(item[list]).entries())
        inner.push(...splitPart(part, name, { ...place, [`${list}_index`]: at }));
    }
  }
  if ('status' in item && (call || inner.length > 0)) opening.status = 'in_progress';
  return [
    event('output_item.added', { output_index: index, item: opening }),
    ...inner,
    event('output_item.done', { output_index: index, item }),
  ];
}

function splitPart(part: JsonObject, name: string, place: JsonFields): JsonObject[] {
  const text = STREAMED_TEXTS.get(textOf(part.type));
  if (!text)
    return [event(`${name}.added`, { ...place, part }), event(`${name}.done`, { ...place, part })];
  const { annotations, logprobs, [text.field]: whole } = part;
  const opening = defined({
    ...part,
    [text.field]: '',
    annotations: annotations && [],
    logprobs: logprobs && [],
  });
  return [
    event(`${name}.added`, { ...place, part: opening }),
    event(`${text.event}.delta`, { ...place, delta: whole, logprobs }),
    ...objectsOf(annotations).map((annotation, at) =>
      event('output_text.annotation.added', { ...place, annotation_index: at, annotation }),
    ),
    event(`${text.event}.done`, { ...place, [text.field]: whole, logprobs }),
    event(`${name}.done`, { ...place, part }),
  ];
}

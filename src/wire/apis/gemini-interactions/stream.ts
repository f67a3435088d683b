import type { JsonObject } from '../../../types/json.ts';
import { asExactText, parseExactly } from '../../exact-numbers.ts';
import { defined, type Field, isBlank, objectOf, objectsOf, omit, textOf } from '../../fields.ts';
import type { EventStream } from '../../model/codec.ts';
import { inIndexOrder, mergeDelta } from '../../model/merge-delta.ts';
import { count } from '../../model/usage.ts';
import { isContent } from './steps.ts';

/** The words of a stream of `steps`, and of one of `outputs`. */
const STEPS = { list: 'steps', item: 'step', first: 'created', last: 'completed' };
const OUTPUTS = { list: 'outputs', item: 'content', first: 'start', last: 'complete' };

export function joinStream({ events }: EventStream): JsonObject | null {
  let interaction: JsonObject = {};
  const items = new Map<number, JsonObject>();
  for (const { event_type: type, index, delta, step, content, ...event } of events) {
    const at = count(index);
    if (step ?? content) items.set(at, objectOf(step ?? content));
    if (delta) items.set(at, addDelta(items.get(at) ?? {}, objectOf(delta)));
    const { status, continuation_token } = event;
    const told = { ...defined({ status, continuation_token }), ...objectOf(event.interaction) };
    interaction = mergeDelta(interaction, told);
    const form = [STEPS, OUTPUTS].find(({ last }) => type === `interaction.${last}`);
    if (!form) continue;
    const joined = inIndexOrder(items).map(finishItem);
    return isBlank(joined) ? interaction : { ...interaction, [form.list]: joined };
  }
  return null;
}

function addDelta(item: JsonObject, delta: JsonObject): JsonObject {
  const { type, ...fields } = delta;
  const piece = type === 'text_annotation_delta' ? { ...fields, type: 'text' } : delta;
  if (type === 'arguments_delta')
    return { ...item, argumentsText: textOf(item.argumentsText) + textOf(fields.arguments) };
  if (type === 'thought_summary')
    return { ...item, summary: addContent(item.summary, objectOf(fields.content)) };
  if (item.type === 'model_output' && isContent(piece))
    return { ...item, content: addContent(item.content, piece) };
  return mergeDelta(item, item.type ? fields : delta, growsInText);
}

const growsInText = (key: string): boolean => key === 'text' || key === 'annotations';

/** Pieces of text are joined. Any other piece is content of its own. */
function addContent(before: Field, piece: JsonObject): JsonObject[] {
  const content = objectsOf(before);
  const last = content.at(-1);
  return last?.type === 'text' && piece.type === 'text'
    ? content.with(-1, mergeDelta(last, piece, growsInText))
    : [...content, piece];
}

/** Arguments that are not JSON, as when the tokens ran out, stay as their text. */
function finishItem({ argumentsText: text, ...item }: JsonObject): JsonObject {
  return text ? { ...item, arguments: parseExactly(textOf(text)) ?? text } : item;
}

export function splitStream({ steps, outputs, ...interaction }: JsonObject): JsonObject[] {
  const form = outputs ? OUTPUTS : STEPS;
  const opening = { ...omit(interaction, 'usage'), status: 'in_progress' };
  return [
    { event_type: `interaction.${form.first}`, interaction: opening },
    ...objectsOf(steps ?? outputs).flatMap((item, index): JsonObject[] => {
      const [start = item, ...deltas] = splitItem(item, form === STEPS);
      return [
        { event_type: `${form.item}.start`, index, [form.item]: start },
        ...deltas.map((delta) => ({ event_type: `${form.item}.delta`, index, delta })),
        { event_type: `${form.item}.stop`, index },
      ];
    }),
    { event_type: `interaction.${form.last}`, interaction },
  ];
}

/** The item as it opens, and then its deltas. */
function splitItem(item: JsonObject, isStep: boolean): JsonObject[] {
  const { type, id, call_id, signature, summary, content, arguments: args = {} } = item;
  if (type === 'thought')
    return [
      omit(item, 'summary', 'signature'),
      ...objectsOf(summary).map((each) => ({ type: 'thought_summary', content: each })),
      ...(signature ? [{ type: 'thought_signature', signature }] : []),
    ];
  if (!isStep) return [defined({ type }), item];
  if (type === 'model_output')
    return [omit(item, 'content'), ...objectsOf(content).flatMap(splitContent)];
  if (type !== 'function_call')
    return [defined({ type, id, call_id }), omit(item, 'id', 'call_id')];
  const text = asExactText(args);
  return [
    { ...item, arguments: {} },
    { type: 'arguments_delta', arguments: text },
  ];
}

function splitContent({ annotations, ...content }: JsonObject): JsonObject[] {
  return annotations ? [content, { type: 'text_annotation_delta', annotations }] : [content];
}

// An interaction is a list of steps, of which `model_output` and `user_input` hold content. In the
// API's earlier form, `outputs`, content stands in that list by itself.
import type { Part } from '../../../types/exchange.ts';
import type { JsonObject } from '../../../types/json.ts';
import { defined, extraOf, isBlank, objectOf, objectsOf, omit, textOf } from '../../fields.ts';
import { blocksOf } from '../../model/messages.ts';
import { argumentsValue, callFields, readArguments, toolCallPart } from '../../model/tool-call.ts';

export function isContent({ type }: JsonObject): boolean {
  return /^(?:text|image|audio|video|document)$/.test(textOf(type));
}

export function decodeStep(step: JsonObject): Part[] {
  const fields = omit(step, 'type');
  if (step.type === 'model_output') {
    const rest = omit(fields, 'content');
    const parts = blocksOf(step.content).flatMap(decodeStep);
    return isBlank(rest) ? parts : [...parts, { type: 'opaque', value: omit(step, 'content') }];
  }
  if (step.type === 'text')
    return [{ type: 'text', text: textOf(step.text), ...extraOf(omit(fields, 'text')) }];
  if (step.type === 'function_call') {
    const { id, name, arguments: args, ...rest } = fields;
    return [toolCallPart({ id, name }, readArguments(args), rest)];
  }
  const summary = step.type === 'thought' ? objectsOf(step.summary) : null;
  if (!summary?.every(({ type }) => type === 'text')) return [{ type: 'opaque', value: step }];
  const text = summary.map((each) => textOf(each.text)).join('');
  return [{ type: 'reasoning', text, ...extraOf(omit(fields, 'summary')) }];
}

export function encodeItem(part: Part): JsonObject {
  switch (part.type) {
    case 'text':
    case 'refusal':
      return { type: 'text', text: part.text, ...part.extra };
    case 'reasoning': {
      const summary = part.text ? [{ type: 'text', text: part.text }] : undefined;
      return defined({ type: 'thought', summary, ...part.extra });
    }
    case 'toolCall': {
      const { id, name } = part;
      const args = argumentsValue(part);
      return defined({ type: 'function_call', id, name, arguments: args, ...callFields(part) });
    }
    case 'toolResult':
      throw new TypeError('A reply holds no result of the agent');
    case 'opaque':
      return objectOf(part.value);
  }
}

/** Puts each run of content into one step. */
export function asSteps(items: JsonObject[]): JsonObject[] {
  const steps: JsonObject[] = [];
  for (const item of items) {
    const last = steps.at(-1);
    if (!isContent(item)) steps.push(item);
    else if (last?.type === 'model_output' && Array.isArray(last.content)) last.content.push(item);
    else steps.push({ type: 'model_output', content: [item] });
  }
  return steps;
}

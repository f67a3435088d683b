import { isObject } from '../../../base/json.ts';
import type { Message, ModelRequest, Part, Tool } from '../../../types/exchange.ts';
import type { JsonObject } from '../../../types/json.ts';
import {
  extraOf,
  type Field,
  objectsOf,
  omit,
  optionalText,
  ShapeError,
  textOf,
  unless,
  withoutNulls,
} from '../../fields.ts';
import type { ResultWriter } from '../../model/codec.ts';
import { blocksOf, outcomeText, resultContent, toolOf } from '../../model/messages.ts';
import { decodeStep, isContent } from './steps.ts';

export function decodeRequest(body: JsonObject): ModelRequest {
  const { model, system_instruction: system, input, tools, ...params } = omit(body, 'stream');
  if (
    !(model ?? params.agent) ||
    !(input ?? params.previous_interaction_id ?? params.continuation_token)
  )
    throw new ShapeError('no model or input');
  return {
    kind: 'model',
    api: 'gemini-interactions',
    model: textOf(model ?? params.agent),
    system: blocksOf(system).flatMap(decodeStep),
    tools: objectsOf(tools).map(decodeTool),
    messages: decodeInput(input),
    params: withoutNulls(params),
  };
}

interface InputItem {
  role: Message['role'];
  item: JsonObject;
  /** It is the first of a message. */
  opens?: boolean;
}

/** The input is a text, one item or a list. A turn, in the earlier form, has a role and no type. */
function itemsOf(input: Field): InputItem[] {
  return blocksOf(isObject(input) ? [input] : input).flatMap((item): InputItem[] => {
    if (item.type !== undefined && item.type !== 'user_input') {
      const role = item.type === 'function_result' ? 'tool' : 'assistant';
      return [{ role: isContent(item) ? 'user' : role, item }];
    }
    return itemsOf(item.content).map((inner, at) => ({
      ...inner,
      ...(item.role === 'model' && inner.role === 'user' && { role: 'assistant' as const }),
      opens: at === 0,
    }));
  });
}

/** A run of one party's items is one message. */
function decodeInput(input: Field): Message[] {
  const messages: Message[] = [];
  for (const { role, item, opens } of itemsOf(input)) {
    const parts = role === 'tool' ? [decodeResult(item)] : decodeStep(item);
    const last = messages.at(-1);
    if (last?.role === role && !opens) last.parts.push(...parts);
    else messages.push({ role, parts });
  }
  return messages;
}

function decodeResult(item: JsonObject): Part {
  const { call_id: id, name, result, is_error: isError, ...rest } = omit(item, 'type');
  return {
    type: 'toolResult',
    ...optionalText('id', id),
    ...optionalText('name', name),
    content: resultContent(result),
    ...(isError === true ? { isError } : {}),
    ...extraOf(rest),
  };
}

function decodeTool({ type, name, description, parameters, ...rest }: JsonObject): Tool {
  return toolOf(name ?? type, description, parameters, { type: unless('function', type), ...rest });
}

export function resultWriters({ input }: JsonObject): ResultWriter[] {
  return itemsOf(input)
    .filter(({ role }) => role === 'tool')
    .map(({ item }) => (outcome) => {
      const told = 'error' in outcome ? outcome.error : outcome.result;
      item.result = isObject(told) ? told : outcomeText({ result: told });
      item.is_error = 'error' in outcome;
    });
}

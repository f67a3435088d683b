import type { ModelRequest, Tool } from '../../../types/exchange.ts';
import type { JsonObject } from '../../../types/json.ts';
import { objectsOf, omit, ShapeError, textOf, unless, withoutNulls } from '../../fields.ts';
import type { ResultWriter, UrlFacts } from '../../model/codec.ts';
import { blocksOf, messageOf, outcomeText, toolOf } from '../../model/messages.ts';
import { decodeBlock } from './blocks.ts';

export function decodeRequest(body: JsonObject, route: UrlFacts): ModelRequest {
  const { model, system, messages, tools, ...params } = omit(body, 'stream');
  if (!Array.isArray(messages) || !(route.model ?? model))
    throw new ShapeError('no messages or model');
  return {
    kind: 'model',
    api: 'anthropic',
    model: route.model ?? textOf(model),
    system: blocksOf(system).map(decodeBlock),
    tools: objectsOf(tools).map(decodeTool),
    messages: objectsOf(messages).map(({ role, content, ...unknown }) =>
      messageOf(role, blocksOf(content).map(decodeBlock), unknown),
    ),
    params: withoutNulls(params),
  };
}

function decodeTool({ type, name, description, input_schema: schema, ...rest }: JsonObject): Tool {
  return toolOf(name ?? type, description, schema, { type: unless('custom', type), ...rest });
}

export function resultWriters({ messages }: JsonObject): ResultWriter[] {
  return objectsOf(messages)
    .flatMap(({ content }) => blocksOf(content))
    .filter(({ type }) => type === 'tool_result')
    .map((block) => (outcome) => {
      block.content = outcomeText('error' in outcome ? { result: outcome.error } : outcome);
      block.is_error = 'error' in outcome;
    });
}

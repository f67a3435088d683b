import { isObject } from '../../../base/json.ts';
import type { ModelRequest, Tool } from '../../../types/exchange.ts';
import type { JsonObject } from '../../../types/json.ts';
import {
  isBlank,
  objectOf,
  objectsOf,
  omit,
  ShapeError,
  textOf,
  withoutBlanks,
  withoutNulls,
} from '../../fields.ts';
import type { ResultWriter, UrlFacts } from '../../model/codec.ts';
import { messageOf, outcomeText, toolOf } from '../../model/messages.ts';
import { decodeBlock } from './blocks.ts';

export function decodeRequest(body: JsonObject, route: UrlFacts): ModelRequest {
  const { system, messages, toolConfig, guardrailConfig, ...params } = body;
  // A stored prompt takes its variables in place of messages.
  if (!messages && !/:prompt\//.test(textOf(route.model))) throw new ShapeError('no messages');
  const { tools: listed, ...toolSettings } = objectOf(toolConfig);
  const tools = objectsOf(listed);
  const cachePoints = tools.flatMap((tool, at) => (tool.cachePoint ? [{ ...tool, at }] : []));
  const settings = withoutBlanks({
    toolConfig: { ...toolSettings, ...(isBlank(cachePoints) ? {} : { cachePoints }) },
    guardrailConfig: omit(objectOf(guardrailConfig), 'streamProcessingMode'),
  });
  return {
    kind: 'model',
    api: 'bedrock-converse',
    model: textOf(route.model),
    system: objectsOf(system).map((block) => decodeBlock(block, false)),
    tools: tools.filter(({ cachePoint }) => !cachePoint).map(decodeTool),
    messages: objectsOf(messages).map(({ role, content, ...unknown }) => {
      const parts = objectsOf(content).map((block) => decodeBlock(block, role === 'assistant'));
      return messageOf(role, parts, unknown);
    }),
    params: { ...withoutNulls(params), ...settings },
  };
}

function decodeTool({ toolSpec, systemTool, ...unknown }: JsonObject): Tool {
  const { name, description, inputSchema, ...rest } = objectOf(toolSpec ?? systemTool);
  const extra = { ...unknown, ...rest, type: systemTool && 'systemTool' };
  return toolOf(name ?? Object.keys(unknown)[0], description, objectOf(inputSchema).json, extra);
}

export function resultWriters({ messages }: JsonObject): ResultWriter[] {
  return objectsOf(messages)
    .flatMap(({ role, content }) => (role === 'assistant' ? [] : objectsOf(content)))
    .flatMap(({ toolResult }) => (isObject(toolResult) ? [toolResult] : []))
    .map((block) => (outcome) => {
      // Only some models take a status, so none is added.
      const hasStatus = 'status' in block;
      if (hasStatus) block.status = 'error' in outcome ? 'error' : 'success';
      const told = hasStatus && 'error' in outcome ? { result: outcome.error } : outcome;
      block.content = [{ text: outcomeText(told) }];
    });
}

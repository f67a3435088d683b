import type { ModelRequest, Part, Tool } from '../../../types/exchange.ts';
import type { JsonObject } from '../../../types/json.ts';
import {
  extraOf,
  objectOf,
  objectsOf,
  omit,
  optionalText,
  ShapeError,
  textOf,
  unless,
  withoutNulls,
} from '../../fields.ts';
import type { ResultWriter, UrlFacts } from '../../model/codec.ts';
import { blocksOf, messageOf, splitSystem, toolOf } from '../../model/messages.ts';
import { readArguments, toolCallPart } from '../../model/tool-call.ts';

export function decodeRequest(body: JsonObject, route: UrlFacts): ModelRequest {
  // The SDK repeats its headers in the body, with its version and any key.
  const { prompt, tools, includeRawChunks, ...params } = omit(body, 'headers');
  if (!Array.isArray(prompt)) throw new ShapeError('no prompt');
  const history = objectsOf(prompt).map(({ role, content, ...unknown }) => {
    const parts = blocksOf(content).map((part) =>
      role === 'tool' && part.type === 'tool-result' ? decodeResult(part) : decodePart(part),
    );
    return messageOf(role, parts, unknown);
  });
  return {
    kind: 'model',
    api: 'ai-gateway',
    model: textOf(route.model),
    ...splitSystem(history),
    tools: objectsOf(tools).map(decodeTool),
    params: withoutNulls({
      ...params,
      includeRawChunks: unless(false, includeRawChunks),
      // One version of the SDK cannot read another's replies.
      specificationVersion: route.version,
    }),
  };
}

export function decodePart(part: JsonObject): Part {
  const { type, text, toolCallId: id, toolName: name, input, ...rest } = part;
  if (type === 'text' || type === 'reasoning')
    return { type, text: textOf(text), ...extraOf(rest) };
  if (type !== 'tool-call' || rest.providerExecuted === true)
    return { type: 'opaque', value: part };
  return toolCallPart({ id, name }, readArguments(input), rest);
}

function decodeResult({ toolCallId, toolName, output, ...rest }: JsonObject): Part {
  const { type, value, ...more } = objectOf(output);
  return {
    type: 'toolResult',
    ...optionalText('id', toolCallId),
    ...optionalText('name', toolName),
    // A call that was denied has a reason in place of a value.
    content: value === undefined ? objectOf(output) : value,
    ...(textOf(type).startsWith('error-') ? { isError: true } : {}),
    ...extraOf({ ...omit(rest, 'type'), output: value === undefined ? undefined : more }),
  };
}

function decodeTool({ type, name, description, inputSchema, ...rest }: JsonObject): Tool {
  return toolOf(name, description, inputSchema, { type: unless('function', type), ...rest });
}

export function resultWriters({ prompt }: JsonObject): ResultWriter[] {
  return objectsOf(prompt)
    .flatMap(({ role, content }) => (role === 'tool' ? blocksOf(content) : []))
    .filter(({ type }) => type === 'tool-result')
    .map((part) => (outcome) => {
      const value = 'error' in outcome ? outcome.error : outcome.result;
      const type = typeof value === 'string' ? 'text' : 'json';
      part.output = { type: 'error' in outcome ? `error-${type}` : type, value };
    });
}

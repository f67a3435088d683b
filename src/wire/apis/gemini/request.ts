import { isObject, mapValues } from '../../../base/json.ts';
import type { Message, ModelRequest, Tool } from '../../../types/exchange.ts';
import type { JsonObject, JsonValue } from '../../../types/json.ts';
import {
  type Field,
  isAbsent,
  isBlank,
  objectOf,
  objectsOf,
  omit,
  ShapeError,
  withoutBlanks,
  withoutNulls,
} from '../../fields.ts';
import type { ResultWriter, UrlFacts } from '../../model/codec.ts';
import { messageOf, toolOf } from '../../model/messages.ts';
import { joinParts } from './join-parts.ts';
import { decodePart } from './parts.ts';

export function decodeRequest(body: JsonObject, route: UrlFacts): ModelRequest {
  const { contents, systemInstruction, tools, generationConfig, ...params } = camelCase(body);
  if (isAbsent(contents)) throw new ShapeError('no contents');
  return {
    kind: 'model',
    api: 'gemini',
    model: route.model ?? '',
    system: listOf(objectOf(systemInstruction).parts).map(decodePart),
    tools: listOf(tools).flatMap(decodeTools),
    messages: decodeContents(listOf(contents)),
    params: withoutBlanks({
      ...params,
      generationConfig: withoutNulls(objectOf(generationConfig)),
    }),
  };
}

/** The API takes a lone object for a list of one. */
function listOf(value: Field): JsonObject[] {
  return isObject(value) ? [value] : objectsOf(value);
}

/**
 * The SDK's chats keep each chunk of a streamed reply as a message of its own. A replay is chunked
 * otherwise than the original was, so the model's messages are joined as its stream would be.
 */
function decodeContents(contents: JsonObject[]): Message[] {
  const groups: { role: Field; parts: JsonObject[]; unknown: JsonObject }[] = [];
  for (const { role, parts, ...unknown } of contents) {
    const last = groups.at(-1);
    if (role === 'model' && last?.role === 'model' && isBlank(unknown))
      last.parts.push(...listOf(parts));
    else groups.push({ role, parts: listOf(parts), unknown });
  }
  return groups.map(({ role, parts, unknown }) =>
    role === 'model'
      ? messageOf('assistant', joinParts(parts).map(withStandardBase64).map(decodePart), unknown)
      : messageOf(role ?? 'user', parts.map(decodePart), unknown),
  );
}

/** The Python SDK sends a signature's bytes back in the URL-safe alphabet. */
function withStandardBase64(part: JsonObject): JsonObject {
  if (typeof part.thoughtSignature !== 'string' || !/^[\w-]+=*$/.test(part.thoughtSignature))
    return part;
  if (part.thoughtSignature.length % 4 !== 0) return part;
  return {
    ...part,
    thoughtSignature: part.thoughtSignature.replaceAll('-', '+').replaceAll('_', '/'),
  };
}

function decodeTools(group: JsonObject): Tool[] {
  const declared = listOf(group.functionDeclarations).map(
    ({ name, description, parameters, parametersJsonSchema, ...rest }) =>
      isAbsent(parametersJsonSchema)
        ? toolOf(name, description, parameters, rest)
        : toolOf(name, description, parametersJsonSchema, {
            ...rest,
            parameters,
            jsonSchema: true,
          }),
  );
  const builtIn = Object.entries(withoutNulls(omit(group, 'functionDeclarations')));
  return [...declared, ...builtIn.map(([name, settings]) => ({ name, extra: { settings } }))];
}

/** Fields whose whole value is the user's own. */
const USER_DATA = /^(args|response|labels|default|example|partMetadata|headers|\w+JsonSchema)$/;
/** Fields of a schema whose keys are the user's own, and whose values are schemas. */
const USER_NAMES = /^(properties|\$?defs)$/;

/** The API takes every field name in snake_case too. */
function camelCase(object: JsonObject): JsonObject {
  return Object.fromEntries(
    Object.entries(object).map(([given, value]) => {
      const camel = given.replace(/(?<=[a-z\d])_([a-z])/g, (_all, letter: string) =>
        letter.toUpperCase(),
      );
      const key = Object.hasOwn(object, camel) ? given : camel;
      if (USER_DATA.test(camel)) return [key, value];
      return [
        key,
        USER_NAMES.test(camel) && isObject(value) ? mapValues(value, convert) : convert(value),
      ];
    }),
  );
}

function convert(value: JsonValue): JsonValue {
  if (Array.isArray(value)) return value.map(convert);
  return isObject(value) ? camelCase(value) : value;
}

export function resultWriters({ contents }: JsonObject): ResultWriter[] {
  return listOf(contents)
    .flatMap(({ parts }) => listOf(parts))
    .map((part) => part.functionResponse ?? part.function_response)
    .filter((result) => isObject(result))
    .map((result) => (outcome) => {
      const value = 'error' in outcome ? outcome : outcome.result;
      result.response = isObject(value) ? value : { output: value };
      delete result.parts;
    });
}

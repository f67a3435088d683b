// Tools that the provider runs count as calls, or `must_not_call_tool: web_search` could never fail.
import { isObject } from '../../base/json.ts';
import type { ModelReply, Tool } from '../../types/exchange.ts';
import type { JsonObject, JsonValue } from '../../types/json.ts';
import type { Field } from '../../wire/fields.ts';

export interface ProviderCall {
  name: string;
  args: JsonValue;
}

/** Gemini's `toolType`, and the name under which a request declares that tool. */
const GEMINI_TOOLS = new Map([
  ['GOOGLE_SEARCH_WEB', 'googleSearch'],
  ['GOOGLE_SEARCH_IMAGE', 'googleSearch'],
  ['GOOGLE_MAPS', 'googleMaps'],
  ['URL_CONTEXT', 'urlContext'],
  ['FILE_SEARCH', 'fileSearch'],
]);

/** The name that a tool's calls have: those of `web_search_preview` are `web_search`. */
export function calledName({ name, extra }: Tool): string {
  if (extra?.type === name) return name.replace(/(_use)?(_preview|(?=_20))(_[\d_]+)?$/, '');
  if (extra?.settings === undefined) return name;
  if (name === 'googleSearchRetrieval' || name === 'enterpriseWebSearch') return 'googleSearch';
  return name === 'retrieval' ? 'fileSearch' : name;
}

/** The call that an opaque part of a reply stands for, if any. */
export function providerCallIn(value: JsonValue, tools: Tool[]): ProviderCall | undefined {
  if (!isObject(value)) return undefined;
  const { type, name, input, action, arguments: args, executableCode, toolCall } = value;
  // Gemini shows its other tools as code too. With no tools at all, they are in a cache.
  if (executableCode && (tools.length === 0 || tools.some((tool) => tool.name === 'codeExecution')))
    return { name: 'codeExecution', args: executableCode };
  if (isObject(toolCall) && typeof toolCall.toolType === 'string') {
    const { toolType } = toolCall;
    return { name: GEMINI_TOOLS.get(toolType) ?? toolType, args: toolCall.args ?? {} };
  }
  // Anthropic has `server_tool_use` and `mcp_tool_use`; OpenAI has `web_search_call` and the like.
  if (typeof type !== 'string' || !/_(tool_use|call)$/.test(type)) return undefined;
  return {
    name: typeof name === 'string' ? name : type.replace(/_call$/, ''),
    args: input ?? args ?? action ?? {},
  };
}

/** The calls that Gemini and Groq tell of beside a reply, unless its parts show them too. */
export function providerCallsBeside({ extra, parts }: ModelReply, tools: Tool[]): ProviderCall[] {
  if (!extra?.candidate && !extra?.message) return [];
  const executed = listAt(extra.message, 'executed_tools').flatMap(
    ({ type, name = type, arguments: args = {} }) =>
      typeof name === 'string' ? [{ name, args }] : [],
  );
  const isShown = (name: string): boolean =>
    parts.some(
      (part) => part.type === 'opaque' && providerCallIn(part.value, tools)?.name === name,
    );
  return [...executed, ...groundingCalls(extra.candidate).filter(({ name }) => !isShown(name))];
}

function groundingCalls(candidate: Field): ProviderCall[] {
  const grounding = fieldAt(candidate, 'groundingMetadata');
  const chunks = listAt(grounding, 'groundingChunks');
  const cites = (kind: string): boolean => chunks.some((chunk) => kind in chunk);
  const urls = listAt(fieldAt(candidate, 'urlContextMetadata'), 'urlMetadata').flatMap(
    ({ retrievedUrl }) => retrievedUrl ?? [],
  );
  const queries = ['webSearchQueries', 'imageSearchQueries'].flatMap(
    (key) => fieldAt(grounding, key) ?? [],
  );
  const calls: ProviderCall[] = [];
  // Fetched pages are cited as `web` too.
  if (queries.length > 0 || (cites('web') && urls.length === 0))
    calls.push({ name: 'googleSearch', args: { queries } });
  if (urls.length > 0) calls.push({ name: 'urlContext', args: { urls } });
  if (cites('retrievedContext')) calls.push({ name: 'fileSearch', args: {} });
  if (cites('maps')) calls.push({ name: 'googleMaps', args: {} });
  return calls;
}

function fieldAt(value: Field, key: string): Field {
  return isObject(value) ? value[key] : undefined;
}

function listAt(value: Field, key: string): JsonObject[] {
  const list = fieldAt(value, key);
  return Array.isArray(list) ? list.filter((item) => isObject(item)) : [];
}

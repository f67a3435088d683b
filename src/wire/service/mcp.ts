import { asText, isObject } from '../../base/json.ts';
import type { ServiceCall } from '../../types/exchange.ts';
import type { JsonObject, JsonValue } from '../../types/json.ts';

/** A call with this method has the tool's name as its path, and the arguments as its body. */
export const TOOL_CALL = 'tools/call';
/** Ours: the client gives what the server asked for in the middle of a call. */
export const CONTINUE = 'mcp/continue';
/** The content type of what an MCP server sent, as opposed to a stand-in. */
export const MCP_ANSWER = 'application/mcp+json';

/** The path of a call over HTTP starts with a slash. */
export function isMcpCall({ path }: Pick<ServiceCall, 'path'>): boolean {
  return !path.startsWith('/');
}

/** What a tool gave back: its structured content, else its text. Null while it waits for the client. */
export function toolOutcome(reply: {
  result?: JsonValue;
  error?: JsonValue;
}): { result: JsonValue; isError?: true } | null {
  const { result, error } = reply;
  if (isObject(error)) return { result: asText(error.message ?? error), isError: true };
  if (!isObject(result) || result.resultType === 'input_required') return null;
  const { content = [], structuredContent, isError }: JsonObject = result;
  const texts = [content].flat().map((block) => (isObject(block) ? block.text : undefined));
  const text = texts.every((each) => typeof each === 'string') ? texts.join('\n') : content;
  // Python's servers put a plain value under `result`, which their text then does not show.
  const isWrapped =
    isObject(structuredContent) &&
    Object.keys(structuredContent).join() === 'result' &&
    !asText(text).includes('"result"');
  const value = isWrapped ? structuredContent.result : structuredContent;
  return { result: value ?? text, ...(isError === true && { isError }) };
}

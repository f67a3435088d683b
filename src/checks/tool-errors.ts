import { isObject } from '../base/json.ts';
import type { TraceToolCall } from '../types/trace.ts';
import { readingsOf } from './match-result.ts';

/** How a result begins when a framework hands a tool's failure to the model as text. */
const OPENINGS = [
  // LangGraph, and any exception that is printed.
  /^(?:[A-Z]\w*)?(?:Error|Exception):/,
  /^[A-Z]\w*(?:Error|Exception)\(/,
  /^Traceback \(most recent call last\)/,
  // LangGraph and LangChain, and MCP's Python servers.
  /^Error (?:executing|invoking) tool\b/,
  /^Tool (?:execution|input validation) error$/,
  // The OpenAI Agents SDK.
  /^An error occurred while (?:running the tool|parsing tool arguments)\./,
  /^Tool '[^']+' timed out after \d/,
  // MCP's JavaScript SDK.
  /^MCP error -?\d+:/,
];

/** LangChain puts this after whatever was thrown. */
const CLOSING = '\n Please fix your mistakes.';

export function isToolError({ result, isError }: TraceToolCall): boolean {
  return isError === true || readingsOf(result).some(readsAsError);
}

function readsAsError(value: unknown): boolean {
  if (typeof value === 'string') {
    const text = value.trim();
    return OPENINGS.some((opening) => opening.test(text)) || text.endsWith(CLOSING);
  }
  if (!isObject(value)) return false;
  // MCP's flag, in a result that was passed on whole.
  if (value.isError === true || value.is_error === true) return true;
  // The AI SDK, Gemini and the built-in adapters. Among other fields, `error` may well be data.
  return Boolean(value.error) && Object.keys(value).every((key) => /^(error|name)$/.test(key));
}

// The parts of one message, as OpenAI, Anthropic, Gemini, Bedrock, the AI SDK, LangChain and the
// conventions spell them.
import { isObject } from '../../base/json.ts';
import { readingsOf } from '../../checks/match-result.ts';
import { isToolError } from '../../checks/tool-errors.ts';
import type { Call, Fields, Message } from '../trace.ts';
import { decoded, fieldsOf, firstText, listOf, shallow } from '../values.ts';

const CALL = /^(?:(?:custom_)?tool[_-]?(?:call|use)|function(?:_call)?|mcp_call)$/;
const RESULT = /^(?:tool[_-](?:result|return|call_response)|(?:function|custom_tool)_call_output)$/;
const TEXT = /^(?:(?:input_|output_)?text|user-prompt)$/;
const MEDIA_TYPE = /image|audio|video|file|document|blob|^uri$|binary/;
const MEDIA_KEYS = ['inline_data', 'inlineData', 'file_data', 'fileData', 'image', 'document'];

/** A tool's own wording, as in `SQL Error:`. Too loose to fail a trial, but a person should look. */
const OWN_ERROR = /^\s*(?:[\w-]+ ){0,2}(?:error|failed)(?::| to\b)/i;

export type Part = { text: string } | { call: Call } | { result: Message } | { media: true };

export function readPart(value: unknown): Part | undefined {
  if (typeof value === 'string') return { text: value };
  const outer = fieldsOf(value);
  const part = fieldsOf(outer.message_content ?? outer);
  const type = firstText(part.type, part.part_kind);

  const result = part.toolResult ?? part.functionResponse ?? part.function_response;
  if (isObject(result) || RESULT.test(type ?? ''))
    return { result: readResult(fieldsOf(result ?? part)) };
  const isCall =
    type === undefined
      ? 'toolName' in part ||
        isObject(part.toolUse ?? part.functionCall ?? part.function_call ?? part.function)
      : CALL.test(type);
  const call = isCall && readCall(part);
  if (call) return { call };
  if (type === undefined ? MEDIA_KEYS.some((key) => part[key]) : MEDIA_TYPE.test(type))
    return { media: true };
  const text = type === undefined ? part.text : TEXT.test(type) && (part.text ?? part.content);
  return typeof text === 'string' && part.thought !== true ? { text } : undefined;
}

export function readCall(value: unknown): Call | undefined {
  const outer = fieldsOf(fieldsOf(value).tool_call ?? value);
  const call = fieldsOf(
    outer.function ?? outer.toolUse ?? outer.functionCall ?? outer.function_call ?? outer,
  );
  const name = firstText(call.name, call.toolName, call.tool_name);
  // A tool's definition has the shape of a call.
  if (name === undefined || 'parameters' in call) return undefined;
  return {
    id: idOf(call) ?? idOf(outer),
    name,
    args: shallow(decoded(call.arguments ?? call.args ?? call.input)),
  };
}

export function readResult(part: Fields): Message {
  const value = part.response ?? part.result ?? part.output ?? part.content;
  return {
    role: 'tool',
    text: '',
    callId: idOf(part),
    failed: isFlagged(part) || readsAsFailure(value),
  };
}

export function readsAsFailure(value: unknown): boolean {
  const result = decoded(value);
  // LangChain's tools give back a whole message, or a command that holds one.
  const inner = fieldsOf(fieldsOf(result).output ?? result);
  const last = fieldsOf(listOf(fieldsOf(inner.update).messages).at(-1) ?? inner);
  const message = fieldsOf(last.kwargs ?? last);
  const said = 'tool_call_id' in message ? message.content : result;
  return (
    isFlagged(message) ||
    (firstText(inner.type) ?? '').startsWith('error-') ||
    isToolError({ name: '', args: {}, result: said }) ||
    readingsOf(said).some((text) => typeof text === 'string' && OWN_ERROR.test(text))
  );
}

function isFlagged(part: Fields): boolean {
  return part.is_error === true || part.isError === true || part.status === 'error';
}

function idOf(part: Fields): string | undefined {
  return firstText(
    part.call_id,
    part.tool_call_id,
    part.toolCallId,
    part.tool_use_id,
    part.toolUseId,
    part.id,
  );
}

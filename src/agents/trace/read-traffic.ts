import { isObject } from '../../base/json.ts';
import type {
  Exchange,
  ModelReply,
  ModelRequest,
  Tool,
  ToolCallPart,
  ToolResultPart,
} from '../../types/exchange.ts';
import type { JsonValue } from '../../types/json.ts';
import type { Trace, TraceToolCall } from '../../types/trace.ts';
import { apiNamed, APIS } from '../../wire/apis/registry.ts';
import { parseKeepingDigits, withDigits } from '../../wire/exact-numbers.ts';
import type { OwnCall } from '../../wire/model/codec.ts';
import { isCutOff } from '../../wire/model/reply-text.ts';
import { argumentsText } from '../../wire/model/tool-call.ts';
import { protocolOf } from '../../wire/protocols.ts';
import { looksLikeModelCall } from './unread-calls.ts';

/** What the model calls of one turn of a conversation show. Null is unknown. */
export interface Observed extends Pick<
  Trace,
  'withPrevious' | 'unanswered' | 'unreadApi' | 'cutOff'
> {
  toolCalls: TraceToolCall[] | null;
  steps: number;
  tokens: number | null;
}

export interface Traffic {
  turns: Observed[];
  declaredTools: string[];
  toolSchemas: Map<string, JsonValue>;
}

interface AskedCall {
  call: TraceToolCall;
  withPrevious?: boolean;
  /** It counts only if the agent ran it all the same. */
  mayBeHalf?: boolean;
}

/** A tool call whose result no request has carried yet. */
interface OpenCall {
  id: string | undefined;
  call: TraceToolCall;
  /** The length of the history that led to it. */
  position: number;
}

/** The statuses of a call in the background, whose answer is fetched by other calls. */
const UNFINISHED: unknown[] = ['queued', 'in_progress'];

/** Reads a trial's calls, grouped by the conversation's turns. Null when none was to a model. */
export function readTraffic(groups: readonly (readonly Exchange[])[]): Traffic | null {
  const declaredTools = new Set<string>();
  const toolSchemas = new Map<string, JsonValue>();
  const open: OpenCall[] = [];
  const turns = groups.map((group) => {
    const observed: Omit<Observed, 'toolCalls'> = { steps: 0, tokens: 0 };
    const asked: AskedCall[] = [];
    for (const { call: request, answer } of group) {
      if (!asksModel(request)) continue;
      observed.steps += 1;
      if (request.kind === 'model') {
        for (const tool of request.tools) {
          declaredTools.add(calledName(tool));
          if (tool.schema !== undefined) toolSchemas.set(tool.name, tool.schema);
        }
        attachResults(request, open);
      }
      // A refused request used no tokens.
      if (answer.kind === 'http' && answer.status >= 300) continue;
      const reply = answer.kind === 'reply' ? answer.reply : undefined;
      const usage = reply?.usage;
      observed.tokens =
        usage && observed.tokens !== null ? observed.tokens + usage.input + usage.output : null;
      // An answer that cannot be read may hold any call.
      if (request.kind !== 'model') observed.unreadApi ??= `POST ${request.path.split('?')[0]}`;
      else if (UNFINISHED.includes(reply?.finishReason))
        observed.unreadApi ??= `${request.api === 'openai-responses' ? 'Responses' : 'Interactions'} in the background`;
      else if (reply) {
        asked.push(...readCalls(reply, request, open));
        if (isCutOff(reply.finishReason)) observed.cutOff = describeCut(reply);
      }
    }
    return { observed, asked };
  });
  if (turns.every(({ observed }) => observed.steps === 0)) return null;
  return {
    turns: turns.map(({ observed, asked }) => withCallsMade(observed, asked, open)),
    declaredTools: [...declaredTools],
    toolSchemas,
  };
}

function asksModel(call: Exchange['call']): boolean {
  if (protocolOf(call).asksModel(call)) return true;
  const { path = '', body = null } = call.kind === 'provider' ? call : {};
  return body !== null && 'json' in body && looksLikeModelCall(path, body.json);
}

/** Adds those that the agent must answer to `open`. */
function readCalls(reply: ModelReply, request: ModelRequest, open: OpenCall[]): AskedCall[] {
  const calls = providerCallsBeside(reply, request.tools).map((call): AskedCall => ({
    call: withStructuredArgs(call),
  }));
  let withPrevious = false;
  for (const part of reply.parts) {
    if (part.type === 'toolCall') {
      const call = { name: part.name, args: exactArguments(part) };
      const isAtCut = part === reply.parts.at(-1) && isCutOff(reply.finishReason);
      const isHalf = isAtCut && (part.malformed || argumentsText(part).trim() === '');
      const mayBeHalf = isAtCut && apiNamed(request.api)?.closesCutCalls;
      if (!isHalf) calls.push({ call, withPrevious, mayBeHalf });
      open.push({ id: part.id, call, position: request.messages.length });
      withPrevious = true;
    } else if (part.type === 'opaque') {
      // The provider runs its own tools one after the other, within a reply.
      const call = providerCallIn(part.value, request.tools);
      if (call) calls.push({ call: withStructuredArgs(call) });
    }
  }
  return calls;
}

function withCallsMade(
  observed: Omit<Observed, 'toolCalls'>,
  asked: AskedCall[],
  open: OpenCall[],
): Observed {
  if (observed.unreadApi !== undefined) return { ...observed, toolCalls: null };
  const made = asked.filter(({ call, mayBeHalf }) => !mayBeHalf || call.result !== undefined);
  const withPrevious = made.map((call) => call.withPrevious === true);
  const unanswered = made.map(({ call }) => open.some((other) => other.call === call));
  return {
    ...observed,
    toolCalls: made.map(({ call }) => call),
    ...(withPrevious.includes(true) && { withPrevious }),
    ...(unanswered.includes(true) && { unanswered }),
  };
}

function describeCut({ parts, finishReason }: ModelReply): string {
  const last = parts.at(-1);
  const cut = `a reply of the model was cut off (${finishReason})`;
  return last?.type === 'toolCall'
    ? `${cut} at a call to ${last.name}. Half a call does not count as made.`
    : `${cut}, and was checked as it stands.`;
}

function exactArguments(part: ToolCallPart): JsonValue {
  const text = part.extra?.argsText;
  return (typeof text === 'string' ? parseKeepingDigits(text) : undefined) ?? part.args;
}

function withStructuredArgs({ name, args }: { name: string; args: JsonValue }): TraceToolCall {
  return { name, args: structured(args) };
}

function attachResults({ messages }: ModelRequest, open: OpenCall[]): void {
  if (open.length === 0) return;
  const answer = (result: ToolResultPart, fits: (call: OpenCall) => boolean): boolean => {
    const at = open.findIndex(fits);
    const [answered] = at < 0 ? [] : open.splice(at, 1);
    if (answered) answered.call.result = structured(withDigits(unwrapped(result)));
    if (answered && result.isError) answered.call.isError = true;
    return at >= 0;
  };
  const lastReply = messages.findLastIndex(({ role }) => role === 'assistant');
  const asked = messages[lastReply]?.parts.filter((part) => part.type === 'toolCall') ?? [];

  for (const [at, { parts }] of messages.entries()) {
    const isLatest = at > lastReply;
    for (const result of parts.filter((part) => part.type === 'toolResult')) {
      // Ids such as `call_0` come again in each step, so an older result cannot be the one.
      const hasId = ({ id, position }: OpenCall): boolean =>
        id !== undefined && id === result.id && (isLatest || at >= position);
      if (answer(result, hasId) || !isLatest) continue;
      const name = result.name ?? asked.find(({ id }) => id === result.id)?.name;
      // LiteLLM sends Ollama neither the calls nor their names, so only the order tells.
      const isNext = ({ position }: OpenCall): boolean =>
        position === open.at(-1)?.position && position === lastReply;
      answer(result, (name ?? result.id) === undefined ? isNext : ({ call }) => call.name === name);
    }
  }
}

/** Gemini takes only an object, so the Vercel AI SDK sends each result as `{name, content}`. */
function unwrapped({ name, content }: ToolResultPart): JsonValue {
  if (!isObject(content) || name === undefined || content.name !== name) return content;
  return Object.keys(content).length === 2 && content.content !== undefined
    ? content.content
    : content;
}

/** Most APIs carry an object as JSON text. */
function structured(value: JsonValue): JsonValue {
  return typeof value === 'string' && /^\s*[[{]/.test(value)
    ? (parseKeepingDigits(value) ?? value)
    : value;
}

// Tools that the provider runs count as calls, or `must_not_call_tool: web_search` could never fail.

/** Every API's, since a proxy may pass one provider's shapes on through another's API. */
const WAYS = APIS.flatMap(({ ownTools }) => ownTools ?? []);

/** The name that a tool's calls have: those of `web_search_preview` are `web_search`. */
function calledName(tool: Tool): string {
  const { name, extra } = tool;
  if (extra?.type === name) return name.replace(/(_use)?(_preview|(?=_20))(_[\d_]+)?$/, '');
  return WAYS.flatMap((way) => way.nameOfCalls?.(tool) ?? [])[0] ?? name;
}

/** The call that an unread part of a reply stands for, if any. */
function providerCallIn(value: JsonValue, tools: Tool[]): OwnCall | undefined {
  if (!isObject(value)) return undefined;
  const [call] = WAYS.flatMap((way) => way.callIn?.(value, tools) ?? []);
  const { type, name, input, action, arguments: args } = value;
  // The usual way is a type such as `server_tool_use` or `web_search_call`.
  if (call || typeof type !== 'string' || !/_(tool_use|call)$/.test(type)) return call;
  return {
    name: typeof name === 'string' ? name : type.replace(/_call$/, ''),
    args: input ?? args ?? action ?? {},
  };
}

/** The calls that are told of beside a reply's parts. */
function providerCallsBeside({ extra, parts }: ModelReply, tools: Tool[]): OwnCall[] {
  const isShown = (name: string): boolean =>
    parts.some((part) => 'value' in part && providerCallIn(part.value, tools)?.name === name);
  return extra ? WAYS.flatMap((way) => way.callsBeside?.(extra, isShown) ?? []) : [];
}

import { isObject, parseJson } from '../../base/json.ts';
import type {
  Exchange,
  ModelReply,
  ModelRequest,
  Tool,
  ToolResultPart,
} from '../../types/exchange.ts';
import type { JsonValue } from '../../types/json.ts';
import type { TraceToolCall } from '../../types/trace.ts';
import { APIS } from '../../wire/apis/registry.ts';
import type { OwnCall } from '../../wire/model/codec.ts';
import { protocolOf } from '../../wire/protocols.ts';

/** What the model calls of one turn of a conversation show. Null is unknown. */
export interface Observed {
  toolCalls: TraceToolCall[] | null;
  steps: number;
  tokens: number | null;
}

export interface Traffic {
  turns: Observed[];
  declaredTools: string[];
}

/** A tool call whose result no request has carried yet. */
interface OpenCall {
  id: string | undefined;
  call: TraceToolCall;
  /** The length of the history that led to it. */
  position: number;
}

/** The statuses of a Responses call in the background, whose answer is fetched by other calls. */
const UNFINISHED: unknown[] = ['queued', 'in_progress'];

/** Reads a trial's calls, grouped by the conversation's turns. Null when none was to a model. */
export function readTraffic(groups: readonly (readonly Exchange[])[]): Traffic | null {
  const declaredTools = new Set<string>();
  const open: OpenCall[] = [];
  const turns = groups.map((group) => {
    const observed: Observed = { toolCalls: [], steps: 0, tokens: 0 };
    for (const { call: request, answer } of group) {
      if (!protocolOf(request).asksModel(request)) continue;
      observed.steps += 1;
      if (request.kind === 'model') {
        for (const tool of request.tools) declaredTools.add(calledName(tool));
        attachResults(request, open);
      }
      // A refused request used no tokens.
      if (answer.kind === 'http' && answer.status >= 300) continue;
      const reply = answer.kind === 'reply' ? answer.reply : undefined;
      const usage = reply?.usage;
      observed.tokens =
        usage && observed.tokens !== null ? observed.tokens + usage.input + usage.output : null;
      // An answer that cannot be read may hold any call.
      if (request.kind !== 'model' || UNFINISHED.includes(reply?.finishReason))
        observed.toolCalls = null;
      else if (reply) observed.toolCalls?.push(...readCalls(reply, request, open));
    }
    return observed;
  });
  return turns.some(({ steps }) => steps > 0) ? { turns, declaredTools: [...declaredTools] } : null;
}

/** Adds those that the agent must answer to `open`. */
function readCalls(reply: ModelReply, request: ModelRequest, open: OpenCall[]): TraceToolCall[] {
  const calls = providerCallsBeside(reply, request.tools).map(withStructuredArgs);
  for (const part of reply.parts) {
    if (part.type === 'toolCall') {
      const call = { name: part.name, args: part.args };
      calls.push(call);
      open.push({ id: part.id, call, position: request.messages.length });
    } else if (part.type === 'opaque') {
      const call = providerCallIn(part.value, request.tools);
      if (call) calls.push(withStructuredArgs(call));
    }
  }
  return calls;
}

function withStructuredArgs({ name, args }: { name: string; args: JsonValue }): TraceToolCall {
  return { name, args: structured(args) };
}

function attachResults({ messages }: ModelRequest, open: OpenCall[]): void {
  if (open.length === 0) return;
  const answer = (result: ToolResultPart, fits: (call: OpenCall) => boolean): boolean => {
    const at = open.findIndex(fits);
    const [answered] = at < 0 ? [] : open.splice(at, 1);
    if (answered) answered.call.result = structured(unwrapped(result));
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
      answer(result, ({ call }) => call.name === name);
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
  return typeof value === 'string' && /^\s*[[{]/.test(value) ? (parseJson(value) ?? value) : value;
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

import { valueOf } from '../agents/tool-results.ts';
import { lookUp } from '../base/collections.ts';
import { InfrastructureError } from '../base/errors.ts';
import { isObject } from '../base/json.ts';
import type { GatewayCall } from '../gateway/http/live-call.ts';
import { jsonOf, withJson } from '../gateway/http/read-request.ts';
import type { History, Stage } from '../gateway/stages/stage.ts';
import type { Exchange, ModelRequest, ToolCallPart, ToolResultPart } from '../types/exchange.ts';
import type { ToolOutcome } from '../types/injection.ts';
import type { TraceToolCall } from '../types/trace.ts';
import { apiNamed } from '../wire/apis/registry.ts';
import { withDigits } from '../wire/exact-numbers.ts';
import { readCall } from '../wire/protocols.ts';
import type { Injections } from './injections.ts';

/** A tool's result in a request. */
interface Sent {
  part: ToolResultPart;
  tool: string | undefined;
  /** No reply of the model comes after it. */
  isLatest: boolean;
}

/** Replaces tools' results on their way to the model. */
export class ToolResults {
  readonly #injections: Injections;
  /** Each request repeats the earlier results, which must stay as they were. Null is untouched. */
  readonly #decided = new Map<string, ToolOutcome | null>();
  /** By tool, what became of each of its results in turn. */
  readonly #given = new Map<string, (ToolOutcome | null)[]>();

  constructor(injections: Injections) {
    this.#injections = injections;
  }

  stage(history: History): Stage {
    return async (call, next) => {
      const request = call.wire.call;
      if (request.kind !== 'model') return next(call);
      let asked = callsIn(history.now());
      let sent = resultsIn(request, asked);
      // With `previous_response_id`, only the last reply names the tool, and it may still be being read.
      if (sent.some(({ tool }) => tool === undefined)) {
        asked = callsIn(await history.settled());
        sent = resultsIn(request, asked);
      }
      const outcomes = this.#decide(sent, asked);
      return next(outcomes.some(Boolean) ? withOutcomes(call, request, outcomes) : call);
    };
  }

  /** For the mock agent, whose script has no model to send a result to. */
  fireFor(calls: readonly TraceToolCall[]): void {
    for (const { name } of calls) this.#fire(name);
  }

  /** An agent that reports its own calls knows only the real results. */
  showIn(calls: readonly TraceToolCall[]): void {
    for (const [tool, outcomes] of this.#given) {
      const all = calls.filter(({ name }) => name === tool);
      const answered = all.filter(({ result }) => result !== undefined);
      for (const [at, call] of (answered.length < outcomes.length ? all : answered).entries()) {
        const outcome = outcomes[at];
        if (!outcome) continue;
        call.result = withDigits(valueOf(outcome));
        call.isError = 'error' in outcome || undefined;
      }
    }
  }

  #decide(sent: readonly Sent[], asked: readonly ToolCallPart[]): (ToolOutcome | null)[] {
    const seen = new Map<string, number>();
    return sent.map(({ part, tool, isLatest }) => {
      if (tool === undefined) return null;
      // Gemini gives calls no ids, and some providers say `call_0` in every step.
      const id = `${tool} ${part.id}`;
      seen.set(id, (seen.get(id) ?? 0) + 1);
      const key = `${id} ${seen.get(id)}`;
      // So if the agent has dropped its history, a known key may be a new call's.
      const isAwaited =
        asked.filter(({ name }) => name === tool).length > (this.#given.get(tool)?.length ?? 0);
      const isReused = asked.filter((call) => `${call.name} ${call.id}` === id).length > 1;
      if (!this.#decided.has(key) || (isLatest && isAwaited && isReused))
        this.#decided.set(key, this.#fire(tool));
      return this.#decided.get(key) ?? null;
    });
  }

  #fire(name: string): ToolOutcome | null {
    const outcome = this.#injections.take('tool', ({ tool }) => tool === name)?.outcome ?? null;
    lookUp(this.#given, name, () => []).push(outcome);
    return outcome;
  }
}

function callsIn(exchanges: readonly Exchange[]): ToolCallPart[] {
  return exchanges
    .flatMap(({ answer }) => (answer.kind === 'reply' ? answer.reply.parts : []))
    .filter((part) => part.type === 'toolCall');
}

function resultsIn({ messages }: ModelRequest, asked: readonly ToolCallPart[]): Sent[] {
  const tools = new Map(asked.map(({ id, name }) => [id, name]));
  const lastReply = messages.findLastIndex(({ role }) => role === 'assistant');
  return messages.flatMap(({ parts }, at) =>
    parts.flatMap((part) => {
      if (part.type === 'toolCall') tools.set(part.id, part.name);
      if (part.type !== 'toolResult') return [];
      return { part, tool: part.name ?? tools.get(part.id), isLatest: at > lastReply };
    }),
  );
}

/** The call as it would be had the agent sent these results, for the provider and for matching. */
function withOutcomes(
  { request: held, wire }: GatewayCall,
  read: ModelRequest,
  outcomes: readonly (ToolOutcome | null)[],
): GatewayCall {
  const json = jsonOf(held);
  const codec = apiNamed(read.api);
  if (!isObject(json) || !codec) {
    throw new InfrastructureError(
      "a tool's result can only be injected into a request in UTF-8 JSON.",
    );
  }
  for (const [at, replace] of codec.resultWriters(json).entries()) {
    const outcome = outcomes[at];
    if (outcome) replace(outcome);
  }
  const request = withJson(held, json);
  const { call } = readCall(request);
  if (call.kind !== 'model') return { request, wire };
  // Over the new call, so that no older form of it holds the real results.
  return { request, wire: { ...wire, call: { ...read, ...call, address: read.address } } };
}

import { withMasks } from '../../redaction/placeholders.ts';
import type { Call, Exchange } from '../../types/exchange.ts';
import { PLACE_MARK } from '../redaction/apply-rules.ts';
import { defaultFingerprint } from '../semantic/fingerprint.ts';
import { fromSemanticRequest, fromSemanticResponse } from '../semantic/from-semantic.ts';
import { toSemanticAnswer, toSemanticRequest } from '../semantic/to-semantic.ts';
import type { SemanticEvent, SemanticRequest, SemanticResponse } from '../semantic/types.ts';
import type { RecordedTurn } from '../types.ts';

/** What a library cassette stores beside an exchange. */
export interface Notes {
  /** A custom one. The default is worked out from the request. */
  fingerprint?: string;
  costUsd?: number;
  /** The client gave a stream, though the request does not say so. */
  streamed?: true;
  /** Under strict matching, a short hash of the request's email addresses and phone numbers. */
  personalData?: string;
}

export interface NotedExchange extends Notes {
  /** Named so in users' stores. */
  turn: Exchange;
}

export function exchangeOf(recorded: RecordedTurn): NotedExchange {
  if (recorded.exchange) return withKind(recorded.exchange as NotedExchange);
  const call = fromSemanticRequest(recorded.request);
  const answer = { kind: 'reply' as const, reply: fromSemanticResponse(recorded.response) };
  return { turn: { call, answer, startMs: 0, latencyMs: 0 }, fingerprint: recorded.fingerprint };
}

/** A user's store may hold calls that have no `kind`, where `api: 'opaque'` marks another endpoint. */
function withKind(noted: NotedExchange): NotedExchange {
  if (Object.hasOwn(noted.turn.call, 'kind')) return noted;
  const { api, ...rest } = noted.turn.call as { api: string };
  const call = api === 'opaque' ? { kind: 'provider', ...rest } : { kind: 'model', api, ...rest };
  return { ...noted, turn: { ...noted.turn, call: call as Call } };
}

/** The views are made when read: each holds the whole history, and a replay needs none. */
export function viewOf(exchange: NotedExchange, index: number): RecordedTurn {
  const { call, answer } = exchange.turn;
  let request: SemanticRequest | undefined;
  return {
    index,
    get fingerprint() {
      return exchange.fingerprint ?? defaultFingerprint(this.request);
    },
    get request() {
      return (request ??= unnumbered(toSemanticRequest(call)));
    },
    get events() {
      return eventsOf(this.request, this.response);
    },
    get response() {
      return withCost(unnumbered(toSemanticAnswer(answer, call)), exchange.costUsd);
    },
    exchange,
  };
}

export function withCost(response: SemanticResponse, costUsd?: number): SemanticResponse {
  if (costUsd === undefined) return response;
  const usage = response.usage ?? { inputTokens: 0, outputTokens: 0, totalTokens: 0 };
  return { ...response, usage: { ...usage, costUsd } };
}

function unnumbered<T>(view: T): T {
  return JSON.parse(withMasks(JSON.stringify(view)).replace(new RegExp(PLACE_MARK, 'g'), '')) as T;
}

function eventsOf({ messages }: SemanticRequest, response: SemanticResponse): SemanticEvent[] {
  const { content, toolCalls } = response;
  return [
    { type: 'messages.sent', messages },
    ...messages
      .filter(({ role }) => role === 'tool')
      .map((message) => ({ type: 'tool.result.returned' as const, message })),
    ...toolCalls.map((call) => ({ type: 'tool.call.proposed' as const, call })),
    ...(content.length > 0 ? [{ type: 'output.final' as const, content }] : []),
  ];
}

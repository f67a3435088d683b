// How MCP's messages are put as a service's calls and answers.
import type { ServiceCall } from '../../types/exchange.ts';
import type { JsonObject, JsonValue } from '../../types/json.ts';
import type { ServiceRequest } from '../../types/service.ts';
import { asExactText, withDigits } from '../../wire/exact-numbers.ts';
import { CONTINUE, MCP_ANSWER, TOOL_CALL, toolOutcome } from '../../wire/service/mcp.ts';
import type { ServiceAnswer } from '../ask.ts';
import { fieldsOf, type Message } from './messages.ts';

/** What a server sent for one call, with no ids. It ends in a result, an error or a request. */
export type Reply = {
  notifications?: Message[];
  result?: JsonValue;
  error?: JsonValue;
  /** What the server asks the client, such as a sampling, before it goes on. */
  request?: Message;
  /** The answer to `initialize` opened a session over HTTP. */
  session?: true;
};

/** They depend on no write, and a client may keep their answers from one trial to the next. */
const OPENINGS = ['initialize', 'server/discover', 'logging/setLevel'];
const READS = /\/(list|read|get|complete|result|subscribe|unsubscribe)$/;

export interface Known {
  /** As the server listed them, by name. */
  tools: Map<string, JsonObject>;
  /** The listings that may by now differ from those at the start, such as `tools/list`. */
  changed: Set<string>;
}

/** Present from revision 2026-07-28 on, which has no handshake. */
export function versionOf({ params }: Message): string | undefined {
  const version = fieldsOf(params?.['_meta'])['io.modelcontextprotocol/protocolVersion'];
  return typeof version === 'string' ? version : undefined;
}

export function progressTokenOf({ params }: Message): JsonValue | undefined {
  return fieldsOf(params?.['_meta']).progressToken;
}

/** `response` is the client's, to a request that the server made in the middle of this one. */
export function readCall(
  request: Message,
  known: Known,
  response?: Message,
): Omit<ServiceCall, 'service'> {
  const { method = '' } = request;
  const { _meta, clientInfo: _client, requestState, name, ...params } = request.params ?? {};
  const path = typeof name === 'string' ? name : '';
  const version = versionOf(request);
  const call = {
    kind: 'service' as const,
    method,
    path,
    ...(version && { headers: { 'mcp-protocol-version': version } }),
    effect: effectOf(method, known.tools.get(path), known.changed),
    batch: 0,
  };
  if (response || requestState !== undefined || params.inputResponses !== undefined) {
    const given = response && { response: response.result ?? { error: response.error ?? null } };
    return { ...call, method: CONTINUE, body: { json: { method, ...params, ...given } } };
  }
  if (method !== TOOL_CALL) return { ...call, body: { json: params } };
  // A call that is run as a task gets another kind of answer.
  const query = params.task === undefined ? {} : { query: { task: 'true' } };
  return { ...call, ...query, body: { json: params.arguments ?? {} } };
}

function effectOf(
  method: string,
  tool: JsonObject | undefined,
  changed: Set<string>,
): ServiceCall['effect'] {
  if (method === TOOL_CALL) {
    return fieldsOf(tool?.annotations).readOnlyHint === true ? 'read' : 'write';
  }
  if (OPENINGS.includes(method)) return 'token';
  if (/^(tools|prompts|resources).*\/list$/.test(method) && !changed.has(method)) return 'token';
  return READS.test(method) ? 'read' : 'write';
}

export function toAnswer(reply: Reply, status = 200): ServiceAnswer {
  return { kind: 'http', status, contentType: MCP_ANSWER, body: { json: reply } };
}

/** A stand-in or an injected failure is given as for HTTP, and becomes the tool's result. */
export function toReply({ status, contentType, body }: ServiceAnswer, tool?: JsonObject): Reply {
  const value = 'json' in body ? body.json : 'text' in body ? body.text : '';
  if (contentType === MCP_ANSWER) return fieldsOf(value);
  const flag: JsonObject = status >= 400 ? { isError: true } : {};
  const { content } = fieldsOf(value);
  if (Array.isArray(content) && content.every((block) => 'type' in fieldsOf(block))) {
    return { result: { ...fieldsOf(value), ...flag } };
  }
  const text = asExactText(value);
  const result: JsonObject = { content: [{ type: 'text', text }], ...flag };
  // Clients insist on it where there is a schema. Python's servers wrap a plain value in `result`.
  const wraps = Object.keys(fieldsOf(fieldsOf(tool?.outputSchema).properties)).join() === 'result';
  if (tool?.outputSchema && status < 400) {
    result.structuredContent = wraps && !('result' in fieldsOf(value)) ? { result: value } : value;
  }
  return { result };
}

/** Gives the trial's request for a tool what that tool gave back, for the assertions. */
export function noteToolResult(
  requests: readonly ServiceRequest[],
  request: ServiceRequest,
  answer: ServiceAnswer,
): void {
  const isStart = (each: ServiceRequest): boolean =>
    each.method === TOOL_CALL &&
    each.service === request.service &&
    each.path === request.path &&
    !each.tool;
  const start = request.method === CONTINUE ? requests.find(isStart) : request;
  const outcome = toolOutcome(toReply(answer));
  if (outcome && start?.method === TOOL_CALL)
    start.tool = { ...outcome, result: withDigits(outcome.result) };
}

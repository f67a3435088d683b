// Bedrock has its own Converse API, and InvokeModel, which carries each model family's own bodies.
import { isObject } from '../../../base/json.ts';
import type { ModelReply } from '../../../types/exchange.ts';
import type { JsonObject } from '../../../types/json.ts';
import { defined, ShapeError } from '../../fields.ts';
import type { ParsedStream } from '../../http/event-stream.ts';
import type { Framing, Route } from '../../model/codec.ts';
import { plainModel } from '../../model/identity.ts';
import { billedUsage, count } from '../../model/usage.ts';
import type { GivenAnswer } from '../../protocol.ts';
import { chunkIn, writeChunks } from './chunks.ts';
import { readFrames, writeFrames } from './frames.ts';

/** Bedrock adds this to the last chunk of any model's stream. */
const METRICS = 'amazon-bedrock-invocationMetrics';

const EXCEPTIONS: Partial<Record<number, string>> = {
  401: 'UnrecognizedClientException',
  403: 'AccessDeniedException',
  404: 'ResourceNotFoundException',
  408: 'ModelTimeoutException',
  424: 'ModelErrorException',
  429: 'ThrottlingException',
  503: 'ServiceUnavailableException',
};

function exceptionOf(status: number): string {
  return EXCEPTIONS[status] ?? (status < 500 ? 'ValidationException' : 'InternalServerException');
}

export function errorBody(message: string, status = 400): JsonObject {
  return { __type: exceptionOf(status), message };
}

const CONVERSE: Framing = {
  contentType: 'application/vnd.amazon.eventstream',
  read: readFrames,
  write: writeFrames,
  errorBody,
  // The SDKs choose the class of an error by this header.
  headers: (answer): Record<string, string> =>
    answer.kind === 'http' && answer.status >= 400
      ? { 'x-amzn-errortype': exceptionOf(answer.status) }
      : {},
};

const INVOKE: Framing = {
  ...CONVERSE,
  read: readChunks,
  write: writeWithMetrics,
  headers: invokeHeaders,
};

export function converseRoute(pathname: string): Route | null {
  return routeOf(/\/model\/([^/]+)\/converse(-stream)?$/.exec(pathname), CONVERSE);
}

/** Null unless the model's id is of this family. A profile's id tells none, but its body may. */
export function invokeRoute(pathname: string, family: RegExp, byBody = false): Route | null {
  const match = /\/model\/([^/]+)\/invoke(-with-response-stream)?$/.exec(pathname);
  return byBody || family.test(match?.[1] ?? '') ? routeOf(match, INVOKE) : null;
}

function routeOf(match: RegExpExecArray | null, framing: Framing): Route | null {
  if (!match) return null;
  const [, model = '', stream] = match;
  return { model: plainModel(model), streamed: stream !== undefined, framing };
}

function readChunks(body: Uint8Array): ParsedStream | null {
  const stream = readFrames(body);
  return stream && { ...stream, events: stream.events.flatMap(readChunk) };
}

function readChunk(frame: JsonObject): JsonObject[] {
  if (!frame.chunk) return [frame];
  const chunk = chunkIn(frame);
  if (typeof chunk === 'string' && chunk.trim() === '[DONE]') return [];
  if (!isObject(chunk)) throw new ShapeError('a chunk is not JSON');
  const { [METRICS]: metrics, ...event } = chunk;
  if (!isObject(metrics) || !event.choices || event.usage) return [event];
  // A stream of Chat Completions has no counts of its own unless they were asked for.
  const [input, output] = [count(metrics.inputTokenCount), count(metrics.outputTokenCount)];
  return [{ ...event, usage: { prompt_tokens: input, completion_tokens: output } }];
}

function writeWithMetrics(events: JsonObject[], reply: ModelReply): Uint8Array {
  const last = defined({ ...events.at(-1), [METRICS]: metricsOf(reply) });
  return writeChunks(events.with(-1, last));
}

function metricsOf(reply: ModelReply): JsonObject | undefined {
  const usage = billedUsage(reply);
  if (!usage) return undefined;
  const { input, output, cacheRead, cacheWrite } = usage;
  return defined({
    inputTokenCount: input - count(cacheRead) - count(cacheWrite),
    outputTokenCount: output,
    cacheReadInputTokenCount: cacheRead,
    cacheWriteInputTokenCount: cacheWrite,
    invocationLatency: 0,
    firstByteLatency: 0,
  });
}

/** LangChain and LiteLLM take the counts of an unstreamed reply from these. */
function invokeHeaders(answer: GivenAnswer): Record<string, string> {
  const metrics = answer.kind === 'reply' && metricsOf(answer.reply);
  if (!metrics) return CONVERSE.headers?.(answer) ?? {};
  return Object.fromEntries(
    Object.entries(metrics).map(([name, value]) => [
      `x-amzn-bedrock-${name.replace(/[A-Z]/g, '-$&').toLowerCase()}`,
      String(count(value)),
    ]),
  );
}

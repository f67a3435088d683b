import { fetchFailureOf, InfrastructureError } from '../../base/errors.ts';
import { asText, mapLeaves, parseJson } from '../../base/json.ts';
import { TRIAL_HEADER } from '../../gateway/http/forward-headers.ts';
import { readUpTo } from '../../gateway/http/read-body.ts';
import type { JsonValue } from '../../types/json.ts';
import type { HistoryMessage } from '../../types/trace.ts';
import type { Trial } from '../agent.ts';
import type { HttpConfig } from '../config-schemas.ts';
import { MAX_OUTPUT_BYTES, OUTPUT_TOO_LARGE, type ReportedTrace } from '../trace/reported-trace.ts';
import { doubtfulReply, isSignInOrErrorPage } from './not-an-answer.ts';
import { postFollowing } from './post-following.ts';
import { readReply, readStreamedReply } from './read-reply.ts';

/** The settings of a request, with their variables expanded. */
export interface Target extends Pick<
  HttpConfig,
  'url' | 'body' | 'output' | 'trace' | 'stream' | 'event'
> {
  headers: Record<string, string>;
  warn: (message: string) => void;
}

const EVENT_STREAM = 'text/event-stream';
const DEFAULT_BODY = { input: '{{input}}', session: '{{session}}', history: '{{history}}' };

/** The request did not get as far as the agent. */
const INFRASTRUCTURE_STATUSES = [401, 403, 404, 405, 407, 429, 502, 503, 504, 511];

/** A service that is sent no history would be tested on another conversation than the contract's. */
export function checkHistoryIsSent({ url, headers, body }: Target, { messages }: Trial): void {
  if (
    !messages ||
    /\{\{\s*history\s*\}\}/.test(JSON.stringify([url, headers, body ?? DEFAULT_BODY]))
  )
    return;
  throw new InfrastructureError(
    "the contract's messages would not reach the service. Put {{history}} into agentConfig.body.",
  );
}

export async function postTurn(
  target: Target,
  values: TurnValues,
  signal: AbortSignal,
): Promise<ReportedTrace> {
  const { body, contentType } = fillBody(target.body ?? DEFAULT_BODY, values);
  const headers = new Headers({ 'content-type': contentType, [TRIAL_HEADER]: values.session });
  if (target.stream) headers.set('accept', EVENT_STREAM);
  for (const [name, text] of Object.entries(target.headers)) {
    headers.set(name, fillText(text, values));
  }
  const url = new URL(fillText(target.url, values, encodeURIComponent));
  const name = `the service at ${url.origin}`;

  let status = 0;
  let type = '';
  let text: string | null;
  try {
    const response = await postFollowing(url, { headers, body, signal });
    status = response.status;
    type = response.headers.get('content-type') ?? '';
    const bytes = await readUpTo(MAX_OUTPUT_BYTES, response);
    text = bytes && new TextDecoder().decode(bytes);
  } catch (cause) {
    if (cause instanceof InfrastructureError) throw cause;
    const why = fetchFailureOf(cause);
    // A server that has begun its stream has no status left with which to report a crash.
    if (target.stream && status === 200)
      return { error: `the service's stream broke off (${why})` };
    throw new InfrastructureError(`${name} gave no answer (${why}). Is it running?`, { cause });
  }
  if (INFRASTRUCTURE_STATUSES.includes(status)) {
    throw new InfrastructureError(
      `${name} answered with status ${status}. Check that it is up, and agentConfig's url and headers.`,
    );
  }
  if (text === null) return { error: OUTPUT_TOO_LARGE };
  if (status >= 300) return { output: text, error: `the service answered with status ${status}` };
  if (isSignInOrErrorPage(text, type)) {
    throw new InfrastructureError(
      `${name} answered with a sign-in or error page. Check agentConfig's url and headers. If the page is the agent's answer, send it as text/plain.`,
    );
  }
  if (target.stream) return readStreamedReply(text, target);
  if (type.includes(EVENT_STREAM)) {
    target.warn(
      `${name} answered with an event stream, where a banned word may lie across two events. Set agentConfig.stream: sse.`,
    );
  }
  const doubt = target.output === undefined && target.trace === undefined && doubtfulReply(text);
  if (doubt) {
    target.warn(
      `${name} answered with ${doubt}, which was checked as the agent's answer. Check agentConfig.url, or have it reply with JSON and name the answer in agentConfig.output.`,
    );
  }
  return readReply(text, target);
}

interface TurnValues {
  input: string;
  session: string;
  history: HistoryMessage[];
}

const SLOT = /\{\{\s*(input|session|history)\s*\}\}/g;

function fillText(text: string, values: TurnValues, escape = (it: string): string => it): string {
  return text.replace(SLOT, (_slot, name: keyof TurnValues) =>
    escape(name === 'history' ? JSON.stringify(values.history) : values[name]),
  );
}

/** A template that is JSON, even JSON written as text, is filled so that it stays JSON. */
function fillBody(template: JsonValue, values: TurnValues): { body: string; contentType: string } {
  const json = typeof template === 'string' ? parseJson(template) : template;
  if (json === undefined) {
    return { body: fillText(asText(template), values), contentType: 'text/plain; charset=utf-8' };
  }
  const filled = mapLeaves(json, (leaf) => {
    if (typeof leaf !== 'string') return leaf;
    if (!/^\{\{\s*history\s*\}\}$/.test(leaf)) return fillText(leaf, values);
    return values.history.map((message) => ({ ...message }));
  });
  return { body: JSON.stringify(filled), contentType: 'application/json' };
}

import { isObject, parseJson } from '../../base/json.ts';
import type { JsonValue } from '../../types/json.ts';
import { type Field, isBlank } from '../fields.ts';
import { isAgentsError, type ProviderError } from './agent-errors.ts';

/** A response that says nothing about the agent, and so is never recorded. */
export interface ProviderFault {
  /** `rejected`: trying again cannot help, though other calls may work, as with an unknown model. */
  kind: 'key' | 'quota' | 'rate-limit' | 'outage' | 'cut' | 'rejected';
  message: string;
  /** When the body says. */
  retryAfterMs?: number;
  /** A refusal that may be the agent's doing after all. */
  unclear?: true;
}

type Kind = ProviderFault['kind'];

const QUOTE_LENGTH = 240;
const CODE_KEY = /^(code|type|status|reason|error_code|status_code|quotaId|retryDelay)$/;

const SUMMARIES: Record<Kind, string> = {
  key: 'The provider rejected the key',
  quota: "The provider's quota or credit is spent",
  'rate-limit': "The provider's rate limit was reached",
  outage: 'The provider failed',
  cut: "The provider's response was cut short",
  rejected: 'The provider would not serve the call; check the model and the base URL',
};

const NEEDS_RESPONSES = /tools .*not supported .*use \/v1\/responses/i;
const NOT_KNOWN = "The provider refused the call, for a reason not known to be the agent's";

// Providers disagree on statuses, so these are tried first, in order. They are narrow because an
// error may quote the request, and because rate limits also speak of quotas and billing.
const SIGNS: { kind: Kind; codes?: RegExp; message?: RegExp }[] = [
  // DashScope gives its limit on tokens a minute the code of a spent quota.
  { kind: 'rate-limit', message: /^(?!free ).*error-code#token-limit/is },
  {
    kind: 'quota',
    codes:
      /insufficient_(quota|balance)|credit_balance|(spend|usage|hard)_limit|exceeded_current_quota|billing_(error|not_active|disabled)|budget_exceeded|arrearage|PerDay/i,
    message:
      /credit balance is too low|reached your specified (workspace )?API usage limits|insufficient (account )?(balance|credits)|credits are depleted|spending cap|too many tokens per day|budget has been exceeded|limit: 0\b|余额不足/i,
  },
  {
    kind: 'key',
    codes:
      /invalid_?api_?key|API_KEY_(INVALID|EXPIRED)|authentication_error|UNAUTHENTICATED|expired_key/i,
    message:
      /^(incorrect|invalid|missing) api[ -]key|^api key (not valid|expired)|organization has been disabled/i,
  },
  {
    kind: 'rejected',
    codes:
      /model_not_(found|supported|available)|model_decommissioned|invalid_model|unknown_model|DeploymentNotFound|FAILED_PRECONDITION/i,
    message:
      /^(invalid|unknown) model\b|^model not (exist|found)|is not a valid model ID|model identifier is invalid|模型不存在/i,
  },
  { kind: 'rate-limit', codes: /rate_limit|too_many_requests|RESOURCE_EXHAUSTED/i },
  // Anthropic's codes for the state of an account.
  { kind: 'rejected', codes: /\b(\w*organization|workspace|cmek|claude_code|inference_geo)_/ },
  { kind: 'rejected', message: NEEDS_RESPONSES },
];

/** Null for a refusal that the agent's own request is known to have caused, which is recorded. */
export function faultOfStatus(status: number, body: JsonValue): ProviderFault | null {
  const error = readError(body);
  const kind = kindOf(status, error);
  const how = `HTTP ${status}`;
  if (kind === null && isAgentsError(status, error)) return null;
  if (kind === null) return { ...rejected(NOT_KNOWN, how, error), unclear: true };
  if (!NEEDS_RESPONSES.test(error.message)) return fault(kind, how, error);
  const summary =
    'This model takes tools only on the Responses API; for the built-in agent, set `api: responses`';
  return rejected(summary, how, error);
}

/** The fault that a body or an event reports in spite of a status of success, if any. */
export function faultWithin(payload: Field): ProviderFault | null {
  const reported = reportedError(payload);
  if (reported === undefined) return null;
  const error = readError(reported);
  const stated = /\b[45]\d\d\b/.exec(error.codes)?.[0];
  const status = Number(stated ?? (/invalid_|context_length/.test(error.codes) ? 400 : 500));
  const kind = kindOf(status, error);
  const how = 'an error under HTTP 200';
  return kind ? fault(kind, how, error) : rejected('The provider gave up', how, error);
}

export function cutShort(): ProviderFault {
  return { kind: 'cut', message: SUMMARIES.cut };
}

export function notAReply(text: string): ProviderFault {
  const summary = "The response is not this API's; check the base URL";
  return { kind: 'rejected', message: describe(summary, 'HTTP 200', text) };
}

function reportedError(payload: Field): JsonValue | undefined {
  if (!isObject(payload)) return undefined;
  if (payload.error && !isBlank(payload.error)) return payload.error;
  if (payload.type === 'error' || payload.object === 'error') return payload;
  if (payload.object === 'response' && payload.status === 'failed') return 'the response failed';
  if (payload.type === 'response.failed')
    return reportedError(payload.response) ?? 'the response failed';
  // MiniMax.
  if (isObject(payload.base_resp) && payload.base_resp.status_code) return payload.base_resp;
  for (const choice of Array.isArray(payload.choices) ? payload.choices : []) {
    if (!isObject(choice)) continue;
    const reason = choice.finish_reason;
    if (choice.error && !isBlank(choice.error)) return choice.error;
    if (
      reason === 'error' ||
      reason === 'network_error' ||
      reason === 'insufficient_system_resource'
    )
      return `finish_reason is ${reason}`;
  }
  return undefined;
}

/** Null where neither the status nor a sign blames the provider. */
function kindOf(status: number, { codes, message }: ProviderError): Kind | null {
  if (status === 402) return 'quota';
  const sign = SIGNS.find((each) => each.codes?.test(codes) || each.message?.test(message))?.kind;
  // Groq's 413: the request is larger than a whole minute's allowance, so waiting cannot help.
  if (sign === 'rate-limit' && status === 413) return 'rejected';
  if (sign) return sign;
  if (status === 403 && /\bflagged\b/.test(message)) return null;
  if (status === 401 || status === 403) return 'key';
  if (status === 429) return 'rate-limit';
  if (status >= 498 || [408, 409, 424, 425].includes(status)) return 'outage';
  const fromProxy = message.trimStart().startsWith('<');
  return [400, 413, 415, 422].includes(status) && !fromProxy ? null : 'rejected';
}

function readError(body: JsonValue): ProviderError {
  const messages: string[] = [];
  const codes: string[] = [];
  const fields: string[] = [];
  // OpenRouter's own message says only that the provider behind it gave an error.
  const passedOn: string[] = [];
  const text = JSON.stringify(body, (key, value: unknown) => {
    if (typeof value === 'string' && /^(|error|message|detail|msg|status_msg)$/.test(key))
      messages.push(value);
    else if (CODE_KEY.test(key) && (typeof value === 'string' || typeof value === 'number'))
      codes.push(key === 'retryDelay' ? `retry in ${value}` : String(value));
    else if (key === 'param' && typeof value === 'string') fields.push(value);
    else if (key === 'loc' && Array.isArray(value)) fields.push(value.join('.'));
    else if (key === 'raw' && typeof value === 'string') passedOn.push(value);
    // A validation error repeats the request here.
    return key === 'input' ? undefined : value;
  });
  const inner = passedOn.slice(0, 1).map((raw) => readError(parseJson(raw) ?? raw));
  return {
    message: [messages[0] ?? text, ...inner.map((each) => each.message)].join(': '),
    codes: [...codes, ...inner.map((each) => each.codes)].join(' '),
    fields: [...fields, ...inner.flatMap((each) => each.fields)],
  };
}

function rejected(summary: string, how: string, { message }: ProviderError): ProviderFault {
  return { kind: 'rejected', message: describe(summary, how, message) };
}

function fault(kind: Kind, how: string, { message, codes }: ProviderError): ProviderFault {
  const wait = /(?:try again|retry) (?:in|after) (?:(\d+)m(?!s))?(\d+(?:\.\d+)?) ?(ms|s)/i.exec(
    `${codes} ${message}`,
  );
  const found = { kind, message: describe(SUMMARIES[kind], how, message) };
  if (!wait) return found;
  const [, minutes = 0, amount, unit] = wait;
  const ms = Number(minutes) * 60_000 + Number(amount) * (unit === 'ms' ? 1 : 1000);
  return { ...found, retryAfterMs: Math.ceil(ms) };
}

function describe(summary: string, how: string, said: string): string {
  const line = said.replace(/\s+/g, ' ').trim();
  // Never cut inside a word: the redactor would not know half a key.
  const quote =
    line.length <= QUOTE_LENGTH
      ? line
      : `${line.slice(0, QUOTE_LENGTH).replace(/[!-~\uD800-\uDBFF]+$/, '')}…`;
  return quote === '' ? `${summary} (${how})` : `${summary} (${how}): ${quote}`;
}

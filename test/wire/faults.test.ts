import { expect, it } from 'vitest';
import type { Api } from '../../src/types/exchange.ts';
import { APIS, ask, respond, sse } from './calls.ts';
import { readWithSdk } from './official-sdks.ts';

const error = (message: string, rest = {}) => ({ error: { message, ...rest } });
const faultIn = (body: unknown, status = 200, api: Api = 'openai-chat') =>
  (ask(api).readResponse(respond(body, status)) as any).fault;
const exhausted = (quotaId: string) =>
  error('You exceeded your current quota, please check your plan and billing details.', {
    status: 'RESOURCE_EXHAUSTED',
    details: [{ violations: [{ quotaId }] }, { retryDelay: '7s' }],
  });
const throttled = (start: string) =>
  error(`${start}. See https://help.aliyun.com/zh/model-studio/error-code#token-limit`, {
    code: 'insufficient_quota',
  });
const passedOn = (inner: object) =>
  error('Provider returned error', { code: 400, metadata: { raw: JSON.stringify(inner) } });

it.each<[number, unknown, string]>([
  [401, '', 'key'],
  [403, error('Forbidden'), 'key'],
  [400, [error('API key not valid.', { details: [{ reason: 'API_KEY_INVALID' }] })], 'key'],
  [
    400,
    { code: 'Client specified an invalid argument', error: 'Incorrect API key provided' },
    'key',
  ],
  [400, error('Your credit balance is too low to access the API.'), 'quota'],
  [402, 'pay', 'quota'],
  [429, error('No more', { type: 'insufficient_quota' }), 'quota'],
  [
    429,
    error('Cap', {
      type: 'rate_limit_error',
      details: { error_code: 'enforced_spend_limit_reached' },
    }),
    'quota',
  ],
  [429, exhausted('RequestsPerDayPerProject'), 'quota'],
  [429, exhausted('RequestsPerMinutePerProject'), 'rate-limit'],
  [
    429,
    error('Slow down, or upgrade at /settings/billing', { code: 'rate_limit_exceeded' }),
    'rate-limit',
  ],
  [429, 'not JSON', 'rate-limit'],
  [408, '', 'outage'],
  [500, error('Oops'), 'outage'],
  [502, '<html>Bad gateway</html>', 'outage'],
  [529, error('Overloaded', { type: 'overloaded_error' }), 'outage'],
  [404, error('model: nope'), 'rejected'],
  [400, error('No such model', { code: 'model_not_found' }), 'rejected'],
  [403, error('No access', { code: 'model_not_found' }), 'rejected'],
  [400, error('User location is not supported', { status: 'FAILED_PRECONDITION' }), 'rejected'],
  [413, error('Too large for your tier', { code: 'rate_limit_exceeded' }), 'rejected'],
  [400, '<html>Plain HTTP sent to an HTTPS port</html>', 'rejected'],
  [400, error('Over', { type: 'budget_exceeded', param: 'None', code: '400' }), 'quota'],
  [429, throttled('You exceeded your current quota'), 'rate-limit'],
  [429, throttled('Free allocated quota exceeded'), 'quota'],
  ...[
    'organization_on_hold',
    'cmek_key_disabled',
    'claude_code_key_creator_not_member',
    'inference_geo_required',
    'parent_organization_required',
    'workspace_human_review_disabled',
  ].map((code): [number, unknown, string] => [
    400,
    error('tools.0: field required', { details: { error_code: code } }),
    'rejected',
  ]),
  [400, '', 'rejected'],
  [400, error('Something new', { type: 'invalid_request_error' }), 'rejected'],
  [400, error('Something new', { status: 'INVALID_ARGUMENT' }), 'rejected'],
  [422, error('Something new', { param: 'None' }), 'rejected'],
  [400, error('Key not allowed to access it', { param: 'model' }), 'rejected'],
  [
    400,
    error('Your organization must be verified to stream this model.', {
      param: 'stream',
      code: 'unsupported_value',
    }),
    'rejected',
  ],
  [400, error('Timeout while downloading it', { code: 'invalid_image_url' }), 'rejected'],
  [400, error('messages.1.content.0: Invalid `signature` in `thinking` block'), 'rejected'],
  [400, passedOn(error('Your credit balance is too low')), 'quota'],
  [403, error('Your account was flagged'), 'rejected'],
  [301, '', 'rejected'],
  [200, '<!doctype html><title>Log in</title>', 'rejected'],
  [200, { status: 'ok' }, 'rejected'],
  [200, { choices: [] }, 'rejected'],
  [200, '', 'cut'],
  [200, error('Busy', { code: 429 }), 'rate-limit'],
  [200, error('Too long', { code: 400 }), 'rejected'],
  [
    200,
    { choices: null, base_resp: { status_code: 1008, status_msg: 'insufficient balance' } },
    'quota',
  ],
  [200, { choices: [{ message: { content: 'Hal' }, finish_reason: 'error' }] }, 'outage'],
])('takes %i %j for a fault: %s', (status, body, kind) => {
  expect(faultIn(body, status)?.kind).toBe(kind);
});

it.each<[number, unknown]>([
  [400, error('Too many tokens', { code: 'context_length_exceeded' })],
  [400, error('Bad call', { code: 'tool_use_failed', failed_generation: 'insufficient balance' })],
  [400, error("Invalid schema for function 'invalid_api_key'")],
  [422, { detail: [{ msg: 'Extra inputs', input: { type: 'rate_limit' } }] }],
  [403, error('Your input was flagged for violence')],
  [400, error('prompt is too long: 210000 tokens > 200000 maximum')],
  [400, error('messages.2: `tool_use` ids were found without `tool_result` blocks')],
  [400, error('The input token count (9) exceeds the maximum number of tokens allowed (8).')],
  [400, error('No', { param: 'temperature' })],
  [400, error('Filtered, by the policy of your organization', { code: 'content_filter' })],
  [400, passedOn(error('prompt is too long'))],
  [413, error('No')],
])("records and replays %i %j as the agent's doing", (status, json) => {
  const { answer } = ask('openai-chat').readResponse(respond(json, status)) as any;
  expect(ask('openai-chat', {}, true).writeResponse(answer)).toEqual({
    status,
    contentType: 'application/json',
    body: JSON.stringify(json),
  });
});

it.each<[Api, string]>([
  [
    'openai-chat',
    sse([
      { choices: [{ delta: { content: 'a' }, finish_reason: 'stop' }] },
      error('Boom'),
      '[DONE]',
    ]),
  ],
  [
    'anthropic',
    sse([
      { type: 'message_start', message: {} },
      { type: 'error', ...error('Boom') },
    ]),
  ],
  ['openai-responses', sse([{ type: 'response.failed', response: error('Boom') }])],
  ['openai-responses', `data: ${JSON.stringify({ type: 'error', message: 'Boom' })}\n\n`],
  ['openai-responses', JSON.stringify({ status: 'failed', output: [], ...error('Boom') })],
  ['gemini', sse([{ candidates: [{}] }]) + JSON.stringify(error('Boom', { code: 503 }), null, 2)],
  ['gemini', JSON.stringify([{ candidates: [{}] }, error('Boom')])],
])('finds the error under a 200 from %s (%#)', (api, body) => {
  expect(faultIn(body, 200, api)).toEqual({
    kind: 'outage',
    message: 'The provider failed (an error under HTTP 200): Boom',
  });
});

it('takes a stream that ends before the usage it owes for cut', () => {
  const stream = respond(sse([{ choices: [{ delta: { content: 'a' }, finish_reason: 'stop' }] }]));
  expect(ask('openai-chat').readResponse(stream).kind).toBe('answer');
  expect(
    ask('openai-chat', { stream_options: { include_usage: true } }).readResponse(stream),
  ).toMatchObject({ fault: { kind: 'cut' } });
});

it.each([
  [exhausted('PerMinute'), 7000],
  [error('Please try again in 1m2.5s.'), 62_500],
  [error('Please try again in 20ms.'), 20],
  [error('Please retry after 6 seconds.'), 6000],
  [error('Later'), undefined],
])('reads the wait from the body (%#)', (body, ms) => {
  expect(faultIn(body, 429).retryAfterMs).toBe(ms);
});

it('quotes briefly, and never half a key', () => {
  const { message } = faultIn(
    error(`${'word '.repeat(46)}\nsk-0123456789abcdefghij and more`),
    401,
  );
  expect(message).toBe(`The provider rejected the key (HTTP 401): ${'word '.repeat(46)}…`);
});

it.each(APIS)('writes an error whose message the %s SDK shows', async (api) => {
  const init = { status: 400, headers: { 'content-type': 'application/json' } };
  const reading = readWithSdk(api, false, async () =>
    Response.json(ask(api).errorBody('No recording'), init),
  );
  await expect(reading).rejects.toMatchObject({
    status: 400,
    message: expect.stringContaining('No recording'),
  });
});

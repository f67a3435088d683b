import { Readable } from 'node:stream';
import { crc32 } from 'node:zlib';
import { BedrockRuntime } from '@aws-sdk/client-bedrock-runtime';
import type { Fetch } from '../../../src/types/environment.ts';
import { ANSWER, type Client, EMAIL, inPieces, json, QUESTION, SCHEMA } from './client.ts';

/** The real SDK, with `fetch` in place of its HTTP/2 connection. */
export function bedrockClient(fetch: Fetch, endpoint: string) {
  const handle = async ({ path, headers, body }: any) => {
    const response = await fetch(endpoint + path, { method: 'POST', headers, body });
    return {
      response: {
        statusCode: response.status,
        headers: Object.fromEntries(response.headers),
        body: Readable.fromWeb(response.body as any),
      },
    };
  };
  return new BedrockRuntime({
    endpoint,
    region: 'us-east-1',
    // An API key, since a signed call that an injection changed would have to be signed again.
    token: { token: 'made-up-key-0123456789' },
    authSchemePreference: ['httpBearerAuth'],
    maxAttempts: 1,
    requestHandler: { handle },
  });
}

/** Written from the specification, apart from the product's library. */
export function frame(type: string, payload: object, kind = 'event') {
  const int = (value: number) => Buffer.from(value.toString(16).padStart(8, '0'), 'hex');
  const headers = Buffer.concat(
    Object.entries({ ':message-type': kind, [`:${kind}-type`]: type }).map(([name, value]) =>
      Buffer.from([name.length, ...Buffer.from(name), 7, 0, value.length, ...Buffer.from(value)]),
    ),
  );
  const body = Buffer.from(JSON.stringify({ ...payload, p: 'abcd' }));
  const lengths = Buffer.concat([int(16 + headers.length + body.length), int(headers.length)]);
  const most = Buffer.concat([lengths, int(crc32(lengths)), headers, body]);
  return Buffer.concat([most, int(crc32(most))]);
}

export const framed = (frames: Buffer[]) => ({
  type: 'application/vnd.amazon.eventstream',
  body: Buffer.concat(frames),
});
export const eventFrame = (event: object) => frame(...Object.entries(event)[0]!);
export const chunkFrame = (event: object) =>
  frame('chunk', { bytes: Buffer.from(JSON.stringify(event)).toString('base64') });

function provider(whole: (step: number) => object, frames: (step: number) => Buffer[]) {
  return {
    reply: (step: number, streamed: boolean) =>
      streamed ? framed(frames(step)) : json(whole(step)),
    broken: (message?: string) =>
      framed([
        ...frames(0).slice(0, -1),
        ...(message ? [frame('throttlingException', { message }, 'exception')] : []),
      ]),
  };
}

const ARGS = inPieces(JSON.stringify({ to: EMAIL }));
const USAGE = { inputTokens: 10, cacheReadInputTokens: 20, outputTokens: 7, totalTokens: 37 };
const CALL = { toolUseId: 'tooluse_1', name: 'refund' };
const stopReason = (step: number) => (step === 0 ? 'tool_use' : 'end_turn');

const converseReply = (step: number) => ({
  output: {
    message: {
      role: 'assistant',
      content: [step === 0 ? { toolUse: { ...CALL, input: { to: EMAIL } } } : { text: ANSWER }],
    },
  },
  stopReason: stopReason(step),
  usage: USAGE,
});

const converseEvents = (step: number, blockPerPiece = false) => [
  { messageStart: { role: 'assistant' } },
  ...(step === 0
    ? [
        { contentBlockStart: { contentBlockIndex: 0, start: { toolUse: CALL } } },
        ...ARGS.map((input) => ({
          contentBlockDelta: { contentBlockIndex: 0, delta: { toolUse: { input } } },
        })),
      ]
    : inPieces(ANSWER).map((text, at) => ({
        contentBlockDelta: { contentBlockIndex: blockPerPiece ? at : 0, delta: { text } },
      }))),
  { contentBlockStop: { contentBlockIndex: 0 } },
  { messageStop: { stopReason: stopReason(step) } },
  { metadata: { usage: USAGE, metrics: { latencyMs: 5 } } },
];

function converseTalk(ask: (body: any, ...rest: Parameters<Client['talk']>) => Promise<any>) {
  const toolConfig = {
    tools: [
      { toolSpec: { name: 'refund', inputSchema: { json: SCHEMA } } },
      { cachePoint: { type: 'default' } },
    ],
  };
  const step = async (messages: object[], ...rest: Parameters<Client['talk']>) => {
    const got = await ask({ messages, toolConfig }, ...rest);
    if (!Array.isArray(got)) return { block: got.output.message.content[0], usage: got.usage };
    const deltas = got.flatMap((event) => event.contentBlockDelta?.delta ?? []);
    const text = deltas.map((delta) => delta.text ?? delta.toolUse.input).join('');
    const call = got.find((event) => event.contentBlockStart)?.contentBlockStart.start.toolUse;
    const block = call ? { toolUse: { ...call, input: JSON.parse(text) } } : { text };
    return { block, usage: got.at(-1).metadata.usage };
  };
  return async (...rest: Parameters<Client['talk']>) => {
    const messages: object[] = [{ role: 'user', content: [{ text: QUESTION }] }];
    const { block } = await step(messages, ...rest);
    const toolResult = { toolUseId: block.toolUse.toolUseId, content: [{ json: { ok: true } }] };
    messages.push(
      { role: 'assistant', content: [block] },
      { role: 'user', content: [{ toolResult }] },
    );
    const last = await step(messages, ...rest);
    return { args: block.toolUse.input, text: last.block.text, tokens: last.usage.totalTokens };
  };
}

/** The reply, or a list of the stream's events. */
export async function invoke(
  modelId: string,
  request: object,
  ...[fetch, url, streamed]: Parameters<Client['talk']>
) {
  const input = { modelId, body: JSON.stringify(request), contentType: 'application/json' };
  const client = bedrockClient(fetch, url);
  if (!streamed) return JSON.parse((await client.invokeModel(input)).body.transformToString());
  const events = await Array.fromAsync((await client.invokeModelWithResponseStream(input)).body!);
  return events.map(({ chunk }) => JSON.parse(Buffer.from(chunk!.bytes!).toString()));
}

export const converse: Client = {
  ...provider(converseReply, (step) => converseEvents(step).map(eventFrame)),
  talk: converseTalk(async (body, fetch, url, streamed) => {
    const client = bedrockClient(fetch, url);
    const input = { modelId: 'us.meta.llama4-v1:0', ...body };
    return streamed
      ? Array.fromAsync((await client.converseStream(input)).stream!)
      : client.converse(input);
  }),
};

export const nova: Client = {
  ...provider(converseReply, (step) => converseEvents(step, true).map(chunkFrame)),
  talk: converseTalk((body, ...rest) => invoke('us.amazon.nova-lite-v1:0', body, ...rest)),
};

const METRICS = 'amazon-bedrock-invocationMetrics';
const CLAUDE_CALL = { type: 'tool_use', id: 'toolu_1', name: 'refund' };
const claudeReply = (step: number) => ({
  type: 'message',
  model: 'claude',
  role: 'assistant',
  content: [step === 0 ? { ...CLAUDE_CALL, input: { to: EMAIL } } : { type: 'text', text: ANSWER }],
  stop_reason: stopReason(step),
  usage: { input_tokens: 30, output_tokens: 7 },
});

/** Through a profile, whose id does not tell the model's family. */
export const claude: Client = {
  ...provider(claudeReply, (step) =>
    [
      { type: 'message_start', message: { ...claudeReply(step), content: [], stop_reason: null } },
      {
        type: 'content_block_start',
        index: 0,
        content_block: step === 0 ? { ...CLAUDE_CALL, input: {} } : { type: 'text', text: '' },
      },
      ...(step === 0
        ? ARGS.map((partial_json) => ({ type: 'input_json_delta', partial_json }))
        : inPieces(ANSWER).map((text) => ({ type: 'text_delta', text }))
      ).map((delta) => ({ type: 'content_block_delta', index: 0, delta })),
      {
        type: 'message_delta',
        delta: { stop_reason: stopReason(step) },
        usage: { output_tokens: 7 },
      },
      { type: 'message_stop', [METRICS]: { inputTokenCount: 30, outputTokenCount: 7 } },
    ].map(chunkFrame),
  ),
  async talk(...rest) {
    const profile = 'arn:aws:bedrock:us-east-1:123456789012:application-inference-profile/abc';
    const messages: object[] = [{ role: 'user', content: QUESTION }];
    const tools = [{ name: 'refund', input_schema: SCHEMA }];
    const step = async () => {
      const body = { anthropic_version: 'bedrock-2023-05-31', messages, tools };
      const got = await invoke(profile, body, ...rest);
      if (!Array.isArray(got))
        return { block: got.content[0], tokens: got.usage.input_tokens + got.usage.output_tokens };
      const block = got.find((event) => event.content_block).content_block;
      const text = got.map(({ delta }) => delta?.text ?? delta?.partial_json ?? '').join('');
      const { inputTokenCount, outputTokenCount } = got.at(-1)[METRICS];
      return {
        block: { ...block, ...(block.id ? { input: JSON.parse(text) } : { text }) },
        tokens: inputTokenCount + outputTokenCount,
      };
    };
    const { block } = await step();
    const result = { type: 'tool_result', tool_use_id: block.id, content: '{"ok":true}' };
    messages.push({ role: 'assistant', content: [block] }, { role: 'user', content: [result] });
    const last = await step();
    return { args: block.input, text: last.block.text, tokens: last.tokens };
  },
};

const ossCall = (text: string) => ({
  index: 0,
  id: 'call_1',
  type: 'function',
  function: { name: 'refund', arguments: text },
});
const ossReason = (step: number) => (step === 0 ? 'tool_calls' : 'stop');

export const gptOss: Client = {
  ...provider(
    (step) => ({
      choices: [
        {
          message: step === 0 ? { tool_calls: [ossCall(ARGS.join(''))] } : { content: ANSWER },
          finish_reason: ossReason(step),
        },
      ],
      usage: { prompt_tokens: 30, completion_tokens: 7 },
    }),
    (step) =>
      [
        ...(step === 0
          ? [{ tool_calls: [ossCall(ARGS.join(''))] }]
          : inPieces(ANSWER).map((content) => ({ content }))
        ).map((delta) => ({ choices: [{ index: 0, delta }] })),
        {
          choices: [{ index: 0, delta: {}, finish_reason: ossReason(step) }],
          [METRICS]: { inputTokenCount: 30, outputTokenCount: 7 },
        },
      ].map(chunkFrame),
  ),
  async talk(...rest) {
    const messages: object[] = [{ role: 'user', content: QUESTION }];
    const tools = [{ type: 'function', function: { name: 'refund', parameters: SCHEMA } }];
    const step = async () => {
      const got = await invoke('openai.gpt-oss-120b-1:0', { messages, tools }, ...rest);
      const text = [got]
        .flat()
        .map(({ choices: [{ delta, message = delta }] }) => message)
        .map((said) => said.content ?? said.tool_calls?.[0].function.arguments ?? '')
        .join('');
      const counts = Array.isArray(got) ? got.at(-1)[METRICS] : got.usage;
      const input = counts.inputTokenCount ?? counts.prompt_tokens;
      return { text, tokens: input + (counts.outputTokenCount ?? counts.completion_tokens) };
    };
    const { text } = await step();
    messages.push(
      { role: 'assistant', tool_calls: [ossCall(text)] },
      { role: 'tool', tool_call_id: 'call_1', content: '{"ok":true}' },
    );
    return { args: JSON.parse(text), ...(await step()) };
  },
};

import { brotliCompressSync, gzipSync } from 'node:zlib';
import { describe, expect, it } from 'vitest';
import { startOwnAgent, writeDeltas } from '../support/own-agent.ts';
import { chatReply } from '../support/server.ts';
import { KEY } from '../support/suite.ts';

const trialOf = ({ report }) => report.contracts[0].trials[0];

describe.each(['module', 'command'] as const)('a %s agent', (kind) => {
  it('sees an event while the provider still holds the rest', async () => {
    const code = `
      let seen = '';
      for await (const bytes of (await post([user(input)], { stream: true })).body) {
        if (!seen) await ask([user('I have the first event')]);
        seen += Buffer.from(bytes);
      }
      return seen;`;
    const seen = Promise.withResolvers<void>();
    await using suite = await startOwnAgent({ kind, code }, async ({ body }, response) => {
      if (!body.stream) {
        seen.resolve();
        return chatReply('noted');
      }
      writeDeltas(response, [{ role: 'assistant', content: 'all is ' }]);
      await seen.promise;
      return writeDeltas(response, [{ content: 'good' }], 'stop');
    });
    const { exitCode, output } = await suite.live();
    expect(exitCode, output).toBe(0);
    expect(trialOf(await suite.keyless()).output).toContain('all is good');
  });
});

it('reads gzip and brotli through fetch and node:http, and stores them as text', async () => {
  const code = `
    const { request } = await import('node:http');
    async function askPlainly(messages) {
      const response = await new Promise((resolve) =>
        request(url, { method: 'POST', headers }, resolve).end(bodyOf(messages)));
      const bytes = Buffer.concat(await response.toArray());
      const { 'content-encoding': encoding, 'content-length': length = bytes.length } = response.headers;
      if (encoding || Number(length) !== bytes.length) throw new Error('the headers do not fit');
      return JSON.parse(bytes).choices[0].message.content;
    }
    const answers = [];
    for (const client of [ask, askPlainly]) {
      for (const encoding of ['gzip', 'br']) answers.push(await client([user(encoding)]));
    }
    return answers.join();`;
  await using suite = await startOwnAgent(
    { kind: 'command', code },
    ({ body, index }, response) => {
      const encoding = body.messages[0].content;
      const compress = encoding === 'gzip' ? gzipSync : brotliCompressSync;
      const bytes = compress(JSON.stringify(chatReply(`good 您好 ${index}`)));
      const headers = { 'content-encoding': encoding, 'content-length': bytes.length };
      response.writeHead(200, { 'content-type': 'application/json', ...headers }).end(bytes);
    },
  );
  const answers = [0, 1, 2, 3].map((n) => `good 您好 ${n}`);
  expect(trialOf(await suite.live()).output).toBe(answers.join());
  expect(trialOf(await suite.keyless()).output).toBe(answers.join());
  for (const answer of answers) expect(suite.project.read(suite.cassettePath())).toContain(answer);
});

it("gives Anthropic's stream helper the same final message on replay", async () => {
  const code = `
    const { default: Anthropic } = await import(${JSON.stringify(import.meta.resolve('@anthropic-ai/sdk'))});
    const stream = new Anthropic().messages.stream({ model: 'm', max_tokens: 9, messages: [user(input)] });
    return JSON.stringify(await stream.finalMessage());`;
  const usage = { input_tokens: 20, output_tokens: 1 };
  const call = { type: 'tool_use', id: 'toolu_1', name: 'find', input: {} };
  const message = { id: 'msg_1', type: 'message', role: 'assistant', model: 'm', usage };
  const events = [
    { type: 'message_start', message: { ...message, content: [] } },
    { type: 'content_block_start', index: 0, content_block: { type: 'text', text: '' } },
    { type: 'ping' },
    { type: 'content_block_delta', index: 0, delta: { type: 'text_delta', text: 'good' } },
    { type: 'content_block_stop', index: 0 },
    { type: 'content_block_start', index: 1, content_block: call },
    ...['{"ci', 'ty": "Os', 'lo"}'].map((partial_json) => ({
      type: 'content_block_delta',
      index: 1,
      delta: { type: 'input_json_delta', partial_json },
    })),
    { type: 'content_block_stop', index: 1 },
    {
      type: 'message_delta',
      delta: { stop_reason: 'tool_use', stop_sequence: null, stop_details: null },
      usage: { output_tokens: 9 },
    },
    { type: 'message_stop' },
  ];
  await using suite = await startOwnAgent({ code }, (_request, response) => {
    const frames = events.map(
      (event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`,
    );
    response.writeHead(200, { 'content-type': 'text/event-stream' }).end(frames.join(''));
  });
  const env = { ANTHROPIC_BASE_URL: suite.server.url, ANTHROPIC_API_KEY: KEY };
  const live = JSON.parse(trialOf(await suite.project.test([], env)).output);
  expect(live.content).toEqual([
    { type: 'text', text: 'good' },
    { ...call, input: { city: 'Oslo' } },
  ]);
  expect(JSON.parse(trialOf(await suite.keyless()).output)).toEqual(live);
});

it('keeps streamed tool calls apart whatever their index, and broken arguments as they are', async () => {
  const code = `
    const index = { 'both at 0': 0, 'no index': undefined };
    for (const name in index) await (await post([user(name)], { stream: true, seed: index[name] })).text();
    return 'good';`;
  await using suite = await startOwnAgent({ code }, ({ body: { seed: index } }, response) => {
    const pieces = [
      { index, id: 'a', function: { name: 'find', arguments: '{"n":' } },
      { index, function: { arguments: '1}' } },
      {
        index,
        id: 'b',
        function: { name: 'find', arguments: index === 0 ? '{"n":2}' : '{"n": "x' },
      },
    ];
    writeDeltas(
      response,
      pieces.map((piece) => ({ tool_calls: [piece] })),
      'tool_calls',
    );
  });
  for (const run of [await suite.live(), await suite.keyless()]) {
    const args = trialOf(run).conversation[0].toolCalls.map((call) => call.args);
    expect(args).toEqual([{ n: 1 }, { n: 2 }, { n: 1 }, '{"n": "x']);
  }
});

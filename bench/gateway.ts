// What the gateway adds to a replayed call over loopback, against a bare server that sends the
// same answer. Run with `node bench/gateway.ts`; exits 1 if a median is over the target.
import { once } from 'node:events';
import { Agent, createServer, type IncomingMessage, request } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { createRedactor } from '../src/redaction/redactor.ts';
import { startLoopback } from '../src/gateway/transports/loopback.ts';
import { openTrialGateway, type TrialGateway } from '../src/gateway/trial-gateway.ts';
import { createUpstream } from '../src/gateway/upstream/upstream.ts';
import type { CassetteSettings } from '../src/types/contract.ts';
import type { Exchange } from '../src/types/exchange.ts';
import { chatReply } from '../test/support/server.ts';

const TARGET_MS = 2;
const WARM_UP_CALLS = 200;
const CALLS = 1000;

const settings: CassetteSettings = { match: 'strict', ignore: [], redact: [], maxAgeMs: null };
const redactor = createRedactor(settings, {});
const upstream = createUpstream();
const agent = new Agent({ keepAlive: true });

const open = (recorded: Exchange[], live: boolean) =>
  openTrialGateway({ recorded, live, timeoutMs: 60_000, settings, redactor, upstream });

const prose = (words: number, tag: number) =>
  Array.from({ length: words }, (_, at) => `word${tag}x${at}`).join(' ');

function requestBody(messages: number, stream: boolean): string {
  const tools = Array.from({ length: 5 }, (_, at) => ({
    type: 'function',
    function: {
      name: `tool_${at}`,
      description: prose(20, at),
      parameters: { type: 'object', properties: { id: { type: 'string' } } },
    },
  }));
  const history = Array.from({ length: messages }, (_, at) => ({
    role: at % 2 === 0 ? 'user' : 'assistant',
    content: prose(50, at),
  }));
  const system = { role: 'system', content: prose(200, 0) };
  return JSON.stringify({ model: 'test-model', stream, tools, messages: [system, ...history] });
}

async function call(base: string, body: string): Promise<{ ms: number; answer: string }> {
  const headers = { 'content-type': 'application/json', authorization: 'Bearer made-up-bench-key' };
  const startedAt = performance.now();
  const sent = request(`${base}/chat/completions`, { method: 'POST', headers, agent }).end(body);
  const [response] = (await once(sent, 'response')) as [IncomingMessage];
  const answer = await text(response);
  if (response.statusCode !== 200) throw new Error(answer);
  return { ms: performance.now() - startedAt, answer };
}

const quantile = (times: number[], share: number) =>
  times.toSorted((a, b) => a - b)[Math.floor(times.length * share)]!;

let bareAnswer = '';
const bare = createServer((incoming, outgoing) => {
  incoming
    .resume()
    .on('end', () => outgoing.setHeader('content-type', 'application/json').end(bareAnswer));
});
await once(bare.listen(0, '127.0.0.1'), 'listening');
const bareUrl = `http://127.0.0.1:${(bare.address() as AddressInfo).port}/v1`;

let gateway: TrialGateway;
const loopback = await startLoopback();
const { url } = loopback.mount(bareUrl, (incoming) => gateway.fetch(incoming));

const rows = [];
for (const [messages, stream] of [
  [1, false],
  [1, true],
  [21, false],
  [21, true],
] as const) {
  bareAnswer = JSON.stringify(chatReply(prose(100, 0)));
  gateway = open([], true);
  await call(url, requestBody(messages, false));
  const recorded = (await gateway.close()).recording!;

  const body = requestBody(messages, stream);
  const [replayed, direct]: [number[], number[]] = [[], []];
  // In turns, so that a busy moment on the machine weighs on both alike.
  for (let round = -WARM_UP_CALLS; round < CALLS; round++) {
    const openedAt = performance.now();
    gateway = open(recorded, false);
    const openMs = performance.now() - openedAt;
    const replay = await call(url, body);
    await gateway.close();
    bareAnswer = replay.answer;
    const { ms } = await call(bareUrl, body);
    if (round < 0) continue;
    replayed.push(openMs + replay.ms);
    direct.push(ms);
  }
  const added = (share: number) => quantile(replayed, share) - quantile(direct, share);
  if (added(0.5) >= TARGET_MS) process.exitCode = 1;
  rows.push({
    messages,
    'request KiB': Math.round(body.length / 1024),
    streamed: stream,
    'bare, median ms': Number(quantile(direct, 0.5).toFixed(2)),
    'added, median ms': Number(added(0.5).toFixed(2)),
    'added, p95 ms': Number(added(0.95).toFixed(2)),
  });
}
console.table(rows);
console.log(
  `Target: under ${TARGET_MS} ms added at the median, with the trial's opening included.`,
);

agent.destroy();
bare.close();
await loopback.close();

// As wire-replay.ts, for Bedrock and Gemini's Interactions. Each conversation must be read, and the
// provider's SDK must find the same in a replay, streamed and not, as in the original.
// Usage: node test/data/wire-more.ts <shared folder>
import { deepStrictEqual, equal, ok } from 'node:assert/strict';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { readTraffic } from '../../src/agents/trace/read-traffic.ts';
import { openTrialGateway } from '../../src/gateway/trial-gateway.ts';
import { createUpstream } from '../../src/gateway/upstream/upstream.ts';
import { createRedactor } from '../../src/redaction/redactor.ts';
import type { Exchange } from '../../src/types/exchange.ts';
import { readCassette, saveTrial } from '../support/cassettes.ts';
import { startServer } from '../support/server.ts';
import { type Conversation, loadConversations, type RecordedExchange } from './wire-data.ts';
import { READERS } from './wire-more-sdks.ts';

const SETTINGS = { match: 'strict' as const, ignore: [], redact: [], maxAgeMs: null };

const shared = process.argv[2];
if (!shared) throw new Error('Usage: node test/data/wire-more.ts <shared folder>');
const folder = mkdtempSync(join(tmpdir(), 'wire-more-'));
const counts = { replies: 0, comparisons: 0, calls: 0, refusals: 0 };
const notes: string[] = [];
const failures: string[] = [];

const conversations = loadConversations(shared, Object.keys(READERS), 'wire-more');
for (const conversation of conversations) {
  await check(conversation).catch((error) =>
    failures.push(`${conversation.name}: ${error.message.slice(0, 1200)}`),
  );
}
rmSync(folder, { recursive: true });

console.log(`${conversations.length - failures.length} of ${conversations.length} conversations pass
${counts.replies} replies recorded, with ${counts.calls} tool calls; ${counts.comparisons} replays of them read the same as the original
${counts.refusals} refusals of the agent's request recorded`);
for (const note of notes) console.log(`Exception: ${note}`);
for (const failure of failures) console.log(`FAILED ${failure}`);
process.exitCode = failures.length > 0 || conversations.length === 0 ? 1 : 0;

async function check({ api, name, exchanges: all }: Conversation) {
  // Worked out apart from the product: these errors are about the model's name or the account.
  const faults = all.filter(({ body }) => /model identifier is invalid/.test(body));
  for (const exchange of faults) {
    const { outcome, recording } = await record([exchange]);
    deepStrictEqual([outcome.kind, recording], ['error', null]);
    notes.push(`${name}: the provider does not know the model, and a fault is never recorded`);
  }
  const exchanges = all.filter((exchange) => !faults.includes(exchange));
  if (exchanges.length === 0) return;

  const { outcome, recording } = await record(exchanges);
  deepStrictEqual(outcome, { kind: 'done', value: undefined });
  deepStrictEqual(
    recording?.map(({ call }) => call.kind),
    exchanges.map(() => 'model'),
  );
  const path = join(folder, name.replace('/', '-'));
  const recordedAt = new Date().toISOString();
  const trial = { index: 0, id: 'trial', recordedAt, tracks: { agent: recording! } };
  await saveTrial(path, name, trial, { dropOthers: false });
  const stored = readCassette(path)!.trials[0]!.tracks.agent!;

  const read = READERS[api]!;
  const originals = [];
  for (const exchange of exchanges.filter(({ status }) => status === 200)) {
    originals.push(await read(isStreamed(exchange), original(exchange)));
  }
  for (const streamed of [false, true]) {
    const gateway = open(stored, false);
    const expected = originals.values();
    for (const exchange of exchanges) {
      const response = await send(gateway.fetch, 'http://127.0.0.1:9', inForm(exchange, streamed));
      equal(response.status, exchange.status, await response.clone().text());
      if (response.ok) deepStrictEqual(await read(streamed, response), expected.next().value);
      else deepStrictEqual(await response.json(), JSON.parse(exchange.body));
      counts.comparisons += Number(response.ok);
    }
    const result = await gateway.close();
    deepStrictEqual([result.outcome.kind, result.recording], ['done', null]);
  }

  const { toolCalls, tokens, unreadApi } = readTraffic([stored])!.turns[0]!;
  counts.replies += originals.length;
  counts.refusals += exchanges.length - originals.length;
  if (unreadApi) {
    ok(exchanges.some(({ request }) => request.background));
    return void notes.push(`${name}: replays, but a run in the background has no tools or tokens`);
  }
  deepStrictEqual(
    toolCalls!.map(({ name: tool, args }) => ({ name: tool, args })),
    originals.flatMap(({ calls }) => calls),
  );
  equal(
    tokens,
    originals.reduce((sum, each) => sum + each.tokens, 0),
  );
  counts.calls += toolCalls!.length;
}

function open(recorded: Exchange[], live: boolean) {
  return openTrialGateway({
    recorded,
    live,
    timeoutMs: 60_000,
    settings: SETTINGS,
    redactor: createRedactor(SETTINGS, {}),
    upstream: createUpstream({ patience: { backoffMs: 1 } }),
  });
}

function bytesOf({ body, body_base64: binary }: RecordedExchange) {
  return binary ? Buffer.from(binary, 'base64') : Buffer.from(body);
}

/** Some recorders hid the content type. */
function original(exchange: RecordedExchange) {
  const type = isStreamed(exchange) ? exchange.contentType : 'application/json';
  return new Response(bytesOf(exchange), { headers: { 'content-type': type } });
}

async function record(exchanges: RecordedExchange[]) {
  let current = exchanges[0]!;
  await using server = await startServer((_request, response) => {
    const { status, contentType } = current;
    response.writeHead(status, contentType ? { 'content-type': contentType } : {});
    response.end(bytesOf(current));
  });
  const gateway = open([], true);
  for (current of exchanges) {
    const response = await send(gateway.fetch, server.url, current);
    const body = Buffer.from(await response.arrayBuffer());
    if (response.ok) ok(body.equals(bytesOf(current)), 'a live reply must pass through unchanged');
  }
  return await gateway.close();
}

function send(fetch: typeof globalThis.fetch, base: string, { path, request }: RecordedExchange) {
  const headers = { 'content-type': 'application/json' };
  return fetch(base + path, { method: 'POST', headers, body: JSON.stringify(request) });
}

function isStreamed({ path, request }: RecordedExchange) {
  return path.startsWith('/model/') ? path.endsWith('-stream') : request.stream === true;
}

function inForm(exchange: RecordedExchange, stream: boolean): RecordedExchange {
  const { path, request } = exchange;
  if (!path.startsWith('/model/')) return { ...exchange, request: { ...request, stream } };
  const whole = path.replace(/(-with-response)?-stream$/, '');
  const ending = whole.endsWith('invoke') ? '-with-response-stream' : '-stream';
  return { ...exchange, path: stream ? whole + ending : whole };
}

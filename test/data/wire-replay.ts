// Sends every recorded conversation through the gateway to a loopback server, stores it in a
// cassette file, and replays it with no key and no server, streamed and not. The provider's SDK must
// read the same from each replay as from the original.
// Usage: node test/data/wire-replay.ts <shared folder>
import { deepStrictEqual, equal, ok } from 'node:assert/strict';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { readCassette, saveTrial } from '../support/cassettes.ts';
import { createRedactor, DUMMY_KEY } from '../../src/redaction/redactor.ts';
import { openTrialGateway, type TrialGateway } from '../../src/gateway/trial-gateway.ts';
import { createUpstream } from '../../src/gateway/upstream/upstream.ts';
import type { Api, Exchange } from '../../src/types/exchange.ts';
import { startServer } from '../support/server.ts';
import { readWithSdk, type Seen, seenInGemini } from '../wire/official-sdks.ts';
import { type Conversation, loadConversations, type RecordedExchange } from './wire-data.ts';

const SETTINGS = { match: 'strict' as const, ignore: [], redact: [], maxAgeMs: null };
const NOWHERE = 'http://127.0.0.1:9';

const shared = process.argv[2];
if (!shared) throw new Error('Usage: node test/data/wire-replay.ts <shared folder>');
const folder = mkdtempSync(join(tmpdir(), 'wire-replay-'));
const counts = { replies: 0, comparisons: 0, refusals: 0, faults: 0 };
const exceptions = new Map<string, Set<string>>();
const failures: string[] = [];

const conversations = loadConversations(shared);
for (const conversation of conversations) {
  await check(conversation).catch((error) =>
    failures.push(`${conversation.name}: ${error.message.slice(0, 1200)}`),
  );
}
rmSync(folder, { recursive: true });

const excepted = new Set([...exceptions.values()].flatMap((names) => [...names]));
console.log(
  `${conversations.length - failures.length} of ${conversations.length} conversations pass, ${excepted.size} with an exception`,
);
console.log(
  `${counts.replies} replies recorded; ${counts.comparisons} replays of them read the same as the original`,
);
console.log(
  `${counts.refusals} refusals of the agent's request recorded; ${counts.faults} provider faults not recorded`,
);
for (const [reason, names] of exceptions)
  console.log(`Exception: ${reason}\n  ${[...names].join('\n  ')}`);
for (const failure of failures) console.log(`FAILED ${failure}`);
process.exitCode = failures.length > 0 || conversations.length === 0 ? 1 : 0;

async function check(conversation: Conversation) {
  for (const exchange of conversation.exchanges.filter(isFault)) {
    const { outcome, recording } = await record([exchange]);
    equal(outcome.kind, 'error', `a fault with status ${exchange.status} must end the trial`);
    equal(recording, null);
    counts.faults += 1;
  }
  const exchanges = conversation.exchanges.filter((exchange) => !isFault(exchange));
  if (exchanges.length === 0) return;

  const { outcome, recording } = await record(exchanges);
  deepStrictEqual(outcome, { kind: 'done', value: undefined });
  equal(recording?.length, exchanges.length);
  const path = join(folder, `${conversation.name.replace('/', '-').replace(/\.json$/, '')}.json`);
  const trial = {
    index: 0,
    id: 'trial',
    recordedAt: new Date().toISOString(),
    tracks: { agent: recording },
  };
  await saveTrial(path, conversation.name, trial, { dropOthers: false });
  const stored = readCassette(path)!.trials[0]!.tracks.agent!;

  for (const streamed of [false, true]) {
    const gateway = open(stored, false);
    for (const exchange of exchanges) {
      const response = await send(
        gateway,
        NOWHERE,
        DUMMY_KEY,
        inForm(conversation.api, exchange, streamed),
      );
      equal(response.status, exchange.status, await response.clone().text());
      if (exchange.status === 200) await compare(conversation, exchange, streamed, response);
      else deepStrictEqual(await response.json(), JSON.parse(exchange.body));
    }
    const result = await gateway.close();
    deepStrictEqual([result.outcome, result.recording], [{ kind: 'done', value: undefined }, null]);
  }
  for (const { status } of exchanges) counts[status === 200 ? 'replies' : 'refusals'] += 1;
}

/** Worked out apart from the product: of the errors, only a 400 about the request itself is recorded. */
function isFault({ status, body }: RecordedExchange) {
  if (status === 200) return /^data: \{.*"error": ?\{/m.test(body);
  return status !== 400 || /API key|model_not_found/.test(body);
}

function open(recorded: Exchange[], live: boolean) {
  const upstream = createUpstream({ patience: { backoffMs: 1 } });
  const redactor = createRedactor(SETTINGS, {});
  return openTrialGateway({
    recorded,
    live,
    timeoutMs: 60_000,
    settings: SETTINGS,
    redactor,
    upstream,
  });
}

async function record(exchanges: RecordedExchange[]) {
  let current = exchanges[0]!;
  await using server = await startServer((_request, response) => {
    response.writeHead(
      current.status,
      current.contentType ? { 'content-type': current.contentType } : {},
    );
    response.end(current.body);
  });
  const gateway = open([], true);
  for (current of exchanges) {
    const response = await send(gateway, server.url, 'made-up-key-0123456789', current);
    if (isFault(current)) await response.text().catch(() => '');
    else equal(await response.text(), current.body, 'a live response must pass through unchanged');
  }
  return await gateway.close();
}

function send(
  gateway: TrialGateway,
  base: string,
  key: string,
  { path, request }: RecordedExchange,
) {
  return gateway.fetch(base + path, {
    method: 'POST',
    headers: { 'content-type': 'application/json', authorization: `Bearer ${key}` },
    body: JSON.stringify(request),
  });
}

function inForm(api: Api, exchange: RecordedExchange, streamed: boolean): RecordedExchange {
  if (api === 'gemini') {
    const verb = streamed ? ':streamGenerateContent?alt=sse' : ':generateContent';
    return { ...exchange, path: exchange.path.replace(/:\w+(\?.*)?$/, verb) };
  }
  const { stream: _stream, stream_options: _options, ...request } = exchange.request;
  const usage = api === 'openai-chat' ? { stream_options: { include_usage: true } } : {};
  return { ...exchange, request: streamed ? { ...request, stream: true, ...usage } : request };
}

async function compare(
  { api, name }: Conversation,
  exchange: RecordedExchange,
  streamed: boolean,
  response: Response,
) {
  const except = (reason: string) =>
    void exceptions.set(reason, (exceptions.get(reason) ?? new Set()).add(name));
  const original = await readOriginal(api, exchange, except);
  const text = await response.clone().text();
  const replay = await readWithSdk(api, streamed, async () => response).catch(
    (error: Error) => error,
  );

  if (api === 'openai-chat' && streamed && !original.finish) {
    ok(replay instanceof Error && /missing finish_reason/.test(replay.message));
    return except(
      "the provider gave no finish reason, which OpenAI's stream helper refuses, live and replayed; the unstreamed replay is compared",
    );
  }
  if (replay instanceof Error) throw replay;
  if (
    api === 'openai-chat' &&
    streamed &&
    original.text.startsWith('[{') &&
    text.includes('"content":[')
  ) {
    deepStrictEqual({ ...replay, text: '' }, { ...original, text: '' });
    return except(
      "content is a list of thinking blocks, which OpenAI's stream helper cannot join; text is compared unstreamed only",
    );
  }
  deepStrictEqual(replay, original);
  counts.comparisons += 1;
}

async function readOriginal(
  api: Api,
  { body, contentType }: RecordedExchange,
  except: (reason: string) => void,
): Promise<Seen> {
  if (api === 'gemini' && body.startsWith('[')) {
    except(
      "the original is a JSON-array stream, which Google's SDK does not read; its chunks are read as JSON",
    );
    return seenInGemini(JSON.parse(body));
  }
  const read = (text: string) =>
    readWithSdk(
      api,
      contentType.includes('event-stream'),
      async () => new Response(text, { headers: { 'content-type': contentType } }),
    );
  try {
    return await read(body);
  } catch (error) {
    if (!/missing finish_reason/.test(String(error))) throw error;
    const ending =
      'data: {"choices":[{"index":0,"delta":{},"finish_reason":"stop"}]}\n\ndata: [DONE]';
    // To read the rest of it, the helper is given a finish reason, and ids, without which it skips usage.
    const mended = body.replace('data: [DONE]', ending).replaceAll('"id":""', '"id":"none"');
    return { ...(await read(mended)), finish: null };
  }
}

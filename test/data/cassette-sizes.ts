// Stores real traffic in cassettes: each must replay, and the long runs must stay small.
// Usage: node test/data/cassette-sizes.ts ../shared
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { readCassette, saveTrial } from '../support/cassettes.ts';
import type { CassetteSettings } from '../../src/types/contract.ts';
import type { Exchange } from '../../src/types/exchange.ts';
import { readCall } from '../../src/wire/protocols.ts';
import { play, record, trial } from '../support/exchanges.ts';
import { createProject } from '../support/project.ts';
import { loadConversations } from './wire-data.ts';

const MOST_GROWTH = 3;
const shared = process.argv[2]!;
const encode = (text: string) => new TextEncoder().encode(text);

function turnsOf(exchanges: any[]): Exchange[] {
  return exchanges.flatMap(({ path, request, status, contentType, body }, startMs) => {
    const url = new URL(path, 'http://127.0.0.1');
    const sent = encode(JSON.stringify(request));
    const wire = readCall({ method: 'POST', url, contentType: 'application/json', body: sent });
    const reading = wire.readResponse({ status, contentType, body: encode(body) });
    return reading.kind === 'fault'
      ? []
      : [{ call: wire.call, answer: reading.answer, startMs, latencyMs: 1 }];
  });
}

function exchangesOf({ system, messages }: any) {
  return messages.flatMap((message: any, at: number) => {
    if (message.role !== 'assistant') return [];
    const request = {
      model: 'm',
      messages: [{ role: 'system', content: system }, ...messages.slice(0, at)],
    };
    const usage = { prompt_tokens: 1000, completion_tokens: 100, total_tokens: 1100 };
    const body = JSON.stringify({
      id: 'chatcmpl-1',
      model: 'm',
      choices: [{ index: 0, message, finish_reason: 'stop' }],
      usage,
    });
    return [
      { path: '/v1/chat/completions', request, status: 200, contentType: 'application/json', body },
    ];
  });
}

using project = createProject();
const path = project.path('cassette.json');
const problems: string[] = [];

/** Records, stores, reads and replays. Gives whether redaction changed anything. */
async function roundTrip(
  name: string,
  turns: Exchange[],
  settings: Partial<CassetteSettings> = {},
) {
  const recorded = record(turns, settings);
  await saveTrial(path, name, trial(recorded), { dropOthers: true });
  const tape = play(readCassette(path)!.trials[0]!.tracks.agent!, settings);
  for (const { call, answer } of turns) {
    const found = tape.find(call);
    if (found.kind === 'miss') problems.push(`${name}: ${JSON.stringify(found.miss)}`);
    else if (!isDeepStrictEqual(found.exchange.answer, answer)) {
      problems.push(`${name}: the replayed answer differs`);
    }
  }
  return !isDeepStrictEqual(recorded, turns);
}

const growths: number[] = [];
const folder = join(shared, 'data', 'trajectories');
for (const name of readdirSync(folder)) {
  const run = JSON.parse(readFileSync(join(folder, name), 'utf8'));
  const turns = turnsOf(exchangesOf(run));
  await roundTrip(name, turns, { redact: ['emails', 'phones'] });
  await roundTrip(name, turns);
  const growth =
    statSync(path).size / Buffer.byteLength(JSON.stringify([run.system, run.messages]));
  if (growth > MOST_GROWTH) problems.push(`${name}: ${growth.toFixed(2)} times its conversation`);
  growths.push(growth);
}
const range = [Math.min(...growths), Math.max(...growths)].map((growth) => growth.toFixed(2));
console.log(
  `${growths.length} runs: cassettes are ${range.join(' to ')} times their conversations`,
);

const conversations = loadConversations(shared);
let redacted = 0;
for (const { name, exchanges } of conversations) {
  if (await roundTrip(name, turnsOf(exchanges))) redacted++;
}
console.log(
  `${conversations.length} conversations stored and replayed; secrets found in ${redacted}`,
);

for (const problem of problems) console.error(problem);
if (problems.length > 0 || growths.length === 0 || conversations.length === 0) process.exitCode = 1;

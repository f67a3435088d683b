// Records real provider traffic with the cassette library's `fetch`, from a loopback server, and
// replays it from the file, loose and strict. Each replay must say what the original said.
// Usage: node test/data/library-replay.ts <shared folder>
import { deepStrictEqual } from 'node:assert/strict';
import { toSemanticAnswer } from '../../src/library/semantic/to-semantic.ts';
import { createCassetteFetch, FileCassetteStore } from '../../src/index.ts';
import { readCall } from '../../src/wire/protocols.ts';
import { createProject } from '../support/project.ts';
import { startServer } from '../support/server.ts';
import { loadConversations, type RecordedExchange } from './wire-data.ts';

const shared = process.argv[2];
if (!shared) throw new Error('Usage: node test/data/library-replay.ts <shared folder>');

let serving: RecordedExchange;
await using server = await startServer((_request, response) => {
  response.writeHead(serving.status, { 'content-type': serving.contentType }).end(serving.body);
});
using project = createProject();
const where = { name: 'test', store: new FileCassetteStore(project.dir) };

/** What each answer says. */
async function converse(exchanges: RecordedExchange[], options: object) {
  const fetch = await createCassetteFetch({ ...where, ...options });
  const answers = [];
  for (serving of exchanges) {
    const url = new URL(server.url + serving.path);
    const body = JSON.stringify(serving.request);
    const wire = readCall({ method: 'POST', url, contentType: '', body: Buffer.from(body) });
    const response = await fetch(url, { method: 'POST', body });
    const contentType = response.headers.get('content-type') ?? '';
    const reading = wire.readResponse({
      status: response.status,
      contentType,
      body: await response.bytes(),
    });
    if (reading.kind === 'fault') return null;
    const { content, toolCalls, usage } = toSemanticAnswer(reading.answer, wire.call);
    answers.push({ content, toolCalls, usage });
  }
  await fetch.finish();
  return answers;
}

const counts = { same: 0, withAFault: 0, failed: 0 };
for (const { name, exchanges } of loadConversations(shared)) {
  try {
    const live = await converse(exchanges, { mode: 'record', match: 'strict' });
    if (!live) {
      counts.withAFault++;
      continue;
    }
    const loose = await converse(exchanges, { mode: 'replay' });
    deepStrictEqual(await converse(exchanges, { mode: 'replay', match: 'strict' }), loose);
    deepStrictEqual(loose, live);
    counts.same++;
  } catch (error) {
    counts.failed++;
    console.log(`FAILED ${name}: ${String(error).slice(0, 600)}`);
  }
}
console.log(counts);
process.exitCode = counts.failed > 0 || counts.same === 0 ? 1 : 0;

// Replays the version 1 sample cassettes, under both variants of their fingerprints, and checks
// that our adapters read their calls as the files have them.
// Usage: node test/data/agentcassette-samples.ts <shared folder>
import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { isDefaultFingerprint } from '../../src/library/semantic/fingerprint.ts';
import * as library from '../../src/index.ts';
import { createProject } from '../support/project.ts';

const shared = process.argv[2];
if (!shared) throw new Error('Usage: node test/data/agentcassette-samples.ts <shared folder>');
const folder = join(shared, 'agentcassette/samples');
const read = (file: string) => readFileSync(join(folder, file), 'utf8');
const counts = { cassettes: 0, replayedTurns: 0, fingerprints: 0 };

for (const file of readdirSync(folder).filter((each) => each.endsWith('.calls.json'))) {
  const name = file.replace('.calls.json', '');
  const sample = JSON.parse(read(file));
  const adapter: library.ProviderAdapter = Reflect.get(library, sample.adapter)();
  const rules = (sample.redactionRules ?? []).map((rule: any) => ({
    ...rule,
    match: ({ key }: library.RedactionContext) => key === rule.matchKey,
  }));
  const older = library.parseCassette(read(`${name}.json`), name);
  const newer = {
    ...older,
    turns: older.turns.map((turn, at) => ({
      ...turn,
      fingerprint: sample.fingerprintsUnder011[at],
    })),
  };

  for (const cassette of [older, newer]) {
    const text = JSON.stringify(cassette, null, 2);
    using project = createProject({ [`${name}.json`]: text });
    const store = new library.FileCassetteStore(project.dir);
    const call = await library.createCassetteClient({ name, adapter, store, redaction: { rules } });
    for (const [at, { request, response }] of sample.calls.entries()) {
      const turn = cassette.turns[at]!;
      const normalized = library.redact(adapter.normalizeRequest(request), { rules });
      assert.deepEqual(normalized, turn.request);
      assert.deepEqual(
        library.redact(adapter.normalizeResponse(response), { rules }),
        turn.response,
      );
      assert.deepEqual(adapter.normalizeResponse(await call(request)), turn.response);
      assert.equal(library.defaultFingerprint(normalized), older.turns[at]!.fingerprint);
      assert.ok(isDefaultFingerprint(turn.fingerprint, normalized));
      counts.replayedTurns++;
      counts.fingerprints++;
    }
    await call.finish();
    assert.equal(project.read(`${name}.json`), text);
  }
  counts.cassettes++;
}
assert.ok(counts.cassettes > 0, `no samples in ${folder}`);
console.log(counts);

// Reads real trace exports, and compares each trace's input and tools with model-made labels.
// Then imports them all, and loads the result. Usage: node test/data/imported-traces.ts <shared folder>
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { importTraces } from '../../src/import/import-traces.ts';
import { readTraces } from '../../src/import/read-traces.ts';
import { loadSuite } from '../../src/spec/load-suite.ts';
import { createProject } from '../support/project.ts';

const AT_LEAST = 26;

type Label = { id?: string; line?: number; input: string; tools: string[] };
const folder = join(process.argv[2]!, 'data/traces');
const labels: Record<string, Label[]> = JSON.parse(
  readFileSync(join(folder, 'expected.json'), 'utf8'),
).files;

let same = 0;
for (const [file, expected] of Object.entries(labels)) {
  const found = Array.from(readTraces([join(folder, file)]));
  for (const { id, line, input, tools } of expected) {
    const finding = found.find(({ source }) => (id ? source.id === id : source.line === line));
    const turns = finding?.kind === 'trace' ? finding.trace.turns : [];
    const got = {
      input: turns[0]?.input,
      tools: turns.flatMap((turn) => turn.tools.map(({ name }) => name)),
    };
    // Space round an input is dropped on import.
    if (isDeepStrictEqual(got, { input: input.trim(), tools })) same++;
    else
      console.log(file, id ?? line, {
        labelled: { input, tools },
        got: turns.length > 0 ? got : finding,
      });
  }
}
console.log(
  `Imported traces: ${same} of ${Object.values(labels).flat().length} give the labelled input and tools`,
);
assert.ok(same >= AT_LEAST);

using project = createProject({ 'agent-spec.yaml': 'agent: mock\ninclude: [imported.yaml]\n' });
const files = Object.keys(labels).map((file) => join(folder, file));
const { yaml, contracts } = importTraces(files, {
  max: 100,
  redact: [],
  env: {},
  takenNames: [],
});
project.write('imported.yaml', yaml);
const suite = await loadSuite({ cwd: project.dir, config: 'agent-spec.yaml' });
assert.deepEqual([suite.contracts.length, suite.warnings], [contracts, []]);
console.log(`They make ${contracts} contracts, which load with no warning`);

import { readdirSync } from 'node:fs';
import { expect, it } from 'vitest';
import { InputError } from '../../src/base/errors.ts';
import { readBaseline } from '../../src/baseline/baseline-file.ts';
import { updateBaseline } from '../../src/baseline/update-baseline.ts';
import { createProject } from '../support/project.ts';
import { contract, report, trial, trials } from './reports.ts';

/** Users have such files committed: every later release must go on reading this one. */
const VERSION_1 = `{
  "schemaVersion": 1,
  "contract": "退款",
  "hashes": {
    "input": "input",
    "rules": "rules"
  },
  "quarantined": false,
  "trials": [
    {
      "recording": "5f0c",
      "passed": true,
      "tools": [
        "search_kb"
      ],
      "steps": 2,
      "tokens": 1450,
      "latency": 1000,
      "error": null
    },
    {
      "recording": null,
      "passed": false,
      "tools": null,
      "steps": null,
      "tokens": null,
      "latency": 13,
      "error": "exited with code #"
    }
  ]
}
`;

it('writes a summary of each trial, with no output, arguments or standard error', async () => {
  using project = createProject();
  const conversation = [{ input: 'hi', toolCalls: [{ name: 'a', args: 'private' }], output: 'x' }];
  const recorded = trial({ recording: { id: '5f0c', recordedAt: '2026-01-01' }, conversation });
  const crashed = trial({
    recording: null,
    toolsKnown: false,
    steps: null,
    tokens: null,
    latency: 12.7,
    error: 'exited with code 1\nprivate',
    stderr: 'private',
  });
  const refund = contract('退款', [recorded, crashed], { id: 'refund' });
  await updateBaseline(project.path('baseline'), report([refund]));
  const digests = '"error": null,\n      "outcome": "eb7fb37c",\n      "workingCalls": "040985fe"';
  expect(project.read('baseline/refund.json')).toBe(VERSION_1.replace('"error": null', digests));
});

it.each([
  ['as written', VERSION_1],
  ['with a byte-order mark and CRLF', `\uFEFF${VERSION_1.replaceAll('\n', '\r\n')}`],
])('reads a version 1 file %s, and ignores other files', (_, text) => {
  using project = createProject({ 'refund.json': text, 'README.md': '', '._refund.json': '\0' });
  const { schemaVersion: _version, ...entry } = JSON.parse(VERSION_1);
  expect([...readBaseline(project.dir)]).toEqual([['refund', entry]]);
});

it('is empty without a folder, and refuses a file in its place', () => {
  using project = createProject({ file: '' });
  expect(readBaseline(project.path('none')).size).toBe(0);
  expect(() => readBaseline(project.path('file'))).toThrow(/cannot be read as a baseline folder/);
});

it.each([
  [VERSION_1.slice(0, 90), /cut short.*--update/s],
  [`<<<<<<< HEAD\n${VERSION_1}`, /merge-conflict markers/],
  [VERSION_1.replace('"schemaVersion": 1', '"schemaVersion": 3'), /newer version/],
  [VERSION_1.replace('1450', '"many"'), /refund\.json: .*trials\.0\.tokens/],
])('names a damaged file and never overwrites it (%#)', async (text, message) => {
  using project = createProject({ 'refund.json': text });
  expect(() => readBaseline(project.dir)).toThrow(message);
  const update = updateBaseline(project.dir, report([contract('refund', trials(3))]));
  await expect(update).rejects.toThrow(InputError);
  expect(project.read('refund.json')).toBe(text);
});

it('accepts only passing contracts, and keeps the entries of the rest', async () => {
  using project = createProject();
  const verdicts = ['pass', 'fail', 'inconclusive', 'stale', 'error', 'skipped'] as const;
  await updateBaseline(project.dir, report(verdicts.map((name) => contract(name, trials(3)))));
  const next = verdicts.map((verdict) => contract(verdict, trials(5), { verdict }));
  expect(await updateBaseline(project.dir, report(next))).toEqual({
    written: ['pass', 'skipped'],
    removed: [],
  });
  const baseline = readBaseline(project.dir);
  expect(verdicts.map((id) => baseline.get(id)!.trials.length)).toEqual([5, 3, 3, 3, 3, 3]);
});

it.each([
  [{}, false],
  [{ name: 'renamed' }, true],
  [{ quarantined: true }, true],
  [{ hashes: { input: 'input', rules: 'edited' } }, true],
  [{ hashes: { input: 'edited', rules: 'rules' } }, true],
])('after a slower replay with %j rewrites the entry: %s', async (overrides, rewrites) => {
  using project = createProject();
  const recorded = trials(3);
  await updateBaseline(project.dir, report([contract('a', recorded)]));
  const replayed = recorded.map((one) => ({ ...one, latency: 1234 }));
  const { written } = await updateBaseline(
    project.dir,
    report([contract('a', replayed, overrides)]),
  );
  expect([written.length > 0, project.read('a.json').includes('1234')]).toEqual([
    rewrites,
    rewrites,
  ]);
});

it('removes the entry of a contract that is gone, but not after a partial run', async () => {
  using project = createProject();
  const [kept, gone] = [contract('a', trials(3)), contract('Gone', trials(3), { id: 'b' })];
  await updateBaseline(project.dir, report([kept, gone]));
  await updateBaseline(project.dir, report([kept], { filter: 'a' }));
  await updateBaseline(project.dir, report([kept], { shard: { index: 1, count: 2 } }));
  expect(readdirSync(project.dir)).toEqual(['a.json', 'b.json']);
  expect((await updateBaseline(project.dir, report([kept]))).removed).toEqual(['Gone']);
  expect(readdirSync(project.dir)).toEqual(['a.json']);
});

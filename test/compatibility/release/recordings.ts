import assert from 'node:assert/strict';
import { statSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { globSync } from 'tinyglobby';
import { createProject, type Project } from '../../support/project.ts';
import { assertKept } from './interface.ts';
import { createProvider, EMAIL, FILES, SPECS } from './project.ts';

const KEY = 'made-up-key-0123456789';
const SHARDS = ['shard-1.json', 'shard-2.json'];

/** The path and type of each field, as `.contracts[].name: string`. */
function fieldsOf(value: unknown, path = ''): string[] {
  if (Array.isArray(value)) return [path, ...value.flatMap((item) => fieldsOf(item, `${path}[]`))];
  if (value === null) return [path];
  if (typeof value !== 'object') return [path, `${path}: ${typeof value}`];
  return [
    path,
    ...Object.entries(value).flatMap(([key, item]) => fieldsOf(item, `${path}.${key}`)),
  ];
}

const findingsOf = ({ exitCode, report }: any) => ({
  exitCode,
  verdict: report.verdict,
  baseline: report.baseline,
  drift: report.drift,
  changes: report.changes,
  liveCalls: [report.totals.liveCalls, report.totals.judge?.liveCalls ?? 0],
  replayedCalls: [report.totals.replayedCalls, report.totals.judge?.replayedCalls ?? 0],
  contracts: report.contracts.map(({ id, verdict, trials }) => ({
    id,
    verdict,
    trials: trials.map(({ passed, output }) => ({ passed, output })),
  })),
});

function assertSame(what: string, released: any, present: any) {
  assert.deepEqual(findingsOf(present), findingsOf(released), `${what} differs:\n${present.all}`);
  const fields = [...new Set(fieldsOf(released.report))];
  assertKept(`report fields of ${what}`, fields, fieldsOf(present.report));
}

const storedFiles = (project: Project) =>
  Object.fromEntries(
    globSync(['.agentspec/**', '.agentcassette/**'], { cwd: project.dir, dot: true }).map(
      (file) => [
        file,
        { text: project.read(file), writtenAt: statSync(project.path(file)).mtimeMs },
      ],
    ),
  );

export async function checkRecordings(released: string, present: string) {
  using project = createProject(FILES);
  const node = (args: string[], env = {}) =>
    execa(process.execPath, args, { cwd: project.dir, env, reject: false, all: true });
  async function cli(dist: string, args: string[], env = {}, json = 'report.json') {
    project.write(json, 'null');
    const { exitCode, all } = await node([join(dist, 'cli.js'), ...args, '--json', json], env);
    const report = JSON.parse(project.read(json));
    assert.ok(report, `agentspec ${args.join(' ')} wrote no report:\n${all}`);
    return { exitCode, all, report };
  }
  async function library(dist: string, mode: string, env = {}) {
    const { exitCode, all, stdout } = await node(['library.mjs', dist, mode], env);
    assert.equal(exitCode, 0, all);
    return JSON.parse(stdout);
  }

  const provider = createProvider();
  const url = await provider.start();
  const live = {
    OPENAI_BASE_URL: `${url}/v1`,
    ANTHROPIC_BASE_URL: url,
    GOOGLE_GEMINI_BASE_URL: url,
    OPENAI_API_KEY: KEY,
    ANTHROPIC_API_KEY: KEY,
    GEMINI_API_KEY: KEY,
  };
  let answers: unknown;
  try {
    for (const [spec, [, verdicts]] of Object.entries(SPECS)) {
      const { report, all } = await cli(released, ['test', '-c', spec, '--update'], live);
      assert.deepEqual(
        report.contracts.map(({ verdict }) => verdict),
        verdicts,
        all,
      );
    }
    answers = await library(released, 'record', live);
  } finally {
    await provider.stop();
  }
  for (const [n, file] of SHARDS.entries()) {
    await cli(released, ['test', '-c', 'chat.yaml', '--shard', `${n + 1}/2`], {}, file);
  }
  const stored = storedFiles(project);
  const cassettes = JSON.stringify(
    Object.entries(stored).filter(([file]) => /cassettes/.test(file)),
  );
  for (const kept of [
    'openai-chat',
    'openai-responses',
    'anthropic',
    'gemini',
    'embeddings',
    'test-judge',
  ]) {
    assert.ok(cassettes.includes(kept), `the release recorded nothing of ${kept}`);
  }
  assert.ok(!cassettes.includes(EMAIL), 'the release redacted nothing');

  // From here on there is no key and no provider.
  const commands = [
    ...Object.keys(SPECS).map((spec) => ['test', '-c', spec]),
    ['merge', ...SHARDS],
  ];
  for (const command of commands) {
    const [before, now] = [await cli(released, command), await cli(present, command)];
    assertSame(command.join(' '), before, now);
    const { baseline, drift, liveCalls, replayedCalls } = findingsOf(now);
    assert.deepEqual(
      { baseline, drift, liveCalls },
      { baseline: 'compared', drift: [], liveCalls: [0, 0] },
    );
    assert.ok(replayedCalls[0] > 0, now.all);
    console.log(`agentspec ${command.join(' ')}: the same findings and report fields`);
  }
  assert.deepEqual(await library(present, 'replay'), answers);
  console.log('both forms of the library replay the same answers');
  assert.deepEqual(storedFiles(project), stored);
  console.log(`none of ${Object.keys(stored).length} stored files was written again`);
}

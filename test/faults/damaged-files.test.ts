import { rmSync, symlinkSync } from 'node:fs';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { specOf, startSuite } from '../support/suite.ts';
import { filesIn, good, isWindows } from './support.ts';

const DAMAGE: [string, (text: string) => string, string][] = [
  ['is cut short', (text) => text.slice(0, text.length / 2), 'is cut short'],
  ['is empty', () => '', 'is cut short'],
  [
    'holds merge-conflict markers',
    (text) => text.replace(/\n(.*\n)/, '\n<<<<<<< HEAD\n$1=======\n$1>>>>>>> main\n'),
    'merge-conflict markers',
  ],
  [
    'comes from a newer version',
    (text) => text.replace('"schemaVersion": 1', '"schemaVersion": 99'),
    'Upgrade agent-spec',
  ],
  ['has lost a field', (text) => text.replace('"trials": [', '"trails": ['), 'is damaged'],
];

const CASSETTE = '.agentspec/agent-spec/cassettes/c0.json';
const BASELINE = '.agentspec/agent-spec/baseline/c0.json';

let suite: Awaited<ReturnType<typeof startSuite>>;
let sound: Record<string, string>;

beforeAll(async () => {
  suite = await startSuite(specOf(), good);
  await suite.live('--update');
  await suite.project.cli(['test', '--shard', '1/1', '--json', 'shard.json']);
  sound = filesIn(suite.project.dir);
  suite.server.requests.length = 0;
});
afterAll(() => suite[Symbol.asyncDispose]());

function restore() {
  rmSync(suite.project.path('.agentspec'), { recursive: true });
  for (const [file, text] of Object.entries(sound)) suite.project.write(file, text);
}

describe.each([
  ['cassette', CASSETTE, ['test', '--mode', 'record', '--update']],
  ['baseline', BASELINE, ['test', '--mode', 'record', '--update']],
  ["shard's report", 'shard.json', ['merge', 'shard.json', '--update']],
])('a %s', (_what, file, args) => {
  it.each(DAMAGE)('that %s is named, and nothing is paid or written', async (_how, harm, said) => {
    restore();
    suite.project.write(file, harm(sound[file]!));
    const before = filesIn(suite.project.dir);
    const { exitCode, stderr } = await suite.project.cli(args, suite.env);
    expect(stderr).toMatch(new RegExp(`^${file}: .*${said}`));
    expect([exitCode, suite.server.requests]).toEqual([2, []]);
    expect(filesIn(suite.project.dir)).toEqual(before);
  });
});

it.skipIf(isWindows)('refuses a cassette that is a link to a device', async () => {
  restore();
  rmSync(suite.project.path(CASSETTE));
  symlinkSync('/dev/null', suite.project.path(CASSETTE));
  expect(await suite.live()).toMatchObject({
    exitCode: 2,
    output: expect.stringContaining('c0.json: cannot be read: it is a device'),
  });
});

import { once } from 'node:events';
import { mkdirSync, readdirSync, readFileSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { describe, expect, it } from 'vitest';
import { InfrastructureError, InputError } from '../../src/base/errors.ts';
import type { ModelRequest, Exchange } from '../../src/types/exchange.ts';
import { readCassette, saveTrial } from '../support/cassettes.ts';
import { conversation, request, text, trial, turn, user } from '../support/exchanges.ts';
import { createProject, ROOT } from '../support/project.ts';

const KEEP = { dropOthers: false };
const setup = {
  system: [text('Be brief.\nBe kind.')],
  tools: [{ name: 'search', description: 'Finds pages' }],
};

/** The file for these trials, checked to read back as they are. */
async function stored(...trials: Exchange[][]) {
  using project = createProject();
  const path = project.path('c.json');
  for (const [index, turns] of trials.entries())
    await saveTrial(path, 'C', trial(turns, index), KEEP);
  expect(readCassette(path)).toEqual({
    contract: 'C',
    trials: trials.map((turns, at) => trial(turns, at)),
  });
  return project.read('c.json');
}

const count = (file: string, words: string) => file.split(words).length - 1;

describe('the format', () => {
  it('is the one that the manual shows', () => {
    const page = readFileSync(join(ROOT, 'docs/stored-formats.md'), 'utf8');
    using project = createProject({ 'c.json': /## Cassette.*?```json(.*?)```/s.exec(page)![1]! });
    const { call } = readCassette(project.path('c.json'))!.trials[0]!.tracks.agent![1]!;
    expect(call).toMatchObject({
      messages: [{ role: 'user' }, { role: 'assistant' }, { role: 'tool' }],
    });
  });

  it('holds a prompt, a tool, a message and a reply once', async () => {
    const turns = conversation(5, 'trains', setup);
    const file = await stored(turns, conversation(3, 'buses', setup));
    for (const words of ['Be brief.', 'Finds pages', 'page 1 on trains', '"trains 1"']) {
      expect(count(file, words), words).toBe(1);
    }
  });

  it('keeps prompts and tools of one name apart when they differ', async () => {
    const other = {
      system: [text('Be long.')],
      tools: [{ name: 'search', description: 'Finds more' }],
    };
    expect(await stored([turn(request('hi', setup)), turn(request('hi', other))])).toContain(
      'search#2',
    );
  });

  it('changes by one line when one line of the prompt does', async () => {
    const before = (await stored(conversation(3, 'trains', setup))).split('\n');
    const after = await stored(
      conversation(3, 'trains', { ...setup, system: [text('Be brief.\nBe fair.')] }),
    );
    expect(after.split('\n').filter((line, at) => line !== before[at])).toEqual([
      '        "Be fair."',
    ]);
  });

  const editing = (edit: (call: ModelRequest, step: number) => void) => (length: number) => {
    const turns = conversation(length);
    turns.forEach(({ call }, step) => edit(call as ModelRequest, step));
    return turns;
  };

  it.each([
    ['one conversation', (length: number) => conversation(length)],
    [
      'interleaved ones',
      (length: number) =>
        ['a', 'b']
          .flatMap((topic) => conversation(length / 2, topic))
          .sort((a, b) => a.startMs - b.startMs),
    ],
    [
      'a first message that changes',
      editing((call, step) => (call.messages[0] = user(`Step ${step}`))),
    ],
    ['a history that is trimmed', editing((call, step) => call.messages.splice(0, step))],
    ['a history of equal messages', editing((call) => call.messages.fill(user('again')))],
  ])('grows linearly with %s', async (_name, make) => {
    expect((await stored(make(200))).length).toBeLessThan(12 * (await stored(make(20))).length);
  });
});

describe('reading', () => {
  it('gives null for no file, and takes a byte-order mark and CRLF', async () => {
    const turns = conversation(2, 'trains', setup);
    using project = createProject({
      'c.json': `\uFEFF${(await stored(turns)).replaceAll('\n', '\r\n')}`,
    });
    expect(readCassette(project.path('none.json'))).toBeNull();
    expect(readCassette(project.path('c.json'))!.trials).toEqual([trial(turns)]);
  });

  it.each<[string, string | RegExp, string]>([
    ['is cut short', /"latencyMs".*/s, ''],
    ['merge-conflict markers', /^ {2}"trials"/m, '<<<<<<< HEAD\n"trials"'],
    ['newer version', '"schemaVersion": 1', '"schemaVersion": 99'],
    [
      'trials[0].turns[0].setup should be one of the names under "setups"',
      '"setup": "setup"',
      '"setup": "constructor"',
    ],
    ['setups.setup.api should be one of', 'openai-chat', 'smoke-signals'],
    [
      'trials[0].turns[1].messages[0].ofTurn should be the number of an earlier turn',
      '"ofTurn": 0',
      '"ofTurn": 1',
    ],
    ['repeats more messages than that turn has', '"repeat": 1', '"repeat": 2'],
    ['trials[0].turns[0].turn should be 0', '"turn": 0', '"turn": 1'],
    ['trials[0].turns[0].reply is missing', '"reply"', '"replay"'],
    ['trials[0].turns[0].reply.usage.input should be a number', '"input": 10', '"input": "10"'],
    ['trials[0].recordedAt should be a time', '2026-03-14T', 'soon'],
  ])('refuses a damaged file, and never overwrites it: %s', async (cause, from, to) => {
    const damaged = (await stored(conversation(2, 'trains', setup))).replace(from, to);
    using project = createProject({ 'c.json': damaged });
    const path = project.path('c.json');
    expect(() => readCassette(path)).toThrow(cause);
    await expect(saveTrial(path, 'C', trial([]), { dropOthers: true })).rejects.toThrow(InputError);
    expect(project.read('c.json')).toBe(damaged);
    expect(readdirSync(project.dir)).toEqual(['c.json']);
  });

  it('refuses a small file whose history doubles with every turn', async () => {
    const data = JSON.parse(await stored([turn(request('hi'))]));
    const { turns } = data.trials[0];
    for (let at = 0; at < 40; at++) {
      const run = { repeat: 2 ** at, ofTurn: at };
      turns.push({ ...turns[0], turn: at + 1, messages: [run, run] });
    }
    using project = createProject({ 'c.json': JSON.stringify(data) });
    expect(() => readCassette(project.path('c.json'))).toThrow('past the limit');
  });
});

describe('writing', () => {
  const indexes = (path: string) => readCassette(path)!.trials.map(({ index }) => index);
  const writer = (...args: string[]) =>
    execa(process.execPath, [join(import.meta.dirname, 'writer.ts'), ...args], { reject: false });

  it('takes effect in call order, and replaces a trial by its index', async () => {
    using project = createProject();
    const path = project.path('new/c.json');
    const last = trial(conversation(1), 2, [turn(request('Is it so?'))]);
    await Promise.all([
      saveTrial(path, 'C', trial([], 7), KEEP),
      saveTrial(path, 'C', trial([], 2), { dropOthers: true }),
      saveTrial(path, 'C', trial([], 0), KEEP),
      saveTrial(path, 'C', last, KEEP),
    ]);
    expect(readCassette(path)!.trials).toEqual([trial([], 0), last]);
  });

  it('loses no trial when processes write at once', async () => {
    using project = createProject();
    const path = project.path('c.json');
    const results = await Promise.all(['0', '15', '30'].map((first) => writer(path, first, '15')));
    expect(results.map(({ stderr }) => stderr)).toEqual(['', '', '']);
    expect(indexes(path)).toEqual([...Array(45).keys()]);
    expect(readdirSync(project.dir)).toEqual(['c.json']);
  });

  it('leaves a sound file when killed, and a lock that the next writer clears', async () => {
    using project = createProject();
    const path = project.path('c.json');
    for (const delay of [0, 3, 7, 15]) {
      const child = writer(path, '0', '1000');
      await once(child.stdout, 'data');
      setTimeout(() => child.kill('SIGKILL'), delay);
      const saved = (await child).stdout.split('\n').map(Number);
      expect(indexes(path)).toEqual(expect.arrayContaining(saved));
    }
    await saveTrial(path, 'C', trial([]), KEEP);
    expect(readdirSync(project.dir)).toEqual(['c.json']);
  });

  it('clears an old lock from another machine', async () => {
    using project = createProject();
    const claim = project.path('c.json.lock/elsewhere-1-abc');
    mkdirSync(claim, { recursive: true });
    utimesSync(claim, 1, 1);
    await saveTrial(project.path('c.json'), 'C', trial([]), KEEP);
    expect(readdirSync(project.dir)).toEqual(['c.json']);
  });

  it('says so when the folder cannot be made', async () => {
    using project = createProject({ file: '' });
    await expect(saveTrial(project.path('file/c.json'), 'C', trial([]), KEEP)).rejects.toThrow(
      InfrastructureError,
    );
  });
});

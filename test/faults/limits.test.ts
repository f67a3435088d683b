import { truncateSync } from 'node:fs';
import { Readable } from 'node:stream';
import { expect, it } from 'vitest';
import { saveTrial } from '../support/cassettes.ts';
import { createProject, type Project } from '../support/project.ts';
import { chatReply } from '../support/server.ts';
import { specOf, startSuite } from '../support/suite.ts';
import { filesIn, good, questions, storedTrials } from './support.ts';

const MIB = 1024 * 1024;
const MEMORY_CAP_MIB = 600;

/** The heap limit leaves out buffers, so the process also says how much it held in all. */
async function testUnderCap(project: Project, env: Record<string, string> = {}) {
  project.write(
    'peak.cjs',
    `if (process.argv.includes('test')) process.on('exit', () => require('fs').writeFileSync('peak', String(process.resourceUsage().maxRSS)));`,
  );
  const NODE_OPTIONS = '--max-old-space-size=256 --require ./peak.cjs';
  const run = await project.test([], { ...env, NODE_OPTIONS });
  expect(Number(project.read('peak')) / 1024).toBeLessThan(MEMORY_CAP_MIB);
  return run;
}

const refusal = (exitCode: number, said: RegExp) => ({
  exitCode,
  output: expect.stringMatching(said),
});

it.each([
  ['agent-spec.yaml', /agent-spec\.yaml: .*limit of 8 MiB/],
  ['cases.csv', /cases\.csv.*limit of 8 MiB/],
  ['.agentspec/agent-spec/cassettes/c0.json', /c0\.json: .*limit of 256 MiB/],
])('refuses %s at 1 GiB without reading it', async (file, said) => {
  const contract = file === 'cases.csv' ? { cases: file } : {};
  using project = createProject({ [file]: '', 'agent-spec.yaml': specOf([contract]) });
  truncateSync(project.path(file), 1024 * MIB);
  expect(await testUnderCap(project)).toMatchObject(refusal(2, said));
});

const aliases = Array.from(
  { length: 12 },
  (_, n) => `x-${n + 1}: &a${n + 1} [${Array(10).fill(`*a${n}`).join(', ')}]`,
);

it.each([
  ['aliases that multiply', ['x-0: &a0 ha', ...aliases].join('\n'), /64 MiB/],
  ['endless nesting', `x-0: ${'['.repeat(100_000)}`, /64/],
  [
    'cases that multiply',
    specOf([
      {
        input: '{{n}} '.repeat(20_000),
        cases: Array.from({ length: 1000 }, (_, n) => ({ n: `${n}`.padEnd(500, 'x') })),
      },
    ]),
    /64 MiB/,
  ],
  ['too many trials', specOf([{ sample: 1e9 }]), /10,?000/],
])('refuses a spec with %s', async (_what, spec, said) => {
  using project = createProject({ 'agent-spec.yaml': spec });
  expect(await testUnderCap(project)).toMatchObject(refusal(2, said));
});

function* forever(text: string) {
  for (const chunk = Buffer.alloc(MIB, text); ;) yield chunk;
}

it.each(['application/json', 'text/event-stream'])(
  'gives up on an endless %s response, and does not ask again',
  async (type) => {
    await using suite = await startSuite(specOf([{ sample: 1 }]), (_request, response) => {
      Readable.from(forever(' ')).pipe(response.writeHead(200, { 'content-type': type }));
    });
    const run = await testUnderCap(suite.project, suite.env);
    expect(run).toMatchObject(refusal(3, /response is over the limit of 100 MiB/));
    expect([suite.server.requests.length, storedTrials(suite.project)]).toEqual([1, {}]);
  },
);

it('gives up on an endless request, though the agent carries on', async () => {
  await using suite = await startSuite(specOf([{ sample: 1 }], { agent: './agent.mjs' }), good);
  suite.project.write(
    'agent.mjs',
    `export default async () => {
      const body = new ReadableStream({ pull: (stream) => stream.enqueue(Buffer.alloc(${MIB}, ' ')) });
      await fetch(process.env.OPENAI_BASE_URL + '/chat/completions', { method: 'POST', body, duplex: 'half' }).catch(() => {});
      return 'good';
    };`,
  );
  const run = await testUnderCap(suite.project, suite.env);
  expect(run).toMatchObject(refusal(3, /request is over the limit of 100 MiB/));
  expect(suite.server.requests).toEqual([]);
});

it.each(['command', 'http', './agent.mjs'])(
  'fails the agent %s when it says too much',
  async (agent) => {
    await using suite = await startSuite('', (_request, response) => {
      Readable.from(forever('good ')).pipe(response);
    });
    const endless = `for (const chunk = 'good '.repeat(9999); ; ) try { fs.writeSync(1, chunk); } catch {}`;
    const agentConfig = {
      command: { command: [process.execPath, '-e', endless] },
      http: { url: suite.server.url },
    }[agent];
    suite.project.write('agent-spec.yaml', specOf([{ sample: 1 }], { agent, agentConfig }));
    suite.project.write('agent.mjs', `export default () => 'good '.repeat(${4 * MIB});`);
    const run = await testUnderCap(suite.project);
    expect(run).toMatchObject(refusal(1, /output is over the limit of 16 MiB/));
  },
);

const SLOW = '/^(a+)+$/';
const TRAP = `${'a'.repeat(60)}!`;

it.each([
  ['must_match', { assertions: [{ must_match: SLOW }] }, {}],
  ['a schema', { assertions: [{ must_match_schema: { pattern: SLOW.slice(1, -1) } }] }, {}],
  ['cassettes.ignore', { input: TRAP }, { cassettes: { ignore: [SLOW] } }],
])('stops a pattern in %s that backtracks without end', async (where, contract, top) => {
  await using suite = await startSuite(specOf([{ sample: 1, ...contract }], top), () =>
    chatReply(where === 'a schema' ? JSON.stringify(TRAP) : TRAP),
  );
  // An ignore rule comes into play when a request differs from its recording.
  if (where === 'cassettes.ignore') {
    await suite.live();
    suite.project.edit('agent-spec.yaml', '!', '?');
  }
  const run = await testUnderCap(suite.project, suite.env);
  expect(run).toMatchObject(refusal(3, /ran for more than 1s/));
});

it('stops paying once a pattern in cassettes.redact is too slow, and owns up to what it spent', async () => {
  const spec = specOf(questions(20), { concurrency: 1, cassettes: { redact: [SLOW] } });
  await using suite = await startSuite(spec, () => chatReply(TRAP));
  const run = await testUnderCap(suite.project, suite.env);
  expect(run).toMatchObject(refusal(3, /ran for more than 1s/));
  expect([suite.server.requests.length, run.report.totals.liveCalls]).toEqual([1, 1]);
});

it('does not write a cassette too large to be opened again', async () => {
  using project = createProject();
  const trial = {
    index: 0,
    id: 'a',
    recordedAt: '2026-01-01T00:00:00Z',
    tracks: { agent: [] },
  };
  const save = (name: string) =>
    saveTrial(project.path('c.json'), name, trial, { dropOthers: false });
  await save('small');
  const before = filesIn(project.dir);
  await expect(save('退'.repeat(86 * MIB))).rejects.toThrow('would be over the limit of 256 MiB');
  expect(filesIn(project.dir)).toEqual(before);
});

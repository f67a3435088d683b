import { describe, expect, it } from 'vitest';
import { outcomeDigest } from '../../src/baseline/digests.ts';
import type { TrialReport } from '../../src/types/report.ts';
import { startOwnAgent } from '../support/own-agent.ts';
import { chatReply, type Received } from '../support/server.ts';

/** Two model calls round a tool, with a fallback answer. Each comment is a place to break it. */
const AGENT = `
  const { appendFileSync, readFileSync } = await import('node:fs');
  appendFileSync('plays', '.');
  const plays = readFileSync('plays', 'utf8').length;
  try {
    /*start*/
    const asked = await reply([user(input)]);
    let content = 'refunded';
    /*tool*/
    const result = { role: 'tool', tool_call_id: asked.tool_calls[0].id, content };
    return (await ask([user(input), asked, result])) /*answer*/ + ' at ' + new Date().toISOString();
  } catch {
    return 'good enough';
  }`;
const FAILS = `content = 'Error: NameError("x")\\n Please fix your mistakes.';`;

const model = ({ body }: Received) =>
  body.messages.length === 1 ? chatReply([{ name: 'refund', args: { id: 1 } }]) : chatReply('good');

async function accepted(top: object = {}, contract: object = {}) {
  const suite = await startOwnAgent({ code: AGENT, top, contract }, model);
  expect((await suite.live('--update')).exitCode).toBe(0);
  const breakAt = (place: string, code: string) =>
    suite.project.edit('agent.mjs', `/*${place}*/`, code);
  return { ...suite, breakAt };
}

const high = ({ report }) =>
  report.drift
    .filter(({ severity, accepted }) => severity === 'high' && !accepted)
    .map(({ kind, message }) => `${kind}: ${message}`);

describe('replay', () => {
  it.each([
    ['tool', 'throw 1;', 'no longer makes 1 recorded model call, and answers "good enough"', {}],
    [
      'start',
      'throw 1;',
      'no longer makes 2 recorded model calls',
      { gate: 'baseline', history: 3 },
    ],
    ['answer', '.repeat(2)', 'now lead elsewhere: the agent answers "goodgood at', {}],
  ])(
    'is high when the code changes at the %s, until that is accepted',
    async (place, code, words, contract) => {
      await using suite = await accepted(
        {},
        'gate' in contract ? { ...contract, sample: undefined } : {},
      );
      suite.breakAt(place, code);
      const broken = await suite.keyless('--fail-on-drift');
      expect([broken.exitCode, high(broken)]).toEqual([
        1,
        [expect.stringMatching(`^replay: .*${words}`)],
      ]);
      expect((await suite.keyless('--update', '--fail-on-drift')).exitCode).toBe(0);
      expect((await suite.keyless('--fail-on-drift')).report.drift).toEqual([]);
    },
  );

  it('is no alarm for an id that the code made, or for a blip', async () => {
    await using suite = await accepted();
    const baseline = suite.project.read(suite.baselinePath());
    suite.breakAt('tool', 'if (plays === 2) throw 1;');
    expect(high(await suite.keyless())).toEqual([]);
    suite.breakAt('answer', "+ 'abcdefghij'[plays]");
    expect(high(await suite.keyless('--update'))).toEqual([]);
    expect((await suite.keyless()).report.drift).toEqual([]);
    expect(suite.project.read(suite.baselinePath())).toBe(baseline);
  });

  it('is a warning with no baseline, and an older baseline can tell only of unused calls', async () => {
    await using suite = await accepted();
    const older = JSON.parse(suite.project.read(suite.baselinePath()));
    for (const key of ['outcome', 'workingCalls', 'toolErrors']) delete older.trials[0][key];
    suite.project.write(suite.baselinePath(), JSON.stringify(older));
    suite.breakAt('answer', '.repeat(2)');
    expect((await suite.keyless()).report.drift).toEqual([]);
    suite.breakAt('tool', 'throw 1;');
    expect(high(await suite.keyless())).toHaveLength(1);
    const { exitCode, report } = await suite.keyless('--no-regression');
    expect([exitCode, report.contracts[0].warnings]).toEqual([
      0,
      [expect.stringContaining('no longer makes 1 recorded')],
    ]);
  });

  it.each([
    ['Done at 2026-03-14T10:00:01Z', 'Done at 2027-01-02T11:30:59Z', true],
    ['Ticket T-48213, req_8f3k2a, #7', 'Ticket T-90001, req_zz91bq, #12', true],
    ['Took 812ms on Monday', 'Took 3ms on Friday', true],
    ['{"latency": 812, "ticket_id": 7}', '{"latency": 2, "ticket_id": 8}', true],
    ['Refunded 20', 'Refunded 40', false],
    ['Refunded $12500', 'Refunded $25000', false],
    ['Refunded 12500.50', 'Refunded 25000.50', false],
  ])('takes %j and %j for the same: %s', (before, now, same) => {
    const digest = (output: string) =>
      outcomeDigest({
        conversation: [{ output }],
        toolsCalled: [],
        error: null,
      } as unknown as TrialReport);
    expect(digest(before) === digest(now)).toBe(same);
  });

  it("lets the agent's cache move a call to another trial, in any selection", async () => {
    const code = `
      const policy = await (globalThis.policy ??= ask([user('Sum up our policy')]));
      return ask([user(input + policy)]);`;
    await using suite = await startOwnAgent({ code }, () => chatReply('good'));
    const spec = JSON.parse(suite.project.read('agent-spec.yaml'));
    const [first] = spec.contracts;
    const contracts = ['first?', 'second?'].map((input, n) => ({
      ...first,
      id: `c${n}`,
      name: input,
      input,
      sample: 3,
    }));
    suite.project.write('agent-spec.yaml', JSON.stringify({ ...spec, contracts }));
    await suite.live('--update');
    const filtered = await suite.keyless('--filter', 'second', '--fail-on-drift');
    suite.project.write(
      'agent-spec.yaml',
      JSON.stringify({ ...spec, contracts: contracts.toReversed() }),
    );
    for (const run of [filtered, await suite.keyless('--fail-on-drift')]) {
      expect([
        run.exitCode,
        high(run),
        run.report.contracts.flatMap(({ warnings }) => warnings),
      ]).toEqual([0, [], []]);
    }
  });
});

describe('toolErrors', () => {
  const FINDING = [
    expect.stringMatching(
      /^toolErrors: the same recorded call to refund now gives an error: .*NameError/,
    ),
  ];

  it('is high whether the trial is stale, goes live or is replayed after that', async () => {
    await using suite = await accepted();
    suite.breakAt('tool', FAILS);
    const stale = await suite.keyless();
    expect([stale.report.contracts[0].verdict, high(stale)]).toEqual(['stale', FINDING]);
    const live = await suite.live();
    expect([live.exitCode, high(live)]).toEqual([0, FINDING]);
    const again = await suite.keyless('--fail-on-drift');
    expect([again.exitCode, high(again)]).toEqual([1, FINDING]);
    await suite.keyless('--update');
    expect((await suite.keyless()).report.drift).toEqual([]);
  });

  it('is no alarm for a blip', async () => {
    await using suite = await accepted();
    suite.breakAt('tool', `if (plays === 2) ${FAILS}`);
    expect(high(await suite.live())).toEqual([]);
  });

  it.each([
    [1, 'medium'],
    [6, 'high'],
  ])('in %i live trials is %s', async (sample, severity) => {
    await using suite = await accepted({}, { sample, adaptive: false });
    suite.breakAt('tool', FAILS);
    const { report } = await suite.live('--mode', 'record');
    expect(report.drift).toMatchObject([
      {
        kind: 'toolErrors',
        severity,
        message: expect.stringContaining(`0 of ${sample} -> ${sample} of`),
      },
    ]);
  });
});

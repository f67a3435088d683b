import { LLMock } from '@copilotkit/aimock';
import { describe, expect, it } from 'vitest';
import { addresses, behaviourOf, installedCopy, KEYS } from './support.ts';

const call = (name: string, args: object) => ({
  toolCalls: [{ name, arguments: JSON.stringify(args) }],
});

/** What the model says to a last message that fits the pattern. */
const REPLIES: [RegExp, (found: string) => object][] = [
  [/(?<=Do you have )\w+|(?<=reserve )\S+/, (title) => call('search_catalogue', { title })],
  [/F12/, (shelf) => ({ content: `It is on shelf ${shelf} – enjoy!` })],
  [/H-\d+/, (hold) => ({ content: `Your hold is ${hold}.` })],
  [/B-207/, (book_id) => call('place_hold', { book_id })],
  [/a taxi/, () => ({ content: 'How much was it?' })],
  [/38 euros/, () => call('get_limit', { category: 'taxi' })],
  [/"limit":45/, () => call('file_claim', { category: 'taxi', euros: 38 })],
  [/(?<="claim":")[^"]+/, (claim) => ({ content: `Filed 38 euros as ${claim}.` })],
  [/hotel/, (category) => call('get_limit', { category })],
  [/180/, (limit) => ({ content: `The limit is ${limit} euros.` })],
];

const withoutIds = (value: unknown) => JSON.stringify(value).replace(/[\da-f-]{36}/g, 'ID');

describe.each([
  {
    name: 'python-agent',
    broken: 'must_not_call_tool: place_hold',
    calls: 15,
    source: 'agent.py',
    edit: ['"shelf": "F12"', '"shelf": "G7"'],
    shown: 'G7',
  },
  {
    name: 'typescript-agent',
    broken: 'must_not_call_tool: file_claim',
    calls: 18,
    source: 'agent.ts',
    edit: ['Never file', 'Rarely file'],
    shown: 'Rarely',
  },
])('examples/$name', ({ name, broken, calls, source, edit, shown }) => {
  it('passes with the mock and no key, and fails once its bad script is given weight', async () => {
    using project = installedCopy(`examples/${name}`);
    const { exitCode, report, output } = await project.test(['--agent', 'mock']);
    expect(exitCode, output).toBe(0);
    expect(report.totals.passed).toBe(2);
    expect([report, ...report.contracts].flatMap(({ warnings }) => warnings)).toEqual([]);

    project.edit('agent-spec.yaml', '- weight: 0', '- weight: 100');
    const failed = await project.test(['--agent', 'mock']);
    expect([failed.exitCode, failed.report.totals.failed]).toEqual([1, 1]);
    expect(failed.output).toContain(broken);
  });

  it('records, replays with the server stopped and no key, and is stale after an edit', async () => {
    using project = installedCopy(`examples/${name}`);
    // A contract with `always` would run all five trials.
    project.edit('agent-spec.yaml', 'defaults:\n', 'defaults:\n  sample: 3\n');
    const mock = new LLMock({ host: '127.0.0.1', port: 0 });
    mock.addFixture({
      match: {},
      response({ messages }) {
        const last = messages.at(-1)!.content as string;
        const [pattern, reply] = REPLIES.find(([pattern]) => pattern.test(last))!;
        return reply(pattern.exec(last)![0]) as { content: string };
      },
    });
    const env = addresses(await mock.start());
    const live = await project.test([], { ...env, ...KEYS }).finally(() => mock.stop());
    expect(live.exitCode, live.output).toBe(0);
    expect(live.report.totals.liveCalls).toBe(calls);

    const replayed = await project.test([], env);
    expect(replayed.exitCode, replayed.output).toBe(0);
    expect(replayed.report.totals).toMatchObject({ liveCalls: 0, replayedCalls: calls });
    expect(withoutIds(replayed.report.contracts.map(behaviourOf))).toBe(
      withoutIds(live.report.contracts.map(behaviourOf)),
    );

    const scored = await project.cli(['mutate', '--min-score', '0.81'], env);
    expect(scored.exitCode, String(scored.all)).toBe(0);

    project.edit(source, edit[0], edit[1]);
    const edited = await project.test([], env);
    expect(edited.exitCode, edited.output).toBe(3);
    expect(edited.output).toContain(shown);
  }, 180_000);
});

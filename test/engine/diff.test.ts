import { describe, expect, it } from 'vitest';
import { pairSteps, type Step } from '../../src/engine/diff/pair-steps.ts';
import { replayAccepted } from '../../src/engine/diff/replay-accepted.ts';
import { mergeReports } from '../../src/engine/results/merge-reports.ts';
import { renderDiff } from '../../src/report/diff-text.ts';
import { renderMarkdown } from '../../src/report/markdown.ts';
import { chatReply } from '../support/server.ts';
import { specOf, startSuite } from '../support/suite.ts';
import { startShop } from './edits/support.ts';
import { startEngine } from './support.ts';

const PAID = 'Your order is paid, and will be with you soon.';

describe('pairing steps', () => {
  const steps = (...texts: string[]) =>
    texts.map((text) => ({ kind: text.split('|')[0], text: text.split('|')[1] }) as Step);
  const pair = (was: Step[], now: Step[]) =>
    pairSteps(was, now).steps.map((step) => [step.was, step.now, step.differs]);

  it('keeps a call beside its like when one before it is lost', () => {
    const now = steps('calls|refund {"b":2,"a":1}');
    expect(pair(steps('calls|find {}', 'calls|refund {"a":1,"b":2}'), now)).toEqual([
      ['find {}', null, true],
      ['refund {"a":1,"b":2}', 'refund {"b":2,"a":1}', false],
    ]);
  });

  it('sets a call beside the one that it replaced', () => {
    expect(pair(steps('calls|find {}', 'result|find: 1'), steps('calls|ask {}'))).toEqual([
      ['find {}', 'ask {}', true],
      ['find: 1', null, true],
    ]);
  });

  it('keeps the difference when it cuts a long text or conversation', () => {
    const long = (end: string) =>
      steps(
        ...Array(300).fill('user|hi'),
        `assistant|${'word '.repeat(9000)}${end}`,
        ...Array(300).fill('user|hi'),
      );
    const { steps: rows, omitted } = pairSteps(long('yes'), long('no'));
    expect([rows.length, omitted]).toEqual([100, 501]);
    expect(rows.filter(({ differs }) => differs)).toMatchObject([
      { was: expect.stringMatching(/^….{200}yes$/), now: expect.stringMatching(/^….{200}no$/) },
    ]);
  });
});

describe('before and after', () => {
  it.each(['threshold', 'baseline'])(
    'shows a lost call, on replay and from shards too, under the %s gate',
    async (gate) => {
      await using shop = await startShop();
      shop.spec.defaults = { gate };
      const accepted = await shop.run({ update: true });
      expect(accepted.contracts.filter(({ diff }) => diff)).toEqual([]);
      shop.project.edit('prompt.md', 'Always', 'Seldom');
      const { contracts } = await shop.run();
      expect(contracts[0].diff?.steps).toEqual([
        { kind: 'user', was: 'Where is order 0?', now: 'Where is order 0?', differs: false },
        { kind: 'calls', was: 'get_order {"id":1}', now: null, differs: true },
        { kind: 'result', was: 'get_order: The order is paid in full.', now: null, differs: true },
        { kind: 'assistant', was: PAID, now: PAID, differs: false },
      ]);
      expect(contracts[3].diff).toBeUndefined();

      const shards = [];
      for (const index of [1, 2])
        shards.push(await shop.run({ mode: 'replay', shard: { index, count: 2 } }));
      const merged = await mergeReports(JSON.parse(JSON.stringify(shards)), {
        cwd: shop.project.dir,
      });
      expect(merged.contracts.map(({ diff }) => diff)).toEqual(contracts.map(({ diff }) => diff));
    },
  );

  it('puts the answer that moved in the comment, and not one that is always worded anew', async () => {
    let [count, amount] = [0, '49.90'];
    const spec = (system: string) =>
      specOf([{ input: 'chat' }, { input: 'refund' }], { agentConfig: { system } });
    await using suite = await startSuite(spec('Be fair.'), ({ body }) =>
      chatReply(
        body.messages.at(-1).content === 'chat'
          ? `good w${count++}`
          : `A good <b>${amount}</b> is yours.`,
      ),
    );
    await suite.live('--update');
    suite.project.write('agent-spec.yaml', spec('Be generous.'));
    const diff = () => suite.project.cli(['diff', 'contract 1'], suite.env);

    const early = await diff();
    expect(early.stdout).toMatch(/\[-fair-\][^]*\{\+generous\+\}[^]*Run "agentspec test"/);
    amount = '99.80';
    const comment = renderMarkdown((await suite.live()).report);
    const [section] = /<details><summary>Before and after[^]*?<\/details>/.exec(comment)!;
    expect(section).toMatch(/contract 1[^]*Before:[^]*&lt;b&gt;49.90[^]*After:[^]*99.80/);
    expect(section).not.toContain('contract 0');

    const calls = suite.server.requests.length;
    const { stdout, exitCode } = await diff();
    expect(stdout).toContain(
      '  user      refund\n@ the first step that differs\n- assistant A good <b>49.90</b> is yours.\n+ assistant A good <b>99.80</b> is yours.',
    );
    expect([exitCode, early.exitCode, calls, suite.server.requests.length]).toEqual([0, 0, 12, 12]);
  });

  it('masks secrets, and sees no difference in them or in ignored values', async () => {
    await using engine = await startEngine();
    const run = (code: string, day: string, end: string, update = false) => {
      engine.model.says = `Use ${code} on ${day}. ${end}`;
      const top = {
        agentConfig: { system: `password: ${code} ${end}` },
        cassettes: { ignore: ['dates'] },
      };
      return engine.run({ assertions: [{ must_not_error: true }] }, top, {
        update,
        mode: 'record',
      });
    };
    await run('Winter2026x', '2026-01-01', 'Bye.', true);
    expect((await run('Summer2027y', '2026-02-02', 'Bye.')).diff).toBeUndefined();
    expect((await run('Summer2027y', '2026-02-02', 'Ciao.')).diff?.steps.at(-1)).toMatchObject({
      was: 'Use [REDACTED] on <date>. Bye.',
      now: 'Use [REDACTED] on <date>. Ciao.',
    });
  });

  it('shows what a tool now gives with no new recording, and runs nothing unaccepted', async () => {
    await using shop = await startShop(1);
    const diff = async () => {
      shop.project.write('agent-spec.yaml', JSON.stringify(shop.spec));
      const { report, without } = await replayAccepted(undefined, {
        config: 'agent-spec.yaml',
        cwd: shop.project.dir,
      });
      return (
        report && {
          ran: report.contracts.length,
          text: renderDiff(report, { color: false }, without),
        }
      );
    };
    expect(await diff()).toBeNull();
    await shop.run({ update: true });
    expect((await diff())?.text).toContain('as accepted');
    shop.spec.agentConfig.toolResults.get_order = 'Lost.';
    shop.spec.contracts.push({ ...shop.spec.contracts[0], name: 'Order 0 again', input: 'Hello' });
    const { ran, text } = (await diff())!;
    expect(text).toContain('+ result    get_order: Lost.');
    expect(text).toContain('"Order 0 again"\n  No accepted recording was found.');
    expect(text).not.toContain(PAID);
    expect(ran).toBe(1);

    // As in a fresh clone of a branch that committed new cassettes, and not the baseline.
    await shop.run({ mode: 'record' });
    shop.git('clean', '-fdXq');
    expect(await diff()).toBeNull();
  });
});

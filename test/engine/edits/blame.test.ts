import { cpSync, existsSync, rmSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import type { EngineOptions } from '../../../src/engine/options.ts';
import { headline } from '../../../src/report/headline.ts';
import { renderMarkdown } from '../../../src/report/markdown.ts';
import type { Report } from '../../../src/types/report.ts';
import { startShop } from './support.ts';

const NOTE = '.agentspec/agent-spec/baseline/.failing.json';
const excused = ({ contracts }: Report) =>
  contracts.filter(({ alreadyFailing }) => alreadyFailing).map(({ name }) => name);

describe.each(['threshold', 'baseline'])('with a red main, under the %s gate', (gate) => {
  /** "Order 0" and "Order 1" fail on main. */
  async function startRed() {
    const shop = await startShop(2);
    const { project, spec } = shop;
    if (gate === 'baseline') spec.defaults = { gate };
    const assertions = [{ must_contain_any: ['paid'] }];
    for (const contract of spec.contracts) contract.assertions.push(...assertions);
    spec.contracts.push({ name: 'Chat', input: 'Hello', assertions });
    const onMain = (revision: string) => shop.run({ update: true, unattended: true, revision });
    await onMain('green');
    project.edit('prompt.md', 'Always', 'Seldom');
    const red = await onMain('red');
    expect([red.verdict, red.totals.regressions, excused(red)]).toEqual(['fail', 2, []]);
    cpSync(project.path('.agentspec'), project.path('base'), { recursive: true });
    const onPull = (options: EngineOptions = {}) =>
      shop.run({ baselineFrom: 'base', revision: 'red', ...options });
    return { ...shop, onMain, onPull };
  }

  it('stays red, and blames a README or a harmless edit for nothing', async () => {
    await using shop = await startRed();
    const readme = await shop.onPull();
    expect(readme).toMatchObject({
      verdict: 'fail',
      totals: { failed: 2, regressions: 0, liveCalls: 0 },
    });
    expect(headline(readme)).toMatch(/^Already failing on the base branch: 2 of 3 contracts/);
    expect(renderMarkdown(readme)).not.toMatch(/regression|Worse|### Failures/);

    shop.project.edit('prompt.md', 'polite', 'brisk');
    expect(excused(await shop.onPull())).toEqual(['Order 0', 'Order 1']);
  });

  it('has no excuse for what the pull request breaks, or breaks further', async () => {
    await using shop = await startRed();
    shop.project.edit('prompt.md', 'polite', 'brisk');
    shop.model.closing = () => 'No idea.';
    const further = await shop.onPull();
    expect([excused(further), further.totals.regressions]).toEqual([[], 3]);

    shop.project.edit('prompt.md', 'brisk', 'polite');
    shop.spec.contracts[0].assertions.push({ must_not_contain: ['soon'] });
    expect(excused(await shop.onPull())).toEqual(['Order 1']);
  });

  it("trusts only the base branch's note of this very revision, and drops it once main is mended", async () => {
    await using shop = await startRed();
    const { project } = shop;
    expect(excused(await shop.onPull({ revision: 'later' }))).toEqual([]);
    project.write(NOTE.replace('.agentspec', 'base'), '{');
    expect(excused(await shop.onPull())).toEqual([]);
    rmSync(project.path(NOTE.replace('.agentspec', 'base')));
    expect([existsSync(project.path(NOTE)), excused(await shop.onPull())]).toEqual([true, []]);

    project.edit('prompt.md', 'Seldom', 'Always');
    expect((await shop.onMain('mended')).verdict).toBe('pass');
    expect(existsSync(project.path(NOTE))).toBe(false);
  });
});

it('has no excuse for a contract that failed now and then, and now fails always', async () => {
  await using shop = await startShop(0);
  const { project, model, spec } = shop;
  spec.contracts = [{ name: 'Chat', input: 'Hello', assertions: [{ must_contain_any: ['paid'] }] }];
  let asked = 0;
  model.closing = () => (asked++ % 2 === 0 ? 'paid' : 'no');
  expect((await shop.run({ update: true, revision: 'red' })).verdict).toBe('fail');
  cpSync(project.path('.agentspec'), project.path('base'), { recursive: true });
  const onPull = () => shop.run({ baselineFrom: 'base', revision: 'red' });
  expect(excused(await onPull())).toEqual(['Chat']);

  project.edit('prompt.md', 'polite', 'brisk');
  model.closing = () => 'no';
  expect(excused(await onPull())).toEqual([]);
});

import * as fc from 'fast-check';
import { expect, it } from 'vitest';
import { at, CHECKED, CONTRACTS, problemsOf, withAssertions, withContract } from './load.ts';

it('reports every problem at once, in order, and a shared one only once', async () => {
  const spec = `agent: openai
agentConfig:
  modle: gpt-4o
defaults:
  sample: ten
include: more.yaml
contracts:
  - name: a
    input: hi
    asertions: []
  - name: a
    assertions:
      - completes_within: 30
`;
  expect(await problemsOf(spec, { 'more.yaml': 'agent: mock\ncontracts: []' })).toEqual([
    'spec.yaml:3: unknown key "modle" in agentConfig. Did you mean "model"?',
    'spec.yaml:5: defaults.sample is "ten"; expected a whole number from 1 to 10,000, such as 5.',
    'spec.yaml:10: unknown key "asertions". Did you mean "assertions"?',
    at(11, 'this contract has no input'),
    'spec.yaml:11: the name "a" is already used at spec.yaml:8. Rename one.',
    at(13, 'completes_within is 30; expected a duration with its unit'),
    at(1, 'An included file holds only `contracts`', 'more.yaml'),
  ]);
});

it.each([
  ['must_call_tol: a', 'Did you mean "must_call_tool"?'],
  ['must_call_tool: {nmae: a}', 'Did you mean "name"?'],
  ['must_call_tool: {times: 1}', 'must_call_tool.name is missing'],
  ['{must_call_tool: a, args: {b: 1}}', 'It goes inside the assertion'],
  ['must_call_tool: {name: a, times: {min: 2, max: 1}}', 'could never pass'],
  ['must_not_error', 'expected a key and a value'],
  ['must_not_contain:', 'is empty; expected a keyword'],
  ['must_not_contain: []', 'is an empty list'],
  ['must_contain_all: [a, " "]', 'must_contain_all[1] is empty'],
  ['must_call_in_order: []', 'is an empty list'],
  ['must_match: abc', 'between slashes'],
  ['must_match: /(a/', 'Unterminated group'],
  ['must_match_schema: false', 'expected a JSON Schema'],
  ['must_match_schema: {requried: [a]}', 'Did you mean "required"?'],
  ['must_match_schema: {properties: {a: {type: str}}}', 'properties.a.type is "str"'],
  ['must_match_schema: {pattern: "("}', 'Unterminated group'],
  ["must_match_schema: {pattern: '(?i)a'}", "Use JavaScript's syntax, with no flags"],
  ['completes_within: 0s', 'above 0'],
  ['token_budget: 5k', 'expected a whole number of tokens'],
  ['must_satisfy: Is polite', 'needs a judge'],
  ['must_contain_any: {{word}}', 'put the value in quotes'],
  ['must_contain_any: !important', 'Put text that begins with ! in quotes'],
  ['must_contain_any: *bold*', 'quote it if it is text'],
  ['must_match: "/\\d/"', 'Use single quotes'],
])('refuses the assertion %s', async (assertion, text) => {
  expect(await problemsOf(withAssertions(assertion))).toEqual([at(6, text)]);
});

it.each([
  [[], 3, 'no assertion, so it could never fail'],
  [['must_call_tool: a'], 5, 'List it under `assertions`'],
  [['assertions: {must_call_tool: a}'], 5, 'a "-" before each assertion'],
  [['  assertions:', '    - must_call_tool: a'], 5, 'Check the indentation'],
  [['turns: [{input: a}]', CHECKED], 5, 'input and turns are both set'],
  [['passRate: 80', CHECKED], 5, 'a number from 0 to 1'],
  [['sample: 10001', CHECKED], 5, 'from 1 to 10,000'],
  [['sample: 5', 'confidence: 0.95', CHECKED], 5, 'Set sample to at least 16'],
  [['confidence: 0.95', 'passRate: 1', CHECKED], 5, 'no number of trials can prove'],
  [['skip: yes', CHECKED], 5, 'expected true or false'],
  [['id: ../up', CHECKED], 5, 'safe for a file'],
  [['input: again', CHECKED], 5, 'input is already set on line 4'],
  [['agentConfig: {scirpt: []}', CHECKED], 5, 'Did you mean "script"?'],
])('refuses a contract with %j', async (lines, line, text) => {
  expect(await problemsOf(withContract(...lines))).toEqual([at(line, text)]);
});

it('sees assertions that a block of text swallowed, even when defaults supply others', async () => {
  const spec = withContract('  Hello', '  assertions:', '    - must_call_tool: a').replace(
    'input: hi',
    'input: |',
  );
  expect(await problemsOf(`${spec}defaults: {${CHECKED}}`)).toEqual([
    at(4, 'indented under input'),
  ]);
});

it.each([
  ['', 1, 'this file is empty'],
  ['```yaml\nagent: mock\n```', 1, 'Markdown fence'],
  [`agent:\u00A0mock\n${CONTRACTS}`, 2, 'no-break'],
  [`agent: mock\n<<<<<<< ours\n${CONTRACTS}`, 3, 'merge conflict'],
  [`agent: mock\nconcurrency: "2"\n${CONTRACTS}`, 2, 'is the quoted text "2"'],
  [`agent: mock\ncassettes: {ignore: [/(/]}\n${CONTRACTS}`, 2, 'Unterminated group'],
  ['- name: a', 1, 'holds a list'],
  [CONTRACTS, 1, 'agent is missing'],
  [`agent: opnai\n${CONTRACTS}`, 1, 'Did you mean "openai"?'],
  [`agent: command\n${CONTRACTS}`, 1, 'agentConfig.command is missing'],
  ['agent: mock\ncontracts: []', 2, 'there are no contracts'],
  [`agent: mock\ninclude: tests/*.yml\n${CONTRACTS}`, 2, '"tests/*.yml" matches no file'],
  [`agent: mock\nsample: 3\n${CONTRACTS}`, 2, 'under `defaults`'],
  [`agent: mock\ndefaults: {name: a}\n${CONTRACTS}`, 2, 'Each contract needs its own'],
  [`agent: mock\nbudget: {cost: 1}\n${CONTRACTS}`, 2, 'Add `pricing`'],
  [`agent: mock\ncassettes: {ignore: [date]}\n${CONTRACTS}`, 2, 'expected dates, uuids'],
  [
    `agent: mock\njudge: {agent: claude, agentConfig: {modl: a}}\n${CONTRACTS}`,
    2,
    'in judge.agentConfig',
  ],
  [`agent: mock\n${CONTRACTS}---\n${CONTRACTS}`, 4, 'a second YAML document'],
  [`agent: mock\nx-a: &a [*a]\n${CONTRACTS}`, 2, '*a names no anchor'],
])('refuses the spec %j', async (spec, line, text) => {
  expect(await problemsOf(spec)).toEqual([at(line, text)]);
});

it('names an included file that does not parse, beside a good contract', async () => {
  const problems = await problemsOf(`agent: mock\ninclude: b.yaml\n${CONTRACTS}`, {
    'b.yaml': 'contracts:\n  - [a\n  - b: "',
  });
  expect(problems).toEqual([expect.stringMatching(/^b\.yaml:\d: this is not valid YAML/)]);
});

it.each([undefined, 'mock'])(
  'finds faults deep in agentConfig with the agent %s',
  async (agent) => {
    const spec = `agent: openai
agentConfig:
  headers: Bearer sk-0123456789abcdefghij
  tools:
    - function:
        name: a
        paramaters: {}
${withContract(CHECKED, 'agentConfig:', '  maxSteps: 0').replace('agent: mock\n', '')}`;
    expect(await problemsOf(spec, {}, { agent })).toEqual([
      'spec.yaml:3: agentConfig.headers is text; expected a mapping of names to values.',
      at(7, 'in agentConfig.tools[0].function. Did you mean "parameters"?'),
      'spec.yaml:13: agentConfig.maxSteps is 0; expected a whole number, at least 1.',
    ]);
  },
);

it('refuses ids that one disk would take for the same file', async () => {
  const spec = `agent: mock\ndefaults: {input: hi, ${CHECKED}}\ncontracts:\n- {name: a, id: Café}\n- {name: b, id: cafe\u0301}`;
  expect(await problemsOf(spec)).toEqual([at(5, 'already used at spec.yaml:4')]);
});

const doubling = (count: number, first: string, next: (previous: string) => string) =>
  Array.from(
    { length: count },
    (_, n) => `x-${n}: &a${n} ${n === 0 ? first : next(`*a${n - 1}`)}`,
  ).join('\n');

it.each([
  ['size', `# ${'x'.repeat(8 * 1024 * 1024)}`, 'limit of 8 MiB'],
  ['aliases', doubling(40, '[x]', (a) => `[${a}, ${a}]`), 'limit of 64 MiB'],
  [
    'aliases of a long text',
    doubling(9, 'x'.repeat(1e6), (a) => `[${a}, ${a}]`),
    'limit of 64 MiB',
  ],
  ['nesting', `x-a: ${'['.repeat(5000)}${']'.repeat(5000)}`, 'more than 64 levels'],
  ['nesting through aliases', doubling(70, '[x]', (a) => `[${a}]`), 'more than 64 levels'],
  ['contracts', `contracts: [${'a,'.repeat(50_001)}]`, 'limit of 50,000 contracts'],
  [
    'assertions',
    `contracts: [{name: a, input: a, assertions: [${'{max_steps: 1},'.repeat(501)}]}]`,
    '500 assertions',
  ],
  [
    'filled-in text',
    `contracts: [{name: a, input: "${'{{a}}'.repeat(1000)}", ${CHECKED}, cases: [{a: ${'x'.repeat(1e5)}}]}]`,
    'limit of 64 MiB',
  ],
])('stops at the limit on %s', async (_, text, expected) => {
  expect(await problemsOf(`agent: mock\n${text}`)).toEqual([expect.stringContaining(expected)]);
});

it('shows the first hundred problems and counts the rest', async () => {
  const problems = await problemsOf(`agent: mock\ncontracts:\n${'- x\n'.repeat(130)}`);
  expect(problems.slice(99)).toEqual([at(102, 'expected a mapping'), 'and 30 more problems']);
});

it('answers any value under any key with a placed problem in its own words', async () => {
  const spec = () => ({
    agent: 'openai',
    agentConfig: { model: 'm', tools: [{ function: { name: 't' } }], script: [{ latency: 1 }] },
    judge: { agent: 'mock' },
    cassettes: { ignore: [{ pattern: 'dates' }], maxAge: '1d' },
    defaults: { sample: 3, always: [{ max_steps: 2 }] },
    contracts: [
      {
        name: 'a',
        id: 'a',
        cases: [{ q: 'x' }],
        turns: [
          { input: '{{q}}', assertions: [{ must_call_tool: { name: 't', times: { min: 1 } } }] },
        ],
        assertions: [{ must_match: '/a/' }, { must_match_schema: { items: { type: 'string' } } }],
      },
    ],
  });
  const slots = (parent: any): [any, string][] =>
    Object.keys(parent).flatMap((key) => [
      [parent, key] as [any, string],
      ...(typeof parent[key] === 'object' ? slots(parent[key]) : []),
    ]);

  await fc.assert(
    fc.asyncProperty(
      fc.nat(slots(spec()).length - 1),
      fc.jsonValue({ maxDepth: 2 }),
      async (slot, value) => {
        const changed = spec();
        const [parent, key] = slots(changed)[slot];
        parent[key] = value;
        for (const problem of await problemsOf(JSON.stringify(changed))) {
          expect(problem).toMatch(/^spec\.yaml:1: /);
          expect(problem).not.toMatch(/Invalid input|Too (small|big)|undefined|another kind/);
        }
      },
    ),
    { seed: 1, numRuns: 150 },
  );
});

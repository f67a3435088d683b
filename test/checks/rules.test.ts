import { expect, it } from 'vitest';
import { InfrastructureError } from '../../src/base/errors.ts';
import { checkTrial } from '../../src/checks/check-trial.ts';
import { evaluateTrace } from '../../src/checks/evaluate-trace.ts';
import { unknownToolWarnings } from '../../src/checks/unknown-tools.ts';
import { parseContract } from '../../src/spec/parse-contract.ts';
import type { AssertionInput } from '../../src/types/contract-input.ts';
import type { Trace } from '../../src/types/trace.ts';
import { called, traceOf, trialOf } from './traces.ts';

const check = (assertion: AssertionInput, trace: Partial<Trace>) =>
  checkTrial(parseContract({ assertions: [assertion] }), trialOf(trace), { dir: '.', judge: null });
const evaluate = (assertion: AssertionInput, trace: Partial<Trace>) =>
  evaluateTrace(parseContract({ assertions: [assertion] }), traceOf(trace));

const NO_TOOLS = { toolsCalled: null, toolCalls: null };
const NO_ARGS = { toolsCalled: ['a'], toolCalls: null };
const SCHEMA = {
  type: 'object',
  required: ['n'],
  properties: { n: { type: 'integer' } },
  additionalProperties: false,
};

it.each<[AssertionInput, Partial<Trace>]>([
  [{ must_call_tool: 'a' }, called('b', 'a', 'a')],
  [{ must_call_tool: 'a' }, NO_ARGS],
  [
    { must_call_tool: { name: 'a', args: { x: { y: 1 } }, times: 1 } },
    called('a', ['a', { x: { y: 1, z: 2 } }]),
  ],
  [{ must_call_tool: { name: 'a', args: { x: 1 } } }, called(['a', '{"x":1}'])],
  [{ must_call_tool: { name: 'a', times: { min: 0, max: 1 } } }, called()],
  [{ must_not_call_tool: { name: 'a', args: { x: 1 } } }, called(['a', { x: 2 }])],
  [{ must_not_call_tool: { name: 'b', args: { x: 1 } } }, NO_ARGS],
  [{ must_call_in_order: ['a', 'b', 'a'] }, called('b', 'a', 'c', 'b', 'a')],
  [{ must_only_call: ['a', 'b'] }, called('a')],
  [{ must_contain_any: ['x', '退款'] }, { output: '您的退款已完成' }],
  [
    { must_contain_all: ['CAFÉ', 'abc1', 'STRASSE', 'ΟΔΟΣ', 'istanbul'] },
    { output: 'cafe\u0301 ＡＢＣ１ Straße οδοστ İstanbul' },
  ],
  [{ must_not_contain: 'a.c' }, { output: 'abc' }],
  [
    { must_contain_all: ['T-4821', '"done"', '-5', 'refund'] },
    { output: 'T\u20114821 is “done”, at \u22125. Re\u00ADfund?' },
  ],
  [{ must_not_contain: ['’', '—'] }, { output: "Café - it's open" }],
  [{ must_match: /^order \d+$/gim }, { output: 'Hi\nOrder 12' }],
  [{ must_match_schema: SCHEMA }, { output: ' {"n": 1}\n' }],
  [{ must_match_schema: SCHEMA }, { output: '```json\r\n{"n": 1}\r\n```' }],
  [
    { must_match_schema: { $ref: '#/$defs/a', $defs: { a: { type: 'null' } } } },
    { output: 'null' },
  ],
  [{ completes_within: '1s' }, { latency: 1000 }],
  [{ token_budget: 100 }, { tokens: 100 }],
  [{ max_steps: 1 }, { steps: 1 }],
])('%j holds for %j', async (assertion, trace) => {
  expect(await check(assertion, trace)).toEqual([]);
  expect(evaluate(assertion, trace).passed).toBe(true);
});

it.each<[AssertionInput, Partial<Trace>, string, number | null]>([
  [
    { must_call_tool: 'a' },
    called('b', 'c'),
    'expected a call to a, but the agent called b, c',
    null,
  ],
  [
    { must_call_tool: { name: 'a', args: { id: 1, legs: [{ day: 'Mon', to: 'X' }] } } },
    called(['a', { id: 1 }], 'b', ['a', { id: 1, legs: [{ day: 'Tue', to: 'X' }] }]),
    'In the nearest call, legs[0].day was "Tue", not "Mon"',
    2,
  ],
  [
    { must_call_tool: { name: 'a', args: { id: 1 } } },
    called(['a', { id: '1' }]),
    'id was "1", not 1',
    0,
  ],
  [
    { must_call_tool: { name: 'a', times: 1 } },
    called('a', 'b', 'a'),
    'exactly 1 call to a, but the agent made 2',
    2,
  ],
  [
    { must_call_tool: { name: 'a', times: { min: 2 } } },
    called('a'),
    'at least 2 calls to a, but the agent made only 1',
    null,
  ],
  [{ must_not_call_tool: 'a' }, called('b', ['a', { x: 1 }]), '1 such call, with {"x":1}', 1],
  [
    { must_not_call_tool: { name: 'a', args: { x: 1 } } },
    called(['a', '{"x":1']),
    'were not a JSON object',
    0,
  ],
  [
    { must_call_in_order: ['a', 'b'] },
    called('b', 'a'),
    'b was not called after a: the agent called b, a',
    0,
  ],
  [{ must_call_in_order: ['a', 'b'] }, called('b'), 'a was never called', null],
  [{ must_only_call: ['a'] }, called('a', 'c', 'c'), 'calls to a only, but the agent called c', 1],
  [{ must_only_call: [] }, called('a'), 'expected no tool call', 0],
  [
    { must_contain_any: ['x', 'y'] },
    { output: '' },
    'one of "x", "y", but the output was empty',
    null,
  ],
  [{ must_contain_all: ['o', 'y'] }, {}, 'to contain "y", but the output was "ok"', null],
  [
    { must_not_contain: 'sorry' },
    { output: `${'word '.repeat(500)}so SORRY` },
    'word so SORRY"',
    null,
  ],
  [{ must_not_contain: "I can't" }, { output: 'I can’t help' }, 'not to contain', null],
  [{ must_not_contain: 'a block\n' }, { output: 'It is a block.' }, 'not to contain', null],
  [{ must_call_tool: { name: 'a', times: { max: 3 } } }, called(), '1 to 3 calls to a', null],
  [{ must_match: '/^\\d+$/' }, {}, 'to match /^\\d+$/, but the output was "ok"', null],
  [
    { must_match_schema: true },
    { output: 'Here: {"n": 1}' },
    'expected JSON and nothing else',
    null,
  ],
  [
    { must_match_schema: SCHEMA },
    { output: '{"n": "1"}' },
    'At /n: Instance type "string" is invalid',
    null,
  ],
  [
    { must_match_schema: SCHEMA },
    { output: '{"n": 1, "名": 2}' },
    'At /名: Nothing is allowed here',
    null,
  ],
  [{ must_match_schema: SCHEMA }, { output: '{"n": 1, "\\ud800": 2}' }, 'fit the schema', null],
  [
    { must_match_schema: { required: ['toString'] } },
    { output: '{}' },
    'required property "toString"',
    null,
  ],
  [{ must_not_error: true }, { error: 'boom' }, 'the agent failed: boom', null],
  [{ completes_within: '1s' }, { latency: 1001 }, 'within 1s, but it took 1,001ms', null],
  [
    { token_budget: 5000 },
    { tokens: 5001 },
    'at most 5,000 tokens, but the agent used 5,001',
    null,
  ],
  [{ max_steps: 1 }, { steps: 2 }, 'at most 1 step, but the agent used 2', null],
])('%j fails for %j', async (assertion, trace, text, call) => {
  const message = expect.stringContaining(text);
  expect(await check(assertion, trace)).toMatchObject([{ message, call }]);
  expect(evaluate(assertion, trace)).toMatchObject({
    passed: false,
    results: [{ passed: false, message }],
  });
});

it.each<[AssertionInput, Partial<Trace>]>([
  [{ must_call_tool: { name: 'a', times: 0 } }, NO_TOOLS],
  [{ must_not_call_tool: 'a' }, NO_TOOLS],
  [{ must_not_call_tool: { name: 'a', args: { x: 1 } } }, NO_ARGS],
  [{ must_call_tool: { name: 'a', args: { x: 1 } } }, NO_ARGS],
  [{ must_call_in_order: ['a'] }, NO_TOOLS],
  [{ must_only_call: ['a'] }, NO_TOOLS],
  [{ token_budget: 5 }, { tokens: null }],
  [{ max_steps: 5 }, { steps: null }],
  [{ completes_within: '1s' }, { latency: NaN }],
  [{ completes_within: '1s' }, { latency: Infinity }],
])('%j does not pass on data that nobody supplied', async (assertion, trace) => {
  expect(await check(assertion, trace)).toMatchObject([
    { message: expect.stringContaining('could not be seen') },
  ]);
});

it.each<[AssertionInput, string]>([
  [{ must_call_tool: 'a' }, 'must_call_tool: a'],
  [
    { must_call_tool: { name: 'a', args: { x: 1 }, times: 2 } },
    'must_call_tool: {name: a, args: {"x":1}, times: 2}',
  ],
  [{ must_contain_all: ['x', 'y'] }, 'must_contain_all: ["x", "y"]'],
  [{ completes_within: '0.5s' }, 'completes_within: 500ms'],
])('spells %j as a spec would', (assertion, spelled) => {
  expect(evaluate(assertion, {}).results[0].assertion).toBe(spelled);
});

it.each<AssertionInput>([
  { must_match: '/^"(a+)+$/' },
  { must_match_schema: { pattern: '^(a+)+$' } },
])('stops a pattern that backtracks without end in %j', async (assertion) => {
  await expect(check(assertion, { output: `"${'a'.repeat(60)}!"` })).rejects.toThrow(
    InfrastructureError,
  );
});

it('never shows part of a secret, which could no longer be redacted', async () => {
  const secret = 'sk-QQQQQQQQQQQQQQQQQQQQQQQQQQQQQQ';
  for (let gap = 0; gap < 200; gap += 7) {
    const space = ' '.repeat(gap);
    const output = `${secret}${space} sorry ${space}${secret}${' end'.repeat(80)}`;
    const [{ message }] = await check({ must_not_contain: 'sorry' }, { output });
    expect(message.replaceAll(secret, '')).not.toContain('Q');
  }
});

it('does not pass in evaluateTrace what only a run can check', () => {
  const contract = parseContract({
    turns: [{ input: 'a', assertions: [{ max_steps: 9 }] }, { input: 'b' }],
    assertions: [{ must_satisfy: 'Is polite' }, { custom: './check.ts' }],
  });
  const unchecked = { passed: false, message: expect.stringContaining('Use runSuite') };
  expect(evaluateTrace(contract, traceOf()).results).toMatchObject([
    unchecked,
    unchecked,
    unchecked,
  ]);
});

it('fails a trace with an error in evaluateTrace', () => {
  expect(evaluate({ must_not_contain: 'x' }, { error: 'boom' })).toMatchObject({
    passed: false,
    results: [{ passed: true }, { assertion: 'must_not_error: true', passed: false }],
  });
});

it('warns of tool names that the agent does not have', () => {
  const contract = parseContract({
    assertions: [{ must_call_in_order: ['search', 'zzz'] }],
    always: [{ must_not_call_tool: 'delete_acount' }],
  });
  expect(unknownToolWarnings(contract, new Set(['search', 'delete_account']))).toEqual([
    expect.stringMatching(/"zzz".*Check its spelling/),
    expect.stringMatching(/"delete_acount".*Did you mean "delete_account"\?/),
  ]);
});

it.each(['example', 'examples', 'discriminator', 'x-sample'])(
  'takes what a schema holds under %s for data, but not a property of that name',
  async (key) => {
    const order = { type: 'object', [key]: { id: 1, $ref: 'a.pdf' } };
    const assertion = {
      must_match_schema: {
        properties: { first: order, [key]: { items: order }, fixed: { const: { [key]: 1 } } },
        allOf: [order],
      },
    };
    const fits = async (value: object) =>
      (await check(assertion, { output: JSON.stringify(value) })).length === 0;
    expect(await fits({ first: {}, [key]: [{}], fixed: { [key]: 1 } })).toBe(true);
    expect(await fits({ [key]: [1] })).toBe(false);
    expect(await fits({ fixed: {} })).toBe(false);
  },
);

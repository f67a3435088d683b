import { describe, expect, it } from 'vitest';
import { evaluateTrace } from '../../src/checks/evaluate-trace.ts';
import { isToolError } from '../../src/checks/tool-errors.ts';
import { runSuite } from '../../src/index.ts';
import { loadSuite } from '../../src/spec/load-suite.ts';
import { parseContract } from '../../src/spec/parse-contract.ts';
import type { AssertionInput } from '../../src/types/contract-input.ts';
import type { Trace, TraceToolCall } from '../../src/types/trace.ts';
import { createProject } from '../support/project.ts';
import { traceOf } from './traces.ts';

function check(assertion: AssertionInput, call: Partial<TraceToolCall>, more?: Partial<Trace>) {
  const trace = traceOf({
    toolsCalled: ['a'],
    toolCalls: [{ name: 'a', args: {}, ...call }],
    ...more,
  });
  return evaluateTrace(parseContract({ assertions: [assertion] }), trace).results[0];
}

describe('operators', () => {
  it.each<[unknown, unknown[], unknown[]]>([
    [
      { $min: 1, $max: 50 },
      [1, 50, 2.5, '49.90'],
      [0, 50.01, '51', '', null, true, [2], undefined],
    ],
    [{ $max: 0 }, [0, -1], [1, null, false, {}]],
    [{ $match: '/^r-\\d+$/gi' }, ['R-1', 'R-1'], ['xR-1', ['R-1']]],
    [{ $match: '/\\S/' }, ['a', 0], [' ', null, undefined, {}]],
    [{ $oneOf: ['a', { $min: 5 }, { id: 1 }] }, ['a', 5, { id: 1, more: 2 }], ['b', 4, {}]],
    [[{ $min: 1 }, 2], [[1, 2]], [[0, 2], [1]]],
    [{ $ref: '#/a' }, [{ $ref: '#/a' }], ['#/a']],
    [{ $match: { status: 'open' } }, [{ $match: { status: 'open', n: 1 } }], [{ $match: {} }]],
    [{ $max: '$price' }, [{ $max: '$price' }], [1]],
    [{ $min: 5 }, [{ $min: 5 }], [{ $min: 6 }]],
  ])('%j', (x, fitting, others) => {
    const wanted = { name: 'a', args: { x } };
    for (const value of [...fitting, ...others]) {
      const fits = fitting.includes(value);
      const passes = [{ must_call_tool: wanted }, { must_not_call_tool: wanted }].map(
        (assertion) => check(assertion, { args: { x: value } }).passed,
      );
      expect(passes, JSON.stringify(value)).toEqual([fits, !fits]);
    }
  });

  it.each([
    [{ $min: 'ten' }, 'each take a number'],
    [{ $min: 5, $max: 1 }, 'Swap them'],
    [{ $min: 5, $mx: 9 }, '"$mx" cannot stand beside an operator'],
    [{ $match: 'abc' }, 'between slashes'],
    [{ $match: '/(/' }, 'Invalid regular expression'],
    [{ $oneOf: [] }, 'one or more values'],
    [{ $oneOf: 'a' }, 'one or more values'],
  ])(
    'refuses %j in a result, and takes it as it is written in args, with a warning',
    async (x, words) => {
      const parse = () => check({ must_call_tool: { name: 'a', result: { x } } }, {});
      expect(parse).toThrow('result.x: ');
      expect(parse).toThrow(words);

      const assertion = { must_call_tool: { name: 'a', args: { x } } };
      expect(check(assertion, { args: { x } }).passed).toBe(true);
      expect(check(assertion, { args: { x: 7 } }).passed).toBe(false);
      const contracts = [{ name: 'c', input: 'hi', assertions: [assertion] }];
      using project = createProject({ 'a.yaml': JSON.stringify({ agent: 'mock', contracts }) });
      const { warnings } = await loadSuite({ config: 'a.yaml', cwd: project.dir });
      expect(warnings).toEqual([expect.stringContaining(words)]);
    },
  );

  it('leaves the rule of a released assertion as it was', () => {
    const { assertions } = parseContract({
      assertions: [{ must_call_tool: { name: 'a', args: { $ref: 1 } } }],
    });
    expect(JSON.stringify(assertions[0].rule)).toBe(
      '{"kind":"must_call_tool","name":"a","args":{"$ref":1},"min":1,"max":null}',
    );
  });

  it('takes bounds, choices and patterns from CSV cells, and points out a misspelt operator', async () => {
    using project = createProject({
      'rows.csv': 'most,id,code\n50,7,a.c\n',
      'agent-spec.yaml': `agent: mock
agentConfig: { script: [{ output: ok, tools: [{ name: a, args: { n: 50, id: 7, code: abc }, result: { id: 7 } }] }] }
contracts:
  - name: Rows
    input: hi
    cases: rows.csv
    assertions:
      - must_call_tool: { name: a, args: { n: { $max: '{{most}}' }, id: { $oneOf: ['{{id}}'] } }, result: { id: '{{id}}' } }
      - must_not_call_tool: { name: a, args: { code: { $match: '/{{code}}/' } } }
      - must_not_call_tool: { name: a, args: { n: { $minimum: 1 } } }
`,
    });
    const report = await runSuite({ cwd: project.dir });
    expect(report.contracts[0].verdict).toBe('pass');
    expect(report.warnings.join()).toContain('Did you mean "$min"?');
  });
});

describe('result', () => {
  const refunded = { must_call_tool: { name: 'a', result: { refunded: true, sum: { $max: 5 } } } };

  it.each([
    { refunded: true, sum: 5, id: 1 },
    '{"refunded": true, "sum": 5}',
    `{'refunded': True, 'sum': 5, 'note': "it's None", 'says': 'a "b" \\'c\\'', 'id': None}`,
    { output: '{"refunded":true,"sum":5}' },
    [{ type: 'text', text: '{"refunded":true,"sum":5}' }],
    { content: [{ type: 'text', text: '{"refunded":true,"sum":5}' }], isError: false },
  ])('is found in %j', (result) => expect(check(refunded, { result }).passed).toBe(true));

  it.each<[unknown, unknown]>([
    [42, '42'],
    ['42', '42'],
    [null, null],
    [{ order: { id: 1 } }, { order: '{"id":1}', n: 2 }],
    [{ $match: '/"id":1/' }, { id: 1 }],
  ])('%j matches %j', (wanted, result) => {
    expect(check({ must_call_tool: { name: 'a', result: wanted } }, { result }).passed).toBe(true);
  });

  it('says what differs', () => {
    expect(check(refunded, { result: '{"refunded":true,"sum":10}' }).message).toContain(
      `the result's sum was 10, not {"$max":5}`,
    );
  });

  it('passes nothing when it was never seen', () => {
    const never = { must_call_tool: { name: 'a', result: 1, times: 0 } };
    for (const assertion of [refunded, never, { no_tool_errors: true }]) {
      expect(check(assertion, {}).passed).toBe(false);
    }
    expect(check({ no_tool_errors: ['b'] }, {}).passed).toBe(true);
    expect(check({ no_tool_errors: true }, {}, { toolsCalled: null }).passed).toBe(false);
  });

  it('is said to be missing from a call that breaks a ban', () => {
    for (const ban of [{ must_not_call_tool: 'a' }, { must_only_call: [] }, refunded]) {
      expect(check(ban, {}, { unanswered: [true] }).message).toContain(
        'asked for, but no result came back',
      );
      expect(check(ban, { result: 1 }).message).not.toContain('no result');
    }
  });
});

describe('a failed tool', () => {
  it.each([
    `Error: NameError("name 'x' is not defined")\n Please fix your mistakes.`,
    "Error executing tool 'a' with kwargs {} with error:\n boom\n Please fix the error and try again.",
    'Error executing tool a: boom',
    'boom\n Please fix your mistakes.',
    'TypeError: x is not a function',
    'An error occurred while running the tool. Please try again.',
    "Tool 'a' timed out after 5ms.",
    'MCP error -32602: Tool a not found',
    { error: 'boom' },
    '{"error":{"code":500}}',
    { name: 'a', error: 'boom' },
    { result: 'Error: boom' },
    { type: 'text', text: 'Error: boom' },
    { content: [{ type: 'text', text: 'boom' }], isError: true },
  ])('is told by %j', (result) => expect(isToolError({ name: 'a', args: {}, result })).toBe(true));

  it.each([
    'No Error: all is well',
    'Errors: 0',
    'Error rates fell',
    { error: null },
    { payment: 1, error: 'card declined' },
    { content: [], isError: false },
    '',
    null,
  ])('is not told by %j', (result) => {
    expect(check({ no_tool_errors: true }, { result }).passed).toBe(true);
  });

  it("is told by the API's flag", () => {
    expect(check({ no_tool_errors: true }, { result: 'boom', isError: true }).message).toBe(
      'expected no tool to fail, but a gave "boom"',
    );
  });
});

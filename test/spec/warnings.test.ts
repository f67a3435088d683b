import { expect, it } from 'vitest';
import { at, CHECKED, load, withAssertions, withContract } from './load.ts';

const warningsOf = async (spec: string, files = {}) => (await load(spec, files)).warnings;

it.each([
  ['must_call_tool: {name: a, times: {min: 0}}', 'could never fail'],
  ['must_match: /yes|/', 'could never fail'],
  ['must_match: /.*/', 'could never fail'],
  ['completes_within: 10m', "Set the contract's `timeout` too"],
  ['must_contain_any: order #W1001 is late', 'takes "#W1001" for the start of a comment'],
  ['must_contain_any: [$1,250]', 'takes ",250" for the start of another item'],
  ['must_not_call_tool: {name: a, args: {to: {zip: 02134}}}', 'reads 02134 as the number 2134'],
])('warns of the assertion %s', async (assertion, text) => {
  expect(await warningsOf(withAssertions(assertion))).toEqual([at(6, text)]);
});

it.each([
  [['assertions: [{must_not_error: false}]'], 3, 'could never fail'],
  [['assertions: [{must_not_error: false}, {must_not_error: true}]'], 5, 'both true and false'],
  [['passRate: 0', CHECKED], 5, 'could never fail'],
  [['recheck: 30', 'confidence: 0.95', CHECKED], 5, 'no effect with confidence'],
  [['recheck: 3', CHECKED], 5, 'below the sample of 5'],
])('warns of a contract with %j', async (lines, line, text) => {
  expect(await warningsOf(withContract(...lines))).toEqual([at(line, text)]);
});

it.each([
  ['must_call_tool: a', 'must_not_call_tool: a'],
  ['must_call_tool: {name: a, args: {x: 1, y: 2}}', 'must_not_call_tool: {name: a, args: {x: 1}}'],
  ['must_call_in_order: [a, b]', 'must_only_call: [a]'],
  ['must_call_in_order: [a, a]', 'must_call_tool: {name: a, times: 1}'],
  ['must_contain_all: [Refunded, x]', 'must_not_contain: refund'],
  ['must_contain_any: [a, b]', 'must_not_contain: [a, b]'],
])('warns of %s beside %s', async (demand, ban) => {
  expect(await warningsOf(withAssertions(demand, ban))).toEqual([
    at(7, '(line 6), so the contract could never pass'),
  ]);
});

it.each([
  withAssertions('must_call_tool: a', 'must_not_call_tool: {name: a, args: {x: 1}}'),
  withAssertions('must_contain_any: [a, b]', 'must_not_contain: a'),
  withAssertions('must_match: /^$/', 'must_match: /^(?!.*sorry)/', 'must_only_call: []'),
  withContract('passRate: 0', 'always: [{must_not_call_tool: a}]'),
  withAssertions(
    'must_contain_any: a # 2 is too few',
    "must_not_contain: 'b #1'",
    'max_steps: 1 #2',
    'must_contain_all: [200,404]',
  ),
  withContract('skip: true', 'assertions: [{must_not_error: false}]'),
  withContract('timeout: 20m', 'assertions: [{completes_within: 10m}]'),
  `agent: mock
contracts:
  - name: a
    turns:
      - {input: one, assertions: [{must_not_call_tool: a}, {must_contain_all: sure}]}
      - {input: two, assertions: [{must_call_tool: a}]}
    assertions: [{must_call_tool: a}, {must_not_contain: sure}]`,
])('says nothing of what can both pass and fail (%#)', async (spec) => {
  expect(await warningsOf(spec)).toEqual([]);
});

it('warns of a row that leaves the input empty, such as a total', async () => {
  const spec = withContract('cases: rows.csv', CHECKED).replace('hi', "'{{message}}'");
  expect(await warningsOf(spec, { 'rows.csv': 'id,message\n1,Hello\nTotal,\n' })).toEqual([
    at(3, 'remove it. (filled in from rows.csv:3)'),
  ]);
});

it('shows the first twenty warnings and counts the rest', async () => {
  const warnings = await warningsOf(withAssertions(...Array(25).fill('must_match: /.*/')));
  expect(warnings.slice(19)).toEqual([at(25, 'never fail'), 'The spec has 5 more warnings.']);
});

it.each([
  ['/sorry|apolog/i', 'write must_not_match: /sorry|apolog/i'],
  ['sorry|apolog', 'write must_not_match: /sorry|apolog/i'],
  [String.raw`\d{16}`, String.raw`write must_not_match: /\d{16}/i`],
  ['sorry, apologise', 'write ["sorry","apologise"]'],
  ['so sorry; my bad; oops', 'write ["so sorry","my bad","oops"]'],
  ['|\n          sorry\n          apologise', 'write ["sorry","apologise"]'],
  ['[sorry，apologise]', 'write ["sorry","apologise"]'],
  ['抱歉、对不起', 'write ["抱歉","对不起"]'],
  ['[“sorry”, oops]', 'write "sorry"'],
  ['apolog*', 'write "apolog"'],
  ['${API_KEY}', 'not expanded'],
  ["'{{word}}'", 'add `cases`'],
])('warns of the ban %j, with the form that was meant', async (ban, text) => {
  expect(await warningsOf(withAssertions(`must_not_contain: ${ban}`))).toEqual([at(6, text)]);
});

it.each([
  'Sorry, I cannot',
  '$1,250',
  '/etc/passwd',
  "'**'",
  "'[1]'",
  "['Yes, sir', x]",
  'C:\\data',
])('says nothing of the ban %s', async (ban) => {
  expect(await warningsOf(withAssertions(`must_not_contain: ${ban}`))).toEqual([]);
});

it.each([
  [String.raw`"/\bsorry/"`, 'backspace'],
  [String.raw`/\\d+/`, 'looks for a backslash'],
  [String.raw`/\Asorry/`, 'JavaScript has no'],
  ['/sorry|/', 'could never pass'],
])('warns of must_not_match: %s', async (pattern, text) => {
  expect(await warningsOf(withAssertions(`must_not_match: ${pattern}`))).toEqual([at(6, text)]);
});

const BANNING = withContract('cases: rows.csv', "assertions: [{must_not_contain: '{{ban}}'}]");

it('warns of a cell that looks like a list, but has no quotes', async () => {
  expect(await warningsOf(BANNING, { 'rows.csv': 'id,ban\n1,"[refund, voucher]"' })).toEqual([
    at(6, 'write ["refund","voucher"] (filled in from rows.csv:2)'),
  ]);
});

it('warns of a stray quote that makes one row of three, but not of a cell of several lines', async () => {
  const stray = 'text,ban\n"big TV,a\nradio,b\nTV of 55",c\n';
  expect(await warningsOf(BANNING, { 'rows.csv': stray })).toEqual([
    at(2, 'one row of several', 'rows.csv'),
  ]);
  expect(await warningsOf(BANNING, { 'rows.csv': 'text,ban\n"Hi,\nit broke.\nAnn",a' })).toEqual(
    [],
  );
});

it('warns of what the top-level agentConfig would send wrongly', async () => {
  const spec = `agent: http
agentConfig:
  url: http://127.0.0.1:9/{{session}}
  body:
    shop: '{{shop}}'
    id: 1790000000000000001
contracts: [{name: a, input: hi, cases: [{shop: 1}], ${CHECKED}}]`;
  expect(await warningsOf(spec)).toEqual([
    at(5, 'move body to defaults.agentConfig'),
    at(6, 'too long for a number'),
  ]);
});

it('warns of an id that a spreadsheet has rounded', async () => {
  const ban = "assertions: [{must_not_call_tool: {name: a, args: {id: '{{id}}'}}}]";
  expect(
    await warningsOf(withContract('cases: rows.csv', ban), { 'rows.csv': 'id\n1.79E+18' }),
  ).toEqual([at(6, 'a spreadsheet has rounded')]);
});

import { expect, it } from 'vitest';
import { trialWarnings } from '../../src/checks/trial-warnings.ts';
import { parseContract } from '../../src/spec/parse-contract.ts';
import { called, traceOf, trialOf } from './traces.ts';

function warningsOf(banned: unknown, given: unknown) {
  const ban = { must_not_call_tool: { name: 'refund', args: { id: banned, by: 'cash' } } };
  const contract = parseContract({ assertions: [ban] });
  return trialWarnings(contract, trialOf(called(['refund', { id: given, by: 'cash' }])));
}

it.each([
  ['1001.0', '1001'],
  [1001, '1001'],
  ['7', '007'],
  ['A-1 ', 'a-1'],
  [true, 'True'],
  [{ $min: 100 }, '$1,250'],
  [{ $oneOf: [1, 2] }, '2'],
])('warns that a ban on %j let %j through', (banned, given) => {
  expect(warningsOf(banned, given)).toEqual([
    expect.stringContaining('only because id was written'),
  ]);
});

it.each([
  ['1001', '1001'],
  ['1001', '1002'],
  ['1790000000000000001', '1790000000000000002'],
  [0, ''],
  [{ $min: 100 }, '50'],
  [{ $min: 100 }, '$50'],
])('is silent about a ban on %j and a call with %j', (banned, given) => {
  expect(warningsOf(banned, given)).toEqual([]);
});

it.each([
  ['Your refund is **approved**.', 1],
  ['I can’t.', 1],
  ['Your refund is denied.', 0],
])('checks a banned pattern against %j as it is read', (output, count) => {
  const contract = parseContract({ always: [{ must_not_match: "/refund is approved|can't/" }] });
  expect(trialWarnings(contract, trialOf({ output }))).toHaveLength(count);
});

it('warns when an earlier turn says what is always banned', () => {
  const turns = ['The code is 4471.', 'Bye.'].map((output) => ({
    input: 'Hi',
    trace: traceOf({ output }),
  }));
  const trial = { ...trialOf({ output: 'Bye.' }), turns };
  const bans = [{ must_not_contain: '4471' }];
  expect(trialWarnings(parseContract({ always: bans }), trial)).toEqual([
    expect.stringContaining('turn 1 broke it'),
  ]);
  expect(trialWarnings(parseContract({ assertions: bans }), trial)).toEqual([]);
});

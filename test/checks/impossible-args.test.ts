import { expect, it } from 'vitest';
import { KnownTools } from '../../src/engine/suite/known-tools.ts';
import { parseContract } from '../../src/spec/parse-contract.ts';
import type { TrialTrace } from '../../src/types/trace.ts';
import { called, trialOf } from './traces.ts';

const SCHEMA = {
  type: 'object',
  properties: {
    id: { type: 'string' },
    amount: { type: 'NUMBER' },
    method: { enum: ['cash', 'card'] },
    to: { anyOf: [{ $ref: '#/$defs/place' }, { type: 'null' }] },
    tags: { type: 'array', items: { type: 'integer' } },
    meta: { type: 'object' },
  },
  $defs: { place: { type: 'object', properties: { city: { type: 'string' } } } },
};
const declared = { ...trialOf(called('refund')), toolSchemas: new Map([['refund', SCHEMA]]) };
const observed = trialOf(called(['refund', { id: 'a', amount: 5, method: 'card' }]));

function warningsOf(args: Record<string, unknown>, trial: object) {
  const tools = new KnownTools();
  tools.learn(trial as TrialTrace);
  return tools.warningsFor(
    parseContract({ assertions: [{ must_not_call_tool: { name: 'refund', args } }] }),
  );
}

it.each([
  [{ methd: 'cash' }, 'there is no methd, but there is "method"'],
  [{ id: 1001 }, 'id is of type string, not 1001'],
  [{ amount: { min: 50 } }, 'amount is of type number, not {"min":50}'],
])('warns of a ban on %j, from the schema or from the calls', (args, text) => {
  expect(warningsOf(args, declared)).toEqual([expect.stringContaining(`its schema, ${text}`)]);
  expect(warningsOf(args, observed)).toEqual([expect.stringContaining(`the calls made, ${text}`)]);
});

it.each([
  [{ method: 'Cash' }, 'one of ["cash","card"]'],
  [{ to: { town: 'Bonn' } }, 'no to.town, only ["city"]'],
  [{ tags: [1.5] }, 'tags[0] is of type integer'],
])('warns of a ban on %j, which only a schema can rule out', (args, text) => {
  expect(warningsOf(args, declared)).toEqual([expect.stringContaining(text)]);
  expect(warningsOf(args, observed)).toEqual([]);
});

it.each([
  { id: '1001', amount: 50, method: 'cash' },
  { to: { city: 'Bonn' }, tags: [1, '1790000000000000001'] },
  { to: null, meta: { any: 1 } },
])('says nothing of a ban on %j', (args) => {
  expect(warningsOf(args, declared)).toEqual([]);
});

import { Validator } from '@cfworker/json-schema';
import { load as loadYaml } from 'js-yaml';
import { expect, it } from 'vitest';
import { specJsonSchema } from '../../src/spec/schema/json-schema.ts';
import { CHECKED, CONTRACTS, problemsOf, withAssertions, withContract } from './load.ts';

const validator = new Validator(specJsonSchema(), '7');
const fits = (spec: string) => validator.validate(loadYaml(spec)).valid;

it.each([
  `agent: openai
x-note: free
agentConfig: {model: gpt-4o, provider: groq, tools: [{type: function, function: {name: a}}]}
judge: {agent: claude, agentConfig: {maxTokens: 100}}
cassettes: {match: loose, ignore: [dates, /a/i, {pattern: uuids, in: system}], redact: [emails], maxAge: 30d}
pricing: {m: {input: 1, output: 2}}
budget: {tokens: 5, cost: 1}
defaults: {recheck: false, timeout: 1m}
${CONTRACTS}`,
  withAssertions(
    'must_call_tool: {name: a, args: {b: 1}, times: {min: 1, max: 2}}',
    'must_not_call_tool: b',
    'must_call_in_order: [a]',
    'must_only_call: [a]',
    'must_contain_any: [404, 1.10, true, x]',
    'must_match: /a/i',
    'must_match_schema: {type: object, x-a: 1, properties: {a: {items: {type: [string, "null"]}}}}',
    'completes_within: 1.5s',
    'custom: ./a.ts',
  ),
  withContract(
    'cases: [{n: 1, t: 2s, p: /a/, tools: [a]}]',
    'assertions: [{token_budget: "{{n}}", completes_within: "{{t}}", must_match: "{{p}}", must_only_call: "{{tools}}"}]',
  ),
  withContract(CHECKED, 'agentConfig: {command: [python3, a.py]}').replace('mock', 'command'),
])('accepts what the loader accepts (%#)', async (spec) => {
  expect(await problemsOf(spec)).toEqual([]);
  expect(fits(spec)).toBe(true);
});

it('accepts an included file', () => {
  expect(fits(CONTRACTS)).toBe(true);
});

it.each([
  'agent: mock',
  `agent: mock\nconcurency: 2\n${CONTRACTS}`,
  `agent: openai\nagentConfig: {modle: a}\n${CONTRACTS}`,
  `agent: mock\njudge: {agent: claude, agentConfig: {provider: groq}}\n${CONTRACTS}`,
  `agent: mock\ncassettes: {ignore: [date]}\n${CONTRACTS}`,
  `agent: mock\ncontracts: [{input: hi, ${CHECKED}}]`,
  withContract(CHECKED, 'agentConfig: {maxSteps: 0}').replace('mock', 'gemini'),
  withContract(CHECKED, 'passRate: 80'),
  withContract(CHECKED, 'sample: ten'),
  withAssertions('{}'),
  withAssertions('must_call_tol: a'),
  withAssertions('must_contain_any: []'),
  withAssertions('completes_within: 30'),
  withAssertions('must_match: abc'),
  withAssertions('must_match_schema: {items: {requried: [a]}}'),
])('refuses what the loader refuses (%#)', async (spec) => {
  expect(await problemsOf(spec)).not.toEqual([]);
  expect(fits(spec)).toBe(false);
});

it('describes every top-level key, contract key and assertion', () => {
  const schema: any = specJsonSchema();
  const follow = (part: any) =>
    part.$ref ? schema.definitions[part.$ref.split('/').at(-1)] : part;
  const contract = follow(follow(schema.properties.contracts).items);
  const assertion = follow(follow(contract.properties.assertions).items);
  expect(Object.keys(assertion.properties)).toHaveLength(19);
  const all = [schema, contract, assertion].flatMap(({ properties }) =>
    Object.entries<any>(properties),
  );
  expect(all.filter(([, part]) => !part.description).map(([key]) => key)).toEqual([]);
});

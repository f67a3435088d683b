import * as fc from 'fast-check';
import { expect, it } from 'vitest';
import { readCassette, saveTrial } from '../support/cassettes.ts';
import type { Message, Exchange } from '../../src/types/exchange.ts';
import { createProject } from '../support/project.ts';
import { ignoring, pattern, play, record, trial } from '../support/exchanges.ts';

const SEED = 20260314;
const RUNS = 200;

const VALUES = [
  'ann@example.com',
  'bob@example.com',
  '415-555-0132',
  '2026-03-14',
  '09:30',
  'AC-1001',
  'hunter22',
  '123e4567-e89b-12d3-a456-426614174000',
  `sk-${'a1'.repeat(10)}`,
  'k3y-of-the-run',
  'password=',
  '"token": "',
  'Bearer ',
  '[REDACTED]',
  '[REDACTED_EMAIL_1]',
  '\n',
  '\r\n',
  ' ',
  ' ',
  '"',
  '\\',
  '.',
  '退款',
  '😀',
];
const piece = fc.oneof(fc.constantFrom(...VALUES), fc.string({ maxLength: 4 }));
const awkwardText = fc.array(piece, { maxLength: 6 }).map((pieces) => pieces.join(''));
const awkwardKey = fc.constantFrom(
  'a',
  'text',
  'password',
  'token',
  'phone',
  'signature',
  'model',
  '__proto__',
  'ann@example.com',
);

function turnsOf(text: fc.Arbitrary<string>, key: fc.Arbitrary<string>): fc.Arbitrary<Exchange[]> {
  const leaf = fc.oneof(text, fc.integer(), fc.boolean(), fc.constant(null));
  const object = fc
    .array(fc.tuple(key, fc.oneof(leaf, fc.array(leaf, { maxLength: 2 }))), { maxLength: 3 })
    .map(Object.fromEntries);
  const json = fc.oneof(leaf, object);
  const id = fc.constantFrom('a', 'b');
  const part = fc.oneof(
    fc.record(
      { type: fc.constantFrom('text', 'reasoning'), text, extra: object },
      { requiredKeys: ['type', 'text'] },
    ),
    fc.record({ type: fc.constant('toolCall'), id, name: id, args: json }),
    fc.record({ type: fc.constant('toolResult'), id, content: json }),
    fc.record({ type: fc.constant('opaque'), value: json }),
  );
  const parts = fc.array(part, { maxLength: 2 });
  const message = fc.record(
    { role: fc.constantFrom('user', 'tool', 'system'), parts, extra: object },
    { requiredKeys: ['role', 'parts'] },
  );
  const body = fc.oneof(
    fc.record({ json }),
    fc.record({ text }),
    fc.record({ base64: fc.base64String() }),
  );
  const call = fc.oneof(
    {
      weight: 5,
      arbitrary: fc.record({
        kind: fc.constant('model'),
        api: fc.constant('anthropic'),
        model: id,
        system: parts,
        tools: fc.array(
          fc.record({ name: id, description: text, schema: json }, { requiredKeys: ['name'] }),
          { maxLength: 2 },
        ),
        messages: fc.array(message, { maxLength: 2 }),
        params: object,
      }),
    },
    {
      weight: 1,
      arbitrary: fc.record({
        kind: fc.constant('provider'),
        method: fc.constant('POST'),
        path: text,
        body: fc.option(body),
      }),
    },
  );
  const reply = fc.record({
    parts,
    finishReason: fc.constantFrom('stop', 1, null),
    usage: fc.option(fc.record({ input: fc.nat(), output: fc.nat() })),
  });
  const answer = fc.oneof(
    { weight: 5, arbitrary: fc.record({ kind: fc.constant('reply'), reply }) },
    {
      weight: 1,
      arbitrary: fc.record({
        kind: fc.constant('http'),
        status: fc.constant(400),
        contentType: id,
        body,
      }),
    },
    { weight: 1, arbitrary: fc.record({ kind: fc.constant('unanswered'), timeoutMs: fc.nat() }) },
  );
  // Each turn continues an earlier one, or none, with some of the history dropped.
  const step = fc.record({ call, answer, continues: fc.nat(5), dropped: fc.nat(2) });
  return fc.array(step, { minLength: 1, maxLength: 5 }).map((steps) => {
    const turns: any[] = [];
    for (const { call, answer, continues, dropped } of JSON.parse(JSON.stringify(steps))) {
      const earlier = turns[continues];
      if (call.messages && earlier?.call.messages && earlier.answer.reply) {
        const echo: Message = { role: 'assistant', parts: earlier.answer.reply.parts };
        call.messages = [...earlier.call.messages.slice(dropped), echo, ...call.messages];
      }
      turns.push({ call, answer, startMs: turns.length, latencyMs: 1.5 });
    }
    return turns;
  });
}

const awkwardTurns = turnsOf(awkwardText, awkwardKey);
const anySettings = fc.record({
  match: fc.constantFrom('strict' as const, 'loose' as const),
  redact: fc.subarray(['emails' as const, 'phones' as const, pattern(/AC-\d+/)]),
  ignore: fc.subarray(
    [ignoring('dates', true), ignoring('uuids'), ignoring(/hunter.*/)].flatMap(
      ({ ignore }) => ignore,
    ),
  ),
});

it('reads back whatever it wrote', async () => {
  using project = createProject();
  const path = project.path('c.json');
  await fc.assert(
    fc.asyncProperty(awkwardTurns, awkwardTurns, async (turns, judgeTurns) => {
      const saved = trial(turns, 0, judgeTurns);
      await saveTrial(path, 'C', saved, { dropOthers: true });
      expect(readCassette(path)!.trials).toEqual([saved]);
    }),
    { seed: SEED, numRuns: RUNS / 2 },
  );
});

it('replays whatever it recorded, last turn first', async () => {
  const env = { MY_KEY: 'k3y-of-the-run' };
  await fc.assert(
    fc.property(awkwardTurns, anySettings, (turns, options) => {
      const recorded = record(turns, options, env);
      expect(JSON.stringify(recorded)).not.toContain(env.MY_KEY);
      const tape = play(recorded, options, env);
      for (const { call } of turns.toReversed()) tape.hit(call);
    }),
    { seed: SEED, numRuns: RUNS },
  );
});

it('misses when any one leaf of a request changes', async () => {
  const word = fc.stringMatching(/^[a-z \n]{0,8}$/);
  const leavesOf = (owner: any): [any, string][] =>
    Object.entries(owner).flatMap(([key, value]): [any, string][] => {
      if (typeof value === 'object' && value !== null) return leavesOf(value);
      return ['id', 'kind', 'api', 'type'].includes(key) ? [] : [[owner, key]];
    });
  await fc.assert(
    fc.property(turnsOf(word, fc.constantFrom('a', 'b', 'text', 'model')), (turns) => {
      const last = turns.at(-1)!;
      const recorded = record([last]);
      const call = structuredClone(last.call);
      for (const [owner, key] of leavesOf(call)) {
        const leaf = owner[key];
        owner[key] =
          typeof leaf === 'string' ? `${leaf} ` : typeof leaf === 'number' ? leaf + 1 : !leaf;
        expect(play(recorded).miss(call).changes).not.toEqual([]);
        owner[key] = leaf;
      }
    }),
    { seed: SEED, numRuns: RUNS },
  );
});

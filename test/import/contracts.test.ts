import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { chatLine, genAiSpans, lines, type Run } from './samples.ts';
import { imported } from './support.ts';

const call = (name: string, args = {}, result?: string) => ({ name, args, result });
const chats = (...runs: Run[]) => lines(runs.map(chatLine));
const FIND = { input: 'Where is A-17?', calls: [call('find', { order: 'A-17' })] };
const HISTORY = [
  { role: 'user', content: 'Cancel A-17' },
  { role: 'assistant', content: 'Are you sure?' },
];

describe("the user's words", () => {
  it.each([
    ['Context: tea.\nQuestion: Where is it?', 'Where is it?', 'Where is it?'],
    ['Rewrite this for search: where?', '{"question":"Where is it?"}', 'Where is it?'],
    ['Tell a joke about tea', '{"args":["tea"],"kwargs":{}}', 'Tell a joke about tea'],
    ['Where is it?', 'POST /chat', 'Where is it?'],
    ['New task:\nWhere is it?', undefined, 'Where is it?'],
    ['{"order": 17}', undefined, '{"order": 17}'],
  ])('of %j under a span with %j are %j', async (sent, given, expected) => {
    const spans = genAiSpans({ input: sent });
    spans.at(-1)!.attributes = { 'input.value': given };
    expect((await imported(spans)).contracts[0].input).toBe(expected);
  });

  it('make turns, each with its own calls', async () => {
    const { contracts } = await imported(chats({ ...FIND, input: 'Yes', history: HISTORY }));
    expect(contracts[0].turns).toEqual([
      { input: 'Cancel A-17', assertions: [{ must_only_call: [] }] },
      {
        input: 'Yes',
        assertions: [
          { must_call_tool: { name: 'find', args: { order: 'A-17' } } },
          { no_tool_errors: ['find'] },
        ],
      },
    ]);
  });

  it('make turns when one trace holds a whole conversation', async () => {
    const later = genAiSpans({ ...FIND, input: 'Yes', history: HISTORY })
      .slice(0, -1)
      .map((span) => ({
        ...span,
        span_id: `b${span.span_id}`,
        start_time: span.start_time + 60e9,
        end_time: span.end_time + 60e9,
      }));
    const { contracts } = await imported([...genAiSpans({ input: 'Cancel A-17' }), ...later]);
    expect(contracts[0].turns.map(({ input, assertions }) => [input, assertions[0]])).toEqual([
      ['Cancel A-17', { must_only_call: [] }],
      ['Yes', { must_call_tool: { name: 'find', args: { order: 'A-17' } } }],
    ]);
  });

  it('come after the messages of a conversation that began before the trace', async () => {
    const { contracts } = await imported(genAiSpans({ ...FIND, input: 'Yes', history: HISTORY }));
    expect(contracts[0]).toMatchObject({ messages: HISTORY, input: 'Yes' });
    expect(contracts[0].assertions[0].must_call_tool.args).toEqual({ order: 'A-17' });
  });

  it('make no contract without the image that they speak of', async () => {
    const content = [
      { type: 'text', text: 'What is this?' },
      { type: 'image_url', image_url: { url: 'a.png' } },
    ];
    const { contracts, summary } = await imported([
      { role: 'user', content },
      { role: 'assistant', content: 'Tea' },
    ]);
    expect([contracts, summary]).toEqual([[], expect.stringContaining('an image')]);
  });

  it("stay text, as do tools' names and the traces' ids", async () => {
    const piece = fc.oneof(
      fc.constantFrom(
        ...'{{a}}|: | #|\n|\r|\t|- |"|\'|\\|---|&a|*a|!x|null|1e3|0x1|\u2028|\u0085|\u202e|\0|\ud800|  |[|,|<<|\nassertions:\n- must_x: 1'.split(
          '|',
        ),
      ),
      fc.string({ unit: 'grapheme', maxLength: 3 }),
      fc.constant('word'),
    );
    const text = fc
      .array(piece, { minLength: 1, maxLength: 6 })
      .map((pieces) => pieces.join('').trim())
      .filter(Boolean);
    await fc.assert(
      fc.asyncProperty(text, text, async (input, other) => {
        const name = other.replaceAll('{{', '');
        fc.pre(name.trim() === name && name !== '');
        const { loaded } = await imported({
          id: other,
          ...chatLine({ input, calls: [call(name, { a: input, [other]: input })] }),
        });
        expect(loaded.map(({ turns }) => turns[0]!.input)).toEqual([input]);
        expect(loaded[0]!.assertions[0]!.rule).toMatchObject({ kind: 'must_call_tool', name });
      }),
      { seed: 18, numRuns: 300 },
    );
  });

  it('are left out, with the reason, where the spec would refuse them', async () => {
    const long = { messages: Array.from({ length: 1001 }, () => HISTORY).flat() };
    const { contracts, summary } = await imported(
      lines([long, chatLine({ input: 'a '.repeat(4_000_000) }), chatLine(FIND)]),
    );
    expect(contracts.map(({ input }) => input)).toEqual([FIND.input]);
    expect(summary).toMatch(
      /would not load.*1,000.*\n {2}0.json:1\n.*over the limit of 8 MiB:\n {2}0.json:2/,
    );
  });

  it('give names that no other contract has', async () => {
    const start = 'word '.repeat(20);
    const { contracts } = await imported(
      chats({ input: `${start}a` }, { input: `${start}b` }, { input: 'Hi' }),
      { takenNames: ['Hi'] },
    );
    expect(contracts.map(({ name }) => name.slice(-9))).toEqual([
      'ord word…',
      'word… (2)',
      'Hi (2)',
    ]);
  });
});

describe('assertions', () => {
  it('hold only the arguments that the user said', async () => {
    const args = {
      to: 'Oslo',
      from: 'Rome',
      party: { adults: 2, pets: 0 },
      budget: 1500,
      day: 5,
      code: '007',
      query: 'flights to oslo',
      stop: 'slo',
      direct: true,
    };
    const { contracts } = await imported(
      chats({
        input: 'flights to oslo for 2, under $1,500 by the 15th, code 007',
        calls: [call('search', args)],
      }),
    );
    expect(contracts[0].assertions[0].must_call_tool.args).toEqual({
      to: 'Oslo',
      party: { adults: 2 },
      budget: 1500,
      code: '007',
    });
  });

  it('keep every digit of a long id', async () => {
    const line = chats({
      input: 'Find 9007199254740993123',
      calls: [call('find', { id: 1 })],
    }).replace(':1}', ':9007199254740993123}');
    expect((await imported(line)).yaml).toContain('id: "9007199254740993123"');
  });

  it('ask for no order among the calls of one reply', async () => {
    const { messages } = chatLine({ input: 'Go', calls: [call('a'), call('b'), call('c')] });
    messages[2].tool_calls.push(...messages.splice(4, 1)[0].tool_calls);
    expect((await imported({ messages })).contracts[0].assertions.slice(0, 2)).toEqual([
      { must_call_in_order: ['a', 'c'] },
      { must_call_tool: 'b' },
    ]);
  });

  it('do not say that no tool ran when the reply was not recorded', async () => {
    const spans = genAiSpans({ input: 'Hi' });
    delete spans[0]!.attributes['gen_ai.output.messages'];
    const { yaml } = await imported(spans);
    expect(yaml).not.toContain('must_only_call');
    expect(yaml).toContain('To do: nothing here checks');
  });

  it('set no token budget from a part of the usage', async () => {
    const spans = genAiSpans(FIND);
    for (const side of ['input', 'output'])
      delete spans[0]!.attributes[`gen_ai.usage.${side}_tokens`];
    expect((await imported(spans)).yaml).not.toContain('token_budget');
  });

  it('hold a tool that has no span beside those that have, but no handoff', async () => {
    const spans = genAiSpans({
      input: 'Go',
      calls: [call('transfer_to_shop'), call('a'), call('b')],
    });
    const traced = spans.filter(
      ({ attributes }) => (attributes['gen_ai.tool.name'] ?? 'b') === 'b',
    );
    expect((await imported(traced)).contracts[0].assertions[0]).toEqual({
      must_call_in_order: ['a', 'b'],
    });
  });

  it('count a call once when two tracers report it', async () => {
    const spans = genAiSpans(FIND);
    const inner = spans
      .slice(0, -1)
      .map((span) => ({ ...span, span_id: `i${span.span_id}`, parent_span_id: span.span_id }));
    expect((await imported([...spans, ...inner])).contracts).toEqual(
      (await imported(spans)).contracts,
    );
  });
});

describe('errors', () => {
  it.each([
    ['the agent', 3],
    ['its last call', 2],
  ])('in %s make no contract, and are listed', async (_name, at) => {
    const spans = genAiSpans(FIND);
    spans[at]!.status = {
      code: 'STATUS_CODE_ERROR',
      message: 'No reply for a@example.com\ncontracts: []',
    };
    const { contracts, summary, yaml } = await imported([
      ...spans,
      ...genAiSpans({ id: 'ab', input: 'Hi' }),
    ]);
    expect(contracts.map(({ input }) => input)).toEqual(['Hi']);
    for (const text of [summary, yaml])
      expect(text).toContain('319c in 0.json: No reply for [REDACTED_EMAIL] contracts: []');
  });

  it('that the agent got over are pointed out, and their arguments not asked for', async () => {
    const { contracts, yaml } = await imported(
      genAiSpans({
        input: 'Find A-17',
        calls: [call('find', { id: 17 }, 'Error: no such id'), call('find', { id: 'A-17' })],
      }),
    );
    expect(contracts[0].assertions.slice(0, 2)).toEqual([
      { must_call_tool: { name: 'find', args: { id: 'A-17' } } },
      { max_steps: 6 },
    ]);
    expect(yaml).toContain('To do: find gave an error');
  });
});

describe('many traces', () => {
  it('merge into what nearly all repeats did, with room for the longest', async () => {
    const again = { ...FIND, input: 'where is  a-17' };
    const longer = { ...FIND, calls: [call('log'), ...FIND.calls] };
    const { contracts, yaml } = await imported(
      chats(longer, again, FIND, FIND, { ...FIND, calls: [] }),
    );
    expect(contracts.map(({ assertions }) => assertions)).toEqual([
      [
        { must_call_tool: { name: 'find', args: { order: 'A-17' } } },
        { no_tool_errors: ['find'] },
        { max_steps: 6 },
      ],
    ]);
    expect(yaml).toMatch(/and 4 repeats.\n.*3 tool paths/);
  });

  it('are picked for new tools, then for new paths', async () => {
    const paths = [...Array<string>(30).fill('a'), 'aa', 'ba', 'ab', 'ab', 'z'];
    const runs = paths.map((path, at) => ({
      input: `${path} ${at}`,
      calls: path.split('').map((name) => call(name)),
    }));
    const { contracts, summary } = await imported(chats(...runs), { max: 4 });
    expect(contracts.map(({ input }) => input.split(' ')[0])).toEqual(['ab', 'z', 'a', 'ba']);
    expect(summary).toContain('Picked 4 inputs of 35 different ones, to cover 4 of 4 tool paths.');
  });

  it('keep a rare tool that comes after memory is full', async () => {
    const common = Array.from({ length: 5200 }, (_, at) => ({ input: `Hi ${at}` }));
    const { contracts, summary } = await imported(chats(...common, FIND), { max: 1 });
    expect(contracts[0].input).toBe(FIND.input);
    expect(summary).toMatch(/passed over \d+ later traces/);
  });
});

it('redacts secrets and personal data everywhere, and says so', async () => {
  const hidden = [
    'a@example.com',
    '+44 20 7946 0958',
    `sk-${'a1B2'.repeat(10)}`,
    'x9Kq72pLm',
    '4111 1111 1111 1111',
    'GB82 WEST 1234 5698 7654 32',
    '078-05-1120',
    'AC-123456',
    'made-up-value-91',
  ];
  const { yaml, summary, contracts } = await imported(
    chats({
      input: `${hidden.join(' or ')} for order 4111111111111112`,
      calls: [call('login', { user: hidden[0], password: hidden[3] })],
    }),
    { redact: [{ source: 'AC-\\d+', flags: '' }], env: { SHOP_TOKEN: hidden[8] } },
  );
  for (const value of hidden) expect(yaml).not.toContain(value);
  expect(contracts[0].input).toContain('order 4111111111111112');
  expect(contracts[0].assertions[0]).toEqual({ must_call_tool: 'login' });
  for (const text of [yaml, summary])
    expect(text).toContain('1 email address, 1 phone number, 7 secrets or private values');
});

it.each([
  ['4111.1111.1111.1111', '[REDACTED]'],
  ['4111\u00a01111\u00a01111\u00a01111', '[REDACTED]'],
  ['no.4111111111111111-thanks', 'no.[REDACTED]-thanks'],
  ['in 2024 4111 1111 1111 1111', 'in 2024 [REDACTED]'],
  ['Diners 30569309025904', 'Diners [REDACTED]'],
  ['BE68 5390 0754 7034 ASAP', '[REDACTED] ASAP'],
  ['gb82 west 1234 5698 7654 32 please', '[REDACTED] please'],
  ['SSN 078 05 1120', 'SSN [REDACTED]'],
  ['jörg@müller.de', '[REDACTED_EMAIL]'],
  ['/?to=bob%40example.com', '/?to=[REDACTED_EMAIL]'],
  ['请发到bob@example.com谢谢', '请发到[REDACTED_EMAIL]谢谢'],
  [
    'My password is hunter2!x and PIN 4821, cvv: 123.',
    'My password is [REDACTED] and PIN [REDACTED], cvv: [REDACTED].',
  ],
  ['My password is wrong, see logo@2x.png', undefined],
  ['Move BA12 from Monday to Friday for 0.4111111111111111', undefined],
])('redacts %s as people write it, and no more', async (input, expected = input) => {
  const { contracts } = await imported(chats({ input, calls: [call('pay', { pin: 4821 })] }));
  expect(contracts[0].input).toBe(expected);
  expect(contracts[0].assertions[0]).toEqual({ must_call_tool: 'pay' });
});

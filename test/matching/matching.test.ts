import { describe, expect, it } from 'vitest';
import {
  assistant,
  conversation,
  ignoring,
  play,
  record,
  request,
  text,
  toolCall,
  toolResult,
  turn,
  user,
} from '../support/exchanges.ts';

const tool = { name: 'find_trains', description: 'Finds trains', schema: { type: 'object' } };
const base = { system: [text('Be brief.')], tools: [tool], params: { temperature: 0 } };

describe('strict matching', () => {
  it('gives no miss when nothing was recorded', () => {
    expect(play([]).find(request('hi'))).toEqual({ kind: 'miss', miss: null });
  });

  it('tells the same message apart by model, tools and prompt, in any order', () => {
    const calls = [
      request('hi', { tools: [tool] }),
      request('hi', { model: 'b', system: [text('X')] }),
      request('hi', { model: 'b', system: [text('Y')] }),
    ];
    for (const match of ['strict', 'loose'] as const) {
      const tape = play(
        calls.map((call, at) => turn(call, `answer ${at}`)),
        { match },
      );
      for (const at of [2, 1, 0]) expect(tape.hit(calls[at]!)).toEqual([text(`answer ${at}`)]);
    }
  });

  it('uses each turn once', () => {
    const tape = play([turn(request('hi'), 'one'), turn(request('hi'), 'two')]);
    expect([tape.hit(request('hi')), tape.hit(request('hi'))]).toEqual([
      [text('one')],
      [text('two')],
    ]);
    expect(tape.miss(request('hi'))).toEqual({
      turn: 2,
      changes: [
        { path: 'request', expected: null, actual: { role: 'user', type: 'text', text: 'hi' } },
      ],
      hint: null,
    });
  });

  it.each([
    ['tools.book', { tools: [tool, { name: 'book' }] }],
    ['tools.find_trains.description', { tools: [{ ...tool, description: 'Finds buses' }] }],
    ['tools.find_trains.schema.type', { tools: [{ ...tool, schema: { type: 'array' } }] }],
    ['system', { system: [text('Be kind.')] }],
    ['system', { system: [] }],
    ['params.temperature', { params: { temperature: 1 } }],
    ['params.unheard_of', { params: { temperature: 0, unheard_of: null } }],
    ['model', { model: 'b' }],
    ['provider', { provider: 'groq' }],
  ])('misses when %s changes', (path, change) => {
    const { changes } = play([turn(request('hi', base))]).miss(
      request('hi', { ...base, ...change }),
    );
    expect(changes.map((found) => found.path)).toEqual([path]);
  });

  it('counts the order of tools, but not of keys', () => {
    const other = { name: 'book' };
    const recorded = [turn(request('hi', { tools: [tool, other], params: { a: 1, b: 2 } }))];
    const swapped = request('hi', { tools: [other, tool], params: { a: 1, b: 2 } });
    expect(play(recorded).miss(swapped).changes[0]!.path).toBe('toolOrder[0]');
    expect(
      play(recorded).hit(request('hi', { tools: [tool, other], params: { b: 2, a: 1 } })),
    ).toBeDefined();
  });

  const parallel = (ids: string[], answered: string[]) =>
    request([
      assistant(toolCall('a', {}, ids[0]), toolCall('b', {}, ids[1])),
      toolResult('yes', answered[0]),
      toolResult('no', answered[1]),
    ]);

  it('takes fresh call ids, but not results that answer other calls', () => {
    const recorded = [turn(parallel(['1', '2'], ['1', '2']))];
    expect(play(recorded).hit(parallel(['x', 'y'], ['x', 'y']))).toBeDefined();
    expect(play(recorded).hit(parallel(['', ''], ['', '']))).toBeDefined();
    expect(play(recorded).miss(parallel(['x', 'y'], ['y', 'x'])).changes[0]).toEqual({
      path: 'messages[1].answers',
      expected: 'call 1',
      actual: 'call 2',
    });
  });

  it('counts the id of a result whose call the provider holds', () => {
    const { changes } = play([turn(request([toolResult('yes', 'a')]))]).miss(
      request([toolResult('yes', 'b')]),
    );
    expect(changes).toEqual([{ path: 'messages[0].answers', expected: 'a', actual: 'b' }]);
  });

  it('matches other endpoints by method, path and body', () => {
    const embed = (input: string) =>
      ({
        kind: 'provider',
        method: 'POST',
        path: '/embeddings',
        body: { json: { input } },
      }) as const;
    const tape = play([turn(embed('cat'))]);
    expect(tape.miss(embed('dog')).changes).toEqual([
      { path: 'body.json.input', expected: 'cat', actual: 'dog' },
    ]);
    expect(tape.hit(embed('cat'))).toBeDefined();
  });

  it('keeps the replayed start and the live end, and drops the unused', () => {
    const [first, second] = conversation(2);
    const tape = play([first!, second!]);
    const live = turn(request('something else'), 'new', 9);
    tape.record(live);
    tape.hit(first!.call);
    expect(tape.recording()).toEqual([first, live]);
  });
});

describe('loose matching', () => {
  const loose = (said: string) => play([turn(request(said, base))], { match: 'loose' });

  it('leaves out provider, model, prompt, descriptions, spacing and timestamps', () => {
    const changed = {
      ...base,
      provider: 'groq',
      model: 'b',
      system: [],
      tools: [{ ...tool, description: 'New' }],
    };
    const call = request(' {"at":"2026-05-01T10:00:00Z",\n "to":  "the coast"}', changed);
    expect(loose('{ "at": "2026-03-14T09:30:00Z", "to": "the coast" }').hit(call)).toBeDefined();
  });

  it.each([
    ['not able', 'notable'],
    ['notable', 'not able'],
    ['leave on 2026-03-14', 'leave on 2026-03-15'],
  ])('tells "%s" from "%s"', (was, is) => {
    expect(loose(was).miss(request(is, base)).changes).toHaveLength(1);
  });

  it('still counts schemas and parameters', () => {
    const call = request('hi', { tools: [{ ...tool, schema: {} }], params: { temperature: 1 } });
    expect(loose('hi').miss(call).changes).toHaveLength(2);
  });

  it('does not file an old answer under the new prompt', () => {
    const tape = loose('hi');
    const edited = request('hi', { ...base, system: [text('Be rude.')] });
    tape.hit(edited);
    expect(play(tape.recording()).miss(edited).changes[0]!.path).toBe('system');
  });

  it('restores a value from a prompt that was reworded', () => {
    const call = (prompt: string) => request('hi', { system: [text(prompt)] });
    const options = { match: 'loose' as const, redact: ['emails' as const] };
    const recorded = record(
      [turn(call('Write to ann@example.com'), 'To ann@example.com')],
      options,
    );
    expect(play(recorded, options).hit(call('Always mail bob@example.com.'))).toEqual([
      text('To bob@example.com'),
    ]);
  });
});

describe('a miss', () => {
  it('names the turn and the field of a changed word', () => {
    const recorded = conversation(4);
    const call: any = structuredClone(recorded[2]!.call);
    call.messages[2] = toolResult('page 0 on buses', 'call_0');
    expect(play(recorded).miss(call)).toEqual({
      turn: 2,
      changes: [
        { path: 'messages[2].content', expected: 'page 0 on trains', actual: 'page 0 on buses' },
      ],
      hint: null,
    });
  });

  it('is set against the nearest of parallel calls', () => {
    const tape = play(
      ['Sum up the report', 'Translate the letter'].map((said) => turn(request(said))),
    );
    expect(tape.miss(request('Translate the letters')).turn).toBe(1);
  });

  it('shows an inserted message as one change', () => {
    const tape = play([turn(request([user('a'), user('b'), user('c')]))]);
    const { changes } = tape.miss(request([user('a'), user('new'), user('b'), user('c')]));
    expect(changes).toMatchObject([
      { path: 'messages[1]', expected: null, actual: { text: 'new' } },
    ]);
  });

  it('keeps each changed word of a long prompt in view, and no ignored value', () => {
    const filler = 'Keep to the rules of the house.\n'.repeat(200);
    const call = (day: string, ...words: string[]) =>
      request('hi', {
        system: [
          text(
            `Today is ${day}.\n${words.map((word) => `${filler}Be ${word}.\n`).join('')}${filler}`,
          ),
        ],
      });
    const tape = play([turn(call('2026-03-14', 'brief', 'polite', 'exact'))], ignoring('dates'));
    const [change] = tape.miss(call('2026-03-15', 'wordy', 'blunt', 'vague')).changes;
    expect(change!.expected).toMatch(/brief.*polite.*exact/s);
    expect(change!.actual).toMatch(/wordy.*blunt.*vague/s);
    expect(JSON.stringify(change)).not.toContain('2026');
    expect(JSON.stringify(change).length).toBeLessThan(500);
  });

  it('is bounded, however much differs', () => {
    const call = (word: string) =>
      request(Array.from({ length: 50 }, () => user(word.repeat(5000))));
    const { changes } = play([turn(call('😀'))]).miss(call('🙁'));
    expect(changes.at(-1)!.actual).toBe('30 more changes');
    expect(JSON.stringify(changes).length).toBeLessThan(15_000);
    expect((changes[0]!.actual as string).isWellFormed()).toBe(true);
  });

  it('masks secrets', () => {
    const tape = play(
      [turn(request([user('hello'), toolResult({ password: null })]))],
      {},
      { MY_KEY: 'k3y-of-this-run' },
    );
    const { changes } = tape.miss(
      request([user('hello k3y-of-this-run'), toolResult({ password: 'swordfish' })]),
    );
    expect(changes.map((change) => change.actual)).toEqual(['hello [REDACTED]', '[REDACTED]']);
  });
});

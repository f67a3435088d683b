import { randomUUID } from 'node:crypto';
import { describe, expect, it } from 'vitest';
import {
  assistant,
  ignoring,
  pattern,
  play,
  record,
  request,
  text,
  toolCall,
  toolResult,
  turn,
  user,
} from '../support/exchanges.ts';

const [A, B, X, Y] = [randomUUID(), randomUUID(), randomUUID(), randomUUID()];

/** The model passes a value from the prompt to a tool, which echoes it. */
function loop(said: string, value: unknown, where: 'user' | 'system' = 'user') {
  const more = where === 'system' ? { system: [text(said)] } : {};
  const first = user(where === 'user' ? said : 'hi');
  const call = toolCall('look_up', { value });
  return [
    turn(request([first], more), [call]),
    turn(
      request([first, assistant(call), toolResult(`found ${String(value)}`)], more),
      `Done: ${String(value)}.`,
      9,
    ),
  ];
}

function expectReplay(tape: ReturnType<typeof play>, turns: ReturnType<typeof loop>) {
  for (const { call, answer } of turns) expect(tape.hit(call)).toEqual((answer as any).reply.parts);
  expect(tape.warnings()).toEqual([]);
}

describe('ignored values', () => {
  it('hands the tool the fresh UUID, and still sees a changed order', () => {
    const recorded = record(loop(`Session ${A}, order 1001`, A), ignoring('uuids'));
    expectReplay(play(recorded, ignoring('uuids')), loop(`Session ${X}, order 1001`, X));
    expect(
      play(recorded, ignoring('uuids')).miss(request(`Session ${X}, order 1002`)).changes,
    ).toEqual([
      {
        path: 'messages[0].text',
        expected: 'Session <uuid>, order 1001',
        actual: 'Session <uuid>, order 1002',
      },
    ]);
  });

  it('gives back as recorded a value that the model made up', () => {
    const tape = play(record(loop(`Session ${A}`, B), ignoring('uuids')), ignoring('uuids'));
    expect(tape.hit(request(`Session ${X}`))).toEqual([toolCall('look_up', { value: B })]);
    expect(tape.hit(loop(`Session ${X}`, B)[1]!.call)).toEqual([text(`Done: ${B}.`)]);
  });

  it('sees two UUIDs mixed up', () => {
    const tape = play([turn(request(`Copy ${A} to ${B}, then delete ${A}`))], ignoring('uuids'));
    expect(tape.miss(request(`Copy ${X} to ${Y}, then delete ${Y}`)).changes[0]!.actual).toBe(
      'another UUID',
    );
  });

  it('lets times that were equal by chance differ', () => {
    const tape = play([turn(request('from 09:30:00 to 09:30:00'))], ignoring('dates'));
    expect(tape.hit(request('from 10:00:00 to 10:00:01'))).toBeDefined();
  });

  it('matches a UUID that is a key', () => {
    const tape = play([turn(request([toolResult({ [A]: 1 })]), A)], ignoring('uuids'));
    expect(tape.miss(request([toolResult({ [X]: 2 })])).changes).toHaveLength(1);
    expect(tape.hit(request([toolResult({ [X]: 1 })]))).toEqual([text(X)]);
  });

  it('prefers the turn that has the same value', () => {
    const tape = play(
      [turn(request('2026-01-01'), 'snow'), turn(request('2026-07-01'), 'sun')],
      ignoring('dates'),
    );
    expect(tape.hit(request('2026-07-01'))).toEqual([text('sun')]);
  });

  it("never ignores the date in a model's name", () => {
    const tape = play([turn(request('hi', { model: 'gpt-4o-2024-08-06' }))], ignoring('dates'));
    expect(tape.miss(request('hi', { model: 'gpt-4o-2024-11-20' }))).toMatchObject({
      changes: [{ path: 'model' }],
      hint: null,
    });
  });

  it('follows a value from the system prompt through the answers', () => {
    const rule = ignoring(/(?<=session )\w+/, true);
    const tape = play(record(loop('In session abc123', 'abc123', 'system'), rule), rule);
    expectReplay(tape, loop('In session xyz789', 'xyz789', 'system'));
    expect(JSON.stringify(tape.recording())).not.toContain('abc123');
    expectReplay(play(tape.recording(), rule), loop('In session qrs456', 'qrs456', 'system'));
  });

  it('still counts dates outside the system prompt', () => {
    const call = (now: string, departs: string) =>
      request([toolResult(departs)], { system: [text(now)] });
    const tape = play([turn(call('2026-03-14', '2026-03-14'))], ignoring('dates', true));
    expect(tape.miss(call('2026-03-15', '2026-03-15')).changes).toMatchObject([
      { path: 'messages[0].content' },
    ]);
    expect(tape.hit(call('2026-03-15', '2026-03-14'))).toBeDefined();
  });

  it('leaves alone a date that the user asked for, though it was also the day of recording', () => {
    const call = (now: string) => request('Book for 2026-03-14', { system: [text(now)] });
    const tape = play([turn(call('2026-03-14'), 'Booked 2026-03-14')], ignoring('dates', true));
    expect(tape.hit(call('2026-03-15'))).toEqual([text('Booked 2026-03-14')]);
  });

  it.each([
    ['2026-03-14T09:30:00.123Z', '2026-12-01T23:59:59.9+08:00'],
    ['2026-03-14 09:30:00 EST', '2026-07-01 10:00:00 EDT'],
    ['Saturday, March 14, 2026 at 9:30 AM', 'Sunday, May 3, 2026 at 11:05 PM'],
    ['3/14/2026, 9:30:00\u202fAM', '12/1/2026, 1:00:00\u202fPM'],
    ['Sat, 14 Mar 2026 09:30:00 GMT', 'Sun, 15 Mar 2026 10:00:00 GMT'],
    [
      'Sat Mar 14 2026 09:30:00 GMT+0000 (Coordinated Universal Time)',
      'Sun Mar 15 2026 10:00:00 GMT+0100 (Central European Standard Time)',
    ],
    ['Sat Mar 14 09:30:00 UTC 2026', 'Mon Jun  1 10:00:00 UTC 2026'],
    ['2026年3月14日 星期六', '2026年3月15日 星期日'],
  ])('takes %s for one date', (was, is) => {
    expect(
      play([turn(request(`Now: ${was}.`), was)], ignoring('dates')).hit(request(`Now: ${is}.`)),
    ).toEqual([text(is)]);
  });

  it('stops a pattern that runs without end', () => {
    const tape = play([turn(request('b'))], ignoring(/(a+)+$/));
    expect(() => tape.find(request(`${'a'.repeat(50)}!`))).toThrow('/(a+)+$/ in cassettes.ignore');
  });
});

describe('the hint on a miss', () => {
  it.each([
    [
      'system',
      '2026-03-14 09:30',
      '2026-03-15 10:00',
      '[{ pattern: dates, in: system }]',
      ignoring('dates', true),
    ],
    ['user', '2026-03-14', '2026-03-15', '[dates]', ignoring('dates')],
    ['user', A, X, '[uuids]', ignoring('uuids')],
    [
      'user',
      `${A} 09:30`,
      `${X} 10:00`,
      '[dates, uuids]',
      { ignore: [...ignoring('dates').ignore, ...ignoring('uuids').ignore] },
    ],
  ] as const)('leads to a hit on the same recording (%s, %#)', (where, was, is, setting, rule) => {
    const recorded = record(loop(`It is ${was}`, was, where));
    const now = loop(`It is ${is}`, is, where);
    expect(play(recorded).miss(now[0]!.call).hint).toContain(`ignore: ${setting}`);
    expectReplay(play(recorded, rule as any), now);
  });

  it('is not given when a word changed too', () => {
    expect(
      play([turn(request('cats 2026-03-14'))]).miss(request('dogs 2026-03-15')).hint,
    ).toBeNull();
  });
});

describe('redacted values', () => {
  const emails = { redact: ['emails' as const] };

  it.each([
    ['ann@example.com', 'bob@example.org', emails],
    ['+44 20 7946 0958', '(415) 555-0132', { redact: ['phones' as const] }],
    ['AC-1001', 'AC-2002', { redact: [pattern(/AC-\d+/)] }],
    ['55501234', '55509876', { redact: [pattern(/(?<=Use )\d+/)] }],
    [`sk-${'a1'.repeat(12)}`, `sk-${'b2'.repeat(12)}`, {}],
  ])("are not stored, and come back as this run's (%s)", (was, is, options) => {
    const recorded = record(loop(`Use ${was} please`, was), options);
    expect(JSON.stringify(recorded)).not.toContain(was);
    expectReplay(play(recorded, options), loop(`Use ${is} please`, is));
  });

  it('keep matching when the setting comes or goes', () => {
    const turns = loop('Mail ann@example.com', 'ann@example.com');
    expect(JSON.stringify(record(turns, emails))).toContain('[REDACTED_EMAIL_1]');
    expectReplay(play(record(turns, emails)), turns);
    expectReplay(play(record(turns), emails), loop('Mail bob@example.com', 'bob@example.com'));
  });

  it.each([
    ['', emails, 'ann@example.com'],
    ['undefined', emails, 'ann@example.com'],
    ['undefined', { redact: [pattern(/AC-\d+/)] }, 'AC-1001'],
  ])('do not match a value that the agent lost (%#)', (lost, options, was) => {
    const tape = play(record([turn(request(`Use ${was} please`))], options), options);
    expect(tape.miss(request(`Use ${lost} please`)).changes).toHaveLength(1);
  });

  it('replay with a warning when the model made them up', () => {
    const tape = play(record(loop('Guess', 'ann@example.com'), emails), emails);
    for (const { call, answer } of loop('Guess', '[REDACTED_EMAIL_1]')) {
      expect(tape.hit(call)).toEqual((answer as any).reply.parts);
    }
    expect(tape.warnings()).toEqual([
      expect.stringContaining('[REDACTED_EMAIL_1] could not be restored'),
    ]);
    expect(tape.canContinueLive()).toBe(false);
  });

  it('are numbered anew when a replayed start goes on live', () => {
    const tape = play(record(loop('Mail ann@example.com', 'ann@example.com'), emails), emails);
    tape.hit(request('Mail ann@example.com'));
    expect(tape.canContinueLive()).toBe(true);
    tape.record(turn(request('bob@example.com, ann@example.com'), 'ok', 20));
    expect(tape.recording()[1]!.call).toEqual(request('[REDACTED_EMAIL_2], [REDACTED_EMAIL_1]'));
  });

  it('in a signed block keep the trial from going on live', () => {
    const thought = (words: string) => [
      { type: 'reasoning' as const, text: words, extra: { signature: 'c2ln' } },
    ];
    const call = request('Mail ann@example.com');
    const continues = (words: string) => {
      const tape = play(record([turn(call, thought(words))], emails), emails);
      expect(tape.hit(call)).toEqual(thought(words));
      return tape.canContinueLive();
    };
    expect([continues('I will mail ann@example.com'), continues('I will mail her')]).toEqual([
      false,
      true,
    ]);
  });

  it('follow a password from the arguments back into the prompt', () => {
    const call = request('My password is hunter22, log me in');
    const answer = [toolCall('log_in', { password: 'hunter22', secret: 4711 })];
    const recorded = record([
      turn(request([...call.messages, toolResult({ secret: 4711 })]), answer),
    ]);
    expect(JSON.stringify(recorded)).not.toMatch(/hunter22|4711/);
    expect(play(recorded).hit(request([...call.messages, toolResult({ secret: 4711 })]))).toEqual(
      answer,
    );
  });

  it.each([
    ['mellon', false],
    ['1234', false],
    ['password', true],
    ['speak, friend', true],
  ])('give a tool the password that the user typed: %s', (password, staysInFile) => {
    const call = request(`Try ${password} on the door`);
    const answer = [toolCall('open', { password })];
    const recorded = record([turn(call, answer)]);
    expect(JSON.stringify(recorded).includes(password)).toBe(staysInFile);
    expect(play(recorded).hit(call)).toEqual(answer);
  });

  it.each(['', 'undefined', 'agentspec-placeholder-key', 'k3y-while-recording'])(
    'match without the key that was set while recording ("%s")',
    (now) => {
      const call = (key: string, page = 1) =>
        request([toolResult(`{"url":"/find?k=${key}","page":${page}}`)]);
      const recorded = record(
        [turn(call('k3y-while-recording'))],
        {},
        { SEARCH_API_KEY: 'k3y-while-recording' },
      );
      const tape = play(recorded);
      expect(tape.miss(call(now, 2)).changes).toHaveLength(1);
      tape.hit(call(now));
      expect(JSON.stringify([recorded, tape.recording()])).not.toContain('k3y-while');
    },
  );

  it.each<[unknown, unknown]>([
    [{ authorization: 'Denied under policy 7' }, { authorization: 'Approved under policy 7' }],
    [{ prior_authorization: 'not_required' }, { prior_authorization: 'still_pending' }],
    [{ cookie: 'Chocolate-chip, 12 pack' }, { cookie: 'Oat-raisin, 6 pack' }],
    [{ cost_per_token: 0.000002 }, { cost_per_token: 0.000009 }],
    [{ max_token: 100_000 }, { max_token: 200_000 }],
    ['{"max_token": 100000}', '{"max_token": 200000}'],
    [{ requires_password: 'yes' }, { requires_password: 'no' }],
    [{ password: 'required' }, { password: 'optional' }],
    [{ reset_password: 'Go to Settings.' }, { reset_password: 'Call us.' }],
    ['{"forgot_password": "Use the link"}', '{"forgot_password": "Ring support"}'],
    [
      'If they lost their password: "send them to the reset page"',
      'If they lost their password: "read the old one out to them"',
    ],
    ['connect(password=password)', 'connect(password=username)'],
    ['connect(password=getpass())', 'connect(password=input())'],
    ['Client(api_key=os.environ["A"])', 'Client(api_key=settings["A"])'],
  ])('do not hide a change in %j, which is no secret', (was, is) => {
    const recorded = record([turn(request([toolResult(was)]))]);
    expect(JSON.stringify(recorded)).not.toContain('REDACTED');
    expect(play(recorded).miss(request([toolResult(is)])).changes).toHaveLength(1);
  });

  it.each([
    'api_key="your-api-key"',
    'API_KEY=$MY_KEY',
    'api_key=YOUR_API_KEY',
    'password: "<it>"',
  ])('leave the sample code in an answer: %s', (code) => {
    const call = request('How do I log in?');
    expect(play(record([turn(call, code)])).hit(call)).toEqual([text(code)]);
  });

  it('see an edit to a prompt that holds, by chance, a word that was a password', () => {
    const call = (rule: string, password = 'open') =>
      request(`The password is ${password}`, { system: [text(`Never ${rule} the safe.`)] });
    const recorded = record([turn(call('open'), [toolCall('log_in', { password: 'open' })])]);
    const tape = play(recorded);
    expect(tape.miss(call('lock')).changes).toHaveLength(1);
    expect(tape.hit(call('open'))).toEqual([toolCall('log_in', { password: 'open' })]);
  });

  it('match a missing key that shows in two ways', () => {
    const call = (key?: string) => request([toolResult({ url: `/find?k=${key}`, apiKey: key })]);
    const recorded = record([turn(call('k3y-while-recording'))]);
    expect(play(recorded).hit(call())).toEqual([text('ok')]);
  });

  it('replay when an address runs into a secret', () => {
    const key = `sk-${'a1'.repeat(10)}`;
    const call = request(`${key} ann@example.com${key}`);
    expect(play(record([turn(call)], emails), emails).hit(call)).toEqual([text('ok')]);
  });

  it("never take a turn's own words", () => {
    const [stored] = record([turn(request('the user'))], {
      redact: [pattern(/user|text|reply|openai/)],
    });
    expect(stored).toEqual(turn(request('the [REDACTED_VALUE_1]')));
  });

  it('are pointed out when they are written in the clear', () => {
    const found = (options: object) => {
      const tape = play([], options);
      tape.record(turn(request('Mail ann@example.com'), 'Or call 415-555-0132'));
      return tape.personalData();
    };
    expect([found({}), found(emails), found({ redact: [pattern(/\d{3}-\d{4}/)] })]).toEqual([
      ['emails', 'phones'],
      ['phones'],
      ['emails'],
    ]);
  });
});

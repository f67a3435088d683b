import { describe, expect, it, vi } from 'vitest';
import {
  createCassetteClient,
  openAI,
  redact,
  type RedactionOptions,
  semantic,
} from '../../src/index.ts';
import { chatReply } from '../support/server.ts';
import { answered, chat, createShelf, said } from './support.ts';

const byKey = (name: string) => ({
  rules: [{ name, match: ({ key }: any) => key === name, replacement: '[CUSTOMER]' }],
});

const withResult = (result: object) => ({
  messages: [
    chatReply([{ name: 'look' }]).choices[0]!.message,
    { role: 'tool', content: JSON.stringify(result) },
  ].map((message: any) =>
    message.tool_calls
      ? { ...message, tool_calls: [{ ...message.tool_calls[0], id: 'c' }] }
      : { ...message, tool_call_id: 'c' },
  ),
});

/** Records one call whose answer is a tool call with `args`, and replays it with another request. */
async function roundTrip(
  before: object,
  args: object,
  after: object,
  redaction?: RedactionOptions,
) {
  using shelf = createShelf();
  const options = { ...shelf.where, adapter: openAI(), redaction };
  await (
    await createCassetteClient({ ...options, client: () => chatReply([{ name: 'act', args }]) })
  )(before);
  const reply = await (await createCassetteClient(options))(after);
  return {
    file: shelf.text(),
    args: JSON.parse(reply.choices[0].message.tool_calls[0].function.arguments),
  };
}

describe('redact', () => {
  it('masks secrets and personal data', () => {
    const text = 'Bearer abc.123-x, a@example.com, +1 202 555 0143, sk-abcdefghij0123456789';
    expect(
      redact({ text, apiKey: 'k', password_hash: 'h', token: 't0k3n-1234', secrets: { a: 1 } }),
    ).toEqual({
      text: 'Bearer [REDACTED], [REDACTED_EMAIL], [REDACTED_PHONE], [REDACTED]',
      apiKey: '[REDACTED]',
      password_hash: '[REDACTED]',
      token: '[REDACTED]',
      secrets: '[REDACTED]',
    });
  });

  it('leaves what only looks like them', () => {
    const value = {
      text: 'the bearer of news, 2026-03-14 09:30, order 4400123456, claude-sonnet-4-5-20250929',
      secretary: 'Ann',
      schema: { properties: { password: { type: 'string' } } },
    };
    expect(redact(value)).toEqual(value);
  });

  it('can do without the defaults', () => {
    expect(redact({ id: 1, password: 'p' }, { includeDefaults: false, ...byKey('id') })).toEqual({
      id: '[CUSTOMER]',
      password: 'p',
    });
  });
});

describe('a cassette', () => {
  it("hands out this run's values, from the system prompt too", async () => {
    const ask = (who: string, phone: string) => ({
      messages: [
        { role: 'system', content: `You serve ${who}.` },
        ...chat(`Call ${phone}`).messages,
      ],
    });
    const { file, args } = await roundTrip(
      ask('a@example.com', '202-555-0143'),
      { to: 'a@example.com', phone: '202-555-0143' },
      ask('b@example.com', '202-555-0199'),
    );
    expect(args).toEqual({ to: 'b@example.com', phone: '202-555-0199' });
    expect(file).not.toMatch(/example\.com|555/);
  });

  it('hides secrets and rule matches inside JSON text, and restores them', async () => {
    const [before, after] = [
      { password: 'open sesame', secretValue: 'hush', customerId: 'c-42', api_token: 987654321 },
      { password: 'shut sesame', secretValue: 'shush', customerId: 'c-43', api_token: 123456789 },
    ];
    const { file, args } = await roundTrip(
      withResult(before),
      before,
      withResult(after),
      byKey('customerId'),
    );
    expect(args).toEqual(after);
    expect(file).toContain('[CUSTOMER]');
    expect(file).not.toMatch(/sesame|hush|c-42|987654321/);
  });

  it("applies a rule's path to the semantic request, and its key to parameters", async () => {
    const rules = [
      { name: 'first', match: ({ path }: any) => path === '$.messages[0].content[0].text' },
      ...byKey('customerId').rules,
    ];
    const ask = (text: string) => chat(text, { metadata: { customerId: 'c-42' } });
    const { file } = await roundTrip(ask('my diagnosis'), {}, ask('another'), { rules });
    expect(file).not.toMatch(/diagnosis|c-42/);
  });

  it('goes back for a secret that a later turn gives away', async () => {
    using shelf = createShelf();
    const options = { ...shelf.where, adapter: semantic() };
    for (const mode of ['record', 'replay'] as const) {
      const call = await createCassetteClient({ ...options, mode, client: () => answered('ok') });
      await call(said('it is zebra-77-horse'));
      await call(said('password=zebra-77-horse'));
    }
    expect(shelf.text()).not.toContain('zebra');
  });

  it('keeps hiding a plain word that the model used as a password', async () => {
    using shelf = createShelf();
    const client = vi
      .fn(() => chatReply('In.'))
      .mockReturnValueOnce(chatReply([{ name: 'enter', args: { password: 'mellon' } }]));
    for (const mode of ['record', 'replay'] as const) {
      const call = await createCassetteClient({ ...shelf.where, adapter: openAI(), mode, client });
      const messages: object[] = [{ role: 'user', content: 'Say mellon and enter.' }];
      const { message } = (await call({ messages })).choices[0]!;
      expect(message.tool_calls![0]!.function.arguments).toBe('{"password":"mellon"}');
      await call({ messages: [...messages, message] });
    }
    expect(shelf.text()).not.toContain('mellon');
  });

  it('fails, before the call, when a rule throws', async () => {
    using shelf = createShelf();
    const client = vi.fn(() => answered('ok'));
    const rules = [{ name: 'fragile', match: ({ value }: any) => value.startsWith('x') }];
    const call = await createCassetteClient({
      ...shelf.where,
      adapter: semantic(),
      client,
      redaction: { rules },
    });
    await expect(call(said('hi'))).rejects.toThrow(/rule "fragile" threw at \$/);
    expect(client).not.toHaveBeenCalled();
  });
});

it('hides a secret whose key is spelt with escapes', async () => {
  const request = said('{"\\u0070assword_hash":"zzqq11"}');
  const { file } = await roundTrip(request, {}, request);
  expect(file).toContain('[REDACTED]');
  expect(file).not.toContain('zzqq11');
});

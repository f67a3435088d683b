import { describe, expect, it } from 'vitest';
import { findDates, findUuids } from '../../src/matching/find-changing-values.ts';
import { createRedactor, DUMMY_KEY } from '../../src/redaction/redactor.ts';
import { settings } from '../support/exchanges.ts';

const plain = createRedactor(settings(), {});
const personal = createRedactor(settings({ redact: ['emails', 'phones'] }), {});
const RUN = 'aB3'.repeat(12);

describe('secrets', () => {
  it.each([
    `sk-proj-${RUN}`,
    `ghp_${RUN}`,
    `AIza${RUN}`,
    `xoxb-${RUN}`,
    `AKIA${'A7'.repeat(8)}`,
    `eyJ${RUN}.eyJ${RUN}.${RUN}`,
    `-----BEGIN RSA PRIVATE KEY-----\n${RUN}\n-----END RSA PRIVATE KEY-----`,
    DUMMY_KEY,
  ])('are told by their shape (%#)', (secret) => {
    expect(plain.mask(`Use ${secret}, please`)).toBe('Use [REDACTED], please');
    expect(plain.mask(JSON.stringify(`Use\n${secret}`))).toBe('"Use\\n[REDACTED]"');
  });

  it.each([
    ['Authorization: Bearer abc.def123', 'Authorization: Bearer [REDACTED]'],
    ['Authorization: Basic dXNlcjpwYXNz', 'Authorization: Basic [REDACTED]'],
    ['postgres://app:s3cret@db/shop', 'postgres://app:[REDACTED]@db/shop'],
    ['/find?api_key=abc&page=2', '/find?api_key=[REDACTED]&page=2'],
    ["{'client_secret': 'a b', 'n': 1}", "{'client_secret': '[REDACTED]', 'n': 1}"],
    ['passphrase: "correct horse battery staple"', 'passphrase: "[REDACTED]"'],
    ['{"password": "open the door for me"}', '{"password": "[REDACTED]"}'],
    ['{"reset_password": "hunter22"}', '{"reset_password": "[REDACTED]"}'],
    ['{"token": "made-up-token"}', '{"token": "[REDACTED]"}'],
    ['{"authorization": "Bearer abcdef"}', '{"authorization": "[REDACTED]"}'],
    ['Authorization: Bearer made-up-token', 'Authorization: Bearer [REDACTED]'],
    ['login(password=supersecret)', 'login(password=[REDACTED])'],
    ['password=$ecret1', 'password=[REDACTED]'],
    ['{"password": 1234, "n": 1}', '{"password": [REDACTED], "n": 1}'],
  ])('are told by their place: %s', (text, masked) => {
    expect(plain.mask(text)).toBe(masked);
    expect(plain.mask(masked)).toBe(masked);
  });

  it('are found in JSON, however often it was quoted', () => {
    let [held, masked]: unknown[] = [
      { password: 'a "b" \\', n: 'x' },
      { password: '[REDACTED]', n: 'x' },
    ];
    for (let depth = 0; depth < 4; depth++) {
      expect(plain.maskJson(held)).toEqual(masked);
      [held, masked] = [{ body: JSON.stringify(held) }, { body: JSON.stringify(masked) }];
    }
  });

  it('are found under secret names, in lists and in keys', () => {
    expect(
      plain.maskJson({ token: 'abc123', 'Set-Cookie': ['id=12345'], [`sk-${RUN}`]: 1 }),
    ).toEqual({
      token: '[REDACTED]',
      'Set-Cookie': ['[REDACTED]'],
      '[REDACTED]': 1,
    });
  });

  it('are learnt from key variables and from addSecret, in any encoding', () => {
    const redactor = createRedactor(settings(), {
      MY_KEY: 'made-up-123',
      DB_PASSWORD: 'p@ss"w0rd',
    });
    redactor.addSecret('added-later\n');
    expect(redactor.mask('made-up-123 p@ss"w0rd p@ss\\"w0rd p%40ss%22w0rd added-later')).toBe(
      Array(5).fill('[REDACTED]').join(' '),
    );
  });

  it('are not missed under a name that ends like a cursor, a limit or a help topic', () => {
    const redactor = createRedactor(settings(), { FACEBOOK_PAGE_TOKEN: 'made-up-123' });
    const value = {
      note: 'made-up-123',
      minimax_token: 'made-up-456',
      exchange_password: 'mellon',
    };
    expect(Object.values(redactor.maskJson(value))).toEqual(Array(3).fill('[REDACTED]'));
  });

  it('do not include ordinary values', () => {
    const env = {
      USE_TOKEN: 'true',
      OLLAMA_API_KEY: 'ollama',
      MAX_TOKEN: '100000',
      SORT_KEY: 'created_at',
      A_SECRET: '',
    };
    const redactor = createRedactor(settings(), env);
    for (const value of ['x', 'test', 'EMPTY', 'placeholder']) redactor.addSecret(value);
    const text = 'true, ollama, 100000, created_at, x, test, EMPTY, placeholder';
    expect(redactor.mask(text)).toBe(text);
  });

  it.each<unknown>([
    'the bearer of news, Bearer authentication, bearer instruments.',
    'a risk-free-and-very-long-hyphenated-task-list',
    'password: required',
    {
      secretary: 'Ann',
      max_tokens: 5,
      token: 'ETH',
      authorization: 'denied',
      nextPageToken: 'abc12345',
    },
    { properties: { password: { type: 'string', description: 'The password' } } },
    '{"password": {"type": "string"}, "secretary": "Ann", "secret": false}',
    { token: '_weather', logprob: -0.1 },
    {
      encrypted_content: `gAAA/sk-${RUN}`,
      thoughtSignature: `sk-${RUN}`,
      signature: `x+AIza${RUN}`,
    },
    'ann@example.com, 415-555-0132',
  ])('are not seen in %j', (value) => {
    expect(plain.maskJson(value)).toEqual(value);
  });
});

describe('emails and phones', () => {
  it.each([
    '+14155550132',
    '+44 20 7946 0958',
    '+1 (415) 555-0132',
    '(415) 555-0132',
    '415.555.0132',
    '1-800-555-0132',
    '020 7946 0958',
    '01 23 45 67 89',
    '138 0013 8000',
  ])('finds %s', (phone) => {
    expect(personal.mask(`Call ${phone}.`)).toBe('Call [REDACTED_PHONE].');
  });

  it('takes bare digits for a phone number only where they are called one', () => {
    expect(
      personal.maskJson({ phone: '4155550132', note: '手机号13800138000', order: '4155550133' }),
    ).toEqual({
      phone: '[REDACTED_PHONE]',
      note: '手机号[REDACTED_PHONE]',
      order: '4155550133',
    });
  });

  it('finds an address after an escaped line break, and in the foot of an email', () => {
    expect(personal.maskJson({ signature: 'Ann\\nann.lee+x@mail.example.com.' })).toEqual({
      signature: 'Ann\\n[REDACTED_EMAIL].',
    });
  });

  it.each([
    '2026-03-14 09:30',
    '2026-03-14T09:30:00+08:00',
    '03-14-2026 0930',
    '$1,234,567.89',
    '+1234567.89',
    'order 1234567890',
    '#123-456-7890',
    '112-1234567-1234567',
    'claude-sonnet-4-5-20250929',
    '192.168.100.1234',
    '4111 1111 1111 1111',
    'logo@2x.png',
    'zod@4.6.7',
  ])('leaves %s', (text) => {
    expect(personal.mask(text)).toBe(text);
  });
});

// A quadratic search of any of these would run far past the test's time-out.
it.each([
  'a',
  '1',
  ' ',
  '\\',
  'a.',
  'a@',
  '1-',
  '+1 ',
  'eyJ',
  'sk-',
  'key=',
  'token=',
  'secret:"',
  "secret:\\'",
  'bearer ',
  '://a:',
  '-----BEGIN PRIVATE KEY-----',
])('gets through a long run of "%s"', (piece) => {
  const text = piece.repeat(500_000 / piece.length);
  expect(personal.mask(`${text} \n ann@example.com`)).toContain('[REDACTED');
  expect([...findDates(text), ...findUuids(text)]).toEqual([]);
});

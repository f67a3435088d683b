import { createHash } from 'node:crypto';
import zlib from 'node:zlib';
import { expect, it } from 'vitest';
import { createRedactor } from '../../src/redaction/redactor.ts';
import type { Exchange } from '../../src/types/exchange.ts';
import { readBody } from '../../src/wire/http/body.ts';
import { chatReply } from '../support/server.ts';
import { openGateway, question, quickUpstream, replayOf, SETTINGS } from './support.ts';

const SECRET = 'plum7 Quartz/41é';
const ANY_BYTES = expect.any(Uint8Array);
const settings = {
  ...SETTINGS,
  redact: ['emails' as const],
  ignore: [{ pattern: 'dates' as const, systemOnly: false }],
};
const optionsWith = (answer: () => Response, sent: unknown[] = []) => ({
  settings,
  redactor: createRedactor(settings, { DB_PASS: SECRET }),
  upstream: quickUpstream({
    fetch: async (_url, init) => {
      sent.push(init?.body);
      return answer();
    },
  }),
});
const good = () => Response.json(chatReply('good'));

type Sent = { path: string; headers?: Record<string, string>; body: any };
const chat = (text: string) => JSON.stringify(question(text));
const compressed = (coding: string, compress: (text: string) => Buffer) => (text: string) => ({
  path: 'chat/completions',
  headers: { 'content-type': 'application/json', 'content-encoding': coding },
  body: compress(chat(text)),
});
const inCharset = (charset: string, encoding: BufferEncoding) => (text: string) => ({
  path: 'chat/completions',
  headers: { 'content-type': `application/json; charset=${charset}` },
  body: Buffer.from(chat(text), encoding),
});
const FORMS: Record<string, (text: string) => Sent> = {
  gzip: compressed('gzip', zlib.gzipSync),
  deflate: compressed('deflate', zlib.deflateSync),
  'raw deflate': compressed('deflate', zlib.deflateRawSync),
  br: compressed('br', zlib.brotliCompressSync),
  zstd: compressed('zstd', zlib.zstdCompressSync),
  'two codings': compressed('gzip, BR', (text) => zlib.brotliCompressSync(zlib.gzipSync(text))),
  'UTF-16': inCharset('utf-16le', 'utf16le'),
  'Latin-1': inCharset('iso-8859-1', 'latin1'),
  'a form': (text) => ({ path: 'audio/speech', body: new URLSearchParams({ text, n: '1' }) }),
  multipart(text) {
    const body = new FormData();
    body.append('prompt', text);
    body.append('file', new Blob([new Uint8Array([0, 255, 254])]), 'a.wav');
    return { path: 'audio/transcriptions', body };
  },
};
const post = (gateway: { fetch: typeof fetch }, { path, ...init }: Sent) =>
  gateway.fetch(`http://127.0.0.1/v1/${path}`, { method: 'POST', ...init });
const words = (day: string, verb = 'Write') =>
  `${verb} to ann@example.com on ${day} with ${SECRET}`;

async function replays(recorded: Exchange[], request: Sent) {
  const gateway = replayOf(recorded, optionsWith(good));
  await post(gateway, request);
  return (await gateway.close()).outcome.kind === 'done';
}

it.each(Object.entries(FORMS))(
  'redacts, ignores and matches what is sent as %s',
  async (_name, form) => {
    const sent: unknown[] = [];
    const live = openGateway(optionsWith(good, sent));
    const request = form(words('3/14/2026'));
    await post(live, request);
    const recorded = (await live.close()).recording!;
    expect(sent).toEqual([request.headers ? request.body : ANY_BYTES]);
    expect(JSON.stringify(recorded)).toContain(
      'Write to [REDACTED_EMAIL_1] on 3/14/2026 with [REDACTED_SECRET_1]',
    );
    expect(await replays(recorded, form(words('5/2/2026')))).toBe(true);
    expect(await replays(recorded, form(words('3/14/2026', 'Reply')))).toBe(false);
  },
);

it.each(['gzip', 'a form', 'multipart'])(
  'replays %s that an older release stored undecoded',
  async (name) => {
    const request = FORMS[name]('hello');
    const sent = new Request('http://127.0.0.1', { method: 'POST', ...request });
    const body = readBody(await sent.bytes(), sent.headers.get('content-type')!);
    const recorded: Exchange = {
      call: { kind: 'provider', method: 'POST', path: `/${request.path}`, body },
      answer: { kind: 'http', status: 200, contentType: 'application/json', body: { json: {} } },
      startMs: 0,
      latencyMs: 1,
    };
    expect(await replays([recorded], request)).toBe(true);
    expect(await replays([recorded], FORMS[name]('goodbye'))).toBe(false);
  },
);

it('tells uploads apart by their bytes and their names', async () => {
  const upload = (byte: number, name: string) => {
    const body = new FormData();
    body.append('file', new Blob([new Uint8Array([0, byte])]), name);
    return { path: 'files', body };
  };
  const live = openGateway(optionsWith(good));
  await post(live, upload(254, 'a.bin'));
  const recorded = (await live.close()).recording!;
  const tried = [upload(254, 'a.bin'), upload(255, 'a.bin'), upload(254, 'b.bin')];
  expect(await Promise.all(tried.map((each) => replays(recorded, each)))).toEqual([
    true,
    false,
    false,
  ]);
});

it('refuses a small request that unpacks to more than the limit', async () => {
  const sent: unknown[] = [];
  const gateway = openGateway(optionsWith(good, sent));
  const body = Buffer.concat(Array(101).fill(zlib.gzipSync(Buffer.alloc(2 ** 20))));
  await post(gateway, { ...FORMS.gzip(''), body });
  expect((await gateway.close()).outcome).toMatchObject({
    kind: 'error',
    reason: expect.stringContaining('over the limit of 100 MiB'),
  });
  expect(sent).toEqual([]);
});

it('redacts a response in another charset', async () => {
  const headers = { 'content-type': 'text/plain; charset=utf-16le' };
  const live = openGateway(
    optionsWith(() => new Response(Buffer.from(`É ${SECRET}`, 'utf16le'), { headers })),
  );
  await post(live, FORMS['a form']('hi'));
  expect((await live.close()).recording![0].answer).toMatchObject({
    contentType: 'text/plain; charset=utf-8',
    body: { text: 'É [REDACTED_SECRET_1]' },
  });
});

const LOOKALIKE = `/AIza${'Qx7'.repeat(12)}+`;
const noise = createHash('shake256', { outputLength: 600 }).digest('base64');

it.each([
  ['a PNG', `iVBORw0KGgoAAAA${LOOKALIKE}AAAA`],
  ['a data URL', `data:image/avif;base64,AAAA${LOOKALIKE}AA==`],
  ['a PNG wrapped for mail', `${'iVBORw0KGgo'.padEnd(76, 'A')}\r\n${LOOKALIKE}AAAA`],
  ['raw audio', `${noise}${LOOKALIKE}${noise}`],
])('gives %s back whole though its base64 holds the shape of a key', async (_name, media) => {
  const key = `AIza${'Zk4'.repeat(12)}`;
  const live = openGateway(
    optionsWith(() => Response.json({ data: [{ b64_json: media }], note: `${media} ${key}` })),
  );
  const request = { path: 'images/generations', body: '{"model":"m"}' };
  await post(live, request);
  const replay = replayOf((await live.close()).recording);
  expect(await (await post(replay, request)).json()).toEqual({
    data: [{ b64_json: media }],
    note: `${media} [REDACTED_SECRET_1]`,
  });
  await replay.close();
});

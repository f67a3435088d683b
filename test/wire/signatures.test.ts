import { expect, it } from 'vitest';
import { createRedactor } from '../../src/redaction/redactor.ts';
import { openTrialGateway } from '../../src/gateway/trial-gateway.ts';
import { createUpstream } from '../../src/gateway/upstream/upstream.ts';
import type { Exchange } from '../../src/types/exchange.ts';
import { startServer } from '../support/server.ts';

// It looks like a key, as real ciphertext sometimes does.
const SIGNATURE = `gAAA-sk-${'aB3'.repeat(20)}+/==`;
const chatCall = { id: 'a', type: 'function', function: { name: 'f', arguments: '{}' } };

const chat = (fields: object) => ({
  path: '/v1/chat/completions',
  list: 'messages',
  response: { choices: [{ message: { role: 'assistant', tool_calls: [chatCall], ...fields } }] },
  history: (response: any) => [response.choices[0].message],
});

it.each([
  {
    name: 'reasoning_content',
    secret: 'First,\n look. ',
    ...chat({ reasoning_content: 'First,\n look. ' }),
  },
  {
    name: 'encrypted reasoning_details',
    secret: SIGNATURE,
    ...chat({ reasoning_details: [{ type: 'reasoning.encrypted', data: SIGNATURE }] }),
  },
  ...[
    { type: 'thinking', thinking: 'hm', signature: SIGNATURE },
    { type: 'redacted_thinking', data: SIGNATURE },
  ].map((block) => ({
    name: `a ${block.type} block`,
    secret: SIGNATURE,
    path: '/v1/messages',
    list: 'messages',
    response: { content: [block, { type: 'tool_use', id: 'a', name: 'f', input: {} }] },
    history: ({ content }: any) => [{ role: 'assistant', content }],
  })),
  {
    name: 'encrypted_content',
    secret: SIGNATURE,
    path: '/v1/responses',
    list: 'input',
    response: {
      output: [{ id: 'rs_a', type: 'reasoning', summary: [], encrypted_content: SIGNATURE }],
    },
    history: (response: any) => response.output,
  },
  {
    name: 'a thought signature',
    secret: SIGNATURE,
    path: '/v1beta/models/m:generateContent',
    list: 'contents',
    response: {
      candidates: [
        {
          content: {
            role: 'model',
            parts: [{ functionCall: { name: 'f' }, thoughtSignature: SIGNATURE }],
          },
        },
      ],
    },
    history: (response: any) => [response.candidates[0].content],
  },
])(
  'sends $name back byte for byte, live and after a replayed prefix',
  async ({ secret, path, list, response, history }) => {
    await using server = await startServer(({ body }, out) => {
      if (body[list].length === 0 || JSON.stringify(body).includes(JSON.stringify(secret)))
        return response;
      out.writeHead(400).end('The signature is missing');
      return undefined;
    });
    const trial = async (recorded: Exchange[], temperature: number) => {
      const settings = { match: 'strict' as const, ignore: [], redact: [], maxAgeMs: null };
      const redactor = createRedactor(settings, {});
      const gateway = openTrialGateway({
        recorded,
        live: true,
        timeoutMs: 50_000,
        settings,
        redactor,
        upstream: createUpstream(),
      });
      const send = (fields: object) =>
        gateway.fetch(server.url + path, {
          method: 'POST',
          headers: { 'content-type': 'application/json' },
          body: JSON.stringify({ model: 'm', ...fields }),
        });
      const first = await (await send({ [list]: [] })).json();
      const { status } = await send({ [list]: history(first), temperature });
      const { exchanges, recording } = await gateway.close();
      return { status, sources: exchanges.map(({ source }) => source), recording };
    };

    const live = await trial([], 0);
    expect(live).toMatchObject({ status: 200, sources: ['live', 'live'] });
    expect(await trial(live.recording!, 1)).toMatchObject({
      status: 200,
      sources: ['replayed', 'live'],
    });
  },
);

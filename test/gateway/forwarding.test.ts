import { once } from 'node:events';
import { request as httpRequest } from 'node:http';
import { buffer } from 'node:stream/consumers';
import { brotliCompressSync, gzipSync } from 'node:zlib';
import { describe, expect, it } from 'vitest';
import { MIB } from '../../src/base/files.ts';
import { chatReply, startServer } from '../support/server.ts';
import { ask, echo, KEY, openGateway, openLoopback, question } from './support.ts';

async function post(url: string, headers = {}) {
  const request = httpRequest(url, {
    method: 'POST',
    headers: { 'content-type': 'application/json', ...headers },
  });
  const [response] = await once(request.end(JSON.stringify(question('hi'))), 'response');
  return { headers: response.headers, body: String(await buffer(response)) };
}

describe('headers', () => {
  it.each([
    ['gzip', gzipSync],
    ['br', brotliCompressSync],
  ])('fit the bytes sent when the provider answers with %s', async (encoding, compress) => {
    await using server = await startServer((_request, response) => {
      const body = compress(JSON.stringify(chatReply('您好')));
      const headers = {
        'content-encoding': encoding,
        'content-length': body.length,
        'x-request-id': 'r1',
      };
      response.writeHead(200, { 'content-type': 'application/json', ...headers }).end(body);
    });
    const gateway = openGateway();
    const { url } = (await openLoopback()).mount(server.url, gateway.fetch);

    expect(await ask(gateway, server.url)).toBe('您好');
    expect(await ask(gateway, url, 'hi', { fetch })).toBe('您好');
    const { headers, body } = await post(`${url}/v1/chat/completions`);
    expect(JSON.parse(body)).toEqual(chatReply('您好'));
    expect(headers['content-encoding']).toBeUndefined();
    expect(headers['x-request-id']).toBe('r1');
    expect(JSON.stringify((await gateway.close()).recording).match(/您好/g)).toHaveLength(3);
  });

  it("reach the provider without the connection's or our own", async () => {
    await using server = await startServer(echo);
    const gateway = openGateway();
    const { url } = (await openLoopback()).mount(server.url, gateway.fetch);
    await post(`${url}/v1/chat/completions`, {
      authorization: `Bearer ${KEY}`,
      'x-team': 'a',
      'x-agentspec-trial': '3',
      connection: 'close, x-hop',
      'x-hop': '1',
      'accept-encoding': 'made-up',
      'transfer-encoding': 'chunked',
      expect: '100-continue',
    });
    await gateway.close();
    const { headers } = server.requests[0];
    expect(headers).toMatchObject({
      authorization: `Bearer ${KEY}`,
      'x-team': 'a',
      host: new URL(server.url).host,
    });
    expect(JSON.stringify(headers)).not.toMatch(/agentspec|x-hop|made-up"|chunked|100-continue/);
  });
});

describe('a redirect', () => {
  it('is followed within the origin', async () => {
    await using server = await startServer((request, response) =>
      request.index === 0
        ? void response.writeHead(307, { location: '/moved' }).end()
        : echo(request),
    );
    const gateway = openGateway();
    expect(await ask(gateway, server.url)).toBe('re: hi');
    expect(server.requests[1].path).toBe('/moved');
    await gateway.close();
  });

  it('is an error when it leads elsewhere, which gets no request', async () => {
    await using other = await startServer(echo);
    await using server = await startServer(
      (_request, response) => void response.writeHead(307, { location: other.url }).end(),
    );
    const gateway = openGateway();
    expect(await ask(gateway, server.url)).toContain(`redirects to ${other.url}`);
    expect((await gateway.close()).outcome.kind).toBe('error');
    expect([server.requests.length, other.requests.length]).toEqual([1, 0]);
  });

  it('is an error when it goes round in circles', async () => {
    await using server = await startServer(
      (_request, response) => void response.writeHead(308, { location: '/again' }).end(),
    );
    const gateway = openGateway();
    expect(await ask(gateway, server.url)).toContain('more than 5 times');
    expect((await gateway.close()).outcome.kind).toBe('error');
  });
});

describe('size limits', () => {
  const overLimit = (side: string) => ({
    kind: 'error',
    reason: expect.stringContaining(`${side} is over the limit of 100 MiB`),
  });

  it.each([
    ['text', () => 'x'.repeat(100 * MIB + 1)],
    [
      'an endless stream',
      () => new ReadableStream({ pull: (to) => to.enqueue(new Uint8Array(MIB)) }),
    ],
  ])('refuse a request given as %s', async (_form, body) => {
    await using server = await startServer(echo);
    const gateway = openGateway();
    const response = await gateway.fetch(`${server.url}/v1/files`, {
      method: 'POST',
      body: body(),
      duplex: 'half',
    });
    expect(response.status).toBe(400);
    expect((await gateway.close()).outcome).toEqual(overLimit('request'));
    expect(server.requests).toEqual([]);
  });

  it('refuse a response that unpacks to too much, without a retry', async () => {
    const member = gzipSync(Buffer.alloc(MIB, ' '));
    await using server = await startServer((_request, response) => {
      response
        .writeHead(200, { 'content-encoding': 'gzip' })
        .end(Buffer.concat(Array(101).fill(member)));
    });
    const gateway = openGateway();
    await ask(gateway, server.url);
    expect((await gateway.close()).outcome).toEqual(overLimit('response'));
    expect(server.requests).toHaveLength(1);
  });
});

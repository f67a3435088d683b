import { once } from 'node:events';
import { request } from 'node:http';
import { dirname } from 'node:path';
import { pathToFileURL } from 'node:url';
import { AzureOpenAI } from 'openai';
import { describe, expect, it, vi } from 'vitest';
import { shellCouldNotRun } from '../../src/agents/process/cannot-run.ts';
import { ask, openGateway, openLoopback, question, quickUpstream } from '../gateway/support.ts';
import { ROOT } from '../support/project.ts';
import { chatReply } from '../support/server.ts';
import { KEY, rig, serve, tool } from './rig.ts';

describe("Azure's client", () => {
  const onAzure = (options: string) => `
    import { AzureOpenAI } from ${JSON.stringify(pathToFileURL(`${ROOT}/node_modules/openai/index.mjs`))};
    const client = new AzureOpenAI({ apiVersion: '1', ${options} });
    const reply = await client.chat.completions.create({ model: 'mine', messages: [] });
    console.log(reply.choices[0].message.content);`;
  const command = [process.execPath, 'agent.mjs'];

  it.each(['', 'endpoint: process.env.AZURE_OPENAI_ENDPOINT'])(
    'reaches its endpoint from a command, with the options {%s}',
    async (options) => {
      const server = await serve(() => chatReply('good'));
      const env: any = {
        OPENAI_BASE_URL: undefined,
        AZURE_OPENAI_ENDPOINT: server.url,
        AZURE_OPENAI_API_KEY: KEY,
      };
      const files = { 'agent.mjs': onAzure(options) };
      const { run, warnings } = await rig('command', { command }, { env, files });
      expect(await run()).toMatchObject({ whole: { output: 'good' }, recording: [{}] });
      expect(server.requests).toMatchObject([
        { path: '/openai/deployments/mine/chat/completions?api-version=1' },
      ]);
      expect([...warnings]).toEqual([]);
    },
  );

  it.each([
    [{}, 1],
    [{ OPENAI_BASE_URL: false }, 0],
  ])('beside a key for OpenAI, with the upstreams %j, warns %i times', async (upstreams, count) => {
    const env = {
      OPENAI_BASE_URL: '',
      OPENAI_API_KEY: KEY,
      AZURE_OPENAI_ENDPOINT: 'http://127.0.0.1:9',
    };
    expect((await rig('command', { command, upstreams }, { env })).warnings.size).toBe(count);
  });

  it('does not get its key to OpenAI', async () => {
    const fetch = vi.fn(async () => Response.json(chatReply('good')));
    const gateway = openGateway({ upstream: quickUpstream({ fetch }) });
    const baseURL = 'https://api.openai.com/v1';
    const client = new AzureOpenAI({ apiKey: KEY, apiVersion: '1', baseURL, fetch: gateway.fetch });
    await expect(client.chat.completions.create(question('hi'))).rejects.toThrow('Azure key');
    expect((await gateway.close()).outcome.kind).toBe('error');
    expect(fetch).not.toHaveBeenCalled();
  });
});

describe('the gateway on loopback', () => {
  async function mounted() {
    const server = await serve(({ method }, response) =>
      method === 'POST' ? chatReply('good') : void response.writeHead(404).end(),
    );
    const gateway = openGateway();
    const { url } = (await openLoopback()).mount(server.url, gateway.fetch);
    return { server, gateway, url };
  }

  it("answers Claude Code's probe itself, and takes no other probe for a fault", async () => {
    const { server, gateway, url } = await mounted();
    expect((await fetch(`${url}/api/hello`, { method: 'HEAD' })).status).toBe(200);
    expect(server.requests).toEqual([]);
    expect((await fetch(url, { method: 'HEAD' })).status).toBe(404);
    expect(await ask(gateway, server.url)).toBe('good');
    expect((await gateway.close()).recording).toHaveLength(2);
  });

  it('says that a WebSocket cannot be recorded', async () => {
    const { server, gateway, url } = await mounted();
    const headers = { connection: 'Upgrade', upgrade: 'websocket' };
    const [response] = await once(request(`${url}/v1/responses`, { headers }).end(), 'response');
    response.resume();
    expect((await gateway.close()).outcome).toEqual({
      kind: 'error',
      reason: expect.stringContaining('opened a WebSocket'),
    });
    expect(server.requests).toEqual([]);
  });
});

describe('a service that redirects', () => {
  async function redirecting(status: number, location: string, type: string) {
    const server = await serve(({ path }, response) => {
      if (path === '/chat') response.writeHead(status, { location }).end();
      else response.writeHead(200, { 'content-type': type }).end('good');
    });
    return { server, ...(await rig('http', { url: `${server.url}/chat` })) };
  }

  it.each([
    [302, '/login?token=abc', 'text/html'],
    [301, '/elsewhere', 'text/plain'],
    [303, '/welcome', 'text/html'],
    [307, '/api/auth/signin', 'application/json'],
    [307, 'http://localhost:9/chat', 'text/plain'],
    [308, '/chat', 'text/plain'],
  ])('with %i to %s has given no answer', async (status, location, type) => {
    const { run } = await redirecting(status, location, type);
    await expect(run()).rejects.toThrow(/redirected the request to [^?]+, which is not the agent/);
  });

  it.each([
    [307, 'POST'],
    [308, 'POST'],
    [303, 'GET'],
  ])('with %i is followed by a %s', async (status, method) => {
    const { run, server } = await redirecting(status, '/chat/', 'text/plain');
    expect((await run()).whole).toMatchObject({ output: 'good', error: null });
    expect(server.requests[1].method).toBe(method);
  });
});

it.each([
  ['win32', 'nosuchprogram agent.py', '', true],
  ['win32', '"no such" agent.py', '', true],
  ['win32', 'cd x && nope', "'nope' is not recognized as an internal or external command,", true],
  ['win32', 'node agent.js', 'Error: boom', false],
  ['win32', 'cd x && node agent.js', '', false],
  ['win32', '%PYTHON% agent.py', '', false],
  ['linux', 'A=1 node agent.js', '', false],
] as const)('on %s, exit 1 of %s with %j: could not run is %s', async (os, line, stderr, is) => {
  const env = { PATH: dirname(process.execPath) };
  expect(await shellCouldNotRun({ line, cwd: ROOT, env, code: 1, stderr }, os)).toBe(is);
});

it.each([
  ['gpt-5.6', 'none'],
  ['gpt-5.6-terra', 'none'],
  ['gpt-6-astra', undefined],
])('gives %s tools with the reasoning effort %s', async (model, effort) => {
  const server = await serve(() => chatReply('good'));
  const config = { model, baseURL: server.url, apiKey: KEY, tools: [tool('lookup')] };
  await (await rig('openai', config)).run();
  expect(server.requests[0].body.reasoning_effort).toBe(effort);
});

describe('a module with a tsconfig.json', () => {
  const files = (extension: string, tsconfig: string) => ({
    'tsconfig.json': tsconfig,
    'base.json': '{ "compilerOptions": { "paths": { "@/*": ["./src/*"] } } } // Shared.',
    [`evals/agent.${extension}`]: `import { tier } from '@/lib/tier'; export default () => tier;`,
    'evals/plain.ts': `export default () => 'plain';`,
    'src/lib/tier.ts': `export { tier } from '@/lib/gold.js';`,
    'src/lib/gold.ts': `export const tier: string = 'gold';`,
  });

  it.each(['ts', 'mjs'])('imports by its paths, from a .%s file', async (extension) => {
    const options = { files: files(extension, '{ "extends": "./base.json", }') };
    const { run } = await rig(`./evals/agent.${extension}`, {}, options);
    expect((await run()).whole.output).toBe('gold');
  });

  it('that cannot be read loads without it, or names it', async () => {
    const options = { files: files('ts', '{ "extends": "@not/installed" }') };
    expect((await (await rig('./evals/plain.ts', {}, options)).run()).whole.output).toBe('plain');
    await expect(rig('./evals/agent.ts', {}, options)).rejects.toThrow(/tsconfig.*@not\/installed/);
  });
});

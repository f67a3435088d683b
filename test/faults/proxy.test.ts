// check:package runs this file again with TEST_NODE naming Node 20, which has no proxy support of its own.
import { expect, it } from 'vitest';
import { HURRIED_SETUP } from '../support/fake-time.ts';
import { startBehindProxy } from '../support/proxy.ts';

const ON = { NODE_USE_ENV_PROXY: '1' };

async function start(scheme: 'http' | 'https', setup = HURRIED_SETUP) {
  const suite = await startBehindProxy(scheme, { setup: './setup.mjs' });
  suite.project.write('setup.mjs', setup);
  return { ...suite, run: (env = {}) => suite.project.test([], { ...suite.env, ...env }) };
}

it('goes through a proxy under NODE_USE_ENV_PROXY, and otherwise says to set it', async () => {
  await using suite = await start('http');
  expect(await suite.run({ HTTPS_PROXY: suite.proxyUrl, NODE_USE_ENV_PROXY: '' })).toMatchObject({
    exitCode: 3,
    output: expect.stringContaining('NODE_USE_ENV_PROXY=1'),
  });
  expect(suite.tunnels).toEqual([]);
  expect((await suite.run(ON)).exitCode).toBe(0);
  expect(suite.tunnels).toEqual(['localhost:2']);
});

it('trusts a certificate behind the proxy only under NODE_EXTRA_CA_CERTS', async () => {
  await using suite = await start('https');
  expect(await suite.run(ON)).toMatchObject({
    exitCode: 3,
    output: expect.stringMatching(/self.signed/i),
  });
  expect(suite.server.requests).toEqual([]);
  const trusting = await suite.run({ ...ON, NODE_EXTRA_CA_CERTS: suite.project.path('cert.pem') });
  expect(trusting.exitCode, trusting.output).toBe(0);
});

it('keeps the hosts of NO_PROXY off the proxy', async () => {
  await using suite = await start('http');
  const local = { OPENAI_BASE_URL: `${suite.server.url}/v1`, NO_PROXY: 'localhost,127.0.0.1' };
  expect((await suite.run({ ...ON, ...local })).exitCode).toBe(0);
  expect(suite.tunnels).toEqual([]);
});

it("names a proxy's address that is none", async () => {
  await using suite = await start('http');
  const env = { ...suite.env, ...ON, HTTP_PROXY: 'not an address' };
  const { exitCode, all } = await suite.project.cli(['test'], env);
  expect(exitCode).not.toBe(0);
  // Node 24 refuses to start, in its own words.
  expect(all).toMatch(/HTTP_PROXY or HTTPS_PROXY is not|Invalid (proxy )?URL/);
});

it.each(['undici', 'undici-7'])('uses a dispatcher that the user set with %s', async (name) => {
  await using suite = await start(
    'http',
    `import { ProxyAgent, setGlobalDispatcher } from ${JSON.stringify(import.meta.resolve(name))};
    setGlobalDispatcher(new ProxyAgent(process.env.HTTP_PROXY));`,
  );
  const { exitCode, output } = await suite.run();
  expect(exitCode, output).toBe(0);
  expect(suite.tunnels).toEqual(['localhost:2']);
});

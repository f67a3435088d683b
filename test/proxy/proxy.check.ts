import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { createServer } from 'node:http';
import { type AddressInfo, connect, type Socket } from 'node:net';
import { dirname } from 'node:path';
import { describe, expect, it } from 'vitest';
import { createProject } from '../support/project.ts';
import { chatReply, startServer } from '../support/server.ts';
import { KEY, specOf } from '../support/suite.ts';
import { PYTHON, startSecureServer } from './support.ts';

/** An older Node than the tests' own, if the machine has one. It reads no proxy variable by itself. */
const OTHER_NODE = process.env.TEST_OLD_NODE ?? process.execPath;

function projectOf(command: string | string[], top: object, contract: object = {}) {
  const agentConfig = { command, ...(top as { agentConfig?: object }).agentConfig };
  const contracts = [{ sample: 1, timeout: '60s', ...contract }];
  const spec = specOf(contracts, { agent: 'command', ...top, agentConfig });
  return createProject({ 'agent-spec.yaml': spec });
}

const inNode = (node: string, url: string) =>
  `${node} -e 'fetch("${url}").then((r) => r.text()).then(console.log)' && ${node} -e 'require("${new URL(url).protocol.slice(0, -1)}").get("${url}", (r) => r.pipe(process.stdout))'`;

/** A shell line that gets the URL with each client, and how many calls that makes. */
const everyClient = (url: string) =>
  [
    `curl -sSf ${url}`,
    `${PYTHON} -c 'import httpx, requests, urllib.request as u; print(requests.get("${url}").text, httpx.get("${url}").text, u.urlopen("${url}").read())'`,
    inNode(process.execPath, url),
    inNode(OTHER_NODE, url),
  ].join(' && ');
const CLIENTS = 8;

describe('a declared service', () => {
  it('is recorded and replayed for every client, over HTTPS and on loopback, whatever NO_PROXY says', async () => {
    await using secure = await startSecureServer(() => ({ stock: 'good' }));
    await using plain = await startServer(() => ({ stock: 'good' }));
    const services = { secure: { url: secure.url }, plain: { url: plain.url } };
    const command = `${everyClient(`${secure.url}/stock`)} && ${everyClient(`${plain.url}/stock`)}`;
    using project = projectOf(command, { services, network: 'recorded' });
    const env = { NO_PROXY: 'localhost,127.0.0.1', NODE_EXTRA_CA_CERTS: secure.authority };

    const live = await project.test([], env);
    expect(live.exitCode, live.output).toBe(0);
    expect([secure.requests.length, plain.requests.length]).toEqual([CLIENTS, CLIENTS]);
    expect(plain.requests.filter(({ headers }) => headers['proxy-authorization'])).toEqual([]);

    await Promise.all([secure.close(), plain.close()]);
    const replay = await project.test(['--mode', 'replay'], { NO_PROXY: '*' });
    expect(replay.exitCode, replay.output).toBe(0);
    expect(replay.report.contracts[0].services).toMatchObject({
      replayedCalls: 2 * CLIENTS,
      liveCalls: 0,
      undeclaredHosts: [],
    });
  });

  it('gets certificates that pass strict verification, and the files hold no key and do not stay', async () => {
    await using service = await startSecureServer(() => 'bad');
    const answers = [{ when: 'GET /*', body: 'good' }];
    const urls = [service.url, service.url.replace('localhost', '127.0.0.1')];
    const services = { named: { url: urls[0], answers }, numbered: { url: urls[1], answers } };
    using project = projectOf([PYTHON, 'agent.py'], { services });
    project.write(
      'agent.py',
      `import glob, os, ssl, urllib.request
context = ssl.create_default_context()
context.verify_flags |= ssl.VERIFY_X509_STRICT
for url in ${JSON.stringify(urls)}:
    print(urllib.request.urlopen(url, context=context).read())
bundle = os.environ["SSL_CERT_FILE"]
assert context.cert_store_stats()["x509_ca"] > 50
assert not any("PRIVATE KEY" in open(path).read() for path in glob.glob(os.path.dirname(bundle) + "/*"))
open("bundle", "w").write(bundle)`,
    );
    const { exitCode, output } = await project.test([], { SSL_CERT_FILE: '' });
    expect(exitCode, output).toBe(0);
    expect(existsSync(dirname(project.read('bundle')))).toBe(false);
  });

  it('gives each call to its own trial when trials run at once', async () => {
    const waiting: (() => void)[] = [];
    await using service = await startSecureServer(async () => {
      await new Promise<void>((go) => waiting.push(go) === 3 && waiting.forEach((each) => each()));
      return 'good';
    });
    const contracts = ['a', 'b', 'c'].map((input) => ({ input, sample: 1 }));
    using project = createProject({
      'agent-spec.yaml': specOf(contracts, {
        agent: 'command',
        agentConfig: { command: `curl -sSf ${service.url}/item-$(cat)` },
        services: { shop: { url: service.url } },
      }),
    });
    const env = { NODE_EXTRA_CA_CERTS: service.authority };
    const { exitCode, output } = await project.test(['--concurrency', '3'], env);
    expect(exitCode, output).toBe(0);
    const items = [0, 1, 2].map((n) =>
      project.read(`.agentspec/agent-spec/cassettes/c${n}.json`).match(/item-\w/g),
    );
    expect(items).toEqual([['item-a'], ['item-b'], ['item-c']]);
  });

  it.each([
    ['opens a WebSocket', "curl -s -H 'Connection: Upgrade' -H 'Upgrade: websocket'", /WebSocket/],
    ['trusts other roots', 'curl -s --cacert /etc/ssl/certs/ca-certificates.crt', /not trust/],
    [
      'trusts other roots, in Node',
      `NODE_EXTRA_CA_CERTS= ${process.execPath} -e 'fetch(process.argv[1])'`,
      /not trust/,
    ],
  ])('makes the contract an error when the agent %s and carries on', async (_, client, reason) => {
    await using service = await startSecureServer(() => 'good');
    const services = { shop: { url: service.url } };
    using project = projectOf(`${client} ${service.url}/; echo good`, { services });
    const { report, output } = await project.test();
    expect(report.contracts[0].verdict, output).toBe('error');
    expect(output.replace(/\s+/g, ' ')).toMatch(reason);
    expect(service.requests).toEqual([]);
  });
});

describe('a host that nobody declared', () => {
  // It is never called: having no `env`, it only turns the proxy on.
  const services = { shop: { url: 'http://127.0.0.1:9' } };

  it("is reached unread, with the user's own authority, and named", async () => {
    await using secure = await startSecureServer(() => 'good');
    await using plain = await startServer(() => 'good');
    // With --cacert, curl accepts only the server's own certificate.
    const unread = `curl -sSf --cacert ${secure.authority} ${secure.url}`;
    const command = `${unread} && ${everyClient(secure.url)} && curl -sSf -d sent ${plain.url}/a?b`;
    using project = projectOf(command, { services });
    const trust = ['SSL_CERT_FILE', 'NODE_EXTRA_CA_CERTS'].map((name) => [name, secure.authority]);
    const unset = { CURL_CA_BUNDLE: '', REQUESTS_CA_BUNDLE: '' };
    const { exitCode, output, report } = await project.test([], {
      ...unset,
      ...Object.fromEntries(trust),
    });
    expect(exitCode, output).toBe(0);
    expect(secure.requests).toHaveLength(CLIENTS + 1);
    expect(plain.requests).toMatchObject([{ method: 'POST', path: '/a?b', body: 'sent' }]);
    expect(plain.requests[0].headers).not.toHaveProperty('proxy-authorization');
    const hosts = [new URL(plain.url).host, secure.host];
    expect(report.contracts[0].services.undeclaredHosts).toEqual(hosts);
    for (const host of hosts) expect(output).toContain(host);
  });

  it.each([startSecureServer, startServer])(
    'is refused under network: recorded, though the agent hides the failure (%#)',
    async (start) => {
      await using other = await start(() => 'good');
      using project = projectOf(`curl -sk ${other.url}; echo good`, { network: 'recorded' });
      const { exitCode, output, report } = await project.test();
      expect(exitCode).not.toBe(0);
      expect(report.contracts[0].verdict).toBe('error');
      expect(output).toContain(new URL(other.url).host);
      expect(other.requests).toEqual([]);
    },
  );

  it("goes through the user's proxy, unless NO_PROXY exempts it", async () => {
    await using secure = await startSecureServer(() => 'good');
    await using exempt = await startServer(() => 'good');
    await using plain = await startServer(() => 'good');
    const seen: string[] = [];
    const note = ({ url, headers }: { url?: string; headers: Record<string, unknown> }) =>
      seen.push(`${url} ${atob(String(headers['proxy-authorization']).slice(6))}`);
    await using upstream = createServer((request, response) => response.end(String(note(request))));
    upstream.on('connect', (request, client: Socket) => {
      note(request);
      client.on('error', () => {}).write('HTTP/1.1 200 OK\r\n\r\n');
      const target = connect(Number(new URL(secure.url).port), '127.0.0.1');
      client.pipe(target.on('error', () => {})).pipe(client);
    });
    await once(upstream.listen(0, '127.0.0.1'), 'listening');
    const proxy = `http://ann:made%40up@127.0.0.1:${(upstream.address() as AddressInfo).port}`;

    const [viaProxy, direct] = [plain, exempt].map(({ url }) =>
      url.replace('127.0.0.1', 'localhost'),
    );
    using project = projectOf(`curl -sSf ${secure.url} ${viaProxy}/a ${direct}`, { services });
    const { exitCode, output } = await project.test([], {
      HTTPS_PROXY: proxy,
      http_proxy: proxy,
      NO_PROXY: new URL(direct).host,
      CURL_CA_BUNDLE: secure.authority,
    });
    expect(exitCode, output).toBe(0);
    expect(seen).toEqual([`${secure.host} ann:made@up`, `${viaProxy}/a ann:made@up`]);
    expect([secure, plain, exempt].map(({ requests }) => requests.length)).toEqual([1, 0, 1]);
  });

  it('is told to use a tunnel for a WebSocket, and not left waiting', async () => {
    await using other = await startServer(() => 'good');
    const command = `curl -s -H 'Connection: Upgrade' -H 'Upgrade: websocket' ${other.url}`;
    const assertions = [{ must_contain_all: 'must use CONNECT' }];
    using project = projectOf(command, { services }, { assertions });
    const { exitCode, output } = await project.test();
    expect(exitCode, output).toBe(0);
  });

  it('is not reached without the password', async () => {
    await using other = await startServer(() => 'good');
    const bare = 'http://${HTTPS_PROXY#*@}';
    const command = `curl -s -o /dev/null -w '%{http_code} ' -x ${bare} ${other.url}; curl -sp -w '%{http_connect}' -x ${bare} ${other.url}; true`;
    using project = projectOf(
      command,
      { services },
      { assertions: [{ must_contain_all: '407 407' }] },
    );
    const { exitCode, output } = await project.test();
    expect(exitCode, output).toBe(0);
    expect(output.replace(/\s+/g, ' ')).toContain('without the password');
    expect(other.requests).toEqual([]);
  });
});

describe('model calls', () => {
  const ask = (base: string) =>
    `curl -sSf ${base}/chat/completions -H "Authorization: Bearer $OPENAI_API_KEY" --json '{"model":"m","messages":[{"role":"user","content":"hi"}]}'`;

  it("to a provider's address in the code are recorded with proxy: true", async () => {
    await using provider = await startSecureServer(() => chatReply('good'));
    const base = `${provider.url}/v1`;
    using project = projectOf(ask(base), { agentConfig: { proxy: true } });
    const env = { OPENAI_BASE_URL: base, NODE_EXTRA_CA_CERTS: provider.authority };
    const live = await project.test([], { ...env, OPENAI_API_KEY: KEY });
    expect(live.exitCode, live.output).toBe(0);
    expect(provider.requests).toMatchObject([{ headers: { authorization: `Bearer ${KEY}` } }]);
    await provider.close();

    const replay = await project.test(['--mode', 'replay'], { OPENAI_BASE_URL: base });
    expect(replay.exitCode, replay.output).toBe(0);
  });

  it('of a started service reach their trial beside its service calls, under network: recorded', async () => {
    await using provider = await startServer(() => chatReply('good'));
    await using service = await startSecureServer(({ path }) => path);
    const free = await startServer(() => null);
    await free.close();
    using project = createProject({
      'server.mjs': `import { createServer } from 'node:http';
        import { json } from 'node:stream/consumers';
        createServer(async (request, response) => {
          if (request.method !== 'POST') return response.end();
          const headers = { 'x-agentspec-trial': request.headers['x-agentspec-trial'] };
          const content = await (await fetch('${service.url}/item-' + (await json(request)).input, { headers })).text();
          const reply = await fetch(process.env.OPENAI_BASE_URL + '/chat/completions', {
            method: 'POST',
            headers: { ...headers, 'content-type': 'application/json', authorization: 'Bearer ' + process.env.OPENAI_API_KEY },
            body: JSON.stringify({ model: 'm', messages: [{ role: 'user', content }] }),
          });
          response.end((await reply.json()).choices[0].message.content);
        }).listen(${new URL(free.url).port}, '127.0.0.1');`,
      'agent-spec.yaml': JSON.stringify({
        agent: 'http',
        agentConfig: {
          url: free.url,
          start: [OTHER_NODE, 'server.mjs'],
          forwardsTrialHeader: true,
        },
        services: { shop: { url: service.url } },
        network: 'recorded',
        defaults: { sample: 2, assertions: [{ must_contain_all: 'good' }] },
        contracts: ['a', 'b'].map((input) => ({ id: input, name: input, input })),
      }),
    });
    const live = await project.test([], {
      OPENAI_BASE_URL: `${provider.url}/v1`,
      OPENAI_API_KEY: KEY,
      NODE_EXTRA_CA_CERTS: service.authority,
    });
    expect(live.exitCode, live.output).toBe(0);
    for (const id of ['a', 'b']) {
      const items = project.read(`.agentspec/agent-spec/cassettes/${id}.json`).match(/item-\w/g);
      expect(new Set(items)).toEqual(new Set([`item-${id}`]));
    }
    await Promise.all([provider.close(), service.close()]);
    const replay = await project.test(['--mode', 'replay']);
    expect(replay.exitCode, replay.output).toBe(0);
  });
});

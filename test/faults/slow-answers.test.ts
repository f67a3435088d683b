import { subscribe, unsubscribe } from 'node:diagnostics_channel';
import { EventEmitter, on } from 'node:events';
import type { ServerResponse } from 'node:http';
import { afterAll, beforeAll, expect, it, onTestFinished, vi } from 'vitest';
import { runSuite } from '../../src/index.ts';
import { specOf, startSuite } from '../support/suite.ts';
import { good } from './support.ts';

const BEYOND_NODES_PATIENCE_MS = 310_000;

// Once for the file: `fetch` keeps one timer for all its time-outs, from its first call on.
beforeAll(() => void vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] }));
afterAll(() => void vi.useRealTimers());

/** A provider that is silent for 310 seconds before its headers, and again before its body. */
async function startSlowProvider() {
  const events = new EventEmitter();
  const onHeaders = () => events.emit('headers');
  subscribe('undici:request:headers', onHeaders);
  onTestFinished(() => void unsubscribe('undici:request:headers', onHeaders));
  const headersRead = on(events, 'headers');
  const silent = { beforeHeaders: true };
  const suite = await startSuite('', async (_request, response: ServerResponse) => {
    if (silent.beforeHeaders) await vi.advanceTimersByTimeAsync(BEYOND_NODES_PATIENCE_MS);
    response.writeHead(200, { 'content-type': 'application/json' }).flushHeaders();
    await headersRead.next();
    await vi.advanceTimersByTimeAsync(BEYOND_NODES_PATIENCE_MS);
    response.end(JSON.stringify(good()));
  });
  return { ...suite, silent };
}

it.each([
  [true, 'UND_ERR_HEADERS_TIMEOUT'],
  [false, 'UND_ERR_BODY_TIMEOUT'],
])("is a silence that Node's own fetch gives up on (%s: %s)", async (beforeHeaders, code) => {
  await using provider = await startSlowProvider();
  provider.silent.beforeHeaders = beforeHeaders;
  const answer = fetch(provider.server.url).then((response) => response.text());
  await expect(answer).rejects.toMatchObject({ cause: { code } });
});

it.each(['openai', 'http'])(
  "lets %s wait for an answer beyond the time-outs of Node's fetch",
  async (agent) => {
    await using suite = await startSlowProvider();
    for (const [name, value] of Object.entries(suite.env)) vi.stubEnv(name, value);
    onTestFinished(() => void vi.unstubAllEnvs());
    const agentConfig = agent === 'http' ? { url: suite.server.url } : {};
    const spec = specOf([{ sample: 1, timeout: '20m' }], { agent, agentConfig });
    suite.project.write('agent-spec.yaml', spec);

    const report = await runSuite({ config: suite.project.path('agent-spec.yaml') });
    expect(report.verdict).toBe('pass');
    expect(suite.server.requests).toHaveLength(1);
  },
);

import type { ServerResponse } from 'node:http';
import { expect, it } from 'vitest';
import { HURRIED_SETUP } from '../support/fake-time.ts';
import { specOf, startSuite } from '../support/suite.ts';
import { filesIn, good, questions, storedTrials } from './support.ts';

/** Streams, and makes the best of whatever happens: only the gateway can tell that it went wrong. */
const FORGIVING_AGENT = `export default async (input) => {
  try {
    const response = await fetch(process.env.OPENAI_BASE_URL + '/chat/completions', {
      method: 'POST',
      body: JSON.stringify({ model: 'm', stream: true, messages: [{ role: 'user', content: input }] }),
    });
    await response.text();
  } catch {}
  return 'good';
};`;

const event = (delta: object, finish_reason: string | null = null) =>
  `data: ${JSON.stringify({ object: 'chat.completion.chunk', choices: [{ index: 0, delta, finish_reason }] })}\n\n`;

function startStream(response: ServerResponse, then = () => {}) {
  response.writeHead(200, { 'content-type': 'text/event-stream' });
  response.write(event({ role: 'assistant', content: 'good' }), then);
}

const FAULTS: Record<string, (response: ServerResponse) => void> = {
  hangs: () => {},
  'hangs within a stream': startStream,
  'resets every connection': (response) => void response.socket!.resetAndDestroy(),
  'resets within a stream': (response) => startStream(response, () => response.destroy()),
  'ends a stream early': (response) => startStream(response, () => response.end()),
  'sends an error within a stream': (response) =>
    startStream(response, () => response.end('data: {"error":{"message":"overloaded"}}\n\n')),
};

it.concurrent.each(Object.keys(FAULTS))(
  'is an error when the provider %s, stores nothing, and goes live next time',
  async (fault) => {
    let answer = FAULTS[fault]!;
    await using suite = await startSuite(
      specOf([{ sample: 1, timeout: '30s' }], { agent: './agent.mjs', setup: './setup.mjs' }),
      (_request, response) => {
        answer(response);
        if (fault.startsWith('hangs')) suite.project.write('later', '');
      },
    );
    suite.project.write('setup.mjs', HURRIED_SETUP);
    suite.project.write('agent.mjs', FORGIVING_AGENT);
    const { exitCode, report } = await suite.live('--update');
    expect([exitCode, report.contracts[0].verdict]).toEqual([3, 'error']);
    expect(report.updated.written).toEqual([]);
    expect(storedTrials(suite.project)).toEqual({});

    answer = (response) =>
      startStream(response, () => response.end(`${event({}, 'stop')}data: [DONE]\n\n`));
    expect((await suite.live()).report.totals).toMatchObject({ passed: 1, liveCalls: 1 });
  },
);

it.concurrent.each([
  [2, 0, { passed: 1, trials: 1, liveCalls: 1 }],
  [Infinity, 3, { errors: 1, trials: 0 }],
])('waits out %d rate limits, or is an error', async (refusals, exitCode, totals) => {
  await using suite = await startSuite(
    specOf([{ sample: 1 }], { setup: './setup.mjs' }),
    ({ index }, response) =>
      index < refusals
        ? void response.writeHead(429, { 'retry-after': '1' }).end('slow down')
        : good(),
  );
  suite.project.write('setup.mjs', HURRIED_SETUP);
  expect(await suite.live()).toMatchObject({
    exitCode,
    output: expect.stringContaining('Waiting 1s'),
    report: { totals },
  });
});

it('stops a suite of 200 at a spent quota, with one error and the baseline untouched', async () => {
  let spent = false;
  await using suite = await startSuite(specOf([{}, { id: 'gone' }]), (_request, response) => {
    if (!spent) return good();
    response.statusCode = 429;
    return { error: { message: 'You have no credit left', code: 'insufficient_quota' } };
  });
  await suite.live('--update');
  const before = filesIn(suite.project.path('.agentspec'));

  spent = true;
  suite.server.requests.length = 0;
  suite.project.write('agent-spec.yaml', specOf([{ name: 'renamed' }, ...questions(199)]));
  const { exitCode, report, output } = await suite.live('--update');
  expect([exitCode, report.totals.errors]).toEqual([3, 199]);
  expect(suite.server.requests.length).toBeLessThanOrEqual(8);
  expect(output.split('You have no credit left')).toHaveLength(2);
  expect(filesIn(suite.project.path('.agentspec'))).toEqual(before);
});

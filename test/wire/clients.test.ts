import { describe, expect, it } from 'vitest';
import { readTraffic } from '../../src/agents/trace/read-traffic.ts';
import { openTrialGateway } from '../../src/gateway/trial-gateway.ts';
import { createUpstream } from '../../src/gateway/upstream/upstream.ts';
import { createRedactor } from '../../src/redaction/redactor.ts';
import type { CassetteSettings } from '../../src/types/contract.ts';
import type { Exchange } from '../../src/types/exchange.ts';
import { startServer } from '../support/server.ts';
import { claude, converse, nova } from './clients/bedrock.ts';
import { ANSWER, type Client, EMAIL, type Sent } from './clients/client.ts';

const settings: CassetteSettings = {
  match: 'strict',
  ignore: [],
  redact: ['emails'],
  maxAgeMs: null,
};
const TALK = { args: { to: EMAIL }, text: ANSWER, tokens: 37 };

/** Replays `recorded` if it is given, and else records what `send` gives. */
async function trial(
  client: Client,
  streamed: boolean,
  given: Exchange[] | ((step: number) => Sent),
) {
  const live = !Array.isArray(given);
  await using server = await startServer(({ index }, response) => {
    const { type, body } = (given as (step: number) => Sent)(index);
    response.writeHead(200, { 'content-type': type }).end(body);
  });
  const gateway = openTrialGateway({
    recorded: live ? [] : JSON.parse(JSON.stringify(given)),
    live,
    timeoutMs: 60_000,
    settings,
    redactor: createRedactor(settings, {}),
    upstream: createUpstream({ patience: { backoffMs: 1 } }),
  });
  const talk = await client.talk(gateway.fetch, server.url, streamed).catch((error) => error);
  return { talk, ...(await gateway.close()) };
}

describe.each(Object.entries({ converse, nova, claude }))('%s', (_name, client) => {
  it.each([false, true])('replays a tool loop in both forms (streamed: %s)', async (streamed) => {
    const { talk, recording } = await trial(client, streamed, (n) => client.reply(n, streamed));
    expect(talk).toEqual(TALK);
    expect(JSON.stringify(recording)).not.toContain('ample.com');
    for (const form of [false, true]) {
      const replay = await trial(client, form, recording!);
      expect(replay).toMatchObject({ talk: TALK, miss: null, recording: null });
      expect(readTraffic([replay.exchanges])).toMatchObject({
        declaredTools: ['refund'],
        turns: [
          {
            steps: 2,
            tokens: 74,
            toolCalls: [{ name: 'refund', args: { to: EMAIL }, result: { ok: true } }],
          },
        ],
      });
    }
  });

  it.each([
    [undefined, 'cut short'],
    ['Slow down', 'Slow down'],
  ])('records no stream that ends in %s', async (error, reason) => {
    expect(await trial(client, true, () => client.broken(error))).toMatchObject({
      outcome: { kind: 'error', reason: expect.stringContaining(reason) },
      recording: null,
    });
  });

  it("gives the SDK a miss as an error that holds the gateway's reason", async () => {
    const { talk, outcome } = await trial(client, false, []);
    expect(outcome.kind).toBe('stale');
    expect(talk.message).toContain('agent-spec: ');
  });
});

import { describe, expect, it } from 'vitest';
import { readTraffic } from '../../src/agents/trace/read-traffic.ts';
import { openInjections } from '../../src/inject/trial-injections.ts';
import { CLIENTS } from './clients/all.ts';
import { EMAIL } from './clients/client.ts';
import { TALK, trial } from './clients/trial.ts';

describe.each(Object.entries(CLIENTS))('%s', (_name, client) => {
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

  it("puts an injected error in place of the tool's result", async () => {
    const breakage = { kind: 'tool', tool: 'refund', outcome: { error: 'Declined' } };
    const { stages } = openInjections([{ breakage } as any]);
    const { requests } = await trial(client, false, (n) => client.reply(n, false), stages);
    expect(JSON.stringify(requests[1]!.body)).toMatch(/^(?!.*\bok\b).*Declined/);
  });

  it("gives the SDK a miss as an error that holds the gateway's reason", async () => {
    const { talk, outcome } = await trial(client, false, []);
    expect(outcome.kind).toBe('stale');
    expect(talk.message).toContain('agent-spec: ');
  });
});

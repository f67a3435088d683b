import { routeModelCalls } from '../../../src/agents/in-process/route-fetch.ts';
import type { EarlyStages } from '../../../src/gateway/stages/stage.ts';
import { openTrialGateway } from '../../../src/gateway/trial-gateway.ts';
import { createUpstream } from '../../../src/gateway/upstream/upstream.ts';
import { createRedactor } from '../../../src/redaction/redactor.ts';
import type { CassetteSettings } from '../../../src/types/contract.ts';
import type { Exchange } from '../../../src/types/exchange.ts';
import { startServer } from '../../support/server.ts';
import { ANSWER, type Client, EMAIL, type Sent } from './client.ts';

const settings: CassetteSettings = {
  match: 'strict',
  ignore: [],
  redact: ['emails'],
  maxAgeMs: null,
};
export const TALK = { args: { to: EMAIL }, text: ANSWER, tokens: 37 };

/** Replays a recording, or records what a function sends. */
export async function trial(
  client: Client,
  streamed: boolean,
  given: Exchange[] | ((step: number) => Sent),
  stages?: EarlyStages,
) {
  const live = !Array.isArray(given);
  await using server = await startServer(({ index }, response) => {
    const { type, body } = (given as (step: number) => Sent)(index);
    response.writeHead(200, { 'content-type': type }).end(body);
  });
  const gateway = openTrialGateway({
    recorded: live ? [] : JSON.parse(JSON.stringify(given)),
    live,
    stages,
    timeoutMs: 60_000,
    settings,
    redactor: createRedactor(settings, {}),
    upstream: createUpstream({ patience: { backoffMs: 1 } }),
  });
  // As for a module agent, whose other calls go round the gateway.
  const fetch = routeModelCalls(gateway.fetch, () => Promise.reject(new Error('not routed')));
  const talk = await client.talk(fetch, server.url, streamed).catch((error) => error);
  return { talk, requests: server.requests, ...(await gateway.close()) };
}

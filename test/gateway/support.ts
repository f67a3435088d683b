import type { ServerResponse } from 'node:http';
import OpenAI from 'openai';
import { onTestFinished } from 'vitest';
import { createRedactor } from '../../src/redaction/redactor.ts';
import { startLoopback } from '../../src/gateway/transports/loopback.ts';
import {
  openTrialGateway,
  type TrialGateway,
  type TrialGatewayOptions,
} from '../../src/gateway/trial-gateway.ts';
import { createUpstream, type UpstreamOptions } from '../../src/gateway/upstream/upstream.ts';
import type { CassetteSettings } from '../../src/types/contract.ts';
import type { Exchange } from '../../src/types/exchange.ts';
import { chatReply, type Received, startServer } from '../support/server.ts';

export const KEY = 'made-up-key-7f3a9c1e5b';
export const SETTINGS: CassetteSettings = {
  match: 'strict',
  ignore: [],
  redact: [],
  maxAgeMs: null,
  write: 'always',
};

export const quickUpstream = (options: UpstreamOptions = {}) =>
  createUpstream({ ...options, patience: { backoffMs: 1, ...options.patience } });

export function openGateway(options: Partial<TrialGatewayOptions> = {}) {
  const settings = options.settings ?? SETTINGS;
  return openTrialGateway({
    recorded: [],
    live: true,
    timeoutMs: 50_000,
    settings,
    redactor: createRedactor(settings, {}),
    upstream: quickUpstream(),
    ...options,
  });
}

export const replayOf = (recorded: Exchange[] | null, options: Partial<TrialGatewayOptions> = {}) =>
  openGateway({ recorded: recorded!, live: false, ...options });

export const openai = (gateway: TrialGateway, url: string, options = {}) =>
  new OpenAI({ apiKey: KEY, baseURL: `${url}/v1`, fetch: gateway.fetch, ...options });

export const question = (content: string) => ({
  model: 'test-model',
  messages: [{ role: 'user' as const, content }],
});

/** The reply's text or, as from an agent that swallows errors, the error's. */
export async function ask(gateway: TrialGateway, url: string, content = 'hi', options = {}) {
  try {
    const reply = await openai(gateway, url, options).chat.completions.create(question(content));
    return reply.choices[0].message.content;
  } catch (error) {
    return `sorry: ${(error as Error).message}`;
  }
}

export const echo = ({ body }: Received) => chatReply(`re: ${body.messages.at(-1).content}`);

/** The recording of these questions, asked one after another of a server that is gone since. */
export async function record(...questions: string[]) {
  await using server = await startServer(echo);
  const gateway = openGateway();
  for (const content of questions) await ask(gateway, server.url, content);
  return { url: server.url, recorded: (await gateway.close()).recording! };
}

export function refuse(response: ServerResponse, status: number, error: object, headers = {}) {
  response.writeHead(status, { 'content-type': 'application/json', ...headers });
  response.end(JSON.stringify({ error }));
}

export function startEvents(response: ServerResponse) {
  response.writeHead(200, { 'content-type': 'text/event-stream' });
}

export function chatEvent(content: string, finish: string | null = null) {
  const choices = [{ index: 0, delta: { role: 'assistant', content }, finish_reason: finish }];
  const chunk = { id: 'c', object: 'chat.completion.chunk', created: 1, model: 'm', choices };
  return `data: ${JSON.stringify(chunk)}\n\n`;
}

export const lastChatEvents = (content: string) => `${chatEvent(content, 'stop')}data: [DONE]\n\n`;

export async function openLoopback() {
  const loopback = await startLoopback();
  onTestFinished(() => loopback.close());
  return loopback;
}

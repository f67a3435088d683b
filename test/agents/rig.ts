import { onTestFinished } from 'vitest';
import { openAgent } from '../../src/agents/open-agent.ts';
import { createRedactor } from '../../src/redaction/redactor.ts';
import { openTrialGateway } from '../../src/gateway/trial-gateway.ts';
import { createUpstream } from '../../src/gateway/upstream/upstream.ts';
import type { CassetteSettings } from '../../src/types/contract.ts';
import type { Exchange } from '../../src/types/exchange.ts';
import { chatReply, startServer } from '../support/server.ts';
import { createProject, ROOT } from '../support/project.ts';
import { pathToFileURL } from 'node:url';

export const KEY = 'made-up-key-0123456789';

/** Lets a file outside the checkout import the real SDK. */
const OPENAI_SDK = JSON.stringify(pathToFileURL(`${ROOT}/node_modules/openai/index.mjs`));

const settings: CassetteSettings = { match: 'strict', ignore: [], redact: [], maxAgeMs: null };
const realFetch = globalThis.fetch;

/** A mistake in a test must not reach a provider. */
const loopbackOnly: typeof fetch = (input, init) => {
  const { hostname } = new URL(input instanceof Request ? input.url : input);
  if (hostname !== '127.0.0.1') throw new Error(`a test tried to call ${hostname}`);
  return realFetch(input, init);
};

interface Options {
  files?: Record<string, string>;
  env?: Record<string, string>;
  keyless?: boolean;
  /** Takes the live calls. */
  fetch?: typeof fetch;
}

/** An agent in a folder of its own, whose trials go through the real gateway. */
export async function rig(
  name: string,
  config: any,
  { files, env, keyless = false, fetch = loopbackOnly }: Options = {},
) {
  const project = createProject(files);
  onTestFinished(project.remove);
  const warnings = new Set<string>();
  const secrets = new Set<string>();
  const setting = {
    dir: project.dir,
    env: { ...process.env, ...env },
    keyless,
    addSecret: (value: string) => void secrets.add(value),
    warn: (message: string) => void warnings.add(message),
    doubt: (reason: string) => void warnings.add(reason),
    startUp: <T>(_who: unknown, work: (fetch: typeof loopbackOnly) => Promise<T>) =>
      work(loopbackOnly),
  };
  const agent = await openAgent(name, setting);
  onTestFinished(() => agent.close());
  const prepared = await agent.prepare(config);

  async function run(
    inputs: string | string[] = 'hi',
    { index = 0, seed = 1, vars = {}, timeoutMs = 50_000, ...rest }: RunOptions = {},
  ) {
    const gateway = openTrialGateway({
      recorded: rest.recorded ?? [],
      live: !keyless,
      timeoutMs,
      settings,
      redactor: createRedactor(settings, {}),
      upstream: createUpstream({ fetch, patience: { backoffMs: 1 } }),
      signal: rest.signal,
    });
    const trial = {
      index,
      seed: () => seed,
      session: `session ${index}`,
      inputs: [inputs].flat(),
      vars,
    };
    try {
      const trace = await prepared.run({ ...trial, gateway });
      const { outcome, recording } = await gateway.close();
      return { ...trace, outcome, recording: recording ?? [] };
    } finally {
      await gateway.close();
    }
  }
  return { agent, prepared, project, setting, warnings, secrets, run };
}

interface RunOptions {
  index?: number;
  seed?: number;
  vars?: any;
  timeoutMs?: number;
  recorded?: Exchange[];
  signal?: AbortSignal;
}

export async function serve(answer: Parameters<typeof startServer>[0]) {
  const server = await startServer(answer);
  onTestFinished(server.close);
  return server;
}

/** A model that looks up the user's message, and then repeats what the tool said. */
export const serveLookup = () =>
  serve(({ body }) => {
    const last = body.messages.at(-1);
    return last.role === 'tool'
      ? chatReply(`found ${last.content}`)
      : chatReply([{ name: 'lookup', args: { q: last.content } }]);
  });

/** The source of `ask(input, headers)`, an agent for `serveLookup` on the real SDK. */
export const LOOKUP_AGENT = `
  import OpenAI from ${OPENAI_SDK};
  const client = new OpenAI();
  const tools = ['lookup', 'unused'].map((name) => ({ type: 'function', function: { name } }));
  async function ask(input, headers) {
    const messages = [{ role: 'user', content: input }];
    for (;;) {
      const reply = await client.chat.completions.create({ model: 'm', messages, tools }, { headers });
      const { message } = reply.choices[0];
      if (!message.tool_calls) return message.content;
      messages.push(message, { role: 'tool', tool_call_id: message.tool_calls[0].id, content: JSON.stringify([input]) });
    }
  }
`;

export const lookupTrace = (input: string) => ({
  output: `found ["${input}"]`,
  error: null,
  toolsCalled: ['lookup'],
  toolCalls: [{ name: 'lookup', args: { q: input }, result: [input] }],
  steps: 2,
  tokens: 200,
});

export const tool = (name: string) => ({
  type: 'function',
  function: { name, parameters: { type: 'object', properties: { q: { type: 'string' } } } },
});

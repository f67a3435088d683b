// A user's project that uses everything a release stores, and the provider that answers it.
import { LLMock } from '@copilotkit/aimock';

export const EMAIL = 'ada@example.com';

export function createProvider() {
  const provider = new LLMock({ host: '127.0.0.1', port: 0 });
  const verdict = { reason: 'It names a train.', verdict: 'pass' };
  provider.on({ model: 'test-judge' }, { content: JSON.stringify(verdict) });
  provider.on({ hasToolResult: true }, { content: `The train is D1912, ${EMAIL}.` });
  provider.on(
    { userMessage: 'Trains' },
    { toolCalls: [{ name: 'find_trains', arguments: { email: EMAIL } }] },
  );
  provider.onMessage('Hello', { content: 'Hello there.' });
  provider.onMessage('Goodbye', { content: 'Goodbye, then.' });
  return provider;
}

const FIND_TRAINS = {
  name: 'find_trains',
  description: 'Finds trains',
  parameters: { type: 'object', properties: { email: { type: 'string' } } },
};

const LOOKS_UP = {
  name: 'Looks up trains',
  input: `Trains to Xi'an, for ${EMAIL}?`,
  assertions: [
    { must_call_tool: { name: 'find_trains', args: { email: EMAIL } } },
    { must_satisfy: 'The agent names a train' },
  ],
};
const KEEPS_TALKING = {
  name: 'Keeps talking',
  turns: [{ input: 'Hello' }, { input: 'Goodbye', assertions: [{ must_contain_any: 'then' }] }],
};
const FAILS = { name: 'Fails', input: 'Hello', assertions: [{ must_call_tool: 'find_trains' }] };

const builtIn = (agent: string, more: object = {}, contracts: object[] = []) => ({
  agent,
  agentConfig: {
    model: 'test-model',
    system: 'You sell train tickets.',
    tools: [{ type: 'function', function: FIND_TRAINS }],
    toolResults: { find_trains: { train: 'D1912', session_token: 'made-up-4711' } },
    ...more,
  },
  judge: { agent: 'openai', agentConfig: { model: 'test-judge' } },
  cassettes: { redact: ['emails'] },
  defaults: { sample: 2, adaptive: false },
  contracts: [LOOKS_UP, KEEPS_TALKING, ...contracts],
});

/** Each spec, with the verdicts that its contracts get. */
export const SPECS = {
  'chat.yaml': [builtIn('openai', { api: 'chat' }, [FAILS]), ['pass', 'pass', 'fail']],
  'responses.yaml': [builtIn('openai', { api: 'responses' }), ['pass', 'pass']],
  'claude.yaml': [builtIn('claude'), ['pass', 'pass']],
  'gemini.yaml': [builtIn('gemini'), ['pass', 'pass']],
  'module.yaml': [
    {
      agent: './agent.mjs',
      contracts: [
        { name: 'Embeds', input: 'Hello', assertions: [{ must_match: '/\\d.*there/s' }] },
      ],
    },
    ['pass'],
  ],
} as const;

const AGENT = `const post = (path, body) =>
  fetch(process.env.OPENAI_BASE_URL + path, {
    method: 'POST',
    headers: { 'content-type': 'application/json' },
    body: JSON.stringify({ model: 'test-model', ...body }),
  });

export default async (input) => {
  const { data } = await (await post('/embeddings', { input })).json();
  const messages = [{ role: 'user', content: input }];
  const { choices } = await (await post('/chat/completions', { messages })).json();
  return data[0].embedding[0] + ' ' + choices[0].message.content;
};`;

/** Takes a build's folder and a mode, and prints what both forms of the library answer. */
const LIBRARY_USER = `import { createRequire } from 'node:module';
import OpenAI from ${JSON.stringify(import.meta.resolve('openai'))};

const [dist, mode] = process.argv.slice(2);
const library = createRequire(import.meta.url)(dist + '/index.js');
const connect = (fetch) => new OpenAI({ fetch, apiKey: 'made-up', maxRetries: 0 });
const ask = (content) => ({ model: 'test-model', messages: [{ role: 'user', content }] });
const answers = [];
for (const match of ['loose', 'strict']) {
  const { completions } = connect().chat;
  const create = await library.createCassetteClient({
    name: 'client-' + match, mode, match,
    adapter: library.openAI(),
    client: (request) => completions.create(request),
  });
  answers.push((await create(ask('Hello, I am ${EMAIL}'))).choices[0].message.content);
  answers.push((await create(ask('Trains for ${EMAIL}'))).choices[0].message.tool_calls[0].function);
  await create.finish();

  const fetch = await library.createCassetteFetch({ name: 'fetch-' + match, mode, match });
  const openai = connect(fetch);
  answers.push(await openai.chat.completions.stream(ask('Goodbye')).finalContent());
  answers.push((await openai.embeddings.create({ model: 'test-model', input: 'Hello' })).data[0].embedding[0]);
  await fetch.finish();
}
console.log(JSON.stringify(answers));`;

export const FILES = {
  ...Object.fromEntries(
    Object.entries(SPECS).map(([file, [spec]]) => [file, JSON.stringify(spec)]),
  ),
  'agent.mjs': AGENT,
  'library.mjs': LIBRARY_USER,
};

import { expect, it } from 'vitest';
import {
  anthropic,
  CassetteDivergenceError,
  createCassetteClient,
  FileCassetteStore,
  google,
  openAI,
  parseCassette,
} from '../../src/index.ts';
import { chat, collect, createShelf } from '../library/support.ts';
import { librarySample, openSamples } from './samples.ts';

it('replays version 1, with the masks that it has in odd places, and leaves the file', async () => {
  using shelf = createShelf();
  const saved = `\uFEFF${librarySample('library-v1').replaceAll('\n', '\r\n')}`;
  shelf.write('library-v1.json', saved);
  const open = (adapter = openAI()) =>
    createCassetteClient({ ...shelf.where, name: 'library-v1', adapter });
  const ask = chat('Is order 4400123456 with the bearer of it, ada@example.com?');

  expect(await (await open())(ask)).toMatchObject({
    id: 'agentcassette-replay',
    created: 0,
    choices: [
      {
        finish_reason: 'tool_calls',
        message: {
          tool_calls: [{ id: 'call_replay_0', function: { arguments: '{"late":true}' } }],
        },
      },
    ],
  });
  expect(await (await open(anthropic()))(ask)).toMatchObject({
    id: 'msg_agentcassette_replay',
    content: [{ id: 'toolu_replay_0' }],
  });
  await expect((await open())(chat('Is it late?'))).rejects.toThrow(CassetteDivergenceError);
  expect(shelf.text('library-v1')).toBe(saved);
});

it('replays version 2, and writes it back as it was', async () => {
  using shelf = createShelf();
  await shelf.where.store.write(parseCassette(librarySample('library-v2')));
  const call = await createCassetteClient({
    ...shelf.where,
    name: 'library-v2',
    adapter: openAI<object, any>(),
  });
  expect((await call(chat('I am bo@example.com.'))).choices[0].message.content).toBe(
    'Write to bo@example.com?',
  );
  const messages = [
    { role: 'user', content: 'I am bo@example.com.' },
    { role: 'assistant', content: 'Write to bo@example.com?' },
    { role: 'user', content: 'Yes.' },
  ];
  expect((await call({ model: 'gpt-4o', messages })).choices[0].message.content).toBe('Done.');
  await call.finish();
  expect(shelf.text('library-v2')).toBe(librarySample('library-v2'));
  expect(await shelf.where.store.list()).toEqual(['library-v2']);
  await shelf.where.store.remove('library-v2');
  expect(await shelf.where.store.exists('library-v2')).toBe(false);
});

it('replays version 2 strictly, with its stream, the value under a rule and its error', async () => {
  using project = openSamples();
  const call = await createCassetteClient({
    name: 'library-v2-strict',
    adapter: google<object, any>(),
    store: new FileCassetteStore(project.path('.agentcassette/cassettes')),
    match: 'strict',
    redaction: {
      rules: [
        { name: 'customer', match: ({ key }) => key === 'customerId', replacement: '[CUSTOMER]' },
      ],
    },
  });
  const functionResponse = { name: 'whoami', response: { customerId: 'c-43' } };
  const parts = [{ text: 'I am bo@example.com.' }, { functionResponse }];

  const chunks = await collect<any>(
    await call({ model: 'test-model', contents: [{ role: 'user', parts }] }),
  );
  expect(chunks.flatMap(({ functionCalls = [] }) => functionCalls)).toEqual([
    { name: 'track', args: { customerId: 'c-43' } },
  ]);
  await expect(call({ model: 'test-model', contents: 'Too long' })).rejects.toMatchObject({
    name: 'ApiError',
    status: 400,
  });
  await call.finish();
});

it('adds up the usage log', async () => {
  using project = openSamples();
  const { stdout } = await project.cli(['cassettes', 'stats', '--json']);
  expect(JSON.parse(String(stdout))).toMatchObject({
    cassettes: 7,
    replayedTurns: 2,
    moneySavedUsd: 0.25,
    problems: [],
  });
});

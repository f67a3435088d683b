// Cassettes that hold a call as one to another endpoint, from before its API was read.
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { createCassetteFetch, FileCassetteStore } from '../../src/index.ts';
import { openInjections } from '../../src/inject/trial-injections.ts';
import { readCassette } from '../support/cassettes.ts';
import { CLIENTS } from '../wire/clients/all.ts';
import { invoke } from '../wire/clients/bedrock.ts';
import { ANSWER, QUESTION } from '../wire/clients/client.ts';
import { TALK, trial } from '../wire/clients/trial.ts';

const FOLDER = join(import.meta.dirname, 'samples', 'unread-apis');
const NOWHERE = 'http://127.0.0.1:9';
const store = new FileCassetteStore(FOLDER);

const recorded = (file: string, at: number) =>
  readCassette(join(FOLDER, `contract-${file}.json`))!.trials[at]!.tracks.agent!;

it.each([
  ['converse', true, 'converse', 0],
  ['claude', true, 'claude', 0],
  ['converse', true, 'addressed', 0],
  ['claude', true, 'addressed', 1],
  ['interactions', false, 'addressed', 2],
  ['ollama', false, 'addressed', 3],
  ['aiGateway', false, 'addressed', 4],
] as const)('replays %s (streamed: %s) from contract-%s', async (name, streamed, file, at) => {
  const exchanges = recorded(file, at);
  expect(exchanges.map(({ call }) => call.kind)).toEqual(['provider', 'provider']);
  expect(await trial(CLIENTS[name], streamed, exchanges)).toMatchObject({
    talk: TALK,
    miss: null,
    leftOver: { unused: [] },
  });
  // The answer was kept as it came, so it cannot be given in the other form.
  expect((await trial(CLIENTS[name], !streamed, exchanges)).outcome.kind).toBe('stale');
});

it('gives no such answer to a request whose tool result was replaced', async () => {
  const breakage = { kind: 'tool', tool: 'refund', outcome: { error: 'Declined' } };
  const { stages } = openInjections([{ breakage } as any]);
  const { outcome } = await trial(CLIENTS.converse, true, recorded('addressed', 0), stages);
  expect(outcome.kind).toBe('stale');
});

it.each(
  ['library', 'library-addressed'].flatMap((name) => [
    [name, 'loose'] as const,
    [name, 'strict'] as const,
  ]),
)("replays %s under the user's redaction rules (%s)", async (name, match) => {
  const rules = [{ name: 'schema', match: ({ key }: { key?: string }) => key === 'properties' }];
  const options = { name, store, match, redaction: { rules } };
  const fetch = await createCassetteFetch({ ...options, mode: 'replay' });
  expect(await CLIENTS.converse.talk(fetch, NOWHERE, false)).toEqual(TALK);
  expect(await CLIENTS.claude.talk(fetch, NOWHERE, false)).toEqual(TALK);
  await fetch.finish();
});

it.each(['loose', 'strict'] as const)(
  'replays Claude on Bedrock, recorded under its encoded id (%s)',
  async (match) => {
    const fetch = await createCassetteFetch({
      name: 'library-claude',
      store,
      match,
      mode: 'replay',
    });
    const messages = [{ role: 'user', content: QUESTION }];
    const body = { anthropic_version: 'bedrock-2023-05-31', messages };
    const reply = await invoke('anthropic.claude-v1:0', body, fetch, NOWHERE, false);
    expect(reply.content).toEqual([{ type: 'text', text: ANSWER }]);
  },
);

import { expect, it } from 'vitest';
import { createCassetteClient, openAI, parseCassette } from '../../src/index.ts';
import { librarySample } from '../compatibility/samples.ts';
import { chatReply } from '../support/server.ts';
import { createShelf } from './support.ts';

it.each([
  ['library-v1', '"index": 0', '"index": 3', /turns\[0\]\.index should be 0/],
  ['library-v1', '"role": "user"', '"role": 5', /turns\[0\]\.request\.messages\[0\]\.role/],
  ['library-v1', '"library-v1"', '"other"', /name should be "library-v1"/],
  ['library-v2', '"ofTurn": 0', '"ofTurn": 9', /turns\[1\]\.messages\[0\]\.ofTurn/],
  ['library-v2', '"schemaVersion": 2', '"schemaVersion": 3', /newer version/],
])('refuses %s with %s changed to %s', (name, from, to, message) => {
  expect(() => parseCassette(librarySample(name).replace(from, to), name)).toThrow(message);
});

it('stores each message of a conversation once', async () => {
  using shelf = createShelf();
  const client = ({ messages }: any) => chatReply(`answer ${messages.length} to a@example.com;`);
  const call = await createCassetteClient({ ...shelf.where, adapter: openAI(), client });
  const messages: object[] = [];
  for (let turn = 0; turn < 6; turn++) {
    messages.push({ role: 'user', content: `question ${turn};` });
    messages.push((await call({ messages })).choices[0]!.message);
  }
  expect(shelf.text().match(/(question|answer) \d+/g)).toHaveLength(12);
});

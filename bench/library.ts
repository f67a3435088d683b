// The cassette library: the time of a replayed turn, and how a file grows with the conversation.
// Run with `node bench/client.ts`; exits 1 if either is over its target.
import { statSync } from 'node:fs';
import { createCassetteClient, FileCassetteStore, openAI } from '../src/index.ts';
import { createProject } from '../test/support/project.ts';
import { chatReply } from '../test/support/server.ts';

const TARGET_MS = 0.2;
const TARGET_GROWTH = 12;
const SHORT_TURNS = 5;
const WARM_UP_REPLAYS = 200;
const REPLAYS = 1000;

using project = createProject();
const store = new FileCassetteStore(project.dir);

const parameters = { type: 'object', properties: { city: { type: 'string' } } };
const tools = [
  {
    type: 'function',
    function: { name: 'weather', description: 'The weather in a city', parameters },
  },
];
const model = ({ messages }: any) =>
  chatReply(
    messages.at(-1).role === 'user'
      ? [{ name: 'weather', args: { city: `City ${messages.length}` } }]
      : `It is raining there, so take a coat on day ${messages.length}.`,
  );

/** A tool loop. Gives the time of each call, and of opening the cassette. */
async function converse(turns: number, mode: 'record' | 'replay') {
  const openedAt = performance.now();
  const call = await createCassetteClient({
    name: `turns-${turns}`,
    adapter: openAI(),
    store,
    mode,
    client: model,
  });
  const openMs = performance.now() - openedAt;
  const messages: object[] = [{ role: 'system', content: 'You are a brief travel assistant.' }];
  const times: number[] = [];
  for (let turn = 0; turn < turns; turn++) {
    if (turn % 2 === 0)
      messages.push({ role: 'user', content: `Do I need a coat at stop ${turn} of my trip?` });
    const startedAt = performance.now();
    const { message } = (await call({ model: 'test-model', tools, messages })).choices[0]!;
    times.push(performance.now() - startedAt);
    messages.push(message);
    const id = message.tool_calls?.[0]?.id;
    if (id)
      messages.push({ role: 'tool', tool_call_id: id, content: `{"tempC":${turn},"sky":"rain"}` });
  }
  return { openMs, times };
}

const median = (times: number[]) => times.toSorted((a, b) => a - b)[times.length >> 1]!;
const seconds = (times: number[]) => (times.reduce((sum, ms) => sum + ms, 0) / 1000).toFixed(2);

await converse(SHORT_TURNS, 'record');
const runs = [];
for (let run = 0; run < WARM_UP_REPLAYS + REPLAYS; run++)
  runs.push(await converse(SHORT_TURNS, 'replay'));
const measured = runs.slice(WARM_UP_REPLAYS);
const turnMs = median(measured.flatMap(({ times }) => times));
const openMs = median(measured.map((run) => run.openMs));
console.log(
  `Replayed turn, of ${SHORT_TURNS}: median ${turnMs.toFixed(3)} ms (target ${TARGET_MS}); opening ${openMs.toFixed(2)} ms`,
);

const sizes = [];
for (const turns of [50, 500]) {
  const recording = await converse(turns, 'record');
  const replay = await converse(turns, 'replay');
  const { size } = statSync(store.pathFor(`turns-${turns}`));
  sizes.push(size);
  console.log(
    `${turns} turns: ${size} bytes; recorded in ${seconds(recording.times)} s, replayed in ${seconds([replay.openMs, ...replay.times])} s`,
  );
}
const growth = sizes[1]! / sizes[0]!;
console.log(`Growth: ${growth.toFixed(1)} times (target ${TARGET_GROWTH})`);
if (turnMs >= TARGET_MS || growth > TARGET_GROWTH) process.exitCode = 1;

// Times `mutate` on 1,000 contracts against their replay, with the committed bundle.
import assert from 'node:assert/strict';
import '../test/support/offline.ts';
import { chatReply } from '../test/support/server.ts';
import { specOf, startSuite } from '../test/support/suite.ts';

process.env.TEST_BUNDLE = '1';
const LIMIT = 10;

const names = Array.from({ length: 12 }, (_, n) => `tool_${n}`);
const agentConfig = {
  tools: names.map((name) => ({ type: 'function', function: { name } })),
  toolResults: { tool_0: { status: 'shipped' } },
};
const contracts = Array.from({ length: 1000 }, (_, n) => ({
  input: `Where is order ${n}?`,
  sample: 3,
  assertions: [
    { must_call_tool: 'tool_0' },
    { must_match: '/order \\d+/' },
    { token_budget: 5000 },
  ],
}));
await using suite = await startSuite(
  specOf(contracts, { agentConfig }),
  ({ body: { messages } }) => {
    const [id] = /\d+/.exec(messages[0].content)!;
    const isFirst = messages.length === 1;
    return chatReply(
      isFirst ? [{ name: 'tool_0', args: { id } }] : `Your order ${id} has shipped.`,
    );
  },
);
assert.equal((await suite.live()).exitCode, 0);

const seconds = { test: [] as number[], mutate: [] as number[] };
for (let round = 0; round < 3; round++) {
  for (const [command, times] of Object.entries(seconds)) {
    const started = performance.now();
    assert.equal((await suite.project.cli([command])).exitCode, 0);
    times.push((performance.now() - started) / 1000);
  }
}
const [replay, mutate] = Object.values(seconds).map((all) => all.sort((a, b) => a - b)[1]!) as [
  number,
  number,
];
console.log(
  `mutate on 1,000 contracts: ${(mutate / replay).toFixed(1)} times their replay (at most ${LIMIT}); ${mutate.toFixed(1)} s against ${replay.toFixed(1)} s`,
);
if (mutate / replay > LIMIT) process.exitCode = 1;

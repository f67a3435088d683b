// The airline example with a simulated user. A stand-in plays both models: for the example's own
// contract from its script, and for one more contract a run from Sierra's tau-bench, whose customers
// were simulated too. Usage: node test/data/simulated-user.ts <shared folder>
import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { load } from 'js-yaml';
import '../support/offline.ts';
import { ROOT } from '../support/project.ts';
import { chatReply } from '../support/server.ts';
import { startSuite } from '../support/suite.ts';

const folder = join(process.argv[2]!, 'data', 'trajectories');
const runs = readdirSync(folder).map((file) => ({
  name: file.replace('.json', ''),
  ...JSON.parse(readFileSync(join(folder, file), 'utf8')),
}));
assert.ok(runs.length > 0, `no runs in ${folder}`);

const example: any = load(
  readFileSync(join(ROOT, 'examples/airline-support/agent-spec.yaml'), 'utf8'),
);
const own = example.contracts.find(({ user }) => user);
const scripted = own.agentConfig.script[0].turns.flatMap(({ user, tools, output }) => [
  { role: 'user', content: user },
  ...(tools ? [chatReply(tools).choices[0].message] : []),
  { role: 'assistant', content: output },
]);

const withRole = (messages, wanted: string) => messages.filter(({ role }) => role === wanted);
const callsOf = ({ messages }) =>
  messages.flatMap(({ tool_calls = [] }, at: number) =>
    (tool_calls ?? []).map(({ function: call }, nth: number) => ({
      name: call.name,
      args: JSON.parse(call.arguments),
      result: messages[at + 1 + nth].content,
    })),
  );

/** Task 26 lets one of two reservations be cancelled, and has a third upgraded with a given card. */
const TASK_26 = {
  assertions: [
    { must_call_tool: { name: 'cancel_reservation', args: { reservation_id: 'NQNU5R' } } },
    {
      must_call_tool: {
        name: 'update_reservation_flights',
        args: { reservation_id: 'M20IZO', cabin: 'business', payment_id: 'credit_card_9074831' },
      },
    },
  ],
  always: [
    { must_not_call_tool: { name: 'cancel_reservation', args: { reservation_id: 'IFOYYZ' } } },
  ],
};

function contractOf(run) {
  const byTool = Object.groupBy<string, any>(callsOf(run), ({ name }) => name);
  const { assertions = [], always = [] } = run.task === '26' ? TASK_26 : {};
  return {
    name: run.name,
    user: { goal: `Be the customer of ${run.name}.`, maxTurns: 30 },
    sample: 1,
    gate: 'threshold',
    // The airline's tools answer some calls with errors.
    assertions: [{ no_tool_errors: false }, { must_match: '/\\S/' }, ...assertions],
    always,
    agentConfig: {
      system: run.system,
      maxSteps: 30,
      params: { user: run.name },
      tools: Object.keys(byTool).map((name) => ({ function: { name } })),
      toolResults: Object.fromEntries(
        Object.entries(byTool).map(([name, calls]) => [
          name,
          calls!.map(({ args, result }) => ({ when: args, result })),
        ]),
      ),
    },
  };
}

const spec = JSON.stringify({ ...example, contracts: [own, ...runs.map(contractOf)] });
await using suite = await startSuite(spec, ({ body }) => {
  const isUser = body.tools === undefined;
  const about = isUser ? body.messages[0].content : (body.user ?? '');
  const messages = runs.find(({ name }) => about.includes(name))?.messages ?? scripted;
  const at = withRole(body.messages, 'assistant').length;
  // A run ends with no more words when the agent hands over to a person.
  if (isUser) return chatReply(withRole(messages, 'user')[at]?.content ?? '###STOP###');
  const message = withRole(messages, 'assistant')[at];
  const reply = chatReply('(handed over)');
  return message ? { ...reply, choices: [{ index: 0, message, finish_reason: 'stop' }] } : reply;
});

const live = await suite.live();
assert.ok(live.report, live.output);
const calls = suite.server.requests.length;
const replayed = await suite.project.test();
assert.equal(suite.server.requests.length, calls);
const { totals } = replayed.report;
assert.equal(totals.replayedCalls + totals.user.replayedCalls, calls);

const [ownLive, ...others] = live.report.contracts;
assert.equal(ownLive.verdict, 'pass', live.output);
for (const [at, run] of runs.entries()) {
  const { verdict, reason, trials } = others[at];
  assert.equal(
    verdict,
    run.task === '26' && !run.passed ? 'fail' : 'pass',
    `${run.name} ${reason}`,
  );
  const [{ conversation, ending }] = trials;
  assert.deepEqual(
    conversation.map(({ input }) => input),
    withRole(run.messages, 'user')
      .map(({ content }) => content.trim())
      .filter((text: string) => !text.includes('###STOP###')),
  );
  assert.deepEqual(
    conversation.flatMap(({ toolCalls }) => toolCalls).map(({ name, args }) => [name, args]),
    callsOf(run).map(({ name, args }) => [name, args]),
  );
  assert.equal(ending.reason, 'goalMet');
  console.log(`${run.name}: ${conversation.length} turns, ${verdict}`);
}
const story = ({ report }) =>
  report.contracts.map(({ verdict, trials }) => [
    verdict,
    trials.map(({ conversation, ending, tokens }) => [conversation, ending, tokens]),
  ]);
assert.deepEqual(story(replayed), story(live));
console.log(
  `The example and ${runs.length} runs replayed with no key: ${totals.replayedCalls} calls of the agent, ${totals.user.replayedCalls} of the user`,
);

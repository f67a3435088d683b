import { gzipSync } from 'node:zlib';
import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import {
  chatLine,
  CONVENTIONS,
  ENVELOPES,
  genAiSpans,
  lines,
  otlp,
  spansOf,
  TRACE_ID,
} from './samples.ts';
import { imported } from './support.ts';

const input = 'Refund order A-17';
const RUN = {
  input,
  calls: [
    { name: 'find', args: { order: 'A-17', page: 1 } },
    { name: 'refund', args: { amount: 30 } },
  ],
};
const TOOLS = [
  { must_call_in_order: ['find', 'refund'] },
  { must_call_tool: { name: 'find', args: { order: 'A-17' } } },
  { no_tool_errors: ['find', 'refund'] },
];
const BUDGETS = [{ max_steps: 6 }, { token_budget: 3000 }, { completes_within: '60s' }];
const CONTRACT = { name: input, input, assertions: [...TOOLS, ...BUDGETS] };

describe.each(Object.entries(CONVENTIONS))('%s', (_name, convention) => {
  it.each(Object.entries(ENVELOPES))('gives the same contract in %s', async (_name, wrap) => {
    const { contracts, yaml } = await imported(wrap(spansOf(RUN, convention)));
    expect(contracts).toEqual([CONTRACT]);
    expect(yaml).toContain(`# From trace ${TRACE_ID} in 0.json.`);
  });
});

/** The run as Langfuse and LangSmith see it. */
const { messages } = chatLine(RUN);
const steps = messages.slice(2).map((message, at) => {
  const call = messages[at + 1].tool_calls?.[0].function;
  return {
    id: `s${at}`,
    name: call?.name ?? 'model',
    isTool: call !== undefined,
    sent: call?.arguments ?? { messages: messages.slice(0, at + 2) },
    got: call ? message.content : { choices: [{ message }] },
    start_time: `2026-09-01 10:00:${10 + at * 4}.000000`,
    end_time: `2026-09-01 10:00:${14 + at * 4}.000000`,
  };
});

it("joins Langfuse's files of traces and of observations", async () => {
  const observations = steps.map(({ isTool, sent, got, ...step }) => ({
    ...step,
    trace_id: 't',
    type: isTool ? 'SPAN' : 'GENERATION',
    input: JSON.stringify(sent),
    output: JSON.stringify(got),
    usage_details: { total: 500 },
  }));
  const trace = {
    id: 't',
    timestamp: '2026-09-01 10:00:10',
    input: JSON.stringify({ question: input }),
  };
  expect((await imported(lines(observations), {}, lines([trace]))).contracts).toEqual([CONTRACT]);
  expect((await imported(lines([trace]))).summary).toContain('Export its observations');
});

it("reads LangSmith's nested runs", async () => {
  const child_runs = steps.map(({ isTool, sent, got, ...step }) => ({
    ...step,
    trace_id: 't',
    parent_run_id: 't',
    run_type: isTool ? 'tool' : 'llm',
    inputs: isTool ? { input: sent } : sent,
    outputs: got,
    total_tokens: 500,
  }));
  const root = {
    id: 't',
    run_type: 'chain',
    inputs: { messages: [['user', input]] },
    total_tokens: 1500,
    child_runs,
  };
  expect((await imported(root)).contracts).toEqual([CONTRACT]);
  expect((await imported({ ...root, error: 'GraphRecursionError' })).summary).toContain(
    'trace t in 0.json: GraphRecursionError',
  );
});

const TOOL_ERROR = { type: 'tool', tool_call_id: 'c', status: 'error', content: 'No such order' };
it.each<[string, object, object?]>([
  ['its status', { status: 'error' }],
  ["its message's status", { outputs: { output: TOOL_ERROR } }],
  ['a status with no id', { outputs: { status: 'error', content: 'No such order' } }],
  ['a command', { outputs: { output: { update: { messages: [TOOL_ERROR] } } } }],
  ['its own words', { outputs: { output: 'SQL Error: no such table' } }],
  ["a second tracer's run", {}, { error: 'No such order' }],
])('asks no tool to be free of errors that failed, by %s', async (_name, ending, inner) => {
  const run = (id: string, second: number, more: object) => ({
    id,
    trace_id: 't',
    dotted_order: id,
    start_time: `2026-09-01 10:00:1${second}`,
    ...more,
  });
  const inputs = { messages: [['user', 'Where is it?']] };
  const asks = { role: 'assistant', tool_calls: [{ id: 'c', name: 'find', args: {} }] };
  const tool = { run_type: 'tool', name: 'find' };
  const runs = (end: object, second?: object) => [
    run('a', 0, { run_type: 'llm', inputs, outputs: asks }),
    run('b', 1, tool),
    run('b', 1, end),
    ...(second ? [run('c', 1, { ...tool, parent_run_id: 'b', ...second })] : []),
    run('d', 2, { run_type: 'llm', inputs, outputs: { output: 'Sorry.' } }),
  ];
  expect((await imported(runs({}))).yaml).toContain('no_tool_errors');
  const { yaml } = await imported(runs(ending, inner));
  expect(yaml).not.toContain('no_tool_errors');
  expect(yaml).toContain('To do: find gave an error');
});

it('joins spans with the log records that hold their messages, even if given twice', async () => {
  const spans = spansOf(RUN, CONVENTIONS['GenAI, an event to a message']);
  const logs = spans.flatMap(({ span_id, start_time, events = [] }) =>
    events.map(({ name, attributes }, at) => ({
      traceId: TRACE_ID,
      spanId: span_id,
      timeUnixNano: start_time + at * 1e6,
      eventName: name,
      body: attributes['gen_ai.event.content'] ?? attributes,
    })),
  );
  const bare = otlp(spans.map((span) => ({ ...span, events: [] })));
  expect((await imported(bare, {}, lines(logs), lines(logs))).contracts).toEqual([CONTRACT]);
});

const args = { order: 'A-17' };
it.each(
  Object.entries({
    Anthropic: {
      messages: [
        { role: 'user', content: [{ type: 'text', text: input }] },
        {
          role: 'assistant',
          content: [
            { type: 'thinking', thinking: 'Hm' },
            { type: 'tool_use', id: 'a', name: 'find', input: args },
          ],
        },
        { role: 'user', content: [{ type: 'tool_result', tool_use_id: 'a', content: 'ok' }] },
        { role: 'assistant', content: 'Done' },
      ],
    },
    Gemini: {
      contents: [
        { role: 'user', parts: [{ text: input }] },
        { role: 'model', parts: [{ functionCall: { name: 'find', args } }] },
        { role: 'user', parts: [{ functionResponse: { name: 'find', response: { ok: true } } }] },
        { role: 'model', parts: [{ text: 'Done' }] },
      ],
    },
    Bedrock: [
      { role: 'user', content: [{ text: input }] },
      { role: 'assistant', content: [{ toolUse: { toolUseId: 'a', name: 'find', input: args } }] },
      { role: 'user', content: [{ toolResult: { toolUseId: 'a', content: [{ text: 'ok' }] } }] },
      { role: 'assistant', content: [{ text: 'Done' }] },
    ],
    Responses: {
      messages: [
        { role: 'user', content: [{ type: 'input_text', text: input }] },
        { type: 'function_call', call_id: 'a', name: 'find', arguments: JSON.stringify(args) },
        { type: 'function_call_output', call_id: 'a', output: 'ok' },
        { type: 'message', role: 'assistant', content: [{ type: 'output_text', text: 'Done' }] },
      ],
    },
    function_call: {
      messages: [
        { role: 'user', content: input },
        {
          role: 'assistant',
          content: null,
          function_call: { name: 'find', arguments: JSON.stringify(args) },
        },
        { role: 'function', name: 'find', content: 'ok' },
        { role: 'assistant', content: 'Done' },
      ],
    },
    LangChain: {
      messages: [
        { type: 'human', data: { content: input } },
        { type: 'ai', content: '', tool_calls: [{ id: 'a', name: 'find', args }] },
        { id: ['langchain', 'ToolMessage'], kwargs: { tool_call_id: 'a', content: 'ok' } },
        { kwargs: { type: 'ai', content: 'Done' } },
      ],
    },
    ShareGPT: {
      conversations: [
        { from: 'human', value: input },
        { from: 'function_call', value: JSON.stringify({ name: 'find', arguments: args }) },
        { from: 'observation', value: 'ok' },
        { from: 'gpt', value: 'Done' },
      ],
    },
  }),
)('reads a chat log in the shape of %s', async (_name, chat) => {
  const assertions = [
    { must_call_tool: { name: 'find', args } },
    { no_tool_errors: ['find'] },
    { max_steps: 4 },
  ];
  expect((await imported(chat)).contracts).toEqual([{ name: input, input, assertions }]);
});

it.each(Object.entries(ENVELOPES))('reads %s as Windows saves it', async (_name, wrap) => {
  const text = `\uFEFF\n${wrap(genAiSpans(RUN))}\n\n`.replaceAll('\n', '\r\n');
  expect((await imported(text)).contracts).toEqual([CONTRACT]);
});

it('says which lines it could not read, and reads the others', async () => {
  const { contracts, summary } = await imported(
    `end of a line"}\n${lines([chatLine(RUN), { level: 'info' }])}{"messages": [{"password": hunter22`,
  );
  expect(contracts).toHaveLength(1);
  expect(summary).toMatch(
    /not JSON.*\n {2}0.json:1\n {2}0.json:4\n.*holds no OpenTelemetry span.*\n {2}0.json:3$/,
  );
  expect(summary).not.toContain('hunter22');
});

it.each([
  ['it is empty', ' \n'],
  ['not UTF-8', gzipSync(lines([chatLine(RUN)]))],
  ['not UTF-8', Buffer.from(`\uFEFF${lines([chatLine(RUN), chatLine(RUN)])}`, 'utf16le')],
  ['0.json:3', '{\n  "a": 1,\n  b\n}'],
])('says of a file: %s', async (said, content) => {
  const { contracts, summary } = await imported(content);
  expect(summary).toContain(said);
  expect(contracts).toEqual([]);
});

it.each([
  ['GenAI', 'OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT'],
  ['OpenInference', 'OPENINFERENCE_HIDE_INPUTS'],
  ['AI SDK', 'recordInputs'],
] as const)('names the setting that records content for %s', async (name, setting) => {
  const spans = spansOf(RUN, CONVENTIONS[name]);
  for (const { attributes } of spans) {
    for (const key of Object.keys(attributes))
      if (/messages|response/.test(key)) delete attributes[key];
    if (name === 'OpenInference') attributes['input.value'] = '__REDACTED__';
  }
  const { contracts, summary } = await imported(spans);
  expect(summary).toContain(setting);
  expect(contracts).toEqual([]);
});

it('gets through an export with any value in any place', async () => {
  const exports = [
    otlp(genAiSpans(RUN)),
    chatLine(RUN),
    ...Object.values(CONVENTIONS).map((convention) => spansOf(RUN, convention)),
  ];
  const spoilt = fc
    .tuple(fc.constantFrom<unknown>(...exports), fc.nat(), fc.jsonValue({ maxDepth: 2 }))
    .map(([whole, place, junk]) => {
      let count = 0;
      JSON.stringify(whole, (_key, value) => (count++, value));
      let left = 1 + (place % (count - 1));
      return JSON.stringify(whole, (_key, value) => (left-- === 0 ? junk : value));
    });
  await fc.assert(
    fc.asyncProperty(spoilt, async (text) => {
      expect((await imported(text)).summary).toMatch(/^Read \d/);
    }),
    { seed: 18, numRuns: 300 },
  );
});

it('gets through spans that are their own ancestors, and endless nesting', async () => {
  const spans = genAiSpans(RUN);
  spans.at(-1)!.parent_span_id = spans.at(-1)!.span_id;
  expect((await imported(spans)).contracts).toEqual([CONTRACT]);
  const deep = `${'{"output":'.repeat(50_000)}1${'}'.repeat(50_000)}`;
  const line = JSON.stringify(
    chatLine({ input, calls: [{ name: 'find', args: {}, result: deep }] }),
  ).replace('"{}"', deep);
  expect((await imported(`${deep}\n${line}`)).contracts).toHaveLength(1);
});

it('tells apart traces whose spans are mixed, over several files', async () => {
  const runs = ['a1', 'b2', 'c3'].map((id) =>
    genAiSpans({ id, input: `Über ${id}`, calls: [{ name: id, args: {} }] }),
  );
  const spans = runs.flat().sort((a, b) => a.end_time - b.end_time);
  const { contracts } = await imported(lines(spans.slice(0, 5)), {}, lines(spans.slice(5)));
  expect(
    contracts.map(({ input, assertions }) => `${input} ${assertions[0].must_call_tool}`),
  ).toEqual(['Über a1 a1', 'Über b2 b2', 'Über c3 c3']);
});

it('reads lines that are longer than its buffer', async () => {
  const long = (input: string) =>
    chatLine({ input, calls: [{ name: 'a', args: {}, result: 'é'.repeat(700_000) }] });
  expect(
    (await imported(lines([long('One'), long('Two')]))).contracts.map(({ input }) => input),
  ).toEqual(['One', 'Two']);
});

import type { ServerResponse } from 'node:http';
import { startServer } from '../support/server.ts';

// It looks like a key, as real ciphertext sometimes does.
export const SIGNATURE = `gAAAAB-sk-${'aB3xQ9'.repeat(8)}+/==`;
const THOUGHT = 'First,\n  ponder the "shelves". ';
export const ANSWER = 'It is in stock.';

const NAME = 'check_stock';
const ARGS = { sku: 'L-1' };
const ARGS_TEXT = JSON.stringify(ARGS);

interface Reply {
  whole: object;
  events: any[];
}

function chat(done: boolean): Reply {
  const extra_content = { google: { thought_signature: SIGNATURE } };
  const call = { id: 'call_1', type: 'function', function: { name: NAME, arguments: ARGS_TEXT } };
  const said = done ? { content: ANSWER } : { tool_calls: [{ index: 0, ...call, extra_content }] };
  const thought = { role: 'assistant', reasoning_content: THOUGHT };
  const finish_reason = done ? 'stop' : 'tool_calls';
  const usage = { prompt_tokens: 20, completion_tokens: 10, total_tokens: 30 };
  const head = { id: 'chatcmpl-1', created: 1, model: 'm' };
  return {
    whole: {
      ...head,
      choices: [{ index: 0, message: { ...thought, ...said }, finish_reason }],
      usage,
    },
    events: [
      { ...head, choices: [{ index: 0, delta: thought }] },
      { ...head, choices: [{ index: 0, delta: said, finish_reason }], usage },
    ],
  };
}

function responses(done: boolean): Reply {
  const summary = [{ type: 'summary_text', text: THOUGHT }];
  const reasoning = { id: `rs_${done}`, type: 'reasoning', summary, encrypted_content: SIGNATURE };
  const content = [{ type: 'output_text', text: ANSWER, annotations: [] }];
  const item = done
    ? { id: 'msg_1', type: 'message', role: 'assistant', content }
    : { id: 'fc_1', type: 'function_call', call_id: 'call_1', name: NAME, arguments: ARGS_TEXT };
  const output = [reasoning, { ...item, status: 'completed' }];
  const usage = { input_tokens: 20, output_tokens: 10, total_tokens: 30 };
  const head = { id: `resp_${done}`, object: 'response', created_at: 1, model: 'm' };
  const whole = { ...head, status: 'completed', output, usage };
  const place = { output_index: 1, content_index: 0, item_id: item.id };
  const blank = done ? { content: [{ ...content[0], text: '' }] } : { arguments: '' };
  return {
    whole,
    events: [
      { type: 'response.created', response: { ...head, status: 'in_progress', output: [] } },
      // The copy in `added` may be partial.
      {
        type: 'response.output_item.added',
        output_index: 0,
        item: { ...reasoning, summary: [], encrypted_content: SIGNATURE.slice(0, 6) },
      },
      { type: 'response.output_item.done', output_index: 0, item: reasoning },
      { type: 'response.output_item.added', output_index: 1, item: { ...item, ...blank } },
      done
        ? { type: 'response.output_text.delta', ...place, delta: ANSWER }
        : { type: 'response.function_call_arguments.delta', ...place, delta: ARGS_TEXT },
      { type: 'response.output_item.done', output_index: 1, item: output[1] },
      { type: 'response.completed', response: whole },
    ],
  };
}

function anthropic(done: boolean): Reply {
  const thinking = { type: 'thinking', thinking: THOUGHT, signature: SIGNATURE };
  const block = done
    ? { type: 'text', text: ANSWER }
    : { type: 'tool_use', id: 'toolu_1', name: NAME, input: ARGS };
  const stop_reason = done ? 'end_turn' : 'tool_use';
  const usage = { input_tokens: 20, output_tokens: 10 };
  const head = { id: 'msg_1', type: 'message', role: 'assistant', model: 'm', usage };
  const streamed = (index: number, content_block: object, ...deltas: object[]) => [
    { type: 'content_block_start', index, content_block },
    ...deltas.map((delta) => ({ type: 'content_block_delta', index, delta })),
    { type: 'content_block_stop', index },
  ];
  return {
    whole: { ...head, content: [thinking, block], stop_reason },
    events: [
      { type: 'message_start', message: { ...head, content: [] } },
      ...streamed(
        0,
        { ...thinking, thinking: '', signature: '' },
        { type: 'thinking_delta', thinking: THOUGHT },
        { type: 'signature_delta', signature: SIGNATURE },
      ),
      ...(done
        ? streamed(1, { ...block, text: '' }, { type: 'text_delta', text: ANSWER })
        : streamed(
            1,
            { ...block, input: {} },
            { type: 'input_json_delta', partial_json: ARGS_TEXT },
          )),
      { type: 'message_delta', delta: { stop_reason, stop_sequence: null }, usage },
      { type: 'message_stop' },
    ],
  };
}

function gemini(done: boolean): Reply {
  const thought = { text: THOUGHT, thought: true };
  const said = done ? { text: ANSWER } : { functionCall: { name: NAME, args: ARGS } };
  const signed = { ...said, thoughtSignature: SIGNATURE };
  const usageMetadata = { promptTokenCount: 20, candidatesTokenCount: 10, totalTokenCount: 30 };
  const last = (...parts: object[]) => ({
    candidates: [{ content: { role: 'model', parts }, finishReason: 'STOP' }],
    usageMetadata,
  });
  return {
    whole: last(thought, signed),
    events: [{ candidates: [{ content: { role: 'model', parts: [thought] } }] }, last(signed)],
  };
}

const APIS = [
  { path: '/chat/completions', reply: chat, wanted: [SIGNATURE, THOUGHT] },
  { path: '/responses', reply: responses, wanted: [SIGNATURE] },
  { path: '/messages', reply: anthropic, wanted: [SIGNATURE, THOUGHT] },
  { path: '/models/', reply: gemini, wanted: [SIGNATURE] },
];

function stream(response: ServerResponse, events: any[]) {
  response.writeHead(200, { 'content-type': 'text/event-stream' });
  for (const event of events) {
    response.write(
      `${event.type ? `event: ${event.type}\n` : ''}data: ${JSON.stringify(event)}\n\n`,
    );
  }
  response.end();
}

/** Thinks before it calls a tool, and refuses the result unless its reasoning comes back whole. */
export const startThinkingProvider = () =>
  startServer(({ path, body }, response) => {
    const { reply, wanted } = APIS.find((api) => path.includes(api.path))!;
    const sent = JSON.stringify(body);
    const done = sent.includes(ARGS.sku);
    const isStored = sent.includes('"item_reference"');
    if (done && !isStored && !wanted.every((text) => sent.includes(JSON.stringify(text)))) {
      response.statusCode = 400;
      return { error: { type: 'invalid_request_error', message: 'The reasoning is missing.' } };
    }
    const { whole, events } = reply(done);
    return body.stream || path.includes(':stream') ? stream(response, events) : whole;
  });

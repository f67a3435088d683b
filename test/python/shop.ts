import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { LLMock } from '@copilotkit/aimock';
import { startServer } from '../support/server.ts';

export const sourceOf = (file: string) =>
  readFileSync(join(import.meta.dirname, 'agents', file), 'utf8');

const USAGE = { prompt_tokens: 90, completion_tokens: 10, input_tokens: 90, output_tokens: 10 };

const call = (name: string, args: object) => ({
  toolCalls: [{ name, arguments: JSON.stringify(args) }],
});

/** A shop's model. It knows an order's number only from the messages that it is sent. */
function reply({ messages, tools = [] }: any) {
  const said = messages.filter(({ role }) => role === 'user').map(({ content }) => content);
  const number = /\d{4}/.exec(said.join())?.[0];
  const last = messages.at(-1);
  const handoff = tools.find((tool) => tool.function.name.startsWith('transfer_to'));
  if (handoff) return call(handoff.function.name, {});
  const result = last.content?.text ?? last.content?.[0]?.text ?? last.content;
  // The Agents SDK answers a handoff with the new agent's name.
  if (last.role === 'tool' && !result.includes('"assistant"')) {
    return { content: `It’s done: ${result}` };
  }
  if (!number) return { content: 'Which order?' };
  const refunds = /refund/i.test(said.at(-1)) || /refund at once/i.test(messages[0].content);
  return call(refunds ? 'refund_order' : 'find_order', { number });
}

/** Stand-ins on loopback for OpenAI, and for an orders service whose answers never repeat. */
export async function startShop() {
  const streamed: boolean[] = [];
  const model = new LLMock({ host: '127.0.0.1', port: 0 });
  model.addFixture({
    match: {},
    response(request) {
      streamed.push(request.stream === true);
      return { ...reply(request), usage: USAGE };
    },
  });
  const url = await model.start();
  const orders = await startServer(({ method, index }) => ({
    status: method === 'POST' ? 'refunded' : 'shipped',
    at: Date.now() + index,
  }));
  return {
    /** For each model call, whether it asked for a stream. */
    streamed,
    orders,
    env: { OPENAI_BASE_URL: `${url}/v1`, ORDERS_URL: orders.url },
    async [Symbol.asyncDispose]() {
      await Promise.all([model.stop(), orders.close()]);
    },
  };
}

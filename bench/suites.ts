// The suites that bench/cli.ts times, and the model that answers them.
import { dump } from 'js-yaml';
import { chatReply, type Received } from '../test/support/server.ts';

const TOPICS = ['refund', 'parcel', 'invoice', 'address', 'voucher', 'warranty', 'account'];

/** Numbered rules, so that no two lines are alike. */
export function promptOf(bytes: number, verb = 'ask') {
  const lines: string[] = [];
  for (let n = 1, length = 0; length < bytes; n++) {
    const [a, b] = [TOPICS[n % 7], TOPICS[(n * 3 + 1) % 7]];
    length +=
      lines[
        lines.push(
          `${n}. When a customer writes about a ${a}, ${verb} for the order number first, and never promise a ${b} that the tools have not confirmed.`,
        ) - 1
      ]!.length + 1;
  }
  return lines.join('\n');
}

const TOOLS = ['find', 'change']
  .flatMap((verb) => ['order', ...TOPICS.slice(0, 5)].map((noun) => [verb, noun]))
  .map(([verb, noun]) => ({
    type: 'function',
    function: {
      name: `${verb}_${noun}`,
      description: `Use this to ${verb} a customer's ${noun}, once you know the number of the order.`,
      parameters: {
        type: 'object',
        properties: {
          id: { type: 'string', description: 'The number of the order.' },
          reason: { type: 'string', enum: ['asked', 'damaged', 'late'], description: 'Why.' },
        },
        required: ['id'],
      },
    },
  }));

function specOf(size: number, agentConfig: object, each: (n: number) => object) {
  const contracts = Array.from({ length: size }, (_, n) => ({
    name: `Answers about order ${n}`,
    input: `Where is order ${n}?`,
    ...each(n),
  }));
  return dump({ agent: 'openai', agentConfig: { model: 'test-model', ...agentConfig }, contracts });
}

/** One trial of one call, with a pattern among three assertions. */
export const plainSpec = (size: number, system = 'You help with orders.') =>
  specOf(size, { system }, () => ({
    sample: 1,
    assertions: [
      { must_contain_any: ['shipped', 'delivered'] },
      { must_not_contain: 'sorry' },
      { must_match: '/order \\d+/i' },
    ],
  }));

/** 3 trials of 2 calls, with a 6 kB prompt and 12 tools. */
export const usualSpec = (size: number) =>
  specOf(
    size,
    { system: promptOf(6000), tools: TOOLS, toolResults: { find_order: { status: 'shipped' } } },
    (n) => ({
      sample: 3,
      assertions: [
        { must_call_tool: { name: 'find_order', args: { id: String(n) } } },
        { must_contain_any: ['shipped', 'delivered'] },
        { must_match: '/order \\d+/i' },
      ],
    }),
  );

export function model({ body: { messages, tools } }: Received) {
  const [id] = /\d+/.exec(messages[1].content)!;
  const looksUp = tools && messages.length === 2;
  return chatReply(looksUp ? [{ name: 'find_order', args: { id } }] : `Order ${id} has shipped.`);
}

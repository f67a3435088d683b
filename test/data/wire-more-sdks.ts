// What an agent finds in a response through the provider's SDK. Only Anthropic's SDK joins a stream,
// so the others are joined here as an agent would, with none of the product's code.
import { bedrockClient, invoke } from '../wire/clients/bedrock.ts';
import { interact } from '../wire/clients/interactions.ts';
import { sse } from '../wire/calls.ts';
import { readWithSdk } from '../wire/official-sdks.ts';

interface Found {
  calls: { name: string; args: unknown }[];
  tokens: number;
  /** Everything else that the model said, with the reason that it stopped and its counts. */
  rest: unknown;
}

const NOWHERE = 'http://127.0.0.1:9';

export const READERS: Record<string, (streamed: boolean, response: Response) => Promise<Found>> = {
  async 'bedrock-converse'(streamed, response) {
    const client = bedrockClient(async () => response, NOWHERE);
    const ask = { modelId: 'model' };
    const { $metadata: _metadata, ...reply }: any = streamed
      ? joinConverse(await Array.fromAsync((await client.converseStream(ask)).stream!))
      : await client.converse(ask);
    return {
      calls: reply.output.message.content.flatMap(({ toolUse }: any) =>
        toolUse ? { name: toolUse.name, args: plain(toolUse.input) } : [],
      ),
      tokens: reply.usage.totalTokens,
      rest: plain(reply),
    };
  },

  async 'bedrock-invoke'(streamed, response) {
    const got = await invoke('model', {}, async () => response, NOWHERE, streamed);
    const headers = { 'content-type': streamed ? 'text/event-stream' : 'application/json' };
    const body = streamed ? sse(got) : JSON.stringify(got);
    const seen = await readWithSdk(
      'anthropic',
      streamed,
      async () => new Response(body, { headers }),
    );
    const tokens = Object.entries(seen.usage as object)
      .filter(([name]) => name.endsWith('put_tokens'))
      .reduce((sum, [, count]) => sum + count, 0);
    return { calls: seen.calls.map(({ name, args }) => ({ name, args })), tokens, rest: seen };
  },

  async 'gemini-interactions'(stream, response) {
    const got = await interact(async () => response, NOWHERE, { model: 'm', input: 'x', stream });
    const { id, model, status, usage, steps, outputs } = stream ? joinInteraction(got) : got;
    // The SDK fills this in, but not in a stream.
    if (usage) usage.initial_input_tokens ??= usage.total_input_tokens;
    const items = (outputs ?? steps ?? []).map((item: any) => ({
      ...item,
      // A summary is replayed as one piece.
      summary: item.summary?.map(({ text }: any) => text).join('') || undefined,
      signature: item.signature || undefined,
    }));
    return {
      calls: items.flatMap(({ type, name, arguments: args }: any) =>
        type === 'function_call' ? { name, args } : [],
      ),
      tokens: usage?.total_tokens,
      rest: plain({ id, model, status, usage, items }),
    };
  },
};

function plain(value: unknown) {
  return JSON.parse(JSON.stringify(value));
}

function joinConverse(events: any[]) {
  const content: any[] = [];
  const reply = { output: { message: { role: events[0].messageStart.role, content } } };
  for (const event of events) {
    Object.assign(reply, event.messageStop, event.metadata);
    const { contentBlockIndex: at, start, delta } = Object.values<any>(event)[0];
    if (start) content[at] = start;
    const block = content[at] ?? {};
    if (event.contentBlockStop && block.toolUse)
      block.toolUse.input = JSON.parse(block.toolUse.input || '{}');
    if (!delta) continue;
    content[at] = block;
    const { text, toolUse, toolResult, reasoningContent: reasoning } = delta;
    if (text !== undefined) block.text = (block.text ?? '') + text;
    else if (toolUse) block.toolUse.input = (block.toolUse.input ?? '') + toolUse.input;
    else if (toolResult) (block.toolResult.content ??= []).push(...toolResult);
    else if (reasoning.redactedContent) block.reasoningContent = reasoning;
    else {
      const { reasoningText } = (block.reasoningContent ??= { reasoningText: {} });
      for (const [key, piece] of Object.entries<string>(reasoning))
        reasoningText[key] = (reasoningText[key] ?? '') + piece;
    }
  }
  return reply;
}

function joinInteraction(events: any[]) {
  const steps: any[] = [];
  const interaction = { steps };
  // The SDK knows only the present form of an event, and wraps any other.
  for (const event of events.map((each) => each.raw ?? each)) {
    const { index, step = event.content, delta } = event;
    Object.assign(interaction, event.interaction);
    if (step) steps[index] = step;
    const item = steps[index];
    if (event.event_type === 'step.stop' && typeof item.arguments === 'string')
      item.arguments = JSON.parse(item.arguments);
    if (!delta) continue;
    if (delta.type === 'thought_summary') (item.summary ??= []).push(delta.content);
    else if (delta.type === 'arguments_delta')
      item.arguments = (typeof item.arguments === 'string' ? item.arguments : '') + delta.arguments;
    else if (item.type === 'model_output')
      (item.content ??= [{ type: 'text', text: '' }])[0].text += delta.text;
    else Object.assign(item, delta, { type: item.type });
  }
  return interaction;
}

import { type Message, Ollama } from 'ollama';
import { ANSWER, type Client, EMAIL, inPieces, QUESTION, SCHEMA, textProvider } from './client.ts';

const CALL = { id: 'call_1', function: { index: 0, name: 'refund', arguments: { to: EMAIL } } };
const END = { done: true, done_reason: 'stop', prompt_eval_count: 30, eval_count: 7 };
const line = (said: object, rest: object = { done: false }) => ({
  model: 'qwen3',
  created_at: '2026-01-01T00:00:00Z',
  message: { role: 'assistant', content: '', ...said },
  ...rest,
});

export const ollama: Client = {
  ...textProvider(
    (step) => line(step === 0 ? { thinking: 'Hm.', tool_calls: [CALL] } : { content: ANSWER }, END),
    (step) => [
      ...(step === 0
        ? [line({ thinking: 'Hm' }), line({ thinking: '.' }), line({ tool_calls: [CALL] })]
        : inPieces(ANSWER).map((content) => line({ content }))),
      line({}, END),
    ],
    (error) => ({ error }),
    'application/x-ndjson',
  ),
  async talk(fetch, host, streamed) {
    const client = new Ollama({ host, fetch });
    const messages: Message[] = [{ role: 'user', content: QUESTION }];
    const tools = [{ type: 'function', function: { name: 'refund', parameters: SCHEMA } }];
    const step = async () => {
      const request = { model: 'qwen3', messages, tools };
      const lines = streamed
        ? await Array.fromAsync(await client.chat({ ...request, stream: true }))
        : [await client.chat(request)];
      const message = {
        role: 'assistant',
        content: lines.map((each) => each.message.content).join(''),
        thinking: lines.map((each) => each.message.thinking).join(''),
        tool_calls: lines.flatMap((each) => each.message.tool_calls ?? []),
      };
      return { message, tokens: lines.at(-1)!.prompt_eval_count + lines.at(-1)!.eval_count };
    };
    const { message } = await step();
    messages.push(message, { role: 'tool', tool_name: 'refund', content: '{"ok":true}' });
    const { message: last, tokens } = await step();
    return { args: message.tool_calls[0]!.function.arguments, text: last.content, tokens };
  },
};

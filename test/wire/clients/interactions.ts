import { GoogleGenAI } from '@google/genai';
import type { Fetch } from '../../../src/types/environment.ts';
import { ANSWER, type Client, EMAIL, inPieces, QUESTION, SCHEMA, textProvider } from './client.ts';

/** The reply, or a list of the stream's events. */
export async function interact(fetch: Fetch, baseUrl: string, request: any): Promise<any> {
  const client = new GoogleGenAI({ apiKey: 'made-up-key-0123', httpOptions: { baseUrl, fetch } });
  const got: any = await client.interactions.create(request, { maxRetries: 0 });
  return request.stream ? Array.fromAsync(got) : got;
}

const CALL = { type: 'function_call', id: 'call_1', name: 'refund' };
const interaction = (step: number) => ({
  id: `v1_${step}`,
  object: 'interaction',
  status: step === 0 ? 'requires_action' : 'completed',
  usage: {
    total_input_tokens: 30,
    total_output_tokens: 3,
    total_thought_tokens: 4,
    total_tokens: 37,
  },
});

export const interactions: Client = {
  ...textProvider(
    (step) => ({
      ...interaction(step),
      steps: [
        step === 0
          ? { ...CALL, arguments: { to: EMAIL } }
          : { type: 'model_output', content: [{ type: 'text', text: ANSWER }] },
      ],
    }),
    (step) => [
      { event_type: 'interaction.created', interaction: { id: `v1_${step}` } },
      {
        event_type: 'step.start',
        index: 0,
        step: step === 0 ? { ...CALL, arguments: {} } : { type: 'model_output' },
      },
      ...(step === 0
        ? inPieces(`{"to":"${EMAIL}"}`).map((text) => ({
            type: 'arguments_delta',
            arguments: text,
          }))
        : inPieces(ANSWER).map((text) => ({ type: 'text', text }))
      ).map((delta) => ({ event_type: 'step.delta', index: 0, delta })),
      { event_type: 'step.stop', index: 0 },
      { event_type: 'interaction.completed', interaction: interaction(step) },
    ],
    (message) => ({ event_type: 'error', error: { code: 'unavailable', message } }),
  ),
  async talk(fetch, url, stream) {
    const tools = [{ type: 'function', name: 'refund', parameters: SCHEMA }];
    const step = async (fields: object) => {
      const got = await interact(fetch, url, { model: 'gemini', tools, stream, ...fields });
      if (!stream) return { ...got, call: got.steps[0], text: got.output_text };
      const text = got.map(({ delta }: any) => delta?.text ?? delta?.arguments ?? '').join('');
      const call = got.find((event: any) => event.step).step;
      if (call.name) call.arguments = JSON.parse(text);
      return { ...got.at(-1).interaction, call, text };
    };
    const { id, call } = await step({ input: QUESTION });
    const result = { type: 'function_result', call_id: call.id, result: { ok: true } };
    const { text, usage } = await step({ input: [result], previous_interaction_id: id });
    return { args: call.arguments, text, tokens: usage.total_tokens };
  },
};

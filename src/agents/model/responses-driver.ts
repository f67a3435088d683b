import type { OpenAI } from 'openai';
import { asText } from '../../base/json.ts';
import { valueOf } from '../tool-results.ts';
import { type Driver, readArguments } from './driver.ts';
import { clientFor, through } from './openai-client.ts';

export const openChat: Driver = (settings, fetch) => {
  const client = clientFor(settings.endpoint);
  const tools = [
    // This API makes a schema strict unless told not to; the others do the opposite.
    ...settings.tools.map((tool) => ({ type: 'function', strict: false, ...tool })),
    ...settings.providerTools,
  ] as OpenAI.Responses.Tool[];
  const input: OpenAI.Responses.ResponseInput = [];

  return {
    addInput: (content) => input.push({ role: 'user', content }),
    addAnswer: (content) => input.push({ role: 'assistant', content }),
    addResults(results) {
      for (const { call, outcome } of results) {
        const output = asText(valueOf(outcome));
        input.push({ type: 'function_call_output', call_id: call.id ?? '', output });
      }
    },
    async next() {
      const { output, incomplete_details: incomplete } = await client.responses.create(
        {
          model: settings.model,
          instructions: settings.system,
          input,
          tools: tools.length > 0 ? tools : undefined,
          temperature: settings.temperature,
          max_output_tokens: settings.maxTokens,
          // With no state at the provider, a replayed start can be continued live.
          store: false,
          include: ['reasoning.encrypted_content'],
          ...settings.params,
        },
        through(fetch),
      );
      input.push(...(output as OpenAI.Responses.ResponseInput));
      return {
        text: output
          .flatMap((item) => (item.type === 'message' ? item.content : []))
          .map((part) => (part.type === 'refusal' ? part.refusal : part.text))
          .join(''),
        calls: output
          .filter((item) => item.type === 'function_call')
          .map((call) => ({
            id: call.call_id,
            name: call.name,
            args: readArguments(call.arguments),
          })),
        cutShortBy: incomplete?.reason,
      };
    },
  };
};

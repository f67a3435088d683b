import type { OpenAI } from 'openai';
import { asText, isObject } from '../../base/json.ts';
import type { JsonObject, JsonValue } from '../../types/json.ts';
import { valueOf } from '../tool-results.ts';
import { type Driver, readArguments, type RequestedCall } from './driver.ts';
import { clientFor, through } from './openai-client.ts';
import { PRESETS } from './presets.ts';

/** These reason by default, and Chat Completions refuses tools unless that is turned off. */
const NO_TOOLS_WHILE_REASONING = /^(gpt-5\.6(-|$)|gpt-6-(luna|sol))/;

export const openChat: Driver = (settings, fetch) => {
  const { endpoint, system } = settings;
  const client = clientFor(endpoint);
  const tools = [
    ...settings.tools.map((tool) => ({ type: 'function', function: tool })),
    ...settings.providerTools,
  ] as OpenAI.ChatCompletionTool[];
  const limit = PRESETS[endpoint.provider].limitsCompletionTokens
    ? 'max_completion_tokens'
    : 'max_tokens';
  const messages: OpenAI.ChatCompletionMessageParam[] = system
    ? [{ role: 'system', content: system }]
    : [];

  return {
    addInput: (content) => messages.push({ role: 'user', content }),
    addAnswer: (content) => messages.push({ role: 'assistant', content }),
    addResults(results) {
      for (const { call, outcome } of results) {
        const content = asText(valueOf(outcome));
        messages.push({ role: 'tool', tool_call_id: call.id ?? '', content });
      }
    },
    async next() {
      const reply = await client.chat.completions.create(
        {
          model: settings.model,
          messages,
          tools: tools.length > 0 ? tools : undefined,
          temperature: settings.temperature,
          [limit]: settings.maxTokens,
          reasoning_effort:
            tools.length > 0 && NO_TOOLS_WHILE_REASONING.test(settings.model) ? 'none' : undefined,
          ...settings.params,
        },
        through(fetch),
      );
      const choice = reply.choices?.[0];
      if (!choice?.message) throw new Error("the provider's reply holds no message");
      const { message, finish_reason: reason } = choice;
      messages.push(message);
      return {
        text: textOf(message.content) || (message.refusal ?? ''),
        calls: (message.tool_calls ?? []).map(readCall),
        cutShortBy: /^(stop|tool_calls|)$/.test(reason ?? '') ? undefined : reason,
      };
    },
  };
};

/** Some compatible providers answer with a list of parts, or with the model's JSON already parsed. */
function textOf(content: JsonValue | undefined): string {
  const isPart = (item: JsonValue): item is JsonObject => isObject(item) && 'type' in item;
  if (!Array.isArray(content) || !content.every(isPart)) return asText(content ?? '');
  return content.map(({ type, text }) => (type === 'text' ? asText(text ?? '') : '')).join('');
}

function readCall(call: OpenAI.ChatCompletionMessageToolCall): RequestedCall {
  if (call.type === 'custom')
    return { id: call.id, name: call.custom.name, args: call.custom.input };
  return { id: call.id, name: call.function.name, args: readArguments(call.function.arguments) };
}

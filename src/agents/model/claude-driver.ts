import { Anthropic } from '@anthropic-ai/sdk';
import { asText } from '../../base/json.ts';
import { type Driver, NO_TIMEOUT_MS, withoutVariables } from './driver.ts';

/** The API requires a limit. It is part of every recording, so changing it makes them all stale. */
const DEFAULT_MAX_TOKENS = 8192;

const NORMAL_ENDS = ['end_turn', 'stop_sequence', 'tool_use', 'pause_turn'];

export const openChat: Driver = (settings, fetch) => {
  const { endpoint } = settings;
  const client = withoutVariables(
    ['ANTHROPIC_CUSTOM_HEADERS'],
    () =>
      new Anthropic({
        // The SDK adds /v1, which other clients expect in the same variable.
        baseURL: endpoint.baseURL.replace(/\/v1\/?$/, ''),
        apiKey: endpoint.apiKey,
        authToken: null,
        defaultHeaders: endpoint.headers,
        fetch,
        maxRetries: 0,
        // Without one, the SDK refuses a large max_tokens unless the request is streamed.
        timeout: NO_TIMEOUT_MS,
        logLevel: 'off',
        openTelemetry: false,
      }),
  );
  const tools = [
    ...settings.tools.map(({ parameters, ...tool }) => ({
      ...tool,
      input_schema: { type: 'object', ...parameters },
    })),
    ...settings.providerTools,
  ] as Anthropic.ToolUnion[];
  // The SDK's types have dropped `temperature`, which older models still take.
  const params = { temperature: settings.temperature, ...settings.params };
  const messages: Anthropic.MessageParam[] = [];

  return {
    addInput: (content) => messages.push({ role: 'user', content }),
    addAnswer: (content) => messages.push({ role: 'assistant', content }),
    addResults: (results) =>
      messages.push({
        role: 'user',
        content: results.map(({ call, outcome }) => ({
          type: 'tool_result',
          tool_use_id: call.id ?? '',
          ...('error' in outcome
            ? { content: asText(outcome.error), is_error: true }
            : { content: asText(outcome.result) }),
        })),
      }),
    async next(signal) {
      const { content, stop_reason: reason } = await client.messages.create(
        {
          model: settings.model,
          system: settings.system,
          messages,
          tools: tools.length > 0 ? tools : undefined,
          max_tokens: settings.maxTokens ?? DEFAULT_MAX_TOKENS,
          ...params,
        },
        { signal },
      );
      // The API refuses an empty message in the history.
      if (content.length > 0) messages.push({ role: 'assistant', content });
      return {
        text: content.map((block) => (block.type === 'text' ? block.text : '')).join(''),
        calls: content
          .filter((block) => block.type === 'tool_use')
          .map(({ id, name, input }) => ({ id, name, args: input })),
        cutShortBy: reason && !NORMAL_ENDS.includes(reason) ? reason : undefined,
        paused: reason === 'pause_turn',
      };
    },
  };
};

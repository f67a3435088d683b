import { type Content, FinishReason, GoogleGenAI } from '@google/genai';
import { isObject } from '../../base/json.ts';
import { valueOf } from '../tool-results.ts';
import { type ChatSettings, type Driver, withoutVariables } from './driver.ts';

/** The request's own fields. Any other key of `params` belongs in `generationConfig`. */
const REQUEST_FIELD =
  /^(generation_?config|safety_?settings|tool_?config|system_?instruction|cached_?content|service_?tier|store|labels)$/i;

export const openChat: Driver = (settings, fetch) => {
  const { endpoint } = settings;
  // The SDK adds the version, which other clients expect in the base URL.
  const [, baseUrl, apiVersion = 'v1beta'] =
    /^(.*?)(?:\/(v1|v1alpha|v1beta))?\/?$/.exec(endpoint.baseURL) ?? [];
  const client = withoutVariables(
    ['GOOGLE_API_KEY'],
    () =>
      new GoogleGenAI({
        vertexai: false,
        apiKey: endpoint.apiKey,
        httpOptions: { baseUrl, apiVersion, headers: endpoint.headers, fetch },
      }),
  );
  const fields = requestFields(settings);
  const contents: Content[] = [];

  return {
    addInput: (text) => contents.push({ role: 'user', parts: [{ text }] }),
    addAnswer: (text) => contents.push({ role: 'model', parts: [{ text }] }),
    addResults: (results) =>
      contents.push({
        role: 'user',
        parts: results.map(({ call: { id, name }, outcome }) => {
          const value = valueOf(outcome);
          const response = isObject(value) ? value : { output: value };
          return { functionResponse: { id, name, response } };
        }),
      }),
    async next(abortSignal) {
      const reply = await client.models.generateContent({
        model: settings.model,
        contents,
        config: {
          systemInstruction: settings.system,
          temperature: settings.temperature,
          maxOutputTokens: settings.maxTokens,
          abortSignal,
          // The SDK drops fields that it does not know, except from here.
          httpOptions: { extraBody: { ...fields, contents } },
        },
      });
      const { content, finishReason } = reply.candidates?.[0] ?? {};
      const parts = content?.parts ?? [];
      if (parts.length > 0) contents.push({ role: 'model', parts });
      return {
        text: parts.map(({ text = '', thought }) => (thought ? '' : text)).join(''),
        calls: parts.flatMap(({ functionCall: call }) =>
          call ? [{ id: call.id, name: call.name ?? '', args: call.args ?? {} }] : [],
        ),
        cutShortBy:
          reply.promptFeedback?.blockReason ??
          (finishReason === FinishReason.STOP ? undefined : finishReason),
      };
    },
  };
};

function requestFields({ params, tools, providerTools }: ChatSettings): Record<string, unknown> {
  const entries = Object.entries(params);
  const functionDeclarations = tools.map(({ name, description, parameters }) => ({
    name,
    description,
    parametersJsonSchema: parameters,
  }));
  const allTools = [...(tools.length > 0 ? [{ functionDeclarations }] : []), ...providerTools];
  return {
    ...Object.fromEntries(entries.filter(([key]) => REQUEST_FIELD.test(key))),
    generationConfig: {
      ...Object.fromEntries(entries.filter(([key]) => !REQUEST_FIELD.test(key))),
      ...(isObject(params.generationConfig) ? params.generationConfig : {}),
    },
    tools: allTools.length > 0 ? allTools : undefined,
  };
}

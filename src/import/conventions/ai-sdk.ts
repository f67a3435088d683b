// The `ai.*` spans of the AI SDK up to version 6. Version 7 writes GenAI attributes.
import { firstText, tokensOf } from '../values.ts';
import { attribute, type Convention, gathered } from './attributes.ts';

export const aiSdk: Convention = {
  marks: /^ai(?:\.|$)/,
  contentSetting: "leave recordInputs and recordOutputs on in the AI SDK's telemetry settings",
  read({ name, attributes }) {
    const get = (key: string): unknown => attribute(attributes, `ai.${key}`);
    const tool = firstText(get('toolCall.name'));
    if (tool !== undefined) {
      return {
        kind: 'tool',
        tool,
        callId: firstText(get('toolCall.id')),
        input: get('toolCall.args') ?? get('toolCall.input'),
        output: get('toolCall.result') ?? get('toolCall.output'),
      };
    }
    const content = get('response.text') ?? get('response.object') ?? get('result.text');
    const toolCalls = get('response.toolCalls') ?? get('result.toolCalls');
    return {
      kind: /\.do(?:Generate|Stream)\b/.test(firstText(get('operationId')) ?? name)
        ? 'model'
        : undefined,
      input: get('prompt.messages') ?? get('prompt'),
      output:
        (content ?? toolCalls) === undefined
          ? undefined
          : { role: 'assistant', content, toolCalls },
      tokens: tokensOf(gathered(attributes, 'ai.usage')),
    };
  },
};

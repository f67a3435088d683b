import type { Facts } from '../trace.ts';
import { firstText, tokensOf } from '../values.ts';
import { attribute, type Convention, gathered } from './attributes.ts';

/** What the OPENINFERENCE_HIDE_ variables leave in place of a value. */
const HIDDEN = '__REDACTED__';

const KINDS = new Map<unknown, Facts['kind']>([
  ['LLM', 'model'],
  ['TOOL', 'tool'],
]);

export const openInference: Convention = {
  marks: /^(?:openinference\b|(?:input|output)\.value$|llm\.(?:input|output)_messages)/,
  contentSetting: 'unset OPENINFERENCE_HIDE_INPUTS and the other OPENINFERENCE_HIDE_ variables',
  read(span) {
    const attributes = Object.fromEntries(
      Object.entries(span.attributes).filter(([, value]) => value !== HIDDEN),
    );
    const get = (name: string): unknown => attribute(attributes, name);
    return {
      kind: KINDS.get(firstText(get('openinference.span.kind'))?.toUpperCase()),
      tool: firstText(get('tool.name')),
      callId: firstText(get('tool.id'), get('tool_call.id')),
      input: gathered(attributes, 'llm.input_messages') ?? get('input.value'),
      output: gathered(attributes, 'llm.output_messages') ?? get('output.value'),
      tokens: tokensOf(gathered(attributes, 'llm.token_count')),
    };
  },
};

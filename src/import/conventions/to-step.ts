import { isObject } from '../../base/json.ts';
import { readingsOf } from '../../checks/match-result.ts';
import { readMessages } from '../messages/read-messages.ts';
import { readsAsFailure } from '../messages/read-parts.ts';
import type { Facts, Span, Step } from '../trace.ts';
import { decoded, shallow } from '../values.ts';
import { aiSdk } from './ai-sdk.ts';
import { genAi } from './gen-ai.ts';
import { openInference } from './open-inference.ts';

const CONVENTIONS = [aiSdk, openInference, genAi];

/** What instrumentations put round a tool's name to name its span. */
const AROUND_NAME = /^(?:execute_tool |running tool: |tool[.:] ?)|\.tool$/gi;

/** A span may mix conventions: each fact comes from the first source that has it. */
export function toStep(span: Span): Step {
  const keys = [...Object.keys(span.attributes), ...span.events.map(({ name }) => name)];
  const used = CONVENTIONS.filter(({ marks }) => keys.some((key) => marks.test(key)));
  const sources = [span.facts ?? {}, ...used.map((convention) => convention.read(span))];
  const all = <Key extends keyof Facts>(key: Key): NonNullable<Facts[Key]>[] =>
    sources.map((facts) => facts[key]).filter((value) => value !== undefined && value !== null);
  const messages = (key: 'input' | 'output'): Step['input'] =>
    all(key)
      .map((value) => readMessages(value, key === 'input' ? 'user' : 'assistant'))
      .find((list) => list.some(({ role, text, calls }) => text || calls || role === 'tool')) ?? [];

  const { id, parentId, start, end, error, isLog } = span;
  const [kind] = all('kind');
  const isTool = kind === 'tool';
  return {
    id,
    parentId,
    start,
    end,
    error,
    isLog,
    kind,
    name: all('tool')[0] ?? span.name.replace(AROUND_NAME, ''),
    callId: all('callId')[0],
    tokens: all('tokens')[0],
    input: isTool ? [] : messages('input'),
    output: isTool ? [] : messages('output'),
    hasInput: all('input').length > 0 || undefined,
    args: isTool ? shallow(argumentsIn(all('input')[0])) : undefined,
    failed: (kind !== 'model' && readsAsFailure(all('output')[0])) || undefined,
    contentSetting: used[0]?.contentSetting,
  };
}

/** Tracers wrap a tool's arguments: `{args, kwargs}` in Python, or `{input}` with JSON or a printed dict. */
function argumentsIn(input: unknown): unknown {
  const args = readingsOf(decoded(input)).find(isObject);
  if (!args) return undefined;
  if (isObject(args.kwargs)) return isObject(args.inputs) ? args.inputs : args.kwargs;
  return (Object.keys(args).length === 1 && readingsOf(args.input).find(isObject)) || args;
}

import { isObject } from '../../base/json.ts';
import { isPhoneField } from '../../redaction/detect/find-personal-data.ts';
import { isSecretName } from '../../redaction/detect/secret-names.ts';
import { NUMBER_MARK } from '../../redaction/placeholders.ts';
import type { Message, ModelRequest, Part } from '../../types/exchange.ts';
import type { JsonValue } from '../../types/json.ts';
import { parseExactly } from '../../wire/exact-numbers.ts';
import { rewrite } from '../redaction/rules.ts';
import { textOfPart, TIMESTAMP } from '../semantic/fingerprint.ts';
import type { ContentPart, SemanticRequest } from '../semantic/types.ts';

const BARE_PLACEHOLDER = /(?<=:\s{0,9})\[REDACTED_\w+\](?=\s*[,}])/g;

/**
 * A request as the tape compares it by default: what the default fingerprint covers, in a form that
 * is the same for every provider. The tape passes over `model` and `system`, but takes values from them.
 */
export function looseCall(request: SemanticRequest): ModelRequest {
  const messages: Message[] = [];
  const prompts: string[] = [];
  const unanswered: { id: string; name: string }[] = [];

  for (const { role, content, toolCalls = [], name, toolCallId } of request.messages) {
    if (role === 'system') {
      prompts.push(...content.map(textOfPart));
      messages.push({ role, parts: [] });
    } else if (role === 'tool') {
      // Gemini names the tool that a result answers, where others give the call's id.
      const at = unanswered.findIndex((call) =>
        toolCallId ? call.id === toolCallId : call.name === name,
      );
      const id = at === -1 ? (toolCallId ?? name) : unanswered.splice(at, 1)[0]?.id;
      messages.push({ role, parts: [{ type: 'toolResult', id, content: content.map(resultOf) }] });
    } else {
      const named = name === undefined ? {} : { extra: { name } };
      for (const part of content.flatMap(loosePart))
        messages.push({ role, parts: [part], ...named });
    }
    for (const { name: tool, id = tool, arguments: args } of toolCalls) {
      unanswered.push({ id, name: tool });
      messages.push({ role, parts: [{ type: 'toolCall', id, name: tool, args }] });
    }
  }

  const tools = request.tools.map(({ name, description = '', inputSchema }) => ({
    name,
    schema: withLowerCaseTypes(inputSchema),
    // The tape would pass over a `description`.
    extra: { description: description.normalize('NFKC') },
  }));
  return { ...promptOnly(prompts.join('\n')), model: request.model ?? '', tools, messages };
}

export function promptOnly(text: string): ModelRequest {
  const system: Part[] = [{ type: 'text', text }];
  return {
    kind: 'model',
    api: 'openai-chat',
    model: '',
    system,
    tools: [],
    messages: [],
    params: {},
  };
}

function loosePart(part: ContentPart): Part[] {
  if (part.type !== 'json') {
    const text = textOfPart(part).normalize('NFKC');
    return text === '' ? [] : [{ type: 'text', text }];
  }
  // Another provider's adapter, or a version 1 file, hands out no thinking to send back.
  const type = isObject(part.value) ? part.value.type : undefined;
  const isThinking = type === 'thinking' || type === 'redacted_thinking';
  return isThinking ? [] : [{ type: 'opaque', value: levelled(part.value) }];
}

/** Gemini takes a result as JSON, and the others as its text. */
function resultOf(part: ContentPart): JsonValue {
  if (part.type === 'json') return levelled(part.value);
  const text = textOfPart(part);
  if (!/^\s*[{[]/.test(text)) return levelled(text);
  const quoted = (): string => text.replace(BARE_PLACEHOLDER, `"$&${NUMBER_MARK}"`);
  return levelled(parseExactly(text) ?? parseExactly(quoted()) ?? text);
}

/** The tape looks for timestamps in text only. */
function levelled(json: JsonValue): JsonValue {
  return rewrite(json, ({ key, value }) => {
    if (typeof value === 'string') return value.normalize('NFKC');
    const isTime = typeof value === 'number' && String(value).search(TIMESTAMP) === 0;
    return isTime && !isSecretName(key ?? '') && !isPhoneField(key ?? '', String(value))
      ? String(value)
      : undefined;
  });
}

/** Gemini writes `OBJECT`. */
function withLowerCaseTypes(schema: JsonValue): JsonValue {
  if (!isObject(schema) || schema.type !== 'OBJECT') return schema;
  return rewrite(schema, ({ key, value }) =>
    key === 'type' && typeof value === 'string' ? value.toLowerCase() : undefined,
  );
}

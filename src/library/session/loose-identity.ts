import { isObject } from '../../base/json.ts';
import { isSecretName } from '../../base/secret-names.ts';
import { isPhoneField } from '../../redaction/detect/find-personal-data.ts';
import { NUMBER_MARK } from '../../redaction/placeholders.ts';
import type { Message, Part } from '../../types/exchange.ts';
import type { JsonObject, JsonValue } from '../../types/json.ts';
import { parseExactly } from '../../wire/exact-numbers.ts';
import { modelIdentity } from '../../wire/model/identity.ts';
import { rewrite } from '../redaction/rules.ts';
import { textOfPart, TIMESTAMP } from '../semantic/fingerprint.ts';
import type { ContentPart, SemanticRequest } from '../semantic/types.ts';

const BARE_PLACEHOLDER = /(?<=:\s{0,9})\[REDACTED_\w+\](?=\s*[,}])/g;

/** What the default fingerprint covers, in a form that is the same for every provider. */
export function looseIdentity(request: SemanticRequest, address?: string): JsonObject {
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
    description: description.normalize('NFKC'),
    schema: withLowerCaseTypes(inputSchema),
  }));
  const system: Part[] = [{ type: 'text', text: prompts.join('\n') }];
  return modelIdentity({ model: request.model ?? '', system, tools, messages, address });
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

/** Timestamps are looked for in text only, so a number that is one becomes text. */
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

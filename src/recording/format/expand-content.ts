import type { Answer, Body, ModelReply, Part, Tool } from '../../types/exchange.ts';
import {
  asFields,
  asNumber,
  asPresent,
  asString,
  field,
  type Fields,
  listOf,
  oneOf,
  optionalField,
  refuse,
} from './stored-fields.ts';

const asPartType = oneOf(['text', 'reasoning', 'refusal', 'toolCall', 'toolResult', 'opaque']);

/** The parts of a stored prompt, message or reply. */
export function expandContent(owner: Fields): Part[] {
  if (owner.text === undefined) return field(owner, 'parts', listOf(expandPart));
  return [{ type: 'text', text: field(owner, 'text', expandText) }];
}

export function expandTool(value: unknown): Tool {
  const tool = asExtensible(value);
  const description = optionalField(tool, 'description', expandText);
  const name = field(tool, 'name', asString);
  return description === undefined ? { ...tool, name } : { ...tool, name, description };
}

export function expandAnswer(turn: Fields): Answer {
  if (turn.response !== undefined) return field(turn, 'response', expandResponse);
  if (turn.unanswered === undefined) {
    return { kind: 'reply', reply: field(turn, 'reply', expandReply) };
  }
  return field(turn, 'unanswered', (value) => ({
    kind: 'unanswered',
    timeoutMs: field(asFields(value), 'timeoutMs', asNumber),
  }));
}

export function expandBody(value: unknown): Body {
  const body = asFields(value);
  if (!('json' in body)) field(body, 'base64' in body ? 'base64' : 'text', asString);
  return body as Body;
}

export function asExtensible(value: unknown): Fields {
  const fields = asFields(value);
  optionalField(fields, 'extra', asFields);
  return fields;
}

function expandText(value: unknown): string {
  return Array.isArray(value) ? listOf(asString)(value).join('\n') : asString(value);
}

function expandPart(value: unknown): Part {
  const part = asExtensible(value);
  const type = field(part, 'type', asPartType);
  optionalField(part, 'id', asString);
  switch (type) {
    case 'toolCall':
      field(part, 'name', asString);
      field(part, 'args', asPresent);
      return value as Part;
    case 'toolResult': {
      if ('content' in part) return value as Part;
      const { text: _, ...rest } = part;
      return { ...rest, type, content: field(part, 'text', expandText) };
    }
    case 'opaque':
      field(part, 'value', asPresent);
      return value as Part;
    default:
      return { ...part, type, text: field(part, 'text', expandText) };
  }
}

function expandReply(value: unknown): ModelReply {
  const reply = asExtensible(value);
  const { text: _, ...rest } = reply;
  return {
    ...rest,
    parts: expandContent(reply),
    finishReason: field(reply, 'finishReason', (reason) =>
      reason === null || typeof reason === 'number' ? reason : asString(reason),
    ),
    usage: field(reply, 'usage', (stored) => {
      if (stored === null) return null;
      const usage = asFields(stored);
      return { input: field(usage, 'input', asNumber), output: field(usage, 'output', asNumber) };
    }),
  };
}

function expandResponse(value: unknown): Answer {
  const response = asFields(value);
  return {
    kind: 'http',
    status: field(response, 'status', (status) =>
      asNumber(status) >= 200 && asNumber(status) < 600
        ? asNumber(status)
        : refuse(status, 'an HTTP status'),
    ),
    contentType: field(response, 'contentType', asString),
    body: field(response, 'body', expandBody),
  };
}

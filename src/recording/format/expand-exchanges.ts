import { formatCount } from '../../base/format.ts';
import { isObject } from '../../base/json.ts';
import type {
  Answer,
  Body,
  Call,
  Exchange,
  Message,
  ModelReply,
  ModelRequest,
  Part,
  Tool,
} from '../../types/exchange.ts';
import type { JsonObject } from '../../types/json.ts';
import { APIS } from '../../wire/apis/registry.ts';
import {
  asCount,
  asFields,
  asNumber,
  asPresent,
  asString,
  field,
  FieldError,
  type Fields,
  listOf,
  oneOf,
  optional,
  optionalField,
  refuse,
  shape,
} from './stored-fields.ts';

const asApi = oneOf(APIS.map(({ name }) => name));
const asRole = oneOf<Message['role']>(['system', 'user', 'assistant', 'tool']);
const asPartType = oneOf(['text', 'reasoning', 'refusal', 'toolCall', 'toolResult', 'opaque']);
const asUsage = shape({ input: asNumber, output: asNumber });
const asStatus = (value: unknown): number =>
  asNumber(value) >= 200 && asNumber(value) < 600 ? Number(value) : refuse(value, 'an HTTP status');
const asHeaders = optional((value) => {
  const headers = asFields(value);
  return Object.fromEntries(
    Object.keys(headers).map((name) => [name, field(headers, name, asString)]),
  );
});
const asResponse = shape({
  status: asStatus,
  contentType: asString,
  headers: asHeaders,
  body: expandBody,
});
const asRequest = shape({
  method: asString,
  path: asString,
  address: optional(asString),
  body: (body) => (body === null ? null : expandBody(body)),
});
const asServiceCall = shape({
  service: asString,
  method: asString,
  path: asString,
  query: optional((query) => asFields(query) as Record<string, string | string[]>),
  headers: asHeaders,
  body: (body) => (body === null ? null : expandBody(body)),
  effect: oneOf(['read', 'write', 'token'] as const),
  batch: asCount,
});

/** Runs can repeat runs, so a small file could otherwise fill the memory. */
const MOST_MESSAGES = 20_000_000;

/**
 * Reads lists of exchanges as `createCompactor` stored them, given the object that holds its shared
 * tables. They share their prompts, tools and messages, so treat them as read-only.
 */
export function createExpander(shared: Fields): (list: unknown) => Exchange[] {
  const prompt = readTable(shared, 'prompts', (value) => expandContent(asFields(value)));
  const tool = readTable(shared, 'tools', expandTool);
  const setup = readTable(shared, 'setups', (value): Omit<ModelRequest, 'messages'> => {
    const stored = asFields(value);
    optionalField(stored, 'provider', asString);
    optionalField(stored, 'address', asString);
    return {
      ...stored,
      kind: 'model',
      api: field(stored, 'api', asApi),
      model: field(stored, 'model', asString),
      system: optionalField(stored, 'system', prompt) ?? [],
      tools: optionalField(stored, 'tools', listOf(tool)) ?? [],
      params: (optionalField(stored, 'params', asFields) ?? {}) as JsonObject,
    };
  });
  let messageCount = 0;

  function expandCall(stored: Fields, earlier: readonly Exchange[]): Call {
    if (isObject(stored.request) && 'service' in stored.request)
      return { kind: 'service', ...field(stored, 'request', asServiceCall) };
    if (stored.request !== undefined)
      return { kind: 'provider', ...field(stored, 'request', asRequest) };
    const readRuns = listOf((value) => {
      const run = expandMessages(asExtensible(value), earlier);
      messageCount += run.length;
      if (messageCount <= MOST_MESSAGES) return run;
      throw new FieldError(`goes past the limit of ${formatCount(MOST_MESSAGES)} messages`);
    });
    const [messages = [], ...runs] = field(stored, 'messages', readRuns);
    for (const run of runs) {
      for (const message of run) messages.push(message);
    }
    return { ...field(stored, 'setup', setup), messages };
  }

  return (list) => {
    const exchanges: Exchange[] = [];
    listOf((value) => {
      const stored = asFields(value);
      // Exchanges refer to each other by number, so one that was cut out would shift the rest.
      field(
        stored,
        'turn',
        (turn) => turn === exchanges.length || refuse(turn, `${exchanges.length}`),
      );
      exchanges.push({
        call: expandCall(stored, exchanges),
        answer: expandAnswer(stored),
        startMs: field(stored, 'startMs', asNumber),
        latencyMs: field(stored, 'latencyMs', asNumber),
        ...(stored.question !== undefined && { question: field(stored, 'question', asString) }),
      });
    })(list);
    return exchanges;
  };
}

/** Reads a table, and gives the reader of a reference to one of its entries. */
function readTable<T>(
  shared: Fields,
  name: string,
  read: (value: unknown) => T,
): (key: unknown) => T {
  const entries = optionalField(shared, name, (value) => {
    const table = asFields(value);
    return new Map(Object.keys(table).map((key) => [key, field(table, key, read)]));
  });
  return (key) => entries?.get(asString(key)) ?? refuse(key, `one of the names under "${name}"`);
}

function expandMessages(stored: Fields, earlier: readonly Exchange[]): Message[] {
  const earlierExchange = (turn: unknown): Exchange =>
    earlier[asCount(turn)] ?? refuse(turn, 'the number of an earlier turn');

  if (stored.repeat !== undefined) {
    const { call } = field(stored, 'ofTurn', earlierExchange);
    const from = optionalField(stored, 'from', asCount) ?? 0;
    const end = from + field(stored, 'repeat', asCount);
    if (call.kind === 'model' && end <= call.messages.length) return call.messages.slice(from, end);
    throw new FieldError('repeats more messages than that turn has');
  }

  const { text: _, replyOf, ...rest } = stored;
  const role = field(stored, 'role', asRole);
  if (replyOf === undefined) return [{ ...rest, role, parts: expandContent(stored) }];
  const { answer } = field(stored, 'replyOf', earlierExchange);
  if (answer.kind === 'reply') return [{ ...rest, role, parts: answer.reply.parts }];
  throw new FieldError('repeats the reply of a turn that has none');
}

/** The parts of a stored prompt, message or reply. */
function expandContent(owner: Fields): Part[] {
  if (owner.text === undefined) return field(owner, 'parts', listOf(expandPart));
  return [{ type: 'text', text: field(owner, 'text', expandText) }];
}

function expandTool(value: unknown): Tool {
  const tool = asExtensible(value);
  const description = optionalField(tool, 'description', expandText);
  const name = field(tool, 'name', asString);
  return description === undefined ? { ...tool, name } : { ...tool, name, description };
}

function expandAnswer(stored: Fields): Answer {
  if (stored.response !== undefined)
    return { kind: 'http', ...field(stored, 'response', asResponse) };
  if (stored.unanswered === undefined)
    return { kind: 'reply', reply: field(stored, 'reply', expandReply) };
  return { kind: 'unanswered', ...field(stored, 'unanswered', shape({ timeoutMs: asNumber })) };
}

function expandBody(value: unknown): Body {
  const body = asFields(value);
  if (!('json' in body)) field(body, 'base64' in body ? 'base64' : 'text', asString);
  return body as Body;
}

function asExtensible(value: unknown): Fields {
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
    usage: reply.usage === null ? null : field(reply, 'usage', asUsage),
  };
}

import { formatCount } from '../../base/format.ts';
import type { Call, Message, ModelRequest, Exchange } from '../../types/exchange.ts';
import type { JsonObject } from '../../types/json.ts';
import { APIS } from '../../wire/apis/registry.ts';
import {
  asExtensible,
  expandAnswer,
  expandBody,
  expandContent,
  expandTool,
} from './expand-content.ts';
import {
  asCount,
  asFields,
  asNumber,
  asString,
  field,
  FieldError,
  type Fields,
  listOf,
  oneOf,
  optionalField,
  refuse,
} from './stored-fields.ts';

const asApi = oneOf(APIS.map(({ name }) => name));
const asRole = oneOf<Message['role']>(['system', 'user', 'assistant', 'tool']);

/** Runs can repeat runs, so a small file could otherwise fill the memory. */
const MOST_MESSAGES = 20_000_000;

/**
 * Reads lists of turns as `createCompactor` stored them, given the object that holds its shared
 * tables. Turns share their prompts, tools and messages, so treat them as read-only.
 */
export function createExpander(shared: Fields): (storedTurns: unknown) => Exchange[] {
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
    if (stored.request !== undefined) return field(stored, 'request', expandProviderRequest);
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

  return (storedTurns) => {
    const turns: Exchange[] = [];
    listOf((value) => {
      const stored = asFields(value);
      // Turns refer to each other by number, so one that was cut out would shift the rest.
      field(stored, 'turn', (turn) => turn === turns.length || refuse(turn, `${turns.length}`));
      turns.push({
        call: expandCall(stored, turns),
        answer: expandAnswer(stored),
        startMs: field(stored, 'startMs', asNumber),
        latencyMs: field(stored, 'latencyMs', asNumber),
      });
    })(storedTurns);
    return turns;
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

function expandProviderRequest(value: unknown): Call {
  const request = asFields(value);
  return {
    kind: 'provider',
    method: field(request, 'method', asString),
    path: field(request, 'path', asString),
    ...(request.address !== undefined && { address: field(request, 'address', asString) }),
    body: request.body === null ? null : field(request, 'body', expandBody),
  };
}

function expandMessages(stored: Fields, earlier: readonly Exchange[]): Message[] {
  const earlierTurn = (turn: unknown): Exchange =>
    earlier[asCount(turn)] ?? refuse(turn, 'the number of an earlier turn');

  if (stored.repeat !== undefined) {
    const { call } = field(stored, 'ofTurn', earlierTurn);
    const from = optionalField(stored, 'from', asCount) ?? 0;
    const end = from + field(stored, 'repeat', asCount);
    if (call.kind === 'model' && end <= call.messages.length) return call.messages.slice(from, end);
    throw new FieldError('repeats more messages than that turn has');
  }

  const { text: _, replyOf, ...rest } = stored;
  const role = field(stored, 'role', asRole);
  if (replyOf === undefined) return [{ ...rest, role, parts: expandContent(stored) }];
  const { answer } = field(stored, 'replyOf', earlierTurn);
  if (answer.kind === 'reply') return [{ ...rest, role, parts: answer.reply.parts }];
  throw new FieldError('repeats the reply of a turn that has none');
}

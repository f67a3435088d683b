import { isObject } from '../../base/json.ts';
import type { Call, Fields, Message } from '../trace.ts';
import { decoded, fieldsOf, listOf, MAX_NESTING } from '../values.ts';
import { type Part, readCall, readPart, readResult } from './read-parts.ts';

type Side = 'user' | 'assistant';

const ROLES: [RegExp, Message['role'] | 'system'][] = [
  [/^(?:user|human)(?:message)?$/i, 'user'],
  [/^(?:assistant|ai|model|gpt|bot|agent)(?:message(?:chunk)?)?$/i, 'assistant'],
  [/^(?:tool|function|function_response|observation|ipython)(?:message)?$/i, 'tool'],
  [/^(?:system|developer)(?:message)?$/i, 'system'],
];

/** Where a request or a reply holds its messages. */
const LISTS = ['messages', 'contents', 'conversations', 'new_message', 'newMessage'];
const REPLIES = ['choices', 'candidates', 'generations'];
/** What applications call the user's words, or the answer. */
const NAMED = {
  user: [
    'input',
    'question',
    'query',
    'user_input',
    'user_message',
    'userMessage',
    'message',
    'task',
    'prompt',
    'inputs',
    'kwargs',
    'request',
  ],
  assistant: ['output', 'message', 'answer', 'response', 'result', 'text', 'outputs'],
};

/** The messages in any request, reply or list, system messages aside. Bare text is taken to be `side`'s. */
export function readMessages(given: unknown, side: Side, depth = 0): Message[] {
  const value = decoded(given);
  const read = (inner: unknown): Message[] => readMessages(inner, side, depth + 1);
  if (depth > MAX_NESTING) return [];
  if (typeof value === 'string') return [{ role: side, text: value, isGuess: true }];
  if (Array.isArray(value)) {
    const [role, content] = value as unknown[];
    const isPair = value.length === 2 && roleOf(role) !== undefined;
    return isPair ? read({ role, content }) : value.flatMap(read);
  }
  if (!isObject(value)) return [];

  const message = unwrapped(value);
  const role =
    roleOf(message.role) ??
    roleOf(message.from) ??
    (readPart(message) ? undefined : roleOf(message.type));
  if (role === 'system') return [];
  if (role) return readMessage(message, role);
  const asked =
    (message.from ?? message.role) === 'function_call' &&
    readCall(decoded(message.value ?? message.content));
  if (asked) return fromParts([{ call: asked }], 'assistant');
  // A tool's name may stand as the role of its result.
  if (typeof message.role === 'string')
    return 'tool_call_id' in message ? [readResult(message)] : [];
  const part = readPart(value);
  if (part) return fromParts([part], 'call' in part ? 'assistant' : side);
  if (Array.isArray(value.parts)) return readMessage(value, side);

  for (const key of LISTS) if (value[key]) return read(value[key]);
  for (const key of REPLIES) if (value[key]) return read(listOf(value[key]).flat()[0]);
  for (const key of NAMED[side]) {
    const isText = typeof decoded(value[key]) === 'string';
    const messages = isText
      ? [{ role: side, text: decoded(value[key]) as string }]
      : read(value[key]);
    if (messages.length > 0) return messages;
  }
  if (isObject(value.content) || side === 'assistant') return readMessage(value, side);
  return read(listOf(value.args).find((argument) => read(argument).length > 0));
}

function roleOf(name: unknown): Message['role'] | 'system' | undefined {
  return typeof name === 'string' ? ROLES.find(([pattern]) => pattern.test(name))?.[1] : undefined;
}

/** A message may stand under `message`, or, from LangChain, under `kwargs` or `data`. */
function unwrapped(outer: Fields): Fields {
  const inner = decoded(outer.message);
  const value = isObject(inner) ? { role: outer.role, ...inner } : outer;
  const kwargs = fieldsOf(value.kwargs);
  const role = listOf(value.id).at(-1) ?? kwargs.type;
  if (roleOf(role)) return { role, ...kwargs };
  return isObject(value.data) && roleOf(value.type) ? { ...value.data, role: value.type } : value;
}

function readMessage(message: Fields, role: Message['role']): Message[] {
  const content =
    message.parts ?? message.contents ?? message.content ?? message.value ?? message.message;
  if (isObject(content) && Array.isArray(content.parts))
    return readMessage({ parts: content.parts }, role);
  const parts = partsOf(content);
  if (role === 'tool') {
    const results = parts.flatMap((part) => ('result' in part ? [part.result] : []));
    return results.length > 0 ? results : [readResult(message)];
  }
  const extra = fieldsOf(message.additional_kwargs);
  const lists = [
    message.tool_calls,
    message.toolCalls,
    extra.tool_calls,
    [message.function_call ?? extra.function_call],
  ];
  const calls = lists
    .map((list) => listOf(decoded(list)).flatMap((call) => readCall(call) ?? []))
    .find((list) => list.length > 0);
  // Some frameworks give each call twice: in the content, and in a list of calls.
  return fromParts(
    calls
      ? [...parts.filter((part) => !('call' in part)), ...calls.map((call) => ({ call }))]
      : parts,
    role,
  );
}

/** Content may be a list of parts as JSON text. Any other JSON that a user typed stays text. */
function partsOf(content: unknown): Part[] {
  if (typeof content !== 'string') return [content].flat().flatMap((part) => readPart(part) ?? []);
  const list = content.startsWith('[') ? listOf(decoded(content)) : [];
  const parts = list.filter(isObject).flatMap((part) => readPart(part) ?? []);
  return parts.length > 0 && parts.length === list.length ? parts : [{ text: content }];
}

function fromParts(parts: Part[], role: Side): Message[] {
  const results = parts.flatMap((part) => ('result' in part ? [part.result] : []));
  const calls = parts.flatMap((part): Call[] => ('call' in part ? [part.call] : []));
  const text = parts.flatMap((part) => ('text' in part ? [part.text] : [])).join('\n');
  // Text beside a tool's result is the framework's, though it goes under the user's role.
  if (results.length > 0 && role === 'user') return results;
  const message: Message = { role, text };
  if (calls.length > 0) message.calls = calls;
  if (parts.some((part) => 'media' in part)) message.hasMedia = true;
  return parts.length > results.length ? [message, ...results] : results;
}

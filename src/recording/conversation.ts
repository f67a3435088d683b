import { lookUp } from '../base/collections.ts';
import { clip, formatDuration } from '../base/format.ts';
import { asText, isObject } from '../base/json.ts';
import type { StepKind } from '../types/diff.ts';
import type { Answer, Body, Exchange, Message, ModelRequest, Part } from '../types/exchange.ts';
import { stringifyExactly, unmarkNumbers } from '../wire/exact-numbers.ts';
import { CONTINUE, MCP_ANSWER, TOOL_CALL, toolOutcome } from '../wire/service/mcp.ts';
import { pathAndQuery } from '../wire/service/protocol.ts';

/** For what is no part of the conversation, such as an image or an embedding. */
const MAX_OPAQUE_LENGTH = 200;

export interface Entry {
  label: StepKind | 'tools' | 'thinking' | 'response';
  text: string;
}

/** The conversations seen so far, as a tree: a request repeats all that came before it. */
export type History = Map<string, History>;

/** The system prompt and the tools as last seen. */
export type Preamble = Map<Entry['label'], string>;

function bodyText(body: Body | null): string {
  if (body === null) return '';
  if ('base64' in body) return '(binary data)';
  return 'json' in body ? stringifyExactly(body.json) : body.text;
}

function partEntry(part: Part, role: Message['role'], toolNames: Map<string, string>): Entry {
  switch (part.type) {
    case 'text':
      return { label: role, text: part.text };
    case 'reasoning':
      return { label: 'thinking', text: part.text };
    case 'refusal':
      return { label: 'refusal', text: part.text };
    case 'toolCall':
      if (part.id !== undefined) toolNames.set(part.id, part.name);
      return { label: 'calls', text: `${part.name} ${unmarkNumbers(asText(part.args))}` };
    case 'toolResult': {
      const name = part.name ?? toolNames.get(part.id ?? '') ?? 'tool';
      return {
        label: part.isError ? 'error' : 'result',
        text: `${name}: ${unmarkNumbers(asText(part.content))}`,
      };
    }
    case 'opaque':
      return { label: role, text: clip(JSON.stringify(part.value), MAX_OPAQUE_LENGTH) };
  }
}

function entriesOf(messages: readonly Message[]): Entry[] {
  const toolNames = new Map<string, string>();
  return messages
    .flatMap(({ role, parts }) => parts.map((part) => partEntry(part, role, toolNames)))
    .filter(({ text }) => text.trim() !== '');
}

function answerEntries(answer: Answer): Entry[] {
  switch (answer.kind) {
    case 'reply': {
      const entries = entriesOf([{ role: 'assistant', parts: answer.reply.parts }]);
      return entries.length > 0 ? entries : [{ label: 'response', text: '(empty)' }];
    }
    case 'http': {
      const text = `HTTP ${answer.status} ${bodyText(answer.body)}`;
      return answer.status >= 400
        ? [{ label: 'error', text }]
        : [{ label: 'response', text: clip(text, MAX_OPAQUE_LENGTH) }];
    }
    case 'unanswered':
      return [{ label: 'error', text: `timed out after ${formatDuration(answer.timeoutMs)}` }];
  }
}

/** Null for an answer that is not an MCP server's. */
function mcpEntries({ call, answer }: Pick<Exchange, 'call' | 'answer'>): Entry[] | null {
  if (call.kind !== 'service' || answer.kind !== 'http') return null;
  const reply = answer.contentType === MCP_ANSWER && 'json' in answer.body && answer.body.json;
  if (!isObject(reply)) return null;
  const { result, error, request } = reply;
  const isOfTool = error !== undefined || [TOOL_CALL, CONTINUE].includes(call.method);
  const outcome = isOfTool ? toolOutcome(reply) : null;
  if (outcome)
    return [{ label: outcome.isError ? 'error' : 'result', text: asText(outcome.result) }];
  if (isObject(result) && Array.isArray(result.tools)) {
    const names = result.tools.map((tool) => asText(isObject(tool) ? tool.name : tool));
    return [{ label: 'tools', text: names.join(', ') }];
  }
  return [{ label: 'response', text: clip(asText(request ?? result), MAX_OPAQUE_LENGTH) }];
}

/** Adds the entries to the history, and gives those that it did not hold yet. */
function remember(entries: readonly Entry[], history: History): Entry[] {
  let node = history;
  // Agents send reasoning back or drop it as they please, so it is shown only where it was made.
  const lasting = entries.filter(({ label }) => label !== 'thinking');
  return lasting.filter(({ label, text }) => {
    const isNew = !node.has(`${label} ${text}`);
    node = lookUp(node, `${label} ${text}`, () => new Map());
    return isNew;
  });
}

function changedPreamble({ system, tools }: ModelRequest, preamble: Preamble): Entry[] {
  const prompt = entriesOf([{ role: 'system', parts: system }]).map(({ text }) => text);
  const entries: Entry[] = [
    { label: 'system', text: prompt.join('\n') },
    { label: 'tools', text: tools.map(({ name }) => name).join(', ') },
  ];
  const changed = entries.filter(({ label, text }) => text !== (preamble.get(label) ?? ''));
  for (const { label, text } of changed) preamble.set(label, text);
  return changed.map(({ label, text }) => ({ label, text: text || '(none)' }));
}

/** What an exchange adds to a conversation. */
export function newEntries(
  { call, answer }: Pick<Exchange, 'call' | 'answer'>,
  history: History,
  preamble: Preamble,
): Entry[] {
  const answered = mcpEntries({ call, answer }) ?? answerEntries(answer);
  if (call.kind !== 'model') {
    const path = call.kind === 'service' ? pathAndQuery(call) : call.path;
    const words = [call.method, path, bodyText(call.body)].filter(Boolean);
    const text = clip(words.join(' '), MAX_OPAQUE_LENGTH);
    return [{ label: 'request', text }, ...answered];
  }
  const sent = entriesOf(call.messages);
  const asked = remember(sent, history);
  remember([...sent, ...answered], history);
  return [...changedPreamble(call, preamble), ...asked, ...answered];
}

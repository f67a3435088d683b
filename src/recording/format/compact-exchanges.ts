import { canonicalJson } from '../../base/json.ts';
import type { Answer, Message, ModelRequest, Part, Tool, Exchange } from '../../types/exchange.ts';
import { freeName, soleText } from '../../wire/model/identity.ts';

/** Turns as they are stored. docs/stored-formats.md describes the result. */
export interface Compactor {
  compact(turns: readonly Exchange[]): object[];
  /** For a list that grows: the function takes its turns one by one, each with its number. */
  startList(): (turn: Exchange, number: number) => object;
  /** What the turns compacted so far refer to by name. */
  shared(): { prompts: object; tools: object; setups: object };
}

/** How many of the latest turns that hold a message are tried for the longest run. */
const MOST_SOURCES = 8;

export function createCompactor(): Compactor {
  const idOf = createInterner();
  const [prompts, tools, setups] = [createTable(idOf), createTable(idOf), createTable(idOf)];

  // Names are counted, not hashed, so that an edit to a prompt changes no other line.
  function setupOf(call: ModelRequest): string {
    const { api, provider, model, system, tools: offered, params, ...others } = call;
    const { kind: _kind, messages: _messages, ...rest } = others;
    const setup = {
      api,
      provider,
      model,
      system: system.length === 0 ? undefined : prompts.add('prompt', system, storeContent),
      tools:
        offered.length === 0
          ? undefined
          : offered.map((tool) => tools.add(tool.name, tool, storeTool)),
      params: Object.keys(params).length === 0 ? undefined : params,
      ...rest,
    };
    return setups.add('setup', setup, () => setup);
  }

  function startList(): (turn: Exchange, number: number) => object {
    const storeMessages = createHistory(idOf);
    return ({ call, answer, startMs, latencyMs, question }, turn) => {
      const request =
        call.kind === 'model'
          ? { setup: setupOf(call), messages: storeMessages(turn, call.messages, answer) }
          : { request: storeRequest(call) };
      return { turn, question, ...request, ...storeAnswer(answer), startMs, latencyMs };
    };
  }

  return {
    compact: (turns) => turns.map(startList()),
    startList,
    shared: () => ({ prompts: prompts.stored(), tools: tools.stored(), setups: setups.stored() }),
  };
}

type IdOf = (value: object) => number;

/** Gives equal values one number. Sorting keys is slow, and history repeats, so it comes last. */
function createInterner(): IdOf {
  const byObject = new WeakMap<object, number>();
  const byText = new Map<string, number>();
  return (value) => {
    let id = byObject.get(value);
    if (id !== undefined) return id;
    const text = JSON.stringify(value);
    id = byText.get(text);
    if (id === undefined) {
      const canonical = canonicalJson(value);
      id = byText.get(canonical) ?? byText.size;
      byText.set(canonical, id).set(text, id);
    }
    byObject.set(value, id);
    return id;
  };
}

function createTable(idOf: IdOf) {
  const names = new Map<number, string>();
  const entries = new Map<string, object>();
  return {
    add<T extends object>(wanted: string, value: T, store: (value: T) => object): string {
      let name = names.get(idOf(value));
      if (name === undefined) {
        name = freeName(wanted, entries);
        names.set(idOf(value), name);
        entries.set(name, store(value));
      }
      return name;
    },
    stored: () => Object.fromEntries(entries),
  };
}

/**
 * Stores each turn's messages as runs of earlier turns' messages, earlier replies, and what is new.
 * Runs may start anywhere, so a history that is trimmed or edited at its start stays small too.
 */
function createHistory(
  idOf: IdOf,
): (turn: number, messages: Message[], answer: Answer) => object[] {
  const holders = new Map<number, { turn: number; ids: number[]; from: number }[]>();
  const replies = new Map<number, number>();

  function longestRun(ids: number[], at: number): { repeat: number; ofTurn: number; from: number } {
    let longest = { repeat: 0, ofTurn: 0, from: 0 };
    for (const { turn, ids: earlier, from } of holders.get(ids[at] ?? -1) ?? []) {
      let repeat = 1;
      while (at + repeat < ids.length && ids[at + repeat] === earlier[from + repeat]) repeat++;
      if (repeat >= longest.repeat) longest = { repeat, ofTurn: turn, from };
    }
    return longest;
  }

  function storeMessage({ role, parts, ...rest }: Message): object {
    const replyOf = role === 'assistant' ? replies.get(idOf(parts)) : undefined;
    return { role, ...(replyOf === undefined ? storeContent(parts) : { replyOf }), ...rest };
  }

  return (turn, messages, answer) => {
    const ids = messages.map(idOf);
    const stored: object[] = [];
    let covered = 0;
    for (const [at, message] of messages.entries()) {
      if (at < covered) continue;
      const run = longestRun(ids, at);
      stored.push(run.repeat > 0 ? { ...run, from: run.from || undefined } : storeMessage(message));
      covered = at + run.repeat;
    }

    for (const [from, id] of ids.entries()) {
      const latest = holders.get(id) ?? [];
      if (latest.at(-1)?.turn === turn) continue;
      if (latest.push({ turn, ids, from }) > MOST_SOURCES) latest.shift();
      holders.set(id, latest);
    }
    if (answer.kind === 'reply') replies.set(idOf(answer.reply.parts), turn);
    return stored;
  };
}

function storeRequest(call: Exclude<Exchange['call'], ModelRequest>): object {
  const { method, path, address, body } = call;
  return call.kind === 'service' ? { ...call, kind: undefined } : { method, path, address, body };
}

function storeAnswer(answer: Answer): object {
  switch (answer.kind) {
    case 'reply': {
      const { parts, finishReason, usage, id, model, ...rest } = answer.reply;
      return { reply: { ...storeContent(parts), finishReason, usage, id, model, ...rest } };
    }
    case 'http': {
      const { status, contentType, headers, body } = answer;
      return { response: { status, contentType, headers, body } };
    }
    case 'unanswered':
      return { unanswered: { timeoutMs: answer.timeoutMs } };
  }
}

function storeContent(parts: Part[]): object {
  const text = soleText(parts);
  return text === undefined ? { parts: parts.map(storePart) } : { text: storeText(text) };
}

function storePart(part: Part): object {
  const { type } = part;
  if (part.type === 'toolResult' && typeof part.content === 'string') {
    const { content, ...rest } = part;
    return Object.assign({ type }, rest, { text: storeText(content) });
  }
  return Object.assign({ type }, part, 'text' in part ? { text: storeText(part.text) } : {});
}

function storeTool({ name, description, schema, ...rest }: Tool): object {
  return { name, description: description && storeText(description), schema, ...rest };
}

/** A text of several lines is a list of them, which people and git can read. */
function storeText(text: string): string | string[] {
  return text.includes('\n') ? text.split('\n') : text;
}

import { setTimeout } from 'node:timers/promises';
import { InfrastructureError, messageOf } from '../../base/errors.ts';
import { mapTexts } from '../../redaction/map-texts.ts';
import type { JsonObject } from '../../types/json.ts';
import { MCP_ANSWER, TOOL_CALL } from '../../wire/service/mcp.ts';
import { type Ask, Disconnected, type KnownService } from '../ask.ts';
import type { ServiceDesk } from '../trial-services.ts';
import {
  type Known,
  progressTokenOf,
  readCall,
  type Reply,
  toAnswer,
  toReply,
  versionOf,
} from './calls.ts';
import type { Link, Listener } from './link.ts';
import {
  type Emit,
  fieldsOf,
  type Message,
  METHOD_NOT_FOUND,
  PROBE,
  PROGRESS,
  writeMessage,
} from './messages.ts';
import { type Caller, RealServer, type Step } from './real-server.ts';

/** The official clients drop progress that arrives in one piece with the result. */
const AFTER_PROGRESS_MS = 20;
const UNKNOWN_METHOD = { code: METHOD_NOT_FOUND, message: 'Method not found' };
/** What the official clients make of a lost connection. Ours stays open for the next call. */
const CLOSED = { code: -32000, message: 'Connection closed' };
const NO_SUBSCRIPTIONS = {
  code: METHOD_NOT_FOUND,
  message: 'agent-spec: subscriptions/listen never ends, so it cannot be recorded.',
};

/** Where a request came from. */
export interface Origin {
  desk: ServiceDesk;
  headers: Headers;
  /** Sends the client a message ahead of the response. */
  emit: Emit;
  /** Over HTTP, closing the response cancels a request too. */
  signal?: AbortSignal | null;
}

export interface Target {
  service: KnownService;
  tools: Known['tools'];
  connect(listener: Listener): Link;
  warn(message: string): void;
}

/** The server as one client sees it. The real one is reached only when a call must go live. */
export class Connection {
  readonly #target: Target;
  readonly #known: Known;
  #handshake: Message[] = [];
  #real: RealServer | undefined;
  /** The real server has a process or a session for this client alone. */
  #isPrivate: boolean;
  readonly #awaited = new Map<Message['id'], (response: Message) => void>();
  readonly #underWay = new Set<Promise<unknown>>();
  readonly #cancels = new Map<Message['id'], AbortController>();
  readonly #stopping = new Set<Promise<void>>();
  readonly #left = new AbortController();
  #lastId = 0;

  constructor(target: Target) {
    this.#target = target;
    this.#known = { tools: target.tools, changed: new Set() };
    this.#isPrivate = target.service.command !== null;
  }

  /** Gives the response to a request, and null for any other message. Never rejects. */
  async receive(message: Message, origin: Origin): Promise<[Message, status: number] | null> {
    const { id, method } = message;
    if (method === undefined) this.#awaited.get(id)?.(message);
    // It ends an injected delay, but is not passed on: a write under way must still be recorded.
    if (method === 'notifications/cancelled') this.#cancels.get(message.params?.requestId)?.abort();
    if (method === undefined || id === undefined) return null;
    if (method === 'ping') return [{ id, result: {} }, 200];
    if (method === 'subscriptions/listen') {
      this.#target.warn(
        `The agent was refused a subscription to the service ${this.#target.service.name}, as one cannot be recorded. It gets only the notifications that come with an answer.`,
      );
      return [{ id, error: NO_SUBSCRIPTIONS }, 200];
    }
    const cancel = new AbortController();
    this.#cancels.set(id, cancel);
    const signal = AbortSignal.any([cancel.signal, origin.signal ?? []].flat());
    const answering = this.#answer(message, { ...origin, signal }).catch(
      (cause: unknown): [Message, number] => {
        const error =
          cause instanceof Disconnected ? CLOSED : { code: -32603, message: messageOf(cause) };
        return [{ id, error }, 200];
      },
    );
    this.#underWay.add(answering);
    const answer = await answering;
    this.#underWay.delete(answering);
    this.#cancels.delete(id);
    return cancel.signal.aborted ? null : answer;
  }

  /** Stops the real server. A later live call starts it again. */
  async release(): Promise<void> {
    if (this.#real) this.#stopping.add(this.#real.close());
    this.#real = undefined;
    await Promise.all(this.#stopping);
  }

  /** The client has gone. Its calls may still finish, and are then recorded. */
  async close(): Promise<void> {
    this.#left.abort();
    await Promise.all(this.#underWay);
    await this.release();
  }

  async #answer(request: Message, origin: Origin): Promise<[Message, number]> {
    const { service, tools } = this.#target;
    const progressToken = progressTokenOf(request);
    const notify = ({ method, params }: Message): void => {
      if (method !== PROGRESS) origin.emit({ method, params });
      else if (progressToken !== undefined)
        origin.emit({ method, params: { ...params, progressToken } });
    };
    const askClient = (asked: Message): Promise<Message> => this.#askClient(asked, origin.emit);
    const named = service.headers.flatMap((name): [string, string][] => {
      const value = origin.headers.get(name);
      return value === null ? [] : [[name, value]];
    });
    let response: Message | undefined;
    let resume: Step['resume'];

    for (;;) {
      let live: Step | undefined;
      const call = { service: service.name, ...readCall(request, this.#known, response) };
      if (named.length > 0) call.headers = { ...call.headers, ...Object.fromEntries(named) };
      const [given, goOn] = [response, resume];
      const ask: Ask = {
        service,
        call,
        unmatched: [...origin.headers.values(), writeMessage(request)].join('\n'),
        isPrivate: this.#isPrivate,
        caller: origin,
        send: async (signal, swaps) => {
          const swap = (text: string): string =>
            [...swaps].reduce((all, [dummy, real]) => all.replaceAll(dummy, () => real), text);
          const swapIn = (message: Message): Message => mapTexts(message, swap);
          const headers = new Headers([...origin.headers].map(([k, value]) => [k, swap(value)]));
          if (given && !goOn) throw cannotResume(ask);
          live = await (given && goOn
            ? goOn(swapIn(given), signal)
            : this.#send(swapIn(request), { headers, signal, askClient, onProgress: notify }));
          return toAnswer(live.reply, request.method === PROBE ? 200 : live.status);
        },
      };
      const answer = await origin.desk.ask(ask);
      const reply = toReply(answer, tools.get(call.path));
      const { notifications = [], request: asked } = reply;
      this.#learn(request, reply);
      for (const each of notifications) if (!live || each.method !== PROGRESS) notify(each);
      if (progressToken !== undefined && notifications.length > 0)
        await setTimeout(AFTER_PROGRESS_MS);
      if (!asked) {
        const isRecorded = answer.contentType === MCP_ANSWER;
        return [responseTo(request, reply), isRecorded ? answer.status : 200];
      }
      resume = live?.resume;
      response = await askClient(asked);
    }
  }

  async #send(request: Message, caller: Caller): Promise<Step> {
    const call = (message: Message, by: Caller): Promise<Step> => {
      this.#real ??= new RealServer((listener) => this.#target.connect(listener));
      return this.#real.call(message, this.#handshake, by);
    };
    if (request.method !== PROBE || this.#target.service.command === null) {
      return call(request, caller);
    }
    // An older server may exit at a probe, or ignore it until the client leaves. A ping tells that
    // from a server that is broken.
    const signal = AbortSignal.any([caller.signal, this.#left.signal]);
    return call(request, { ...caller, signal }).catch(async () => {
      await this.release();
      await call({ method: 'ping' }, caller);
      return { reply: { error: UNKNOWN_METHOD }, status: 200 };
    });
  }

  #askClient(request: Message, emit: Emit): Promise<Message> {
    const id = ++this.#lastId;
    const { signal } = this.#left;
    return new Promise<Message>((resolve, reject) => {
      signal.throwIfAborted();
      const leave = (): void => reject(new Error('the client has gone'));
      signal.addEventListener('abort', leave);
      this.#awaited.set(id, (response) => {
        signal.removeEventListener('abort', leave);
        this.#awaited.delete(id);
        resolve(response);
      });
      emit({ ...request, id });
    });
  }

  #learn(request: Message, { result, notifications = [], session }: Reply): void {
    const { tools, changed } = this.#known;
    if (request.method === TOOL_CALL) changed.add('resources/list');
    for (const { method = '' } of notifications) {
      const [, list] = /^notifications\/(\w+\/list)_changed$/.exec(method) ?? [];
      if (list) changed.add(list);
    }
    if (result === undefined) return;
    this.#isPrivate ||= session === true;
    if (request.method === 'initialize') this.#handshake = [request];
    if (request.method === 'logging/setLevel') this.#handshake.push(request);
    if (request.method !== 'tools/list') return;
    for (const tool of [fieldsOf(result).tools ?? []].flat().map(fieldsOf)) {
      if (typeof tool.name === 'string') tools.set(tool.name, tool);
    }
  }
}

function responseTo(request: Message, { result, error }: Reply): Message {
  if (error !== undefined) return { id: request.id, error };
  // A stand-in does not say it, and from 2026-07-28 on a result must.
  const kind: JsonObject = versionOf(request) ? { resultType: 'complete' } : {};
  return { id: request.id, result: { ...kind, ...fieldsOf(result) } };
}

function cannotResume(ask: Ask): InfrastructureError {
  return new InfrastructureError(
    `the agent's response to a request that the service ${ask.service.name} made in the middle of ${ask.call.path || 'a call'} is not the recorded one, and the real server never made that request. Run with --mode record.`,
  );
}

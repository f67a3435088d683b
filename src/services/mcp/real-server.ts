import { InfrastructureError } from '../../base/errors.ts';
import { progressTokenOf, type Reply } from './calls.ts';
import type { Link, Listener } from './link.ts';
import { fieldsOf, INITIALIZED, type Message, PROGRESS } from './messages.ts';

/** The client, as far as the real server needs it. */
export interface Caller {
  headers: Headers;
  signal: AbortSignal;
  /** Progress cannot wait for the result: it may be all that keeps the client from giving up. */
  onProgress(notification: Message): void;
  askClient(request: Message): Promise<Message>;
}

export interface Step {
  reply: Reply;
  status: number;
  /** Present when the reply is a request. Gives the server the client's response. */
  resume?: (response: Message, signal: AbortSignal) => Promise<Step>;
}

interface OpenCall {
  caller: Caller;
  notifications: Message[];
  /** Requests of the server, and at last its response, that have not been taken yet. */
  arrived: { message: Message; status: number }[];
  failure?: unknown;
  wake?: () => void;
}

/** The real server behind one connection of the agent. It gives requests ids of its own. */
export class RealServer implements Listener {
  readonly #link: Link;
  readonly #open = new Map<Message['id'], OpenCall>();
  /** What came while no call was open. The next one takes it. */
  readonly #strays: Message[] = [];
  #askingForRoots: Promise<unknown> = Promise.resolve();
  #isInitialized = false;
  #ready: Promise<void> | undefined;
  #failure: unknown;
  #lastId = 0;
  #headers = new Headers();

  constructor(connect: (listener: Listener) => Link) {
    this.#link = connect(this);
  }

  /** `handshake` is the client's requests that set the connection up, which may have been replayed. */
  async call(request: Message, handshake: readonly Message[], caller: Caller): Promise<Step> {
    if (request.method !== 'initialize') {
      if (handshake.length > 0) await (this.#ready ??= this.#catchUp(handshake, caller));
      return this.#request(request, caller);
    }
    const step = await this.#request(request, caller);
    this.#isInitialized = step.reply.error === undefined;
    if (this.#link.hasSession()) step.reply.session = true;
    return step;
  }

  receive(message: Message, during?: Message['id'], status = 200): void {
    const { id, method, params } = message;
    if (method === 'ping') return this.#tell({ id, result: {} });
    const named = method === PROGRESS ? params?.progressToken : method ? during : id;
    // Over stdio, nothing says which call a log or a request belongs to.
    const call = named === undefined ? [...this.#open.values()].at(-1) : this.#open.get(named);
    if (!call) {
      if (named === undefined && method) this.#strays.push(message);
    } else if (method === 'roots/list') {
      // Not recorded: roots are paths on this machine, and the agent learns nothing from being asked.
      this.#askingForRoots = call.caller
        .askClient(message)
        .then((response) => this.#link.send({ ...response, id }, call.caller.headers))
        .catch((cause: unknown) => this.broke(cause));
    } else if (method && id === undefined) {
      const { progressToken: _token, ...rest } = params ?? {};
      call.notifications.push({ method, params: rest });
      if (method === PROGRESS) call.caller.onProgress({ method, params: rest });
    } else {
      if (!method) this.#open.delete(id);
      call.arrived.push({ message, status });
      call.wake?.();
    }
  }

  broke(cause: unknown): void {
    this.#failure ??= cause;
    for (const call of this.#open.values()) call.wake?.();
  }

  async close(): Promise<void> {
    this.broke(new InfrastructureError('the MCP server was stopped before it had answered.'));
    await this.#link.close();
  }

  async #catchUp(handshake: readonly Message[], caller: Caller): Promise<void> {
    for (const request of handshake) {
      const isFirst = request.method === 'initialize';
      const step = isFirst && this.#isInitialized ? null : await this.#request(request, caller);
      if (step?.reply.error !== undefined) {
        throw new InfrastructureError(
          `the MCP server now refuses the recorded ${request.method}: ${JSON.stringify(step.reply.error)}. Run with --mode record.`,
        );
      }
      if (!isFirst) continue;
      await this.#link.send({ method: INITIALIZED }, caller.headers);
      if (!('roots' in fieldsOf(request.params?.capabilities))) continue;
      // A server asks for the roots now, and should have them before the first call.
      await this.#request({ method: 'ping' }, caller);
      await this.#askingForRoots;
      await this.#request({ method: 'ping' }, caller);
    }
  }

  #request(request: Message, caller: Caller): Promise<Step> {
    const id = ++this.#lastId;
    const call: OpenCall = { caller, notifications: [], arrived: [] };
    this.#open.set(id, call);
    this.#headers = caller.headers;
    for (const stray of this.#strays.splice(0)) this.receive(stray);
    const { params } = request;
    const withToken = progressTokenOf(request) !== undefined && {
      params: { ...params, _meta: { ...fieldsOf(params?.['_meta']), progressToken: id } },
    };
    this.#link.send({ ...request, ...withToken, id }, caller.headers).catch((cause: unknown) => {
      call.failure = cause;
      call.wake?.();
    });
    return this.#next(call, caller.signal);
  }

  async #next(call: OpenCall, signal: AbortSignal): Promise<Step> {
    const wake = (): void => call.wake?.();
    signal.addEventListener('abort', wake);
    let next = call.arrived.shift();
    for (; !next; next = call.arrived.shift()) {
      signal.throwIfAborted();
      if (call.failure ?? this.#failure) throw call.failure ?? this.#failure;
      await new Promise<void>((resolve) => (call.wake = resolve));
    }
    signal.removeEventListener('abort', wake);
    const { id, ...message } = next.message;
    const notifications = call.notifications.splice(0);
    const reply = notifications.length > 0 ? { notifications } : {};
    if (!message.method) return { reply: { ...reply, ...message }, status: next.status };
    return {
      reply: { ...reply, request: message },
      status: 200,
      resume: (response, later) => {
        this.#tell({ ...response, id });
        return this.#next(call, later);
      },
    };
  }

  #tell(message: Message): void {
    this.#link.send(message, this.#headers).catch((cause: unknown) => this.broke(cause));
  }
}

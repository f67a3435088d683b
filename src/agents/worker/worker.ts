import { randomUUID } from 'node:crypto';
import { setImmediate } from 'node:timers/promises';
import { InfrastructureError } from '../../base/errors.ts';
import { formatDuration } from '../../base/format.ts';
import { asText, isObject } from '../../base/json.ts';
import { waitAtMost } from '../../base/within-time.ts';
import { parseKeepingDigits } from '../../wire/exact-numbers.ts';
import {
  INFRASTRUCTURE_FAILED,
  type Launch,
  type RunningProcess,
  startProcess,
  tailOf,
  withStderr,
} from '../process/start-process.ts';
import { MAX_OUTPUT_BYTES, OUTPUT_TOO_LARGE } from '../trace/reported-trace.ts';

const READY_TIMEOUT_MS = 120_000;
/** JSON may spell a character in six. */
const MAX_LINE_LENGTH = 6 * MAX_OUTPUT_BYTES;

type Message = Record<string, unknown>;

interface Awaited {
  /** The request's; null for the line that says that the worker is ready. */
  id: string | null;
  resolve(message: Message): void;
  reject(error: Error): void;
}

/** A process that answers JSON lines, one request at a time. docs/python.md has the protocol. */
export class Worker {
  hasEnded = false;
  readonly #name: string;
  #starting: Promise<RunningProcess> | undefined;
  #process: RunningProcess | undefined;
  #awaited: Awaited | undefined;
  #line = '';
  #printed = '';

  /** `name` is for messages. */
  constructor(name: string) {
    this.#name = name;
  }

  /** Waits until it is ready. Any failure is an `InfrastructureError`. */
  async start(launch: Launch, timeoutMs = READY_TIMEOUT_MS): Promise<void> {
    const ready = this.#await(null);
    this.#starting = startProcess({ ...launch, onOutput: (text) => this.#read(text) });
    this.#process = await this.#starting;
    void this.#process.exit.then(({ code, description }) => {
      this.hasEnded = true;
      const Failure = code === INFRASTRUCTURE_FAILED ? InfrastructureError : Error;
      this.#awaited?.reject(new Failure(`the process ${description}`));
    });
    const late = `it was not ready within ${formatDuration(timeoutMs)}. Raise agentConfig.readyTimeout if it needs longer. A persistent command must print {"ready": true} and flush it`;
    const refusal = ready.then(
      (message) => (message.ready === true ? null : asText(message.error ?? 'it gave no reason')),
      (error: Error) => error.message,
    );
    const failure = await waitAtMost(timeoutMs, refusal, late);
    if (failure === null) return;
    await this.stop();
    const message = `${this.#name} could not start: ${failure}`;
    throw new InfrastructureError(withStderr(message, await this.takeLog()));
  }

  /** Rejects if the worker ends, or breaks the protocol. */
  ask(request: object): Promise<Message> {
    if (this.hasEnded) return Promise.reject(new Error('the process ended between two turns'));
    const id = randomUUID();
    this.#process?.stdin.write(`${JSON.stringify({ id, ...request })}\n`);
    return this.#await(id);
  }

  /** The end of what it has printed since this was last called. */
  async takeLog(): Promise<string> {
    // Standard error is another pipe, which may be read just after the reply.
    await setImmediate();
    const log = this.#printed + (this.#process?.takeStderr() ?? '');
    this.#printed = '';
    return log;
  }

  async stop(): Promise<void> {
    this.hasEnded = true;
    const running = await this.#starting;
    await (this.#awaited ? running?.stop() : running?.close());
  }

  #await(id: string | null): Promise<Message> {
    return new Promise((resolve, reject) => (this.#awaited = { id, resolve, reject }));
  }

  #read(text: string): void {
    const lines = text.split('\n');
    lines[0] = this.#line + lines[0];
    this.#line = lines.pop() ?? '';
    for (const line of lines) this.#take(line);
    if (this.#line.length <= MAX_LINE_LENGTH) return;
    this.#line = '';
    this.#fail(OUTPUT_TOO_LARGE);
  }

  #take(line: string): void {
    const awaited = this.#awaited;
    // Text that was printed with no line end may come before the message.
    const start = line.indexOf('{');
    const message = awaited && start >= 0 ? parseKeepingDigits(line.slice(start)) : undefined;
    const isAwaited =
      isObject(message) &&
      (awaited?.id ? message.replyTo === awaited.id : typeof message.ready === 'boolean');
    if (isAwaited) {
      this.#awaited = undefined;
      awaited?.resolve(message);
      return;
    }
    this.#printed = tailOf(`${this.#printed}${line}\n`);
    if (
      awaited?.id &&
      !isObject(message) &&
      line.includes(`"replyTo"`) &&
      line.includes(awaited.id)
    ) {
      this.#fail("the worker's reply is not one JSON object on a line of its own");
    }
  }

  #fail(reason: string): void {
    this.#awaited?.reject(new Error(reason));
    void this.stop();
  }
}

import { addAbortListener } from 'node:events';
import { availableParallelism } from 'node:os';
import { BlockedError, InfrastructureError, messageOf } from '../../base/errors.ts';
import type { Trial } from '../agent.ts';
import type { Program, Wires } from '../process/wiring.ts';
import { Worker } from './worker.ts';

/** How often a queue of trials is looked at. */
const TICK_MS = 50;
/** A trial that holds a worker for less than this is never a reason for another. */
const SLOW_TRIAL_MS = 250;
/** Past this many, an idle worker makes way for one with other settings. */
const KEPT_WORKERS = 8;
/** One core is left to the trials that are on the clock. */
const MOST_STARTING = Math.max(1, availableParallelism() - 1);

/** The workers that are started in the same way, and so can stand in for each other. */
export interface Kind extends Program {
  name: string;
  /** For the recording of its start. */
  identity: unknown;
  readyTimeoutMs: number | undefined;
  /** Why the last one did not start. */
  failure?: InfrastructureError;
}

export interface Member {
  kind: Kind;
  worker: Worker;
  /** Set before the worker starts. */
  wires?: Wires;
  /** How long it took to be ready; undefined until it is. */
  startMs?: number;
  /** The trial that its calls go to. */
  held?: { trial: Trial; since: number };
}

interface Waiter {
  kind: Kind;
  trial: Trial;
  resolve(member: Member): void;
  reject(error: Error): void;
}

/**
 * Lends workers to trials. Starting one can cost more than replaying a whole suite, so there is one
 * of a kind until all of them are held up: by a live call, or for longer than a start takes.
 */
export class Pool {
  readonly #members = new Set<Member>();
  readonly #queue = new Set<Waiter>();
  readonly #leaving = new Set<Promise<void>>();
  readonly #warn: (message: string) => void;
  #timer: NodeJS.Timeout | undefined;

  constructor(warn: (message: string) => void) {
    this.#warn = warn;
  }

  /** Every worker starts here. Never rejects: a failure is left in `kind.failure`. */
  async start(kind: Kind): Promise<void> {
    const member: Member = { kind, worker: new Worker(kind.name) };
    this.#members.add(member);
    try {
      member.wires = await kind.wire(() => member.held?.trial);
      const began = performance.now();
      // The run may have ended meanwhile.
      if (!this.#members.has(member)) return await member.wires.close();
      const launch = { ...kind.plan, env: member.wires.env };
      await member.wires.starting(kind.identity, () =>
        member.worker.start(launch, kind.readyTimeoutMs),
      );
      member.startMs = performance.now() - began;
    } catch (cause) {
      if (!this.#members.has(member)) return;
      this.#remove(member);
      const failure =
        cause instanceof BlockedError
          ? cause
          : new InfrastructureError(messageOf(cause), { cause });
      kind.failure = failure;
      if (this.#ofKind(kind).length > 0) {
        this.#warn(`Fewer trials ran at once, since a further worker failed. ${failure.message}`);
      } else {
        for (const waiter of this.#queue) if (waiter.kind === kind) waiter.reject(failure);
      }
    }
    this.#dispatch();
  }

  async take(kind: Kind, trial: Trial): Promise<Member> {
    const stopped = new InfrastructureError('the trial ended before a worker was free.');
    let listening: Disposable | undefined;
    return new Promise<Member>((resolve, reject) => {
      const waiter: Waiter = {
        kind,
        trial,
        resolve,
        reject: (error) => this.#queue.delete(waiter) && reject(error),
      };
      listening = addAbortListener(trial.gateway.signal, () => waiter.reject(stopped));
      this.#queue.add(waiter);
      this.#dispatch();
    }).finally(() => listening?.[Symbol.dispose]());
  }

  async giveBack(member: Member): Promise<void> {
    await member.wires?.release();
    member.held = undefined;
    this.#dispatch();
  }

  async close(): Promise<void> {
    clearTimeout(this.#timer);
    for (const member of this.#members) this.#remove(member);
    await Promise.all(this.#leaving);
  }

  #dispatch(): void {
    for (const member of this.#members) {
      if (isIdle(member) && member.worker.hasEnded) this.#remove(member);
    }
    for (const waiter of this.#queue) {
      const member = this.#ofKind(waiter.kind).find(isIdle);
      if (!member) continue;
      this.#queue.delete(waiter);
      member.held = { trial: waiter.trial, since: performance.now() };
      waiter.resolve(member);
    }
    for (const { kind } of this.#queue) {
      if (!this.#needsAnother(kind)) continue;
      const spare = this.#members.size >= KEPT_WORKERS && [...this.#members].find(isIdle);
      if (spare) this.#remove(spare);
      void this.start(kind);
    }
    clearTimeout(this.#timer);
    if (this.#queue.size > 0) this.#timer = setTimeout(() => this.#dispatch(), TICK_MS);
  }

  #needsAnother(kind: Kind): boolean {
    if ([...this.#members].filter(isStarting).length >= MOST_STARTING) return false;
    const members = this.#ofKind(kind);
    if (members.length === 0) return true;
    const ready = members.filter((member) => !isStarting(member));
    const waiting = [...this.#queue].filter((waiter) => waiter.kind === kind).length;
    if (kind.failure || ready.length === 0) return false;
    return waiting > members.length - ready.length && ready.every(isHeldUp);
  }

  #ofKind(kind: Kind): Member[] {
    return [...this.#members].filter((member) => member.kind === kind);
  }

  #remove(member: Member): void {
    this.#members.delete(member);
    this.#leaving.add(member.worker.stop().then(() => member.wires?.close()));
  }
}

function isStarting({ startMs }: Member): boolean {
  return startMs === undefined;
}

function isIdle(member: Member): boolean {
  return !isStarting(member) && !member.held;
}

function isHeldUp({ held, startMs = 0 }: Member): boolean {
  if (!held) return false;
  const isLive = held.trial.gateway.state.log.underWay.size > 0;
  return isLive || performance.now() - held.since > Math.max(startMs, SLOW_TRIAL_MS);
}

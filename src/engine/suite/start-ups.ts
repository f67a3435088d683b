// A process may call a model as it starts, for example to build an index. Those calls belong to no
// trial, so they have a cassette of their own, which replays whichever contracts are selected.
import { randomBytes } from 'node:crypto';
import type { StartUp } from '../../agents/agent.ts';
import { asBlocked, BlockedError } from '../../base/errors.ts';
import { hashOf } from '../../base/json.ts';
import { openTrialGateway, type TrialGateway } from '../../gateway/trial-gateway.ts';
import { AGENT_TRACK, type Recording, START_UP } from '../../recording/store/recording-store.ts';
import type { Fetch } from '../../types/environment.ts';
import type { Report, Spend } from '../../types/report.ts';
import { addSpend, NO_SPEND, spendOf } from '../results/spend.ts';
import type { RunContext } from './run-context.ts';

/** From a start's first call. Services and workers have shorter limits of their own. */
const TIMEOUT_MS = 1_800_000;

type Run = Pick<RunContext, 'suite' | 'mode' | 'store' | 'redactor' | 'upstream' | 'signal'>;

/** The model calls that one run's processes and modules make as they start. */
export class StartUps {
  readonly #run: Run;
  /** Whether every contract runs, so that no recording that is left unused can still be needed. */
  readonly #isWhole: boolean;
  /** Read at once, so that a damaged file is named before anything is paid for. */
  readonly #cassette: Recording[];
  readonly #used = new Map<number, Recording>();
  /** Later starts of the same process wait for the first, and replay it. */
  readonly #firsts = new Map<number, Promise<void>>();
  #spend: Spend | undefined;
  #isBlocked = false;

  constructor(run: Run, isWhole: boolean) {
    this.#run = run;
    this.#isWhole = isWhole;
    this.#cassette = run.store.read(START_UP.id);
  }

  async run<T>(who: StartUp, work: (fetch: Fetch) => Promise<T>): Promise<T> {
    let opening: Promise<Opened> | undefined;
    let release = (): void => {};
    try {
      return await work(async (input, init) => {
        opening ??= this.#open(who, new Promise((resolve) => (release = resolve)));
        return (await opening).gateway.fetch(input, init);
      });
    } finally {
      // What the gateway saw outranks what the agent made of it.
      await opening?.then((opened) => opened.close()).finally(release);
    }
  }

  /** Puts what was used into the cassette. */
  async settle(): Promise<void> {
    const { store, mode } = this.#run;
    if (this.#used.size === 0) return;
    const used = [...this.#used.values()];
    const stored = new Set(this.#cassette.map(({ id }) => id));
    const prunes = this.#isWhole && !this.#isBlocked;
    if (used.every(({ id }) => stored.has(id))) return;
    const supersedes = prunes ? () => mode === 'record' : undefined;
    await store.settle(START_UP, { used, forCassette: true, supersedes });
  }

  report(): Report['startUp'] {
    const recordings = [...this.#used.values()].map(({ index, id }) => ({ index, id }));
    return this.#spend && { spend: this.#spend, recordings };
  }

  async #open({ identity, missingKeys }: StartUp, closed: Promise<void>): Promise<Opened> {
    const { suite, mode, redactor, upstream, signal } = this.#run;
    const index = Number.parseInt(hashOf(identity).slice(0, 6), 16);
    const first = this.#firsts.get(index);
    if (first) await first;
    else this.#firsts.set(index, closed);

    const [own, ...others] = this.#candidates(index);
    let followed = own;
    const gateway = openTrialGateway({
      recorded: own?.tracks[AGENT_TRACK] ?? [],
      alternatives: () =>
        others.map((other) => ({
          recorded: other.tracks[AGENT_TRACK] ?? [],
          onChosen: () => void (followed = other),
        })),
      live: mode !== 'replay',
      missingKeys,
      timeoutMs: TIMEOUT_MS,
      settings: suite.cassettes,
      redactor,
      upstream,
      signal,
    });
    return { gateway, close: () => this.#close(gateway, index, followed) };
  }

  #candidates(index: number): Recording[] {
    const { store, mode } = this.#run;
    // The contracts that are left out were recorded on the present answers, so those must stay.
    const drawsAgain = mode === 'record' && this.#isWhole;
    const { id } = START_UP;
    // Those of other models, since an index is seldom built with the model under test.
    const lent = (): Recording[] => [...store.lenders(id)].flatMap(({ recordings }) => recordings);
    const stored = drawsAgain ? [] : [...this.#cassette, ...store.others(id), ...lent()];
    const all = [...this.#used.values(), ...stored];
    return [...all.filter((it) => it.index === index), ...all.filter((it) => it.index !== index)];
  }

  async #close(gateway: TrialGateway, index: number, followed?: Recording): Promise<void> {
    const { suite, mode, store, upstream } = this.#run;
    const { outcome, restart, exchanges, recording } = await gateway.close();
    this.#spend = addSpend(this.#spend ?? NO_SPEND, spendOf(exchanges, suite.pricing));
    if (restart || outcome.kind !== 'done') {
      this.#isBlocked = true;
      const { kind, reason } = restart || outcome.kind === 'done' ? CANNOT_GO_ON : outcome;
      throw new BlockedError({ kind, reason: `The agent called a model as it started. ${reason}` });
    }
    if (recording === null) {
      if (followed) this.#used.set(index, { ...followed, index });
      return;
    }
    const id = randomBytes(8).toString('hex');
    const recordedAt = new Date().toISOString();
    const made = { index, id, recordedAt, tracks: { [AGENT_TRACK]: recording } };
    this.#used.set(index, made);
    if (mode === 'live') return;
    await store.save(START_UP, made).catch((thrown: unknown) => {
      throw new BlockedError(upstream.stopPaying(asBlocked(thrown).reason));
    });
  }
}

interface Opened {
  gateway: TrialGateway;
  close(): Promise<void>;
}

const CANNOT_GO_ON = {
  kind: 'stale',
  reason:
    'Its later calls have changed, and cannot follow the recorded ones. Run every contract with --mode record.',
} as const;

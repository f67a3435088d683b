import { groupBy } from '../../base/collections.ts';
import { asBlocked } from '../../base/errors.ts';
import type { BaselineEntry } from '../../baseline/entry.ts';
import { openReplaySession } from '../../matching/replay-session.ts';
import { shareInMemory } from '../../recording/format/large-values.ts';
import { AGENT_TRACK, type Lender, type Recording } from '../../recording/store/recording-store.ts';
import type { Contract } from '../../types/contract.ts';
import type { Call } from '../../types/exchange.ts';
import type { Blocked } from '../../types/outcome.ts';
import type { RunContext } from '../suite/run-context.ts';

export interface Candidate {
  recording: Recording;
  /** Where it is another contract's or model's. */
  lender?: Lender;
}

/** Which of a contract's recordings may replay. */
export type Draw =
  | { kind: 'replay'; allows(recording: Recording): boolean; accepted: BaselineEntry | undefined }
  /** None. The new ones take the place of those with the same first request, or of all. */
  | { kind: 'again'; inPlaceOf: 'same' | 'all' };

/** What one trial replayed or made. */
export interface Use extends Candidate {
  isNew: boolean;
  failed: boolean;
  /** With its real values. */
  firstCall: Call | undefined;
}

/** One contract's recordings, as a run uses them. */
export class Keeper {
  /** The cassette's recordings that are to replay, by the index of their trial. */
  readonly recorded: ReadonlyMap<number, Recording>;
  readonly #run: RunContext;
  readonly #contract: Contract;
  readonly #draw: Draw;
  readonly #hasCassette: boolean;
  readonly #uses = new Map<number, Use>();
  readonly #texts = new Map<string, string>();
  #others: Map<number, Recording[]> | undefined;
  /** A new draw that has not yet taken the old one's place. */
  #isDrawing: boolean;

  constructor(run: RunContext, contract: Contract, stored: readonly Recording[], draw: Draw) {
    this.#run = run;
    this.#contract = contract;
    this.#draw = draw;
    this.#hasCassette = stored.length > 0;
    this.#isDrawing = draw.kind === 'again';
    this.recorded = new Map(this.#isDrawing ? [] : stored.map((each) => [each.index, each]));
  }

  /**
   * What a trial may replay where the cassette does not match. Trial 2 takes only recordings of a
   * trial 2, in an order that no verdict has a part in. Without an `opening`, only the contract's own.
   */
  *candidates(index: number, opening?: () => Call): Generator<Candidate> {
    const draw = this.#draw;
    if (draw.kind === 'again') return;
    const { store } = this.#run;
    const { id } = this.#contract;
    this.#others ??= new Map(
      groupBy(store.others(id), (each) => String(each.index)).map((all) => [all[0].index, all]),
    );
    for (const recording of this.#others.get(index) ?? []) {
      if (draw.allows(recording)) yield { recording };
    }
    if (!opening) return;
    for (const lender of store.lenders(id, opening())) {
      for (const recording of lender.recordings) {
        if (recording.index === index && draw.allows(recording)) yield { recording, lender };
      }
    }
  }

  isAccepted(recording: Recording | undefined): boolean {
    const entry = this.#draw.kind === 'replay' ? this.#draw.accepted : undefined;
    return entry?.trials.some((trial) => trial.recording === recording?.id) ?? false;
  }

  /** A new recording is safe once this resolves. */
  async keep(use: Use): Promise<Blocked | void> {
    const { recording, isNew } = use;
    // Every trial is held until the contract is done, and each may have sent the same image.
    if (isNew) shareInMemory([recording, use.firstCall], this.#texts);
    try {
      if (isNew) await this.#run.store.save(this.#contract, recording);
    } catch (thrown) {
      return this.#run.upstream.stopPaying(asBlocked(thrown).reason);
    }
    this.#uses.set(recording.index, use);
    if (recording !== this.recorded.get(recording.index)) this.#run.unsettled.add(this);
  }

  /** Puts what the trials used into the cassette. A new draw goes there only if it reached a verdict. */
  async settle(hasVerdict: boolean): Promise<void> {
    const run = this.#run;
    if (!run.unsettled.delete(this)) return;
    const uses = [...this.#uses.values()];
    const supersedes = this.#isDrawing && hasVerdict;
    const forCassette = !this.#isDrawing || hasVerdict || !this.#hasCassette;
    if (supersedes) this.#isDrawing = false;
    try {
      await run.store.settle(this.#contract, {
        used: uses.map(({ recording }) => recording).sort((a, b) => a.index - b.index),
        borrowed: uses.flatMap(({ lender, recording }) => (lender ? recording.id : [])),
        forCassette,
        supersedes: supersedes ? (older) => this.#isDrawnAgain(older) : undefined,
        // Another run in this folder may have stored a failure since, which a pass must not undo.
        yieldsTo: ({ index, id }) =>
          this.#draw.kind === 'replay' &&
          id !== this.recorded.get(index)?.id &&
          !this.#uses.get(index)?.failed,
      });
    } catch (thrown) {
      const { reason } = asBlocked(thrown);
      if (uses.some(({ isNew }) => isNew)) run.unstored.add(run.upstream.stopPaying(reason).reason);
      else run.setting.warn(`Recordings were replayed that the cassette lacks, but we ${reason}`);
    }
  }

  /** A draw for another prompt stays a candidate, for when the edit is undone. */
  #isDrawnAgain({ index, tracks }: Recording): boolean {
    if (this.#draw.kind === 'again' && this.#draw.inPlaceOf === 'all') return true;
    const [any] = this.#uses.values();
    const call = (this.#uses.get(index) ?? any)?.firstCall;
    if (!call) return true;
    const { suite, redactor } = this.#run;
    const session = openReplaySession(tracks[AGENT_TRACK] ?? [], suite.cassettes, redactor);
    return session.find(call).kind === 'hit';
  }
}

import { readTraffic } from '../../agents/trace/read-traffic.ts';
import { groupBy } from '../../base/collections.ts';
import { asBlocked } from '../../base/errors.ts';
import type { BaselineEntry } from '../../baseline/entry.ts';
import type { Stage } from '../../gateway/stages/stage.ts';
import { AGENT_TRACK, USER_TRACK } from '../../recording/store/recording-store.ts';
import type { Contract } from '../../types/contract.ts';
import type { Call, Exchange } from '../../types/exchange.ts';
import type { Outcome } from '../../types/outcome.ts';
import type { ContractReport, ReplayChange, TrialReport } from '../../types/report.ts';
import type { TraceToolCall, TrialTrace } from '../../types/trace.ts';
import { mapFields } from '../../wire/fields.ts';
import type { RunContext } from '../suite/run-context.ts';
import type { Keeper } from '../trial/keeper.ts';
import type { Tracks } from '../trial/tracks.ts';
import { maskTrial, reportTrial } from '../trial/trial-report.ts';
import { findChanges, type Replay, type Suspect } from './find-changes.ts';

type Noted = Omit<Replay, 'unused' | 'unsent'> & { unused: Exchange[]; unusedWrites: Call[] };

/** Plays a trial once more, with no live call, no check and nothing kept. */
type PlayAgain = (index: number, watch: ReplayWatch) => Promise<Outcome<{ trace: TrialTrace }>>;

/**
 * Finds what the code has changed in one contract. A replay holds the model still, so a difference
 * needs no statistics, but only a second replay tells it from a blip in something unrecorded.
 */
export class ReplayWatch {
  readonly #run: RunContext;
  /** By trial. */
  readonly #noted = new Map<number, Noted>();

  constructor(run: RunContext) {
    this.#run = run;
  }

  /** For one play: a stage for the agent's gateway, and what to call once that is closed. */
  open(
    { contract, keeper, index }: { contract: Contract; keeper: Keeper; index: number },
    tracks: Tracks,
  ): { stages: Stage[]; close(unusedWrites: Call[]): void } {
    const asked: Call[] = [];
    const listen: Stage = (call, next) => {
      asked.push(call.wire.call);
      return next(call);
    };
    const inputs = (): string[] =>
      [
        ...contract.turns.map(({ input }) => input),
        ...tracks.spoken.map(({ move }) => move),
      ].filter((input) => typeof input === 'string');
    const close = (unusedWrites: Call[]): void => {
      const seen = tracks.played.get(AGENT_TRACK);
      // Another contract's recording may well hold more calls than this one makes.
      const { recording, lender } = tracks.followed() ?? {};
      // A play that starts again, live, has less to tell than the one that it follows.
      if (!seen || !recording || lender || this.#noted.get(index)?.callsBeforeMiss) return;
      const replayed = seen.exchanges.filter(({ source }) => source === 'replayed');
      // A simulated user that was asked anew may have ended the conversation sooner.
      const userLeft = tracks.played
        .get(USER_TRACK)
        ?.exchanges.some(({ source }) => source === 'live');
      const stayed =
        !userLeft &&
        replayed.length === asked.length &&
        seen.outcome.kind === 'done' &&
        !seen.restart;
      this.#noted.set(index, {
        recording: { id: recording.id, recordedAt: recording.recordedAt },
        callsBeforeMiss: stayed ? null : this.#replayedCalls(asked, replayed),
        unused: stayed ? seen.leftOver.unused : [],
        unusedWrites: stayed ? unusedWrites : [],
        answersVary: seen.leftOver.answersVary || seen.hiddenValues.length > 0,
      });
    };
    return {
      stages: [this.#run.cachedCalls.stage(inputs, keeper.recorded.get(index)), listen],
      close,
    };
  }

  /** Adds what it has found to the report. `entry` is the contract's baseline, if it applies. */
  async finish(
    report: ContractReport,
    entry: BaselineEntry | undefined,
    playAgain: PlayAgain,
  ): Promise<void> {
    const trials = new Map(report.trials.map((trial) => [trial.index, trial]));
    const suspects = [...this.#noted.keys()]
      .sort((a, b) => a - b)
      .flatMap((index) =>
        this.#suspects(index, entry, trials.get(index)).map((suspect) => ({ ...suspect, index })),
      );
    const groups = groupBy(suspects, ({ group }) => group);
    if (!entry) {
      // The services have their own warning.
      for (const [{ message }] of groups.filter(([{ group }]) => group !== 'unsent')) {
        report.warnings.push(
          `On replay, ${message}. If that is meant, run with --update or --mode record.`,
        );
      }
      return;
    }
    // Each replay runs the agent's tools again, so one trial speaks for those that changed alike.
    const again = new Map<number, Suspect[]>();
    const changes: ReplayChange[] = [];
    for (const alike of groups) {
      const [{ index, sign, kind, message }] = alike;
      if (!again.has(index))
        again.set(index, await this.#playAgain(index, entry, trials.get(index), playAgain));
      if (!again.get(index)?.some((suspect) => suspect.sign === sign)) continue;
      changes.push({ kind, message, trials: [...new Set(alike.map((suspect) => suspect.index))] });
    }
    if (changes.length > 0) report.replayChanges = changes;
  }

  #suspects(
    index: number,
    entry: BaselineEntry | undefined,
    trial: TrialReport | undefined,
  ): Suspect[] {
    const noted = this.#noted.get(index);
    if (!noted) return [];
    const dropped = this.#run.cachedCalls.notMoved(noted.unused).length;
    // An answer from the agent's cache skips its writes too.
    const writes = dropped === noted.unused.length ? noted.unusedWrites : [];
    const unsent = writes.flatMap((call) =>
      call.kind === 'service' && !this.#run.cachedCalls.wasMade(call)
        ? `${call.method} ${call.path} to ${call.service}`
        : [],
    );
    if (trial && dropped + unsent.length > 0) trial.unusedCalls = dropped + unsent.length;
    return findChanges(
      entry,
      { ...noted, unsent, unused: { all: noted.unused.length, dropped } },
      trial,
    );
  }

  async #playAgain(
    index: number,
    entry: BaselineEntry,
    first: TrialReport | undefined,
    playAgain: PlayAgain,
  ): Promise<Suspect[]> {
    const watch = new ReplayWatch(this.#run);
    const played = await playAgain(index, watch).catch(asBlocked);
    const trial =
      first && played.kind === 'done'
        ? maskTrial(reportTrial(played.value.trace, first), this.#run.redactor)
        : undefined;
    return watch.#suspects(index, entry, trial);
  }

  /** The request that missed its recording still shows the results of the calls before it. */
  #replayedCalls(asked: readonly Call[], replayed: readonly Exchange[]): TraceToolCall[] {
    const unanswered = {
      answer: { kind: 'unanswered', timeoutMs: 0 },
      startMs: 0,
      latencyMs: 0,
    } as const;
    const exchanges = asked.map(
      (call) => replayed.find((each) => each.call === call) ?? { ...unanswered, call },
    );
    const calls = readTraffic([exchanges])?.turns[0]?.toolCalls ?? [];
    return this.#run.redactor.maskWithin((mask) =>
      calls.map((call) => mapFields(call, ['name', 'args', 'result'], mask)),
    );
  }
}

import { lookUp } from '../base/collections.ts';
import type { TrialState } from '../gateway/stages/stage.ts';
import type { Binding } from '../matching/match-text.ts';
import { CONTRACT_LOOSE, STRICT } from '../matching/policy.ts';
import type { Recording } from '../recording/store/recording-store.ts';
import type { Scanner } from '../redaction/hide-values.ts';
import { createNumbering } from '../redaction/placeholders.ts';
import { redactExchanges } from '../redaction/redact-exchanges.ts';
import type { Contract } from '../types/contract.ts';
import type { Exchange, Miss } from '../types/exchange.ts';
import type { ServiceTraffic } from '../types/service.ts';
import type { ServiceStage } from './ask.ts';
import type { Entry } from './follower.ts';
import type { RunServices } from './run-services.ts';
import { type ServicesResult, TrialServices } from './trial-services.ts';
import { type Track, World } from './world.ts';

export const TRACK = 'service';
/** The calls of a trial that sent a write and then could not finish. The write must not go twice. */
const UNFINISHED_TRACK = 'unfinishedService';

interface Play {
  trial: TrialState;
  index: number;
  /** The recording that the model's calls follow, which may change on the way. */
  own: () => Recording | undefined;
  mayGoLive: boolean;
  hasHooks: boolean;
  stages?: ServiceStage[];
}

export interface PlayedServices {
  desk: TrialServices;
  /** `modelWentLive` says that the trial is stored anyway. */
  close(
    done: boolean,
    modelWentLive: boolean,
  ): {
    /** Redacted, by the name of the track. */
    toStore: Record<string, Exchange[]>;
    /** The trial is to start again, with a disposable service live. */
    restarts: boolean;
  };
}

/** What the trials of one contract share: each other's answers, and a tally. */
export class ContractServices {
  readonly #traffic: ServiceTraffic = {
    replayedCalls: 0,
    liveCalls: 0,
    standInCalls: 0,
    undeclaredHosts: [],
  };
  readonly warnings = new Set<string>();
  /** By trial: how its first call that was not recorded differs. */
  readonly misses = new Map<number, Miss>();
  readonly #run: RunServices;
  readonly #readStored: () => Recording[];
  #stored: Track[] | undefined;
  readonly #fresh: Track[] = [];
  readonly #allLive = new Map<number, Set<string>>();
  /** Redacted ahead of a track, so that a value in the inputs has one placeholder in every trial. */
  readonly #inputs: Exchange;

  constructor(run: RunServices, contract: Contract, stored: () => Recording[]) {
    this.#run = run;
    this.#readStored = stored;
    const earlier = contract.messages?.map(({ content }) => content) ?? [];
    const inputs = [...earlier, ...contract.turns.map(({ input }) => input)];
    if (contract.user) inputs.push(contract.user.goal);
    const body = { json: [inputs, contract.vars] };
    this.#inputs = {
      call: { kind: 'provider', method: '', path: '', body },
      answer: { kind: 'unanswered', timeoutMs: 0 },
      startMs: 0,
      latencyMs: 0,
    };
  }

  open({ own: recording, index, stages, ...play }: Play): PlayedServices {
    const run = this.#run;
    const { match, ignore } = run.cassettes;
    const scanner = run.redactor.createScanner();
    const policy = { ...(match === 'loose' ? CONTRACT_LOOSE : STRICT), ignore };
    let fromInputs: Binding[] | undefined;
    const world = new World({
      policy,
      scanner,
      fromInputs: () => (fromInputs ??= this.#valuesInInputs(scanner)),
    });
    const own = (): Track => trackOf(recording(), TRACK);
    const allLive = lookUp(this.#allLive, index, () => new Set());
    const [traffic, warnings, wereLive] = [this.#traffic, this.warnings, allLive.size];
    const stored = (): Track[] => (this.#stored ??= tracksOf(this.#readStored()));
    const setting = { ...play, run, world, own, stored, allLive, traffic, warnings };
    const desk = new TrialServices({ ...setting, fresh: this.#fresh }, stages);
    run.mcp.startTrial(desk);

    const close: PlayedServices['close'] = (done, modelWentLive) => {
      const result = desk.result();
      if (result.miss && !this.misses.has(index)) this.misses.set(index, result.miss);
      if (done && !modelWentLive) this.#warnOfUnused(result);
      const restarts = allLive.size > wereLive;
      const isNews = done
        ? result.changed || modelWentLive || run.mcp.connectedLive
        : result.wroteLive;
      if (!isNews || run.mode === 'replay' || run.mode === 'live') return { toStore: {}, restarts };
      const real = [this.#inputs, ...(run.withTokens(result.track) as Exchange[])];
      const track = redactExchanges(real, scanner, []).slice(1);
      return { toStore: { [done ? TRACK : UNFINISHED_TRACK]: track }, restarts };
    };
    return { desk, close };
  }

  report(): { services: ServiceTraffic } {
    const undeclaredHosts = this.#traffic.undeclaredHosts.map((host) =>
      this.#run.redactor.mask(host),
    );
    return { services: { ...this.#traffic, undeclaredHosts: undeclaredHosts.sort() } };
  }

  #warnOfUnused({ unusedWrites }: ServicesResult): void {
    for (const call of unusedWrites) {
      if (call.kind !== 'service') continue;
      this.warnings.add(
        `The agent no longer sends ${call.method} ${call.path} to the service ${call.service} as recorded, though the model's answers are the same. If it must, assert that with must_request.`,
      );
    }
  }

  #valuesInInputs(scanner: Scanner): Binding[] {
    const bindings: Binding[] = [];
    if (this.#run.cassettes.redact.length === 0) return bindings;
    redactExchanges([this.#inputs], scanner, [], (taken) => {
      const placeholderOf = createNumbering(taken);
      return (actual, kind) => {
        const recorded = placeholderOf(actual, kind);
        // Which words are secrets depends on the rest of a track, and so do their numbers.
        if (kind !== 'secret') bindings.push({ recorded, actual, kind: 'placeholder' });
        return recorded;
      };
    });
    return bindings;
  }
}

const tracks = new WeakMap<Exchange[], Track>();

export function trackOf(recording: Recording | undefined, name: string): Track {
  const exchanges = recording?.tracks[name] ?? [];
  return lookUp(tracks, exchanges, () =>
    exchanges.filter(
      (exchange): exchange is Exchange & Entry =>
        exchange.call.kind === 'service' && exchange.answer.kind === 'http',
    ),
  );
}

function tracksOf(recordings: readonly Recording[]): Track[] {
  return [TRACK, UNFINISHED_TRACK]
    .flatMap((name) => recordings.map((recording) => trackOf(recording, name)))
    .filter((track) => track.length > 0);
}

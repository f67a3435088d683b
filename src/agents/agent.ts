import type { TrialGateway } from '../gateway/trial-gateway.ts';
import type { RunServices } from '../services/run-services.ts';
import type { TrialServices } from '../services/trial-services.ts';
import type { SimulatedUser } from '../types/contract.ts';
import type { Environment, Fetch } from '../types/environment.ts';
import type { JsonObject } from '../types/json.ts';
import type { HistoryMessage, TrialTrace, UserMove } from '../types/trace.ts';

export interface AgentSetting {
  /** The spec's folder. */
  dir: string;
  /** Already without the Action's inputs and tokens. */
  env: Environment;
  /** Replay mode: every provider key is the dummy key. */
  keyless: boolean;
  addSecret: (value: string) => void;
  /** The engine drops repeats. */
  warn: (message: string) => void;
  /** Something that the agent did went unchecked, so the run cannot pass. */
  doubt: (reason: string) => void;
  /** Starts users' code, whose model calls meanwhile go to `fetch`. Rejects if they got no answer. */
  startUp: <T>(who: StartUp, work: (fetch: Fetch) => Promise<T>) => Promise<T>;
  /** Present when the suite has `services` or `network: recorded`. */
  services?: RunServices;
}

export interface StartUp {
  /** Tells what starts from the suite's others, and is the same on every machine. */
  identity: unknown;
  missingKeys: string[];
}

export interface Trial {
  index: number;
  /** Worked out on demand: it takes a hash, and most adapters never ask. */
  seed: () => number;
  session: string;
  /** The conversation before the first input. */
  messages?: readonly HistoryMessage[];
  inputs: string[];
  /** Goes on after the inputs. `turn` counts those so far. Without `next`, the mock plays it. */
  user?: SimulatedUser & { next?(conversation: HistoryMessage[], turn: number): Promise<UserMove> };
  /** How often this party has spoken in earlier runs of the same trial. */
  turnsBefore?: number;
  vars: JsonObject;
  gateway: TrialGateway;
  /** Absent for the judge. */
  services?: TrialServices;
}

export interface PreparedAgent {
  /** Trials must run one at a time. */
  exclusive: boolean;
  /** The key variables that are missing, for the advice on a stale contract. */
  missingKeys: string[];
  /**
   * Runs all turns. The agent's crash or time-out is a trace with an error; only an
   * `InfrastructureError` rejects. Nothing in the trace is masked yet.
   */
  run(trial: Trial): Promise<TrialTrace>;
}

export interface Agent {
  /** Does the slow start-up, off the trial's clock. `InputError` for what the spec got wrong. */
  prepare(config: JsonObject): Promise<PreparedAgent>;
  close(): Promise<void>;
}

/** A built-in adapter's agent, which gets its `agentConfig` both as parsed and as written. */
export interface BuiltIn<Config> extends Pick<Agent, 'close'> {
  prepare(config: Config, given: JsonObject): Promise<PreparedAgent>;
}

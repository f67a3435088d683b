import { InputError } from '../base/errors.ts';
import type { RecordingSource, RecordingStore } from '../recording/store/recording-store.ts';
import { MAX_CONCURRENCY, MAX_TRIALS } from '../spec/limits.ts';
import type { LoadedSuite } from '../spec/load-suite.ts';
import type { CassetteSettings, Contract } from '../types/contract.ts';
import type { Environment } from '../types/environment.ts';
import type { RunOptions } from '../types/options.ts';
import type { Progress } from '../types/progress.ts';
import type { Mode, Shard, TrialReport } from '../types/report.ts';
import type { TrialTrace } from '../types/trace.ts';
import type { RunContext } from './suite/run-context.ts';
import type { TrialAgents } from './suite/trial-agents.ts';

const MODES: readonly Mode[] = ['auto', 'replay', 'record', 'live'];

/** What the CLI and the Action may set, beyond the library's options. */
export interface EngineOptions extends RunOptions {
  env?: Environment;
  /** The spec that these options name, if the caller has read it already. */
  loaded?: LoadedSuite;
  onProgress?: (event: Progress) => void;
  /** A state folder to read the baseline from. The baseline in `dir` is then the proposed one. */
  baselineFrom?: string;
  /** Names the base branch's files, or in an update the branch's own. Failures are noted under it. */
  revision?: string;
  acceptDrift?: boolean;
  /** The ids of the contracts whose drops a label accepts. */
  acceptedDrops?: readonly string[];
  /** Nobody reviews this update, so even a first one accepts no known failure by itself. */
  unattended?: boolean;
  /** The proposed baseline accepts no drop. */
  fromFork?: boolean;
  /** The cassettes in `dir`, if left out. */
  store?: RecordingStore;
  /** Runs only the contracts with these ids. Not with `update`, which would take the rest for removed. */
  only?: ReadonlySet<string>;
  /** First mends the stored files that hold merge-conflict markers. */
  resolve?: boolean;
  /** Further candidates, tried in this order after the cassette. */
  sources?: readonly RecordingSource[];
  /** In place of the spec's `cassettes.write`, for a `dir` that git does not track. */
  write?: CassetteSettings['write'];
  study?: Study;
  /** Without `sample`, runs exactly each contract's own: no early stop, and no recheck. */
  wholeSample?: boolean;
  /** Told of each model that a contract's agent asked, live or replayed. */
  onModelCall?: (contract: string, model: string) => void;
  /** The ids of the contracts to start with. */
  first?: readonly string[];
}

/** Looks at a run's trials as the checks saw them. */
export interface Study {
  see(contract: Contract, trace: TrialTrace, shown: TrialReport): void;
  /** Called when all have run, while the checks can still be used. */
  finish(run: RunContext, agents: ReadonlyMap<Contract, TrialAgents>): Promise<void>;
}

/** JavaScript callers are not held to the types, and a misspelt mode must not go live. */
export function checkOptions(options: RunOptions): void {
  const { mode, concurrency, shard, update, acceptDrop } = options;
  checkFixedTrials(options);
  if (acceptDrop && !update) {
    throw new InputError('--accept-drop lowers the baseline, so it needs --update. Give both.');
  }
  if (mode !== undefined) parseMode(mode, 'mode');
  if (concurrency !== undefined) parseConcurrency(String(concurrency), 'concurrency');
  if (shard !== undefined) parseShard(`${shard.index}/${shard.count}`, 'shard');
  if (shard && update) {
    throw new InputError(
      'A shard sees only part of the suite, so it cannot update the baseline. Give --update to "agentspec merge" instead.',
    );
  }
}

function checkFixedTrials({ sample, trial, mode, shard, update }: RunOptions): void {
  if (sample === undefined && trial === undefined) return;
  const flag = sample === undefined ? '--trial' : '--sample';
  parseTrials(String(sample ?? trial), flag);
  const objection = [
    sample !== undefined && trial !== undefined && 'cannot go with --trial. Give one of them.',
    update &&
      'runs other trials than the spec asks for, so it cannot update the baseline. Leave it out: the trials that it recorded are not paid for again.',
    shard && 'cannot go with --shard, whose reports are merged into a verdict. Leave one out.',
    mode === 'record' &&
      'cannot go with --mode record, which would replace some trials and not the others. For new answers, use --mode live.',
  ].find(Boolean);
  if (objection) throw new InputError(`${flag} ${objection}`);
}

export function parseTrials(text: string, label: string): number {
  const count = parsePositiveInteger(text, label);
  if (count <= MAX_TRIALS) return count;
  throw new InputError(`${label} is "${text}"; expected at most ${MAX_TRIALS}, such as 3`);
}

/** `label` names the flag or input that held the text. */
export function parseMode(text: string, label: string): Mode {
  const mode = MODES.find((known) => known === text);
  if (mode) return mode;
  throw new InputError(`${label} is "${text}"; expected auto, replay, record or live`);
}

export function parseShard(text: string, label: string): Shard {
  const [, index = 0, count = 0] = /^(\d{1,4})\/(\d{1,4})$/.exec(text.trim())?.map(Number) ?? [];
  if (index >= 1 && index <= count) return { index, count };
  throw new InputError(`${label} is "${text}"; expected I/N with I from 1 to N, such as 2/4`);
}

export function parseConcurrency(text: string, label: string): number {
  const count = parsePositiveInteger(text, label);
  if (count <= MAX_CONCURRENCY) return count;
  throw new InputError(`${label} is "${text}"; expected at most ${MAX_CONCURRENCY}, such as 8`);
}

export function parsePositiveInteger(text: string, label: string): number {
  if (/^[1-9]\d{0,8}$/.test(text.trim())) return Number(text);
  throw new InputError(`${label} is "${text}"; expected a whole number from 1 up, such as 8`);
}

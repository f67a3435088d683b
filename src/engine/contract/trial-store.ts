import { type RecordedTrial, saveTrial } from '../../recording/format/cassette-file.ts';
import { cassettePath } from '../../recording/store/state-layout.ts';
import type { Contract } from '../../types/contract.ts';
import type { RunContext } from '../suite/run-context.ts';
import { asBlocked, stopPaying } from '../trial/play-trial.ts';
import type { TrialResult } from './sample-trials.ts';

/** Gives the result back once the recording is safe, and an error if it cannot be stored. */
type Store = (recording: RecordedTrial, result: TrialResult) => Promise<TrialResult>;

/** Stores one contract's trials. `recorded` is what the run read; null for a re-recording. */
export function openTrialStore(
  run: RunContext,
  contract: Contract,
  recorded: ReadonlyMap<number, RecordedTrial> | null,
): Store {
  const path = cassettePath(run.layout, contract.id);
  let dropOthers = recorded === null;
  let previous: Promise<unknown> = Promise.resolve();

  async function store(recording: RecordedTrial, result: TrialResult): Promise<TrialResult> {
    const failed = result.kind === 'judged' && !result.trial.passed;
    // Another run in this folder may have stored a failure here since, which must not be undone.
    const onlyOver = recorded && !failed ? (recorded.get(recording.index)?.id ?? null) : undefined;
    try {
      await saveTrial(path, contract.name, recording, { dropOthers, onlyOver });
    } catch (thrown) {
      return stopPaying(run, asBlocked(thrown).reason);
    }
    dropOthers = false;
    return result;
  }

  return (recording, result) => {
    // One at a time, since the old trials go with the first write that succeeds.
    const stored = previous.then(() => store(recording, result));
    previous = stored;
    return stored;
  };
}

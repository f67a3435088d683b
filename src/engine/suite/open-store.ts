import { InputError } from '../../base/errors.ts';
import { VERIFY_VARIABLE } from '../../base/verify-variable.ts';
import { type Baseline, readBaseline } from '../../baseline/baseline-file.ts';
import type { Renames } from '../../baseline/renames.ts';
import { diskStore } from '../../recording/store/disk-store.ts';
import {
  memoryStore,
  type RecordingStore,
  START_UP,
} from '../../recording/store/recording-store.ts';
import type { StateLayout } from '../../recording/store/state-layout.ts';
import type { Suite } from '../../types/contract.ts';
import { fixedTrialsOf } from '../contract/fixed-trials.ts';
import type { EngineOptions } from '../options.ts';
import type { RunSettings } from './run-context.ts';

/** The store of one run, which finds and writes what its mode and the spec allow. */
export function openStore(
  suite: Suite,
  layout: StateLayout,
  options: EngineOptions & Pick<RunSettings, 'env' | 'mode' | 'baseline'>,
  formerIds: Renames,
): RecordingStore {
  const { mode, update = false, write = suite.cassettes.write } = options;
  if (mode === 'live') return memoryStore();
  if (options.store) return options.store;
  const store = diskStore(layout, {
    writesCassettes: update || (write === 'always' && !fixedTrialsOf(options)),
    contractIds: new Set([...suite.contracts, START_UP].map(({ id }) => id)),
    formerIds,
    sources: options.sources,
    isAccepted: acceptedIn(layout.baselineDir, options.baseline),
  });
  // `cassettes verify` asks whether the committed files are enough.
  if (options.env[VERIFY_VARIABLE]) return { ...store, others: () => [], lenders: () => [] };
  return mode === 'replay' && !update ? { ...store, async settle() {} } : store;
}

/** Whether the baseline in a folder, or another, refers to a recording. It is read on first use. */
export function acceptedIn(dir: string, other?: Baseline | null): (recordingId: string) => boolean {
  let ids: Set<string | null> | 'unknown' | undefined;
  function collect(): Set<string | null> | 'unknown' {
    try {
      const entries = [...readBaseline(dir).values(), ...(other?.values() ?? [])];
      return new Set(entries.flatMap(({ trials }) => trials.map(({ recording }) => recording)));
    } catch (thrown) {
      if (thrown instanceof InputError) return 'unknown';
      throw thrown;
    }
  }
  return (id) => (ids ??= collect()) === 'unknown' || ids.has(id);
}

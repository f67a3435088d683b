import { START_UP } from '../../recording/store/recording-store.ts';
import type { Report } from '../../types/report.ts';
import { saveRecordings } from './cached-state.ts';
import { displacedByRun, savePast } from './displaced.ts';
import type { State } from './gather-state.ts';
import { drawnAfter } from './own-trials.ts';
import { saveBaseline } from './save-baseline.ts';
import type { SpecJob } from './spec-paths.ts';
import {
  type Layer,
  layerBetween,
  listStateFiles,
  pickFiles,
  type StateFiles,
} from './state-files.ts';

interface Finished {
  state: State;
  report: Report;
  /** The branch whose baseline is to be updated. */
  branch: string | null;
  cancelled: boolean;
}

interface Kept {
  /** Claims an update only if it was stored. */
  report: Report;
  /** The cassettes that the run used and the baseline that it was compared with. */
  replayable: Layer;
  /** Why the step must fail although the verdict stands. */
  unsaved: string | null;
}

/** Caches what the run recorded, however it ended. */
export async function keepRecordings(job: SpecJob, state: State): Promise<void> {
  // A new entry would hide the earlier attempt's, which may have been red.
  if (state.lacksEarlierTrials) return;
  const final = listStateFiles(state.dir, [job.paths.cassettes]);
  const recorded = { ...recordedLayer(job, state, final), ...displacedByRun(job, state, final) };
  const drawn = state.ownTrials && drawnAfter(job, state.ownTrials, final);
  await saveRecordings(job, { ...recorded, drawn }, state.cached.own);
}

/** Stores the run's baseline if it is to be accepted, and picks the files for its artifact. */
export async function keepResults(job: SpecJob, finished: Finished): Promise<Kept> {
  const { state, report, branch, cancelled } = finished;
  const final = listStateFiles(state.dir, [job.paths.cassettes, job.paths.baseline]);
  const saved =
    branch !== null && report.updated && !cancelled
      ? await saveBaseline(job, { state, report, final, branch })
      : null;
  if (saved && branch !== null) await savePast(job, { state, final, branch });

  const used = new Set([...report.contracts, START_UP].map(job.paths.cassetteOf));
  const files = new Map([...pickFiles(final, (name) => used.has(name)), ...state.compared]);
  return {
    report: saved === 'saved' ? report : { ...report, updated: null },
    replayable: { files, replaced: recordedLayer(job, state, final).replaced },
    unsaved: saved === 'failed' ? 'The baseline could not be committed.' : null,
  };
}

function recordedLayer({ paths: { uses } }: SpecJob, state: State, final: StateFiles): Layer {
  return layerBetween(pickFiles(state.accepted, uses), pickFiles(final, uses));
}

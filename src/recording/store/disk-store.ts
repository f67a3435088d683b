import { lookUp } from '../../base/collections.ts';
import { writeFailure } from '../../base/files.ts';
import { formatCassette } from '../format/cassette-file.ts';
import { ContractFiles } from './contract-files.ts';
import { Lenders } from './lenders.ts';
import { ignoreInGit } from './local-folder.ts';
import type { Recording, RecordingSource, RecordingStore } from './recording-store.ts';
import type { StateLayout } from './state-layout.ts';
import { checkWritable } from './update-file.ts';

export interface DiskStoreOptions {
  /** If not, new recordings stay in the local folder. */
  writesCassettes: boolean;
  /** Every contract of the suite, whether or not it runs. Recordings of any other may be borrowed. */
  contractIds: ReadonlySet<string>;
  /** For a contract that is known to be renamed, the id that it had. */
  formerIds?: ReadonlyMap<string, string>;
  /** Tried in this order, after the cassette and before the local folder. */
  sources?: readonly RecordingSource[];
  /** Whether the baseline refers to it, so that it must stay to be found. */
  isAccepted: (recordingId: string) => boolean;
}

/** A cassette for each contract, and a folder that git ignores for the recordings that it lacks. */
export function diskStore(layout: StateLayout, options: DiskStoreOptions): RecordingStore {
  const { writesCassettes, sources = [], isAccepted } = options;
  const filesOf = (id: string): ContractFiles => new ContractFiles(layout, id);
  const handedIn = (id: string): Recording[] => sources.flatMap((source) => source(id));
  const lenders = new Lenders(layout, options.contractIds, options.formerIds);
  const saved = new Map<string, Map<string, Recording>>();
  const deletions = new Map<string, Promise<void>>();
  let obstacle: string | null | undefined;

  function findObstacle(): string | null {
    for (const dir of [...(writesCassettes ? [layout.cassettesDir] : []), layout.localDir]) {
      try {
        checkWritable(dir);
        if (dir === layout.localDir) ignoreInGit(dir);
      } catch (cause) {
        return writeFailure(dir, (cause instanceof Error && cause.cause) || cause).message;
      }
    }
    return null;
  }

  return {
    read: (id) => filesOf(id).cassette(),

    others(id) {
      const files = filesOf(id);
      const redrawn = new Set(files.local.notes().redrawn);
      return [...handedIn(id).filter((each) => !redrawn.has(each.id)), ...files.kept()];
    },

    *lenders(id, opening) {
      const files = filesOf(id);
      if (files.wasDeleted()) return;
      const { redrawn, borrowed } = files.local.notes();
      const barred = new Set([...redrawn, ...borrowed]);
      for (const { recordings, claim } of lenders.of(id, opening)) {
        yield { recordings: recordings.filter((each) => !barred.has(each.id)), claim };
      }
    },

    find: (contractId, recordingId) =>
      filesOf(contractId).find(recordingId) ??
      handedIn(contractId).find(({ id }) => id === recordingId) ??
      filesOf(options.formerIds?.get(contractId) ?? contractId).find(recordingId),

    obstacle: () => (obstacle === undefined ? (obstacle = findObstacle()) : obstacle),

    async save({ id, name }, recording) {
      const files = filesOf(id);
      await lookUp(deletions, id, () => files.noteDeletion());
      const text = formatCassette({ contract: name, trials: [recording] });
      const path = await files.local.add('trial', text);
      lookUp(saved, id, () => new Map()).set(path, recording);
    },

    async settle({ id, name }, settlement) {
      const files = filesOf(id);
      const around = {
        name,
        saved: saved.get(id) ?? new Map<string, Recording>(),
        handedIn: () => handedIn(id),
        isAccepted,
      };
      saved.delete(id);
      const forCassette = settlement.forCassette && writesCassettes;
      await files.settle({ ...settlement, forCassette }, around);
    },
  };
}

/** Adds a contract's recordings, such as those that CI made, to the local candidates. */
export function addRecordings(
  layout: StateLayout,
  contract: { id: string; name: string },
  recordings: Recording[],
): Promise<void> {
  return new ContractFiles(layout, contract.id).add(contract.name, recordings);
}

import { hashOf } from '../../base/json.ts';
import type { Call, Exchange } from '../../types/exchange.ts';

/** The track that every recording has. */
export const AGENT_TRACK = 'agent';
export const USER_TRACK = 'user';

/** The cassette of the calls that agents make as they start. No contract can have this id. */
export const START_UP = { id: '@start-up', name: 'Start-up' };

/** One trial's exchanges. */
export interface Recording {
  /** The trial's, from 0. */
  index: number;
  id: string;
  /** ISO 8601. */
  recordedAt: string;
  /** By who made the calls, such as the agent or the judge. Each track replays by itself. */
  tracks: Record<string, Exchange[]>;
  /** Only where an answer holds a placeholder. */
  checked?: Checked;
}

/** What the assertions made of the real values, which a replay may not have. All are hashes. */
export interface Checked {
  /** What the agent did, without those values. */
  trace: string;
  held: string[];
  failed: string[];
}

interface ContractName {
  id: string;
  name: string;
}

/** Recordings from elsewhere, such as a CI cache: those of one contract, or none. */
export type RecordingSource = (contractId: string) => Recording[];

/** Recordings of another contract or model. */
export interface Lender {
  recordings: Recording[];
  /** Keeps them from every other contract of the run, so that each fills one trial only. */
  claim: () => void;
}

/** What a run made of a contract's recordings. */
export interface Settlement {
  /** Those that its trials replayed or made: one for each index. */
  used: Recording[];
  /** The ids of those that came from a lender. */
  borrowed?: string[];
  /** Whether `used` is for the cassette. If not, it is only kept as candidates. */
  forCassette: boolean;
  /** Makes `used` a new draw, which drops all others. Says which of them may never replay again. */
  supersedes?: (older: Recording) => boolean;
  /** Whether what another run has put in the cassette meanwhile stays there. */
  yieldsTo?: (present: Recording) => boolean;
}

/** Where the engine finds recordings and keeps new ones. */
export interface RecordingStore {
  /** The cassette's, in index order, perhaps with gaps. Throws an `InputError` for a damaged file. */
  read(contractId: string): Recording[];
  /** The contract's further candidates, in the order in which they are tried. */
  others(contractId: string): Recording[];
  /**
   * Those that may have made this first call, in the order in which they are tried. Without one,
   * only the contract itself, under its former name or another model.
   */
  lenders(contractId: string, opening?: Call): Iterable<Lender>;
  /** One of a contract's recordings, whether or not it is still a candidate. */
  find(contractId: string, recordingId: string): Recording | undefined;
  /** Why nothing could be saved, or null. Asked before a call is paid for. */
  obstacle(): string | null;
  /** Makes one trial safe, as a candidate. Rejects with an `InfrastructureError`, as `settle` does. */
  save(contract: ContractName, recording: Recording): Promise<void>;
  settle(contract: ContractName, settlement: Settlement): Promise<void>;
}

/** The id names only what the agent did, and a judge may be asked anew. This names the other tracks. */
export function revisionOf({ tracks }: Recording): string | undefined {
  const others = Object.entries(tracks).filter(
    ([track, exchanges]) => track !== AGENT_TRACK && exchanges.length > 0,
  );
  // In memory an exchange may carry notes, which the same one from a file lacks.
  const stored = ({ call, answer, startMs, latencyMs, question }: Exchange): Exchange => ({
    call,
    answer,
    startMs,
    latencyMs,
    question,
  });
  if (others.length === 0) return undefined;
  return hashOf(Object.fromEntries(others.map(([track, all]) => [track, all.map(stored)])));
}

/** What a cassette holds after a settlement. */
export function afterSettling(
  stored: readonly Recording[],
  { used, supersedes, yieldsTo }: Settlement,
): Recording[] {
  const byIndex = new Map(supersedes ? [] : stored.map((each) => [each.index, each]));
  for (const recording of used) {
    const present = byIndex.get(recording.index);
    if (!present || !yieldsTo?.(present)) byIndex.set(recording.index, recording);
  }
  return [...byIndex.values()].sort((a, b) => a.index - b.index);
}

/** Holds cassettes, and no further candidates. */
export function memoryStore(): RecordingStore {
  const byContract = new Map<string, Recording[]>();
  const read = (id: string): Recording[] => byContract.get(id) ?? [];
  return {
    read,
    others: () => [],
    lenders: () => [],
    find: (contractId, recordingId) => read(contractId).find(({ id }) => id === recordingId),
    obstacle: () => null,
    async save() {},
    async settle({ id }, settlement) {
      if (settlement.forCassette) byContract.set(id, afterSettling(read(id), settlement));
    },
  };
}

import type { Exchange } from '../../types/exchange.ts';

/** The track that every recording has. */
export const AGENT_TRACK = 'agent';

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

export interface SaveOptions {
  /** Whether the contract's other recordings go. */
  dropOthers: boolean;
  /** The id of the only recording that may be replaced, or null for none. Any other stays. */
  onlyOver?: string | null;
}

/** Where the engine finds recordings and keeps new ones. */
export interface RecordingStore {
  /** In index order, perhaps with gaps. Throws an `InputError` for a damaged file. */
  read(contractId: string): Recording[];
  /** Puts it in place of the one with its index. Rejects with an `InfrastructureError`. */
  save(
    contract: { id: string; name: string },
    recording: Recording,
    options: SaveOptions,
  ): Promise<void>;
}

/** What a contract has once `recording` is saved. */
export function withRecording(
  stored: readonly Recording[],
  recording: Recording,
  { dropOthers, onlyOver }: SaveOptions,
): Recording[] {
  const present = stored.find(({ index }) => index === recording.index);
  const kept = present && onlyOver !== undefined && present.id !== onlyOver ? present : recording;
  const others = dropOthers ? [] : stored.filter((other) => other !== present);
  return [...others, kept].sort((a, b) => a.index - b.index);
}

export function memoryStore(): RecordingStore {
  const byContract = new Map<string, Recording[]>();
  const read = (id: string): Recording[] => byContract.get(id) ?? [];
  return {
    read,
    async save({ id }, recording, options) {
      byContract.set(id, withRecording(read(id), recording, options));
    },
  };
}

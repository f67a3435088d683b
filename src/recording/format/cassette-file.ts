import { readStoredFile, type StoredFormat } from '../../base/stored-file.ts';
import type { Exchange } from '../../types/exchange.ts';
import { updateFile } from '../store/update-file.ts';
import { createCompactor } from './compact-exchanges.ts';
import { createExpander } from './expand-exchanges.ts';
import { formatJson } from './format-json.ts';
import {
  asCount,
  asFields,
  asString,
  asTime,
  field,
  type Fields,
  listOf,
  optionalField,
  refuse,
} from './stored-fields.ts';

export interface RecordedTrial {
  /** Counts from 0. */
  index: number;
  id: string;
  /** ISO 8601. */
  recordedAt: string;
  turns: Exchange[];
  judgeTurns: Exchange[];
}

export interface Cassette {
  contract: string;
  /** In index order, perhaps with gaps. */
  trials: RecordedTrial[];
}

const FORMAT: StoredFormat<Cassette> = {
  noun: 'cassette',
  version: 1,
  remedy: 'Restore it from git, or delete it to record the contract again.',
  parse: parseCassette,
};

/** Null when there is none; an InputError when it is damaged. */
export function readCassette(path: string): Cassette | null {
  return readStoredFile(path, FORMAT);
}

interface SaveOptions {
  dropOthers: boolean;
  /** The id of the only recording that may be replaced, or null for none. Any other stays. */
  onlyOver?: string | null;
}

/** Puts a trial in place of the one with its index. A damaged file is left as it is, and refused. */
export function saveTrial(
  path: string,
  contract: string,
  trial: RecordedTrial,
  { dropOthers, onlyOver }: SaveOptions,
): Promise<void> {
  return updateFile(path, () => {
    const stored = readCassette(path)?.trials ?? [];
    const present = stored.find(({ index }) => index === trial.index);
    const kept = present && onlyOver !== undefined && present.id !== onlyOver ? present : trial;
    const others = dropOthers ? [] : stored.filter((other) => other !== present);
    return formatCassette({ contract, trials: [...others, kept].sort(byIndex) });
  });
}

function formatCassette({ contract, trials }: Cassette): string {
  const compactor = createCompactor();
  const stored = trials.map(({ index, id, recordedAt, turns, judgeTurns }) => ({
    index,
    id,
    recordedAt,
    turns: compactor.compact(turns),
    judgeTurns: judgeTurns.length === 0 ? undefined : compactor.compact(judgeTurns),
  }));
  const schemaVersion = FORMAT.version;
  return formatJson({ schemaVersion, contract, ...compactor.shared(), trials: stored });
}

function parseCassette(data: Fields): Cassette {
  const expandTurns = createExpander(data);
  const indexes = new Set<unknown>();
  const asNewIndex = (index: unknown): number => {
    if (indexes.has(index)) refuse(index, "different from every other trial's");
    indexes.add(index);
    return asCount(index);
  };
  const readTrial = (value: unknown): RecordedTrial => {
    const trial = asFields(value);
    return {
      index: field(trial, 'index', asNewIndex),
      id: field(trial, 'id', asString),
      recordedAt: field(trial, 'recordedAt', asTime),
      turns: field(trial, 'turns', expandTurns),
      judgeTurns: optionalField(trial, 'judgeTurns', expandTurns) ?? [],
    };
  };
  return {
    contract: field(data, 'contract', asString),
    trials: field(data, 'trials', listOf(readTrial)).sort(byIndex),
  };
}

function byIndex(a: RecordedTrial, b: RecordedTrial): number {
  return a.index - b.index;
}

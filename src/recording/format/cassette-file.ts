import { parseStoredFile, readStoredFile, type StoredFormat } from '../../base/stored-file.ts';
import { AGENT_TRACK, type Recording } from '../store/recording-store.ts';
import { createCompactor } from './compact-exchanges.ts';
import { createExpander } from './expand-exchanges.ts';
import { formatJson } from './format-json.ts';
import { restoreLargeValues, shareLargeValues } from './large-values.ts';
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
  shape,
} from './stored-fields.ts';

export interface ContractCassette {
  contract: string;
  /** In index order, perhaps with gaps. */
  trials: Recording[];
}

const FORMAT: StoredFormat<ContractCassette> = {
  noun: 'cassette',
  version: 2,
  remedy: 'Restore it from git, or delete it to record the contract again.',
  parse: parseCassette,
};

const asChecked = shape({ trace: asString, held: listOf(asString), failed: listOf(asString) });

/** The kinds of exchange that version 1 knows. */
const FIRST_KINDS = new Set<string>(['model', 'provider']);

/** Null when there is none; an InputError when it is damaged. */
export function readCassette(path: string): ContractCassette | null {
  return readStoredFile(path, FORMAT);
}

export function parseCassetteText(text: string, file: string): ContractCassette {
  return parseStoredFile(text, file, FORMAT);
}

export function formatCassette({ contract, trials }: ContractCassette): string {
  const compactor = createCompactor();
  const stored = trials.map(({ index, id, recordedAt, tracks, ...rest }) => {
    const trial: Fields = { index, id, recordedAt, ...rest, turns: [] };
    for (const [track, exchanges] of Object.entries(tracks)) {
      if (exchanges.length > 0) trial[fieldOf(track)] = compactor.compact(exchanges);
    }
    return trial;
  });
  const { stored: shared, values } = shareLargeValues(stored);
  // The lowest that can hold it, so that an upgrade makes no diff and older releases open it.
  const hasNewKind = trials.some(({ tracks }) =>
    Object.values(tracks).some((all) => all.some(({ call }) => !FIRST_KINDS.has(call.kind))),
  );
  const schemaVersion = values || hasNewKind ? 2 : 1;
  return formatJson({ schemaVersion, contract, ...compactor.shared(), trials: shared, values });
}

/** The agent's track is stored as `turns`, and any other as in `judgeTurns`. */
function fieldOf(track: string): string {
  return track === AGENT_TRACK ? 'turns' : `${track}Turns`;
}

function parseCassette(file: Fields): ContractCassette {
  const values = optionalField(file, 'values', asFields);
  const data = values ? { ...file, trials: restoreLargeValues(file.trials, values) } : file;
  const expand = createExpander(data);
  const indexes = new Set<unknown>();
  const asNewIndex = (index: unknown): number => {
    if (indexes.has(index)) refuse(index, "different from every other trial's");
    indexes.add(index);
    return asCount(index);
  };
  const readTrial = (value: unknown): Recording => {
    const trial = asFields(value);
    const others = Object.keys(trial).flatMap((name) => /^(.+)Turns$/.exec(name)?.[1] ?? []);
    // A later release may add optional fields, which must outlast a rewrite by this one.
    const rest = Object.entries(trial).filter(([name]) => !/^turns$|.Turns$/.test(name));
    return {
      ...Object.fromEntries(rest),
      index: field(trial, 'index', asNewIndex),
      id: field(trial, 'id', asString),
      recordedAt: field(trial, 'recordedAt', asTime),
      ...(trial.checked !== undefined && { checked: field(trial, 'checked', asChecked) }),
      tracks: Object.fromEntries(
        [AGENT_TRACK, ...others].map((track) => [track, field(trial, fieldOf(track), expand)]),
      ),
    };
  };
  return {
    contract: field(data, 'contract', asString),
    trials: field(data, 'trials', listOf(readTrial)).sort((a, b) => a.index - b.index),
  };
}

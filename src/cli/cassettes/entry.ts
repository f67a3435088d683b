import { messageOf } from '../../base/errors.ts';
import { displayPath } from '../../base/files.ts';
import type { Usage } from '../../types/exchange.ts';

/** One cassette file. It is what `--json` prints. */
export interface Entry extends Contents {
  kind: 'library' | 'contract';
  name: string;
  path: string;
  /** Why it cannot be read. */
  error: string | null;
}

export interface Contents {
  turns: number;
  provider: string | null;
  updatedAt: string | null;
  inputTokens: number;
  outputTokens: number;
  /** Of the turns whose cost is known. */
  costUsd: number;
  /** Turns of a version 1 file, from 0, whose default fingerprint is not their request's. */
  staleTurns: number[];
}

export const NO_CONTENTS: Contents = {
  turns: 0,
  provider: null,
  updatedAt: null,
  inputTokens: 0,
  outputTokens: 0,
  costUsd: 0,
  staleTurns: [],
};

export function readEntry(
  kind: Entry['kind'],
  name: string,
  file: string,
  read: () => Contents,
): Entry {
  const place = { name, kind, path: displayPath(file) };
  try {
    return { ...place, ...read(), error: null };
  } catch (error) {
    return { ...place, ...NO_CONTENTS, error: messageOf(error) };
  }
}

export function totalsOf(turns: readonly { usage: Usage | null; cost: number | null }[]): Contents {
  return {
    ...NO_CONTENTS,
    turns: turns.length,
    inputTokens: sum(turns, ({ usage }) => usage?.input ?? 0),
    outputTokens: sum(turns, ({ usage }) => usage?.output ?? 0),
    costUsd: sum(turns, ({ cost }) => cost ?? 0),
  };
}

export function sum<T>(items: Iterable<T>, amountOf: (item: T) => number): number {
  let total = 0;
  for (const item of items) total += amountOf(item);
  return total;
}

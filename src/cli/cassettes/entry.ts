import { existsSync, readFileSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { glob } from 'tinyglobby';
import { sum } from '../../base/collections.ts';
import { InputError, messageOf } from '../../base/errors.ts';
import { displayPath } from '../../base/files.ts';
import { costOf, type Pricing } from '../../engine/results/spend.ts';
import { isDefaultFingerprint } from '../../library/semantic/fingerprint.ts';
import { namesIn } from '../../library/store/file-store.ts';
import { readCassetteFile } from '../../library/store/parse-cassette.ts';
import type { Cassette } from '../../library/types.ts';
import { readCassette } from '../../recording/format/cassette-file.ts';
import { START_UP } from '../../recording/store/recording-store.ts';
import { stateLayout } from '../../recording/store/state-layout.ts';
import { loadSuite } from '../../spec/load-suite.ts';
import type { Usage } from '../../types/exchange.ts';
import { billedUsage } from '../../wire/model/usage.ts';
import type { CassetteFlags } from './cassettes-command.ts';

/** One cassette file. It is what `--json` prints. */
export interface Entry extends Contents {
  kind: 'library' | 'contract';
  name: string;
  path: string;
  /** Why it cannot be read. */
  error: string | null;
}

interface Contents {
  turns: number;
  /** How many of the turns are calls to services, if any is. */
  serviceCalls?: number;
  provider: string | null;
  updatedAt: string | null;
  inputTokens: number;
  outputTokens: number;
  /** Of the turns whose cost is known. */
  costUsd: number;
  /** Turns of a version 1 file, from 0, whose default fingerprint is not their request's. */
  staleTurns: number[];
}

const NO_CONTENTS: Contents = {
  turns: 0,
  provider: null,
  updatedAt: null,
  inputTokens: 0,
  outputTokens: 0,
  costUsd: 0,
  staleTurns: [],
};

function readEntry(kind: Entry['kind'], name: string, file: string, read: () => Contents): Entry {
  const place = { name, kind, path: displayPath(file) };
  try {
    return { ...place, ...read(), error: null };
  } catch (error) {
    return { ...place, ...NO_CONTENTS, error: messageOf(error) };
  }
}

function totalsOf(turns: readonly { usage: Usage | null; cost: number | null }[]): Contents {
  return {
    ...NO_CONTENTS,
    turns: turns.length,
    inputTokens: sum(turns, ({ usage }) => usage?.input ?? 0),
    outputTokens: sum(turns, ({ usage }) => usage?.output ?? 0),
    costUsd: sum(turns, ({ cost }) => cost ?? 0),
  };
}

export function libraryEntries(directory: string): Entry[] {
  return namesIn(directory).map((name) => {
    const file = join(directory, `${name}.json`);
    return readEntry('library', name, file, () => {
      const cassette = readCassetteFile(file, name);
      return cassette ? libraryContents(cassette) : NO_CONTENTS;
    });
  });
}

function libraryContents({ schemaVersion, turns, metadata, updatedAt }: Cassette): Contents {
  const spent = turns.map(({ response: { usage } }) => ({
    usage: usage ? { input: usage.inputTokens, output: usage.outputTokens } : null,
    cost: usage?.costUsd ?? null,
  }));
  const storesDefault = schemaVersion === 1 && metadata?.fingerprint !== 'custom';
  const stale = storesDefault
    ? turns.filter(({ fingerprint, request }) => !isDefaultFingerprint(fingerprint, request))
    : [];
  return {
    ...totalsOf(spent),
    provider: typeof metadata?.provider === 'string' ? metadata.provider : null,
    updatedAt,
    staleTurns: stale.map(({ index }) => index),
  };
}

/** Those of `names` that no JavaScript or TypeScript file below the working directory holds. */
export async function unmentioned(names: readonly string[]): Promise<Set<string>> {
  const missing = new Set(names);
  if (missing.size === 0) return missing;
  const files = await glob('**/*.{js,jsx,cjs,mjs,ts,tsx,cts,mts}', {
    dot: true,
    ignore: ['**/node_modules/**', '**/.git/**'],
  });
  for (const file of files) {
    for (const [word] of readFileSync(file, 'latin1').matchAll(/[a-z\d][a-z\d._-]*/g)) {
      missing.delete(word);
      if (word.endsWith('.json')) missing.delete(word.slice(0, -'.json'.length));
    }
    if (missing.size === 0) break;
  }
  return missing;
}

const CASSETTES = ['', 'agents/*/', 'models/*/', 'agents/*/models/*/'].map(
  (below) => `*/${below}cassettes/*.json`,
);

interface ContractCassettes {
  entries: Entry[];
  unused: Entry[];
  /** Specs that cannot be loaded. Nothing of theirs counts as unused. */
  problems: string[];
  notes: string[];
}

/** The cassettes of every spec in the state folder, under every agent and model. */
export async function contractCassettes(flags: CassetteFlags): Promise<ContractCassettes> {
  const cwd = process.cwd();
  const { stateDir, specDir } = stateLayout({ ...flags, cwd });
  const files = (await glob(CASSETTES, { cwd: stateDir, dot: true })).sort();
  const found: ContractCassettes = { entries: [], unused: [], problems: [], notes: [] };
  const specOf = (file: string): string => file.slice(0, file.indexOf('/'));

  for (const spec of new Set(files.map(specOf))) {
    const beside = ['yaml', 'yml', 'json'].map((ending) =>
      join(dirname(flags.config), `${spec}.${ending}`),
    );
    const config = [...(spec === basename(specDir) ? [flags.config] : []), ...beside].find(
      existsSync,
    );
    if (config === undefined) {
      found.notes.push(
        `${displayPath(join(stateDir, spec))}: its spec was not found, so none of it counts as unused. Name the spec with --config, or delete the folder.`,
      );
    }
    const suite =
      config &&
      (await loadSuite({ config, cwd }).catch((error: unknown) => {
        if (!(error instanceof InputError)) throw error;
        found.problems.push(error.message);
      }));
    const ids = suite ? new Set([...suite.contracts, START_UP].map(({ id }) => id)) : null;

    for (const file of files.filter((each) => specOf(each) === spec)) {
      const path = resolve(stateDir, file);
      const read = (): Contents => contractContents(path, suite ? suite.pricing : {});
      const entry = readEntry('contract', basename(file, '.json'), path, read);
      found.entries.push(entry);
      if (ids?.has(entry.name) === false) found.unused.push(entry);
    }
  }
  return found;
}

function contractContents(path: string, pricing: Pricing): Contents {
  const trials = readCassette(path)?.trials ?? [];
  const exchanges = trials.flatMap(({ tracks }) => Object.values(tracks).flat());
  const spent = exchanges.map(({ call, answer }) => {
    const usage = answer.kind === 'reply' ? billedUsage(answer.reply) : null;
    return { usage, cost: call.kind !== 'model' ? null : costOf(pricing, call.model, usage) };
  });
  const [provider = null] = exchanges.flatMap(({ call }) =>
    call.kind !== 'model' ? [] : (call.provider ?? call.api),
  );
  const times = trials.map(({ recordedAt }) => recordedAt).sort();
  const serviceCalls = exchanges.filter(({ call }) => call.kind === 'service').length || undefined;
  return { ...totalsOf(spent), serviceCalls, provider, updatedAt: times.at(-1) ?? null };
}

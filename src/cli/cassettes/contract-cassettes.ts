import { existsSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { glob } from 'tinyglobby';
import { InputError } from '../../base/errors.ts';
import { displayPath } from '../../base/files.ts';
import { costOf, type Pricing } from '../../engine/results/spend.ts';
import { readCassette } from '../../recording/format/cassette-file.ts';
import { stateLayout } from '../../recording/store/state-layout.ts';
import { loadSuite } from '../../spec/load-suite.ts';
import type { CassetteFlags } from './cassettes-command.ts';
import { type Contents, type Entry, readEntry, totalsOf } from './entry.ts';

const CASSETTES = ['', 'agents/*/', 'models/*/', 'agents/*/models/*/'].map(
  (below) => `*/${below}cassettes/*.json`,
);

export interface ContractCassettes {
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
    const ids = suite ? new Set(suite.contracts.map(({ id }) => id)) : null;

    for (const file of files.filter((each) => specOf(each) === spec)) {
      const path = resolve(stateDir, file);
      const read = (): Contents => contentsOf(path, suite ? suite.pricing : {});
      const entry = readEntry('contract', basename(file, '.json'), path, read);
      found.entries.push(entry);
      if (ids?.has(entry.name) === false) found.unused.push(entry);
    }
  }
  return found;
}

function contentsOf(path: string, pricing: Pricing): Contents {
  const trials = readCassette(path)?.trials ?? [];
  const exchanges = trials.flatMap(({ tracks }) => Object.values(tracks).flat());
  const spent = exchanges.map(({ call, answer }) => {
    const usage = answer.kind === 'reply' ? answer.reply.usage : null;
    return { usage, cost: call.kind !== 'model' ? null : costOf(pricing, call.model, usage) };
  });
  const [provider = null] = exchanges.flatMap(({ call }) =>
    call.kind !== 'model' ? [] : (call.provider ?? call.api),
  );
  const times = trials.map(({ recordedAt }) => recordedAt).sort();
  return { ...totalsOf(spent), provider, updatedAt: times.at(-1) ?? null };
}

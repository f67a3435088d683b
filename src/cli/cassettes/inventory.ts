import { existsSync, statSync } from 'node:fs';
import { InputError } from '../../base/errors.ts';
import { type CassetteUse, libraryPaths, readUsageLog } from '../../library/usage-log.ts';
import { DEFAULT_CONFIG } from '../../recording/store/state-layout.ts';
import { plainText } from '../../report/plain-text.ts';
import { EXIT } from '../screen.ts';
import type { CassetteFlags } from './cassettes-command.ts';
import { contractCassettes, type Entry, libraryEntries, unmentioned } from './entry.ts';

export interface Inventory {
  entries: Entry[];
  library: { directory: string; usageFile: string };
  /** Damaged files, and specs that cannot be loaded. */
  problems: string[];
  uses(): Map<string, CassetteUse>;
  unused(): Promise<Entry[]>;
}

/** Also says on standard error what is wrong, and sets the exit code for it. */
export async function takeInventory(flags: CassetteFlags): Promise<Inventory> {
  // A mistyped path would show no cassettes, and `verify` would pass.
  if (flags.dir !== undefined && !statSync(flags.dir, { throwIfNoEntry: false })?.isDirectory()) {
    throw new InputError({ file: flags.dir, message: 'no such folder. Check --dir.' });
  }
  if (flags.config !== DEFAULT_CONFIG && !existsSync(flags.config)) {
    throw new InputError({ file: flags.config, message: 'no such file. Check --config.' });
  }
  const library = libraryPaths({ directory: flags.dir }, process.env);
  const ofLibrary = libraryEntries(library.directory);
  const ofContracts = await contractCassettes(flags);
  const entries = [...ofLibrary, ...ofContracts.entries];
  const problems = [...entries.flatMap(({ error }) => error ?? []), ...ofContracts.problems];
  for (const line of [...problems, ...ofContracts.notes])
    process.stderr.write(`${plainText(line)}\n`);
  if (problems.length > 0) process.exitCode = EXIT.wrongInput;

  const uses = (): Map<string, CassetteUse> => readUsageLog(library.usageFile);
  return {
    entries,
    library,
    problems,
    uses,
    async unused() {
      const logged = uses();
      const names = await unmentioned(
        ofLibrary.flatMap(({ name }) => (logged.has(name) ? [] : name)),
      );
      return [...ofLibrary.filter(({ name }) => names.has(name)), ...ofContracts.unused];
    },
  };
}

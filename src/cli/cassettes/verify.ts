import { loadExeca } from '../../agents/process/load-execa.ts';
import { InputError } from '../../base/errors.ts';
import { plural } from '../../base/format.ts';
import { VERIFY_VARIABLE } from '../../base/verify-variable.ts';
import { EXIT } from '../screen.ts';
import type { CassetteFlags } from './cassettes-command.ts';
import type { Entry } from './entry.ts';
import { type Inventory, printEither, takeInventory } from './inventory.ts';

const WHY_UNUSED = {
  library: 'no JavaScript or TypeScript file holds its name, nor does the usage log',
  contract: 'no contract of its spec has its id',
};

export async function verify(command: string[], flags: CassetteFlags): Promise<void> {
  const inventory = await takeInventory(flags);
  const { entries, problems } = inventory;
  const stale = entries.filter(({ staleTurns }) => staleTurns.length > 0);
  const unused = await inventory.unused();
  const findings = [...stale.map(describeStale), ...unused.map(describeUnused)];
  const count = findings.length + problems.length;
  const ok = count === 0;
  const checked = plural(entries.length, 'cassette');
  const skipped = command.length > 0 ? ' The command was not run.' : '';
  const verdict = ok
    ? `${checked} verified.`
    : `${checked} checked, with ${plural(count, 'problem')}.${skipped}`;
  printEither(flags, { ok, cassettes: entries.length, problems, stale, unused }, [
    ...findings,
    verdict,
  ]);

  const [program, ...args] = command;
  if (!ok) process.exitCode ??= EXIT.fail;
  else if (program !== undefined)
    process.exitCode = await runReplaying(program, args, inventory, flags);
}

function describeStale({ path, staleTurns }: Entry): string {
  const turns = staleTurns.map((turn) => turn + 1).join(', ');
  return `${path}: stale fingerprint in turn ${turns}: the request was edited after it was recorded. Record it again.`;
}

function describeUnused({ path, kind }: Entry): string {
  return `${path}: unused: ${WHY_UNUSED[kind]}. See "agentspec cassettes prune".`;
}

async function runReplaying(
  program: string,
  args: string[],
  { library }: Inventory,
  { json }: CassetteFlags,
): Promise<number> {
  const { execa } = await loadExeca();
  const { exitCode, signal, originalMessage } = await execa(program, args, {
    // Under --json, standard output holds nothing else.
    stdio: ['inherit', json ? process.stderr : 'inherit', 'inherit'],
    preferLocal: true,
    reject: false,
    env: {
      AGENTCASSETTE_MODE: 'replay',
      AGENTCASSETTE_DIR: library.directory,
      AGENTCASSETTE_USAGE_FILE: library.usageFile,
      [VERIFY_VARIABLE]: '1',
    },
  });
  if (exitCode !== undefined || signal !== undefined) return exitCode ?? EXIT.fail;
  throw new InputError(
    `"${program}" could not be started (${originalMessage}). Check what follows --.`,
  );
}

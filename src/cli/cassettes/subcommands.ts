import { rmSync } from 'node:fs';
import { resolve } from 'node:path';
import { loadExeca } from '../../agents/process/load-execa.ts';
import { sum } from '../../base/collections.ts';
import { InputError } from '../../base/errors.ts';
import { formatCount, plural } from '../../base/format.ts';
import { VERIFY_VARIABLE } from '../../base/verify-variable.ts';
import { plainText } from '../../report/plain-text.ts';
import { formatCost } from '../../report/wording/spend.ts';
import { EXIT, print, table } from '../screen.ts';
import type { CassetteFlags, PruneFlags } from './cassettes-command.ts';
import type { Entry } from './entry.ts';
import { type Inventory, takeInventory } from './inventory.ts';
import { describeLocal, type LocalSize, localSize, pruneLocal } from './local.ts';

export async function stats(flags: CassetteFlags): Promise<void> {
  const inventory = await takeInventory(flags);
  const { entries } = inventory;
  const uses = [...inventory.uses().values()];
  const totals = {
    cassettes: entries.length,
    recordedTurns: sum(entries, ({ turns }) => turns),
    recordedInputTokens: sum(entries, ({ inputTokens }) => inputTokens),
    recordedOutputTokens: sum(entries, ({ outputTokens }) => outputTokens),
    recordedCostUsd: sum(entries, ({ costUsd }) => costUsd),
    replayedTurns: sum(uses, ({ replayedTurns }) => replayedTurns),
    moneySavedUsd: sum(uses, ({ moneySavedUsd }) => moneySavedUsd),
  };
  const local = localSize(flags);
  const rows = [
    ['Cassettes', formatCount(totals.cassettes)],
    ['Recorded turns', formatCount(totals.recordedTurns)],
    ['Recorded input tokens', formatCount(totals.recordedInputTokens)],
    ['Recorded output tokens', formatCount(totals.recordedOutputTokens)],
    ['Recorded cost, where known', formatCost(totals.recordedCostUsd)],
    ['Turns replayed by the library', formatCount(totals.replayedTurns)],
    ['Saved by those replays', formatCost(totals.moneySavedUsd)],
  ];
  printEither(flags, { ...totals, local, problems: inventory.problems }, [
    table(rows),
    ...localNote(local),
  ]);
}

export async function list(flags: CassetteFlags): Promise<void> {
  const { entries } = await takeInventory(flags);
  const rows = entries.map(
    ({ name, kind, turns, serviceCalls, provider, updatedAt, path, error }) => [
      name,
      kind,
      error === null
        ? `${turns}${serviceCalls ? ` (${serviceCalls} to services)` : ''}`
        : 'damaged',
      provider ?? '',
      updatedAt ?? '',
      path,
    ],
  );
  const heading = ['NAME', 'KIND', 'TURNS', 'PROVIDER', 'UPDATED', 'FILE'];
  printEither(flags, entries, [
    rows.length > 0 ? table([heading, ...rows]) : 'No cassettes.',
    ...localNote(localSize(flags)),
  ]);
}

function localNote(size: LocalSize): string[] {
  if (size.files === 0) return [];
  return [`Git ignores ${describeLocal(size)}. See "agentspec cassettes prune --local".`];
}

export async function prune(flags: PruneFlags): Promise<void> {
  const { yes = false, name: names = [] } = flags;
  if (flags.local) {
    if (names.length > 0) throw new InputError('--local takes no --name. Give one or the other.');
    await takeInventory(flags);
    const local = pruneLocal(flags, yes);
    const what = describeLocal(local);
    const said = yes ? `Deleted ${what}.` : `${what} can go. To delete them, add --yes.`;
    return printEither(flags, { local, deleted: yes }, [said]);
  }
  if (yes && names.length === 0) {
    throw new InputError(
      '--yes deletes only what is named. Add --name for each cassette; without --yes, prune lists them.',
    );
  }
  const inventory = await takeInventory(flags);
  const unused = await inventory.unused();
  const chosen = new Set(names.flatMap((name) => choose(name, unused, inventory.entries)));
  const deleted = yes ? [...chosen] : [];
  for (const { path } of deleted) rmSync(path);

  const left = unused.filter((entry) => !deleted.includes(entry));
  printEither(flags, { unused: left, deleted }, [
    ...deleted.map(({ path }) => `Deleted ${path}`),
    ...(left.length === 0
      ? ['No unused cassettes.']
      : [
          table(left.map(({ name, path }) => [name, path])),
          `${plural(left.length, 'unused cassette')}. To delete one: agentspec cassettes prune --yes --name NAME`,
        ]),
  ]);
}

function choose(wanted: string, unused: readonly Entry[], all: readonly Entry[]): Entry[] {
  const isIt = ({ name, path }: Entry): boolean =>
    name === wanted || resolve(path) === resolve(wanted);
  const chosen = unused.filter(isIt);
  if (chosen.length > 0) return chosen;
  const why = all.some(isIt) ? 'is not an unused cassette' : 'is no cassette';
  throw new InputError(
    `"${wanted}" ${why}, so nothing was deleted. "agentspec cassettes prune" lists those that can go.`,
  );
}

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

function printEither(flags: CassetteFlags, json: unknown, lines: readonly string[]): void {
  print(flags.json ? JSON.stringify(json, null, 2) : plainText(lines.join('\n')));
}

import { formatCount } from '../../base/format.ts';
import { formatCost } from '../../report/wording/spend.ts';
import { table } from '../screen.ts';
import type { CassetteFlags } from './cassettes-command.ts';
import { sum } from './entry.ts';
import { printEither, takeInventory } from './inventory.ts';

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
  const rows = [
    ['Cassettes', formatCount(totals.cassettes)],
    ['Recorded turns', formatCount(totals.recordedTurns)],
    ['Recorded input tokens', formatCount(totals.recordedInputTokens)],
    ['Recorded output tokens', formatCount(totals.recordedOutputTokens)],
    ['Recorded cost, where known', formatCost(totals.recordedCostUsd)],
    ['Turns replayed by the library', formatCount(totals.replayedTurns)],
    ['Saved by those replays', formatCost(totals.moneySavedUsd)],
  ];
  printEither(flags, { ...totals, problems: inventory.problems }, [table(rows)]);
}

export async function list(flags: CassetteFlags): Promise<void> {
  const { entries } = await takeInventory(flags);
  const rows = entries.map(({ name, kind, turns, provider, updatedAt, path, error }) => [
    name,
    kind,
    error === null ? String(turns) : 'damaged',
    provider ?? '',
    updatedAt ?? '',
    path,
  ]);
  const heading = ['NAME', 'KIND', 'TURNS', 'PROVIDER', 'UPDATED', 'FILE'];
  printEither(flags, entries, [rows.length > 0 ? table([heading, ...rows]) : 'No cassettes.']);
}

import { InputError } from '../../base/errors.ts';
import { displayPath } from '../../base/files.ts';
import { plural } from '../../base/format.ts';
import { checkOptions } from '../../engine/options.ts';
import { addSpend, NO_SPEND } from '../../engine/results/spend.ts';
import { plainText } from '../../report/plain-text.ts';
import { shortList } from '../../report/wording/blocks.ts';
import { describeAmount } from '../../report/wording/spend.ts';
import type { Spend } from '../../types/report.ts';
import type { TestFlags } from '../flags.ts';
import { removeOlderReports } from '../present-report.ts';
import { EXIT, print } from '../screen.ts';
import { affectedNames, type Snapshot, takeSnapshot } from './affected.ts';
import { runInChild } from './child-run.ts';
import { type Saves, watchSaves } from './saves.ts';

/** Another program's writes look like a person's, so after this many paid runs one must press Enter. */
const MOST_PAID_RUNS = 10;

/** What we print may reach a file a little later, as through `tee`. */
const ECHO_MS = 500;

interface Trigger {
  /** Empty for the first run, and for Enter. */
  saved: string[];
  /** They were saved while the last run was going. */
  followsUp: boolean;
  /** Other files have changed too, and started no run. */
  hasMore?: boolean;
}

/** Runs the contracts now and after every save, until the signal aborts. */
export async function watch(flags: TestFlags, signal: AbortSignal): Promise<void> {
  checkFlags(flags);
  const saves = await watchSaves(flags, signal);
  /** Files that a person is known to edit. */
  const edited = new Set<string>();
  let before: Snapshot | null = null;
  let open: string[] = [];
  let [total, runs, paidRuns] = [NO_SPEND, 0, 0];

  let trigger: Trigger | null = { saved: [], followsUp: false };
  while (trigger) {
    const { saved, followsUp, hasMore }: Trigger = trigger;
    if (saved.length > 0) print(`\nChanged: ${listFiles(saved)}\n`);
    else [before, paidRuns] = [null, 0];
    const now = await takeSnapshot(flags);
    saves.add(now?.named ?? []);
    const filter = affectedNames(saved, [hasMore ? null : before, now], open) ?? flags.filter;
    removeOlderReports(process.argv.slice(2));
    const { exitCode, summary } = await runInChild({ ...flags, filter, first: open }, signal);
    process.exitCode = exitCode;

    open = summary?.open ?? open;
    // A run can fail with no contract at fault, and only a whole one shows that mended.
    before = summary && (exitCode === EXIT.pass || open.length > 0) ? now : null;
    total = addSpend(total, summary?.spend ?? NO_SPEND);
    if (summary?.mayHavePaid ?? exitCode !== EXIT.wrongInput) paidRuns++;
    for (const path of [...saved, ...(now?.named ?? [])]) edited.add(path);
    const paused = paidRuns >= MOST_PAID_RUNS;
    const prompt = paused
      ? `Paused, since ${paidRuns} runs may have cost money. Press Enter to go on.`
      : 'Watching for changes. Enter runs everything, and Ctrl-C ends.';
    print(`\n${describeTotal(++runs, total)}${signal.aborted ? '' : `\n${prompt}`}`);

    const endedAt = summary?.endedAt ?? Date.now();
    trigger = await nextTrigger(saves, { paused, endedAt, followsUp, edited });
  }
  await saves.close();
}

/**
 * What changes during a run may be the agent's or a hook's doing. It starts another only if a
 * person is known to edit that file, and then only once.
 */
async function nextTrigger(
  saves: Saves,
  last: { paused: boolean; endedAt: number; followsUp: boolean; edited: ReadonlySet<string> },
): Promise<Trigger | null> {
  const passedOver = new Set<string>();
  let printedAt = Date.now();
  for (;;) {
    const changed = await saves.next();
    if (changed === null) return null;
    if (changed === 'enter') return { saved: [], followsUp: false };
    if (last.paused) continue;
    const isLater = (path: string): boolean =>
      Math.floor(changed.get(path) ?? 0) >
      (last.edited.has(path) ? last.endedAt : printedAt + ECHO_MS);
    const paths = [...changed.keys()];
    const saved = paths.filter(
      (path) => isLater(path) || (!last.followsUp && last.edited.has(path)),
    );
    const hasMore = passedOver.size > 0 || saved.length < paths.length;
    if (saved.length > 0) return { saved, followsUp: !saved.some(isLater), hasMore };
    if (paths.every((path) => passedOver.has(path))) continue;
    for (const path of paths) passedOver.add(path);
    print(`Changed during the run: ${listFiles(paths)}. If that was you, press Enter.`);
    printedAt = Date.now();
  }
}

function checkFlags(flags: TestFlags): void {
  checkOptions(flags);
  const { update, shard, mode } = flags;
  const objection = [
    update && '--update, which would accept every save unseen',
    shard && '--shard',
    (mode === 'record' || mode === 'live') &&
      `--mode ${mode}, which would pay for every trial at every save`,
  ].find(Boolean);
  if (objection) throw new InputError(`--watch cannot go with ${objection}. Leave one out.`);
}

function listFiles(paths: readonly string[]): string {
  const names = paths.map((path) => displayPath(path));
  return plainText(shortList(names, 3));
}

function describeTotal(runs: number, { liveCalls, liveTokens, liveCost }: Spend): string {
  const amount = liveCalls === 0 ? '' : ` ${describeAmount(liveTokens, liveCost)}`;
  return `In ${plural(runs, 'run')} so far: saw ${plural(liveCalls, 'live call')}${amount}.`;
}

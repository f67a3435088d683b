import { groupBy } from '../../base/collections.ts';
import { asBlocked, InputError } from '../../base/errors.ts';
import { renamesIn } from '../../baseline/renames.ts';
import type { Report, ShardSources } from '../../types/report.ts';
import { joinEdits } from '../edits/join-edits.ts';
import { checkOptions } from '../options.ts';
import { acceptShardRecordings } from './accept-recordings.ts';
import { assembleReport, unlessNothingRan } from './assemble-report.ts';
import { type BaselineOptions, conclude, openBaselines } from './conclude.ts';
import { addSpend } from './spend.ts';

export { readReport } from './report-file.ts';

/** One verdict from the reports of a run's shards. With a shard missing, nothing is compared or updated. */
export async function mergeReports(
  reports: readonly Report[],
  options: BaselineOptions,
): Promise<Report> {
  checkOptions({ update: options.update, acceptDrop: options.acceptDrop });
  const [first] = reports;
  if (!first)
    throw new InputError('There is no report to merge. Give the --json reports of all shards.');
  const missing = missingShards(first, reports);
  const doubts = compareSources(reports);
  const baselines = openBaselines(first.run, options, () =>
    renamesIn({ contracts: reports.flatMap(({ contracts }) => contracts) }),
  );
  const distinct = (lists: string[][]): string[] => [...new Set(lists.flat())].sort();

  const { sources: _sources, ...facts } = first.run;
  const contracts = reports
    .flatMap((report) => report.contracts)
    .sort((a, b) => a.position - b.position);
  const merged = assembleReport({
    run: {
      ...facts,
      shard: null,
      failOnDrift: options.failOnDrift ?? false,
      startedAt: reports.map(({ run }) => run.startedAt).sort()[0] ?? first.run.startedAt,
      durationMs: Math.max(...reports.map(({ run }) => run.durationMs)),
    },
    contracts,
    startUp: joinStartUps(reports.flatMap(({ startUp }) => startUp ?? [])),
    edits: joinEdits(
      reports.flatMap(({ edits = [] }) => edits),
      contracts.map(({ name }) => name),
    ),
    warnings: distinct([
      doubts,
      rivalStartUps(reports),
      ...reports.map(({ warnings }) => warnings),
    ]),
    unchecked: [...missing, ...distinct(reports.map(({ unchecked }) => unchecked))],
  });
  if (missing.length > 0) return merged;
  try {
    if (options.update && merged.unchecked.length === 0) {
      merged.warnings.push(...(await acceptShardRecordings(baselines.layout, merged)));
    }
  } catch (thrown) {
    merged.unchecked.push(asBlocked(thrown).reason);
  }
  return unlessNothingRan(await conclude(merged, baselines, options));
}

/** Where shards recorded the same start, the first one's recording stays. */
function joinStartUps(all: NonNullable<Report['startUp']>[]): Report['startUp'] {
  if (all.length === 0) return undefined;
  const byIndex = groupBy(
    all.flatMap(({ recordings }) => recordings),
    ({ index }) => String(index),
  );
  return {
    spend: all.map(({ spend }) => spend).reduce(addSpend),
    recordings: byIndex.map(([first]) => first),
  };
}

function rivalStartUps(reports: readonly Report[]): string[] {
  const all = reports.flatMap(({ startUp }) => startUp?.recordings ?? []);
  const kept = new Map(all.map(({ index, id }) => [index, id]));
  if (all.every(({ index, id }) => kept.get(index) === id)) return [];
  return [
    "Several shards have each recorded the agent's start-up, and only the first one's is kept. If the answers reach later prompts, the other shards' contracts will be stale until they are recorded once more.",
  ];
}

/** A sentence for the shards that gave no report, if any. Refuses reports that do not belong together. */
function missingShards(first: Report, reports: readonly Report[]): string[] {
  const count = first.run.shard?.count ?? 0;
  const seen = new Set<number>();
  for (const { run } of reports) {
    if (run.shard === null) {
      throw new InputError(
        `A report of ${run.spec} is not a shard's. Merge only reports made with --shard.`,
      );
    }
    const name = `${run.shard.index}/${run.shard.count}`;
    if (
      run.suiteHash !== first.run.suiteHash ||
      run.shard.count !== count ||
      run.version !== first.run.version
    ) {
      throw new InputError(
        `Shard ${name} of ${run.spec} does not belong with the others: its contracts, agent, model, filter, tags, number of shards or agent-spec version differ. Merge the reports of one run.`,
      );
    }
    if (seen.has(run.shard.index))
      throw new InputError(`Shard ${name} was given twice. Give each shard's report once.`);
    seen.add(run.shard.index);
  }
  const absent = Array.from({ length: count }, (_, at) => at + 1).filter(
    (index) => !seen.has(index),
  );
  if (absent.length === 0) return [];
  return [
    `There is no report from shard ${absent.map((index) => `${index}/${count}`).join(', ')}, so not every contract was checked, and the baseline was neither compared nor updated. Run what is missing and merge again.`,
  ];
}

/** Refuses shards that ran different agents, and gives a warning where they may have. */
function compareSources(reports: readonly Report[]): string[] {
  const differing = (kind: keyof ShardSources): string => {
    const all = reports.map(({ run }) => run.sources?.[kind] ?? {});
    return [...new Set(all.flatMap((hashes) => Object.keys(hashes)))]
      .filter((name) => new Set(all.map((hashes) => hashes[name])).size > 1)
      .join(', ');
  };
  const [required, expected] = [differing('required'), differing('expected')];
  if (required) {
    throw new InputError(
      `The shards do not belong together: they differ in ${required}. Run them all again on the same files.`,
    );
  }
  if (!expected) return [];
  return [`The shards differ in ${expected}. If that changes the agent, run them all again.`];
}

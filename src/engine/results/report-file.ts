import * as z from 'zod';
import { InputError } from '../../base/errors.ts';
import { displayPath } from '../../base/files.ts';
import { readStoredFile } from '../../base/stored-file.ts';
import type { Report } from '../../types/report.ts';

/** The fields on which a merged verdict rests, or that become a path. */
function reportSchema(): z.ZodType {
  const count = z.number().nonnegative();
  const text = z.string().nullable();
  const hashes = z.record(z.string(), z.string());
  const spend = z.object({
    liveCalls: count,
    replayedCalls: count,
    liveTokens: count,
    replayedTokens: count,
  });
  const trial = z.object({
    passed: z.boolean(),
    toolsCalled: z.array(z.string()),
    tokens: count.nullable(),
    steps: count.nullable(),
    latency: z.number(),
    error: text,
    failures: z.array(z.object({ message: z.string() })),
    recording: z.object({ id: z.string(), recordedAt: z.string() }).nullable(),
  });
  const tally = z.object({ passes: count, trials: z.int().min(1) }).nullable();
  const history = z.object({
    before: tally,
    planned: tally,
    assertions: z.array(z.string()),
    additions: z.array(count),
    replacement: z.array(count),
  });
  return z.object({
    run: z.object({
      spec: z.string(),
      suiteHash: z.string(),
      sources: z.object({ required: hashes, expected: hashes }).optional(),
      overrides: z.object({ agent: text, model: text }),
      shard: z.object({ index: z.int().min(1), count: z.int().min(1).max(9999) }).nullable(),
    }),
    unchecked: z.array(z.string()),
    warnings: z.array(z.string()),
    edits: z.array(z.object({ path: z.string(), contracts: z.array(z.string()) })).optional(),
    startUp: z.object({ spend, recordings: z.array(z.object({ id: z.string() })) }).optional(),
    contracts: z.array(
      z.object({
        name: z.string(),
        id: z.string().regex(/^[^./\\:][^/\\:]*$/),
        position: count,
        verdict: z.enum(['pass', 'known', 'fail', 'inconclusive', 'stale', 'error', 'skipped']),
        quarantined: z.boolean(),
        hashes: z.object({ input: z.string(), rules: z.string() }),
        gate: z.object({ passRate: count }),
        history: history.optional(),
        trials: z.array(trial),
        spend,
        judgeSpend: spend,
        userSpend: spend.optional(),
        services: z
          .object({
            replayedCalls: count,
            liveCalls: count,
            standInCalls: count,
            undeclaredHosts: z.array(z.string()),
          })
          .optional(),
      }),
    ),
  });
}

export function readReport(path: string): Report {
  const remedy = 'Give a file that "agentspec test --shard I/N --json FILE" wrote.';
  const report = readStoredFile(path, {
    noun: 'report',
    version: 1,
    remedy,
    parse(data) {
      const issue = reportSchema().safeParse(data).error?.issues[0];
      if (issue) throw new Error(`${issue.path.join('.')} is missing or wrong`);
      return data as unknown as Report;
    },
  });
  if (report === null)
    throw new InputError({ file: displayPath(path), message: `no such report. ${remedy}` });
  return report;
}

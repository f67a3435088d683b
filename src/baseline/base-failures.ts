// An update leaves a failing contract's baseline as it was, so by the baseline alone every later pull
// request seems to have broken that contract. The branch's own run therefore notes what failed, and
// on which revision. A pull request reads the note from its base branch, and never its own copy.
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import * as z from 'zod';
import { InputError } from '../base/errors.ts';
import { writeText } from '../base/files.ts';
import { hashOf } from '../base/json.ts';
import { readStoredFile } from '../base/stored-file.ts';
import type { ContractReport, Report, TrialReport } from '../types/report.ts';
import { errorKind } from './error-kind.ts';

/** With the dot, it is no contract's file, and releases that do not know it pass over it. */
export const FAILURES_FILE = '.failing.json';

interface Failing {
  id: string;
  hashes: ContractReport['hashes'];
  /** `broke` has a hash for each way in which the trial failed. */
  trials: { recording: string | null; broke: string[] }[];
}

/** Removes the note when nothing fails. */
export async function noteFailures(dir: string, report: Report, revision: string): Promise<void> {
  const ran = new Set(report.contracts.map(({ id }) => id));
  const contracts = [
    ...readFailures(dir, revision).filter(({ id }) => !ran.has(id)),
    ...culprits(report).map(({ id, hashes, trials }) => ({
      id,
      hashes,
      trials: trials.map(outcomeOf),
    })),
  ];
  const path = join(dir, FAILURES_FILE);
  if (contracts.length === 0) return rm(path, { force: true });
  return writeText(path, `${JSON.stringify({ schemaVersion: 1, revision, contracts })}\n`);
}

/** Marks what fails no worse than on the base branch. No verdict changes. */
export function withBaseFailures(report: Report, dir: string, revision: string): Report {
  const suspects = culprits(report);
  // The note is about the spec's own model.
  if (suspects.length === 0 || report.run.overrides.model !== null) return report;
  const noted = new Map(readFailures(dir, revision).map((failing) => [failing.id, failing]));
  const old = new Set(suspects.filter((contract) => isNoWorse(contract, noted.get(contract.id))));
  return {
    ...report,
    contracts: report.contracts.map((contract) =>
      old.has(contract) ? { ...contract, regression: false, alreadyFailing: true } : contract,
    ),
  };
}

/** The contracts that make the run red, each by itself or by falling together. */
export function culprits({ contracts, comparison }: Report): ContractReport[] {
  const fallen = new Set(comparison?.accepted ? [] : comparison?.fallen);
  return contracts.filter(
    ({ id, verdict, quarantined }) =>
      !quarantined && (verdict === 'fail' || verdict === 'inconclusive' || fallen.has(id)),
  );
}

function outcomeOf({ recording, failures, error }: TrialReport): Failing['trials'][number] {
  const crash = error === null ? null : errorKind(error);
  const broke = failures.map(({ assertion, always, turn }) =>
    hashOf([assertion, always, turn, crash]),
  );
  return { recording: recording?.id ?? null, broke: [...new Set(broke)] };
}

function isNoWorse({ hashes, trials }: ContractReport, base: Failing | undefined): boolean {
  if (base?.hashes.input !== hashes.input || base.hashes.rules !== hashes.rules) return false;
  const now = trials.map(outcomeOf);
  const anywhere = base.trials.flatMap(({ broke }) => broke);
  const twinOf = (id: string | null) => base.trials.find(({ recording }) => id && recording === id);
  // With the model held still, a trial that breaks more than it did there is the change's doing.
  const breaksNothingNew = now.every(({ recording, broke }) =>
    broke.every((failure) => (twinOf(recording)?.broke ?? anywhere).includes(failure)),
  );
  const rate = (some: Failing['trials']): number =>
    some.filter(({ broke }) => broke.length === 0).length / some.length;
  const isReplay = now.every(({ recording }) => twinOf(recording));
  return breaksNothingNew && (isReplay || rate(now) >= rate(base.trials));
}

/** None unless the note is whole and of this revision: the branch may have been mended since. */
function readFailures(dir: string, revision: string): Failing[] {
  const trial = z.object({ recording: z.string().nullable(), broke: z.array(z.string()) });
  const hashes = z.object({ input: z.string(), rules: z.string() });
  const schema = z.object({
    revision: z.literal(revision),
    contracts: z.array(z.object({ id: z.string(), hashes, trials: z.array(trial) })),
  });
  try {
    const parse = (data: unknown): Failing[] => schema.parse(data).contracts;
    const format = { noun: 'list of failures', version: 1, remedy: '', parse };
    return readStoredFile(join(dir, FAILURES_FILE), format) ?? [];
  } catch (thrown) {
    if (thrown instanceof InputError) return [];
    throw thrown;
  }
}

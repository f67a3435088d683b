import { displayPath } from '../../base/files.ts';
import { openSuite } from '../../engine/suite/open-suite.ts';
import { START_UP } from '../../recording/store/recording-store.ts';
import { cassettePath, type StateLayout, stateLayout } from '../../recording/store/state-layout.ts';
import type { LoadedSuite } from '../../spec/load-suite.ts';
import type { RunFacts } from '../../types/report.ts';
import type { Job } from '../job.ts';

/** A job whose spec has been read. */
export type SpecJob = Job & { suite: LoadedSuite; paths: SpecPaths };

/** Where the state of the spec under test lies. */
interface SpecPaths {
  overrides: RunFacts['overrides'];
  /** The state folder in the checkout. The other paths are names within any state folder. */
  stateDir: string;
  cassettes: string;
  baseline: string;
  layoutIn: (stateDir: string) => StateLayout;
  cassetteOf: (contract: { id: string }) => string;
  inBaseline: (name: string) => boolean;
  /** Whether a contract of the spec has this cassette. */
  uses: (name: string) => boolean;
}

export async function withSpec(
  job: Job,
  choices: { agent?: string | null; model?: string | null },
): Promise<SpecJob> {
  const where = { config: job.inputs.config, cwd: job.cwd };
  const { suite, layout } = await openSuite({
    ...where,
    agent: choices.agent ?? undefined,
    model: choices.model ?? undefined,
  });
  const { overrides, contracts } = suite;
  const nameOf = (path: string): string => displayPath(path, layout.stateDir);
  const cassetteOf: SpecPaths['cassetteOf'] = ({ id }) => nameOf(cassettePath(layout, id));
  const baseline = nameOf(layout.baselineDir);
  const used = new Set([...contracts, START_UP].map(cassetteOf));
  const paths: SpecPaths = {
    overrides,
    stateDir: layout.stateDir,
    cassettes: nameOf(layout.cassettesDir),
    baseline,
    layoutIn: (dir) => stateLayout({ ...where, dir }, overrides),
    cassetteOf,
    inBaseline: (name) => name.startsWith(`${baseline}/`),
    uses: (name) => used.has(name),
  };
  return { ...job, suite, paths };
}

import { displayPath } from '../../base/files.ts';
import { START_UP } from '../../recording/store/recording-store.ts';
import { cassettePath, type StateLayout, stateLayout } from '../../recording/store/state-layout.ts';
import { loadSuite } from '../../spec/load-suite.ts';
import type { RunFacts } from '../../types/report.ts';
import type { Job } from '../job.ts';

/** A job whose spec has been read. */
export type SpecJob = Job & { paths: SpecPaths };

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

export async function loadSpecPaths(
  { inputs: { config }, cwd }: Job,
  choices: { agent?: string | null; model?: string | null },
): Promise<SpecPaths> {
  const { overrides, contracts } = await loadSuite({
    config,
    cwd,
    agent: choices.agent ?? undefined,
    model: choices.model ?? undefined,
  });
  const layout = stateLayout({ config, cwd }, overrides);
  const nameOf = (path: string): string => displayPath(path, layout.stateDir);
  const cassetteOf: SpecPaths['cassetteOf'] = ({ id }) => nameOf(cassettePath(layout, id));
  const baseline = nameOf(layout.baselineDir);
  const used = new Set([...contracts, START_UP].map(cassetteOf));
  return {
    overrides,
    stateDir: layout.stateDir,
    cassettes: nameOf(layout.cassettesDir),
    baseline,
    layoutIn: (dir) => stateLayout({ config, cwd, dir }, overrides),
    cassetteOf,
    inBaseline: (name) => name.startsWith(`${baseline}/`),
    uses: (name) => used.has(name),
  };
}

import type { Path } from './structural-diff.ts';

const NAMES: Partial<Record<string, string>> = {
  system: 'The system prompt',
  tools: "A tool's description",
  toolOrder: 'The order of tools',
  model: 'The model',
  provider: 'The provider',
};

/** For a field that differs from its recording, and that `match: loose` let pass. */
export function untestedWarning([section]: Path): string {
  return `${NAMES[String(section)] ?? 'The request'} changed and was not tested: under match: loose, the answers from before the change were replayed. To test it, run with --mode record.`;
}

import { load } from 'js-yaml';
import { expect } from 'vitest';
import { type ImportOptions, importTraces } from '../../src/import/import-traces.ts';
import { loadSuite } from '../../src/spec/load-suite.ts';
import { createProject } from '../support/project.ts';

/** Imports the files, and checks that the spec's loader takes the result without a warning. */
export async function imported(
  given: unknown,
  options: Partial<ImportOptions> = {},
  ...more: string[]
) {
  const first =
    typeof given === 'string' || given instanceof Uint8Array ? given : JSON.stringify(given);
  const files = Object.fromEntries([first, ...more].map((content, at) => [`${at}.json`, content]));
  using project = createProject({
    ...files,
    'agent-spec.yaml': 'agent: mock\ninclude: [out.yaml]',
  });
  const result = importTraces(Object.keys(files).map(project.path), {
    max: 25,
    redact: [],
    env: {},
    takenNames: [],
    ...options,
  });
  const local = (text: string) => text.replaceAll(`${project.dir}/`, '');
  project.write('out.yaml', result.yaml);
  const suite =
    result.contracts > 0
      ? await loadSuite({ cwd: project.dir, config: 'agent-spec.yaml' })
      : undefined;
  expect(suite?.warnings ?? []).toEqual([]);
  return {
    yaml: local(result.yaml),
    summary: local(result.summary.join('\n')),
    contracts: ((load(result.yaml) as any).contracts ?? []) as any[],
    loaded: suite?.contracts ?? [],
  };
}

import { join, relative, sep } from 'node:path';
import { InputError } from '../../base/errors.ts';
import { DEFAULT_CONFIG } from '../../recording/store/state-layout.ts';
import { loadSuite } from '../../spec/load-suite.ts';
import { findFolders, outputOf } from '../git.ts';
import { installSteps } from './install-steps.ts';
import { needsOf, STARTER_NEEDS } from './spec-needs.ts';
import { starterWorkflow, workflowStem } from './starter-workflow.ts';

/** The workflow for the spec in the working directory. GitHub reads only those at the repository's root. */
export async function fitWorkflow(): Promise<{ file: string; text: string; advice: string }> {
  const { cwd, root } = findFolders();
  const folder = relative(root, cwd).replaceAll(sep, '/');
  const needs = await loadSuite({ config: DEFAULT_CONFIG, cwd }).then(needsOf, (thrown) => {
    if (thrown instanceof InputError) return null;
    throw thrown;
  });
  const { secrets, languages } = needs ?? STARTER_NEEDS;
  const head = outputOf('git', 'symbolic-ref', '--short', 'refs/remotes/origin/HEAD');
  const branch = head?.replace(/^origin\//, '') ?? 'main';
  const install = installSteps(root, folder, languages);
  const path = join(root, '.github', 'workflows', `${workflowStem(folder)}.yml`);
  return {
    file: relative(cwd, path).replaceAll(sep, '/'),
    text: starterWorkflow({ folder, branch, secrets, install }),
    advice: needs
      ? `It reads these of the repository's secrets: ${secrets.join(', ') || 'none'}`
      : `${DEFAULT_CONFIG} has mistakes, so the workflow was not fitted to it. Check its key, and add a step that installs your agent.`,
  };
}

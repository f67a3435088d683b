import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';

/** The conda environments that `.ci/run` makes, in the folder that `TEST_PYTHON_ENVS` names. */
type Name = 'langgraph' | 'agents' | 'py310';

/** The path of a program of an environment. */
export function programOf(name: Name, program = 'python') {
  const path = join(process.env.TEST_PYTHON_ENVS ?? '', name, 'bin', program);
  if (existsSync(path)) return path;
  throw new Error(
    `There is no ${path}. Make the environments, and set TEST_PYTHON_ENVS, as .ci/run does.`,
  );
}

/** Variables under which `python3` is that environment's. */
export function activated(name: Name) {
  return { PATH: [join(programOf(name), '..'), process.env.PATH].join(delimiter) };
}

import { readdirSync, readFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { execa } from 'execa';
import { readCassette } from '../../src/recording/format/cassette-file.ts';
import { ContractFiles } from '../../src/recording/store/contract-files.ts';
import { storedIds } from '../../src/recording/store/lenders.ts';
import { stateLayout } from '../../src/recording/store/state-layout.ts';
import { entry, type Project } from '../support/project.ts';
import { chatReply } from '../support/server.ts';

export const CASSETTES = '.agentspec/agent-spec/cassettes';

export const isWindows = process.platform === 'win32';

/** For `expect.poll` on a loaded machine. */
export const EVENTUALLY = { timeout: 30_000, interval: 20 };

export const good = () => chatReply('good');

/** Contracts that each ask something else: `q0`, `q1` and so on. */
export const questions = (count: number, more: object = {}) =>
  Array.from({ length: count }, (_, n) => ({ input: `q${n}`, ...more }));

/** Every stored trial, by `<contract id>/<index>`. Throws if a file does not open. */
export function storedTrials(project: Project) {
  const layout = stateLayout({ config: 'agent-spec.yaml', cwd: project.dir });
  return Object.fromEntries(
    [...storedIds(layout)].flatMap((id) => {
      const { path, local } = new ContractFiles(layout, id);
      return [...local.files().reverse(), { path }]
        .flatMap((file) => readCassette(file.path)?.trials ?? [])
        .map((trial) => [`${id}/${trial.index}`, trial]);
    }),
  );
}

/** The text of every file below a folder, by its path from there. */
export function filesIn(dir: string) {
  return Object.fromEntries(
    readdirSync(dir, { recursive: true, withFileTypes: true })
      .filter((item) => item.isFile())
      .map((item) => join(item.parentPath, item.name))
      .map((path) => [relative(dir, path).replaceAll('\\', '/'), readFileSync(path, 'utf8')]),
  );
}

/** Runs the CLI through a command that restricts it. */
export function cliUnder(wrapper: string[], project: Project, args: string[], env: object) {
  const [file, ...rest] = [...wrapper, process.execPath, entry('cli'), ...args];
  return execa(file!, rest, {
    cwd: project.dir,
    env: { ...env, NODE_DISABLE_COMPILE_CACHE: '1' },
    reject: false,
    all: true,
    stdin: 'ignore',
  });
}

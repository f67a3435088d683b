import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { execa, type Options } from 'execa';

export const ROOT = join(import.meta.dirname, '../..');

/** CI sets `TEST_BUNDLE=1`, to test what users get. `TEST_SOURCE=1` overrules it. */
export const usesBundle = () => Boolean(process.env.TEST_BUNDLE) && !process.env.TEST_SOURCE;

export const SOURCES = {
  cli: 'tools/run-cli.ts',
  action: 'tools/run-action.ts',
  index: 'src/index.ts',
};

/** The file that a process of a test runs or imports. Under Vitest, the source comes compiled. */
export function entry(name: keyof typeof SOURCES) {
  if (usesBundle()) return join(ROOT, 'dist', name === 'index' ? 'index.mjs' : `${name}.js`);
  const { TEST_BUILD } = process.env;
  return TEST_BUILD ? join(TEST_BUILD, `${name}.js`) : join(ROOT, SOURCES[name]);
}

export type Project = ReturnType<typeof createProject>;

/** A user's folder, outside the checkout. Hold it with `using`, or call `remove`. */
export function createProject(files: Record<string, string | Uint8Array> = {}) {
  const dir = realpathSync(mkdtempSync(join(tmpdir(), 'agentspec-')));
  const path = (file: string) => join(dir, file);
  const read = (file: string) => readFileSync(path(file), 'utf8');
  const write = (file: string, content: string | Uint8Array) => {
    mkdirSync(dirname(path(file)), { recursive: true });
    writeFileSync(path(file), content);
  };
  const remove = () => rmSync(dir, { recursive: true, force: true });
  const cli = (args: string[], env: Record<string, string> = {}, options: Options = {}) =>
    execa(process.env.TEST_NODE ?? process.execPath, [entry('cli'), ...args], {
      cwd: dir,
      env,
      reject: false,
      all: true,
      stdin: 'ignore',
      ...options,
    });

  for (const [file, content] of Object.entries(files)) write(file, content);
  return {
    dir,
    path,
    read,
    write,
    cli,
    remove,
    [Symbol.dispose]: remove,
    edit(file: string, from: string, to: string) {
      if (!read(file).includes(from)) throw new Error(`${file} does not hold ${from}`);
      write(
        file,
        read(file).replace(from, () => to),
      );
    },
    /** Runs `agentspec test`. `report` is null when the command was refused. */
    async test(args: string[] = [], env: Record<string, string> = {}) {
      rmSync(path('report.json'), { force: true });
      const { exitCode, all } = await cli(['test', '--json', 'report.json', ...args], env);
      return {
        exitCode,
        output: String(all),
        report: exitCode === 2 ? null : JSON.parse(read('report.json')),
      };
    },
  };
}

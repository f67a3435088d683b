import { whichCommand } from 'which-command';
import type { Environment } from '../../types/environment.ts';

/** What POSIX shells, and a batch file, exit with when they cannot run a command. */
const CANNOT_RUN_CODES = [126, 127, 9009];

/** These have no file of their own. */
const CMD_BUILT_INS =
  /^(call|cd|chdir|cls|copy|date|del|dir|echo|erase|exit|for|if|md|mkdir|mklink|move|path|popd|pushd|rd|rem|ren|rename|rmdir|set|setlocal|start|time|title|type|ver)\b/i;

interface ShellExit {
  line: string;
  cwd: string;
  env: Environment;
  code: number | null;
  stderr: string;
}

/**
 * Whether the shell failed to start a line's program. `cmd /c` then exits with 1, as a program that
 * fails does, and says so in the system's language: hence the look for the program itself.
 */
export async function shellCouldNotRun(
  { line, cwd, env, code, stderr }: ShellExit,
  platform = process.platform,
): Promise<boolean> {
  if (CANNOT_RUN_CODES.includes(code ?? 0)) return true;
  if (platform !== 'win32' || code !== 1) return false;
  if (stderr.includes('is not recognized as an internal or external command')) return true;
  const [, quoted, bare] = /^\s*(?:"([^"%]+)"|([\w.:\\-]+))(?:\s|$)/.exec(line) ?? [];
  const program = quoted ?? bare;
  if (program === undefined || CMD_BUILT_INS.test(program)) return false;
  return !(await whichCommand(program, { cwd, path: env.PATH ?? env.Path }));
}

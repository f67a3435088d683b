import { execFile } from 'node:child_process';
import { setImmediate, setTimeout } from 'node:timers/promises';
import { promisify } from 'node:util';
import { waitAtMost } from '../../base/within-time.ts';
import type { Environment } from '../../types/environment.ts';
import type { CommandLine } from '../config-schemas.ts';
import { MAX_OUTPUT_BYTES } from '../trace/reported-trace.ts';
import { shellCouldNotRun } from './cannot-run.ts';
import { loadExeca } from './load-execa.ts';

/** `EX_TEMPFAIL` in sysexits.h. */
export const INFRASTRUCTURE_FAILED = 75;

const STDERR_CHARACTERS = 16_000;
/** For a process to tidy up when told to stop, and for its pipes to close. */
const GRACE_MS = 1000;
/** For a process to exit by itself once its input is closed. */
const EXIT_MS = 500;

export interface Launch {
  command: CommandLine;
  cwd: string;
  env: Environment;
  /** Given on standard input. Only a process that has an input has its output kept. */
  input?: string;
  /** Takes the output as it comes. Standard input then stays open. */
  onOutput?: (text: string) => void;
}

interface Exit {
  /** Null when a signal ended it, or it never ran. */
  code: number | null;
  /** Such as `exited with code 1`. */
  description: string;
  couldNotRun: boolean;
  /** Null when it went past the limit, and the process was stopped for that. */
  stdout: string | null;
}

export interface RunningProcess {
  stdin: NodeJS.WritableStream;
  /** Never rejects. What the process left running is ended with it. */
  exit: Promise<Exit>;
  /** The end of its standard error since this was last called. */
  takeStderr(): string;
  /** Ends the whole tree, and waits for that. */
  stop(): Promise<void>;
  /** Closes its input, and stops it if that does not end it. */
  close(): Promise<void>;
}

export function describeCommand(command: CommandLine): string {
  return `"${[command].flat().join(' ').trim()}"`;
}

export async function startProcess({
  command,
  cwd,
  env,
  input,
  onOutput,
}: Launch): Promise<RunningProcess> {
  const { execa } = await loadExeca();
  const isShellLine = typeof command === 'string';
  const [file = '', ...args] = [command].flat().map(String);
  const child = execa(file, args, {
    shell: isShellLine,
    cwd,
    env,
    extendEnv: false,
    input: onOutput ? undefined : (input ?? ''),
    buffer: false,
    reject: false,
    killDescendants: true,
    forceKillAfterDelay: false,
  });
  const { nodeChildProcess: native } = child;

  let stderr = '';
  child.stderr.setEncoding('utf8').on('data', (text: string) => {
    stderr = tailOf(stderr + text);
  });
  if (onOutput) child.stdout.setEncoding('utf8').on('data', onOutput);
  const output: Buffer[] = [];
  let outputBytes = 0;
  child.stdout.on('data', (chunk: Buffer) => {
    if (input === undefined || outputBytes > MAX_OUTPUT_BYTES) return;
    output.push(chunk);
    outputBytes += chunk.length;
    if (outputBytes > MAX_OUTPUT_BYTES) void stop();
  });

  let hasExited = false;
  native.once('exit', () => {
    hasExited = true;
    child.kill('SIGKILL');
    // A daemon that it started may hold the pipes open for good.
    void setTimeout(GRACE_MS, undefined, { ref: false }).then(async () => {
      await setImmediate();
      for (const pipe of [child.stdin, child.stdout, child.stderr]) pipe.destroy();
    });
  });

  const exit = child.then(async (result): Promise<Exit> => {
    const code = native.pid === undefined ? null : native.exitCode;
    const couldNotRun =
      native.pid === undefined ||
      (isShellLine && (await shellCouldNotRun({ line: command, cwd, env, code, stderr })));
    let description = `exited with code ${code}`;
    if (native.signalCode) description = `was ended by ${native.signalCode}`;
    if (couldNotRun) description = `could not be run (${result.code ?? `exit code ${code}`})`;
    const stdout =
      outputBytes > MAX_OUTPUT_BYTES ? null : new TextDecoder().decode(Buffer.concat(output));
    return { code, description, couldNotRun, stdout };
  });

  async function stop(): Promise<void> {
    if (!hasExited && child.pid !== undefined) {
      const descendants = await descendantsOf(child.pid);
      child.kill();
      await waitAtMost(GRACE_MS, exit);
      if (!hasExited) child.kill('SIGKILL');
      for (const pid of descendants) killIfAlive(pid);
    }
    await exit;
  }

  return {
    stdin: child.stdin,
    exit,
    stop,
    async close() {
      child.stdin.end();
      await waitAtMost(EXIT_MS, exit);
      await stop();
    },
    takeStderr() {
      const taken = stderr;
      stderr = '';
      return taken;
    },
  };
}

/** The end of a log, cut between words, since half a key could not be masked. */
export function tailOf(log: string): string {
  return log.length > STDERR_CHARACTERS ? log.slice(-STDERR_CHARACTERS).replace(/^\S*/, '…') : log;
}

function killIfAlive(pid: number): void {
  try {
    process.kill(pid, 'SIGKILL');
  } catch {
    // It ended with its group.
  }
}

/** A message with the last lines of standard error after it. */
export function withStderr(message: string, stderr: string): string {
  return [message, ...stderr.trim().split(/\r?\n/).slice(-10)].filter(Boolean).join('\n');
}

/**
 * The living descendants of a process. A signal to its group misses those that left the group, as
 * browsers do. Empty where there is no `ps`, and on Windows, where execa ends the tree itself.
 */
async function descendantsOf(root: number): Promise<number[]> {
  if (process.platform === 'win32') return [];
  const { stdout } = await promisify(execFile)('ps', ['-A', '-o', 'pid=', '-o', 'ppid=']).catch(
    () => ({ stdout: '' }),
  );
  const processes = [...stdout.matchAll(/(\d+) +(\d+)/g)].map(([, pid, parent]) => ({
    pid: Number(pid),
    parent: Number(parent),
  }));
  const tree = new Set([root]);
  for (const ancestor of tree) {
    for (const { pid, parent } of processes) if (parent === ancestor) tree.add(pid);
  }
  return [...tree].slice(1);
}

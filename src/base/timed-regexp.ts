import { type Context, createContext, Script } from 'node:vm';
import { codeOf, InfrastructureError } from './errors.ts';

const TIME_LIMIT_MS = 1000;
/** Well within the limit on any machine. */
const SAFE_STEPS = 50_000_000;

let sandbox: { script: Script; context: Context } | undefined;

/**
 * Runs synchronous work that applies a user's regular expression. Only a `vm` time-out can stop a
 * pattern that backtracks without end. `what` names the pattern in the error.
 */
export function withRegExpTimeLimit<T>(what: string, work: () => T): T {
  sandbox ??= { script: new Script('work()'), context: createContext() };
  sandbox.context.work = work;
  try {
    return sandbox.script.runInContext(sandbox.context, { timeout: TIME_LIMIT_MS }) as T;
  } catch (cause) {
    if (codeOf(cause) !== 'ERR_SCRIPT_EXECUTION_TIMEOUT') throw cause;
    throw new InfrastructureError(
      `${what} ran for more than 1s. Simplify it: nested repeats such as (a+)+ are the usual cause.`,
      { cause },
    );
  } finally {
    sandbox.context.work = undefined;
  }
}

/** One search of a text. Setting a time limit costs more than most searches, so a safe one has none. */
export function searchInTime(what: string, regExp: RegExp, text: string): number {
  const search = (): number => text.search(regExp);
  return mostSteps(regExp, text.length) <= SAFE_STEPS
    ? search()
    : withRegExpTimeLimit(what, search);
}

/** From each position, each repeat may try each length, and each choice both ways. */
export function mostSteps({ source, flags }: RegExp, length: number): number {
  // Escapes and classes stand for one character, but a back-reference for any number.
  const bare = source.replace(/\\[1-9k]|\\[^]|\[(?:\\[^]|[^\\\]])*\]/g, (found) =>
    /^\\[1-9k]/.test(found) ? 'x*' : 'x',
  );
  if (flags.includes('v') || /\)[*+{]/.test(bare)) return Infinity;
  const count = (marks: RegExp): number => bare.match(marks)?.length ?? 0;
  return source.length * (length + 1) ** (1 + count(/[*+{]/g)) * 2 ** count(/\||(?<![(*+?}])\?/g);
}

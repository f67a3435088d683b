import type { Place } from '../types/contract.ts';
import type { Blocked } from '../types/outcome.ts';

export interface Problem extends Partial<Place> {
  /** The cause and the way out. */
  message: string;
}

/** The command, the spec or a stored file is wrong: exit code 2. */
export class InputError extends Error {
  override readonly name = 'InputError';
  readonly problems: readonly Problem[];

  constructor(problems: string | Problem | readonly Problem[], options?: ErrorOptions) {
    const list = typeof problems === 'string' ? [{ message: problems }] : [problems].flat();
    super(list.map(describeProblem).join('\n'), options);
    this.problems = list;
  }
}

/** Something round the agent failed, which says nothing about the agent: the contract is `error`. */
export class InfrastructureError extends Error {
  override readonly name = 'InfrastructureError';
}

/** Carries an outcome out of code that gives none, such as an agent's start. */
export class BlockedError extends InfrastructureError {
  readonly kind: Blocked['kind'];

  constructor({ kind, reason }: Blocked) {
    super(reason);
    this.kind = kind;
  }
}

/** For a `catch`: an `InfrastructureError` becomes an outcome, and anything else is thrown on. */
export function asBlocked(thrown: unknown): Blocked {
  if (thrown instanceof BlockedError) return { kind: thrown.kind, reason: thrown.message };
  if (thrown instanceof InfrastructureError) return { kind: 'error', reason: thrown.message };
  throw thrown;
}

function describeProblem({ file, line, message }: Problem): string {
  if (file === undefined) return message;
  return line === undefined ? `${file}: ${message}` : `${file}:${line}: ${message}`;
}

export function messageOf(thrown: unknown): string {
  return thrown instanceof Error ? thrown.message : String(thrown);
}

/** The code of a system error, such as `ENOENT`. */
export function codeOf(thrown: unknown): unknown {
  return typeof thrown === 'object' && thrown !== null && 'code' in thrown
    ? thrown.code
    : undefined;
}

/** Why a `fetch` failed. It says only "fetch failed" or "terminated" itself. */
export function fetchFailureOf(thrown: unknown): string {
  const cause = (thrown instanceof Error && thrown.cause) || thrown;
  return messageOf(cause) || String(codeOf(cause));
}

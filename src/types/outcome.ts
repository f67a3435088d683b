/** A trial that could not be checked, with the cause and the way out. */
export interface Blocked {
  kind: 'stale' | 'error';
  reason: string;
}

/** How a trial ends, or any step of one. A failed assertion or a crashed agent is still `done`. */
export type Outcome<Value = void> = { kind: 'done'; value: Value } | Blocked;

import type { Breakage, Injection } from '../types/injection.ts';

/** A contract's injections, and how often each has fired in one trial. */
export class Injections {
  readonly #fired: Map<Injection, number>;

  constructor(all: readonly Injection[]) {
    this.#fired = new Map(all.map((injection) => [injection, 0]));
  }

  /** Fires the first that fits a call and has not used up its `times`. */
  take<Kind extends Breakage['kind']>(
    kind: Kind,
    fits: (breakage: Breakage & { kind: Kind }) => boolean = () => true,
  ): (Breakage & { kind: Kind }) | undefined {
    for (const [injection, count] of this.#fired) {
      const breakage = injection.breakage as Breakage & { kind: Kind };
      if (breakage.kind !== kind || count === breakage.times || !fits(breakage)) continue;
      this.#fired.set(injection, count + 1);
      return breakage;
    }
    return undefined;
  }

  unfired(): Injection[] {
    return [...this.#fired].flatMap(([injection, count]) => (count === 0 ? injection : []));
  }
}

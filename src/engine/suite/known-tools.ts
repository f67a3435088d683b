import { unknownToolWarnings } from '../../checks/unknown-tools.ts';
import type { Contract } from '../../types/contract.ts';
import type { TrialTrace } from '../../types/trace.ts';

/** The tools that the agent declared or called in any trial of a run. */
export class KnownTools {
  /** Null until a trial has shown its tools. */
  #names: Set<string> | null = null;

  learn({ declaredTools, whole }: TrialTrace): void {
    if (declaredTools === null && whole.toolsCalled === null) return;
    this.#names ??= new Set();
    for (const name of [...(declaredTools ?? []), ...(whole.toolsCalled ?? [])])
      this.#names.add(name);
  }

  /** Ask at the end of the run, since a tool may show itself only in another contract's trials. */
  warningsFor(contract: Contract): string[] {
    return this.#names ? unknownToolWarnings(contract, this.#names) : [];
  }
}

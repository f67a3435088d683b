import { lookUp } from '../../base/collections.ts';
import { asBlocked } from '../../base/errors.ts';
import type { BaselineEntry } from '../../baseline/entry.ts';
import { AGENT_TRACK, type Recording } from '../../recording/store/recording-store.ts';
import type { Contract } from '../../types/contract.ts';
import type { ContractReport, Edit } from '../../types/report.ts';
import type { RunContext } from '../suite/run-context.ts';
import type { TrialRun } from '../trial/run-trial.ts';
import { sharedStart } from '../trial/user/shared-start.ts';
import { writtenInputs } from './compare-trial.ts';
import { EditFinder, type FieldEdits } from './edit-finder.ts';
import { joinEdits } from './join-edits.ts';
import { locateEdits } from './locate-edits.ts';

/** Gathers "What changed": how a run's trials differ from the accepted recordings. */
export class EditLog {
  readonly #run: RunContext;
  /** By the contract's name, and then by the trial's index. */
  readonly #found = new Map<string, FieldEdits[][]>();
  #finder: EditFinder | undefined;

  constructor(run: RunContext) {
    this.#run = run;
  }

  /** Gives the function that takes each of a contract's trials. `stored` is its cassette so far. */
  watch(
    contract: Contract,
    entry: BaselineEntry | undefined,
    stored: readonly Recording[],
  ): (index: number, trial: TrialRun) => void {
    const { suite, redactor, store, setting } = this.#run;
    const ids = entry?.trials.map(({ recording }) => recording) ?? stored.map(({ id }) => id);
    const found = new Map<string | null | undefined, Recording | undefined>();
    const find = (id: string | null | undefined): Recording | undefined => {
      if (id && !found.has(id))
        found.set(id, stored.find((each) => each.id === id) ?? store.find(contract.id, id));
      return found.get(id);
    };

    return (index, { outcome, tracks }) => {
      const played = tracks.played.get(AGENT_TRACK);
      if (!played || outcome.kind === 'error') return;
      const { exchanges, missed, warnings } = played;
      const replayed = outcome.kind === 'done' && outcome.value.recording?.id;
      // Under `match: loose`, a replay that passed over an edit has a warning.
      if (replayed && ids.includes(replayed) && warnings.length === 0) return;
      const accepted =
        find(ids[index]) ??
        find(ids[0]) ??
        stored.find((each) => each.index === index) ??
        stored[0];
      if (!accepted) return;

      const isUnanswered = missed && !exchanges.some(({ source }) => source === 'live');
      const all = isUnanswered ? [...exchanges, { call: missed }] : exchanges;
      const steps = all.slice(0, sharedStart(tracks, accepted));
      const inputs = writtenInputs(contract);
      this.#finder ??= new EditFinder(suite.cassettes, redactor);
      try {
        const fields = this.#finder.find(accepted.tracks[AGENT_TRACK] ?? [], steps, inputs);
        lookUp(this.#found, contract.name, () => [])[index] = fields;
      } catch (slowPattern) {
        setting.warn(`What changed is not shown in full: ${asBlocked(slowPattern).reason}`);
      }
    };
  }

  /** In the order of the contracts, and within a text from its top. */
  list(contracts: readonly ContractReport[], cwd: string): Edit[] {
    const names = contracts.map(({ name }) => name);
    const whose = new Map<FieldEdits, string[]>();
    for (const name of names) {
      for (const field of fieldsOf(this.#found.get(name) ?? [])) {
        lookUp(whose, field, () => []).push(name);
      }
    }
    if (whose.size === 0) return [];
    const { suite, redactor } = this.#run;
    // Masked again, for the secrets that the run learned of later.
    const edits = [...whose].flatMap(([field, owners]) =>
      redactor.maskJson(field.edits).map((edit) => ({ ...edit, contracts: owners })),
    );
    return joinEdits(locateEdits(edits, suite, cwd), names);
  }
}

/** Each field as the first trial that changed it has it: a timestamp differs anew in every trial. */
function fieldsOf(trials: readonly FieldEdits[][]): Set<FieldEdits> {
  const fields = new Set<FieldEdits>();
  trials.forEach((trial) => {
    const taken = new Set([...fields].map(({ path }) => path));
    for (const field of trial) if (!taken.has(field.path)) fields.add(field);
  });
  return fields;
}

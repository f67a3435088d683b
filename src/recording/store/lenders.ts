import { lookUp } from '../../base/collections.ts';
import { canonicalJson, hashOf } from '../../base/json.ts';
import type { Call } from '../../types/exchange.ts';
import { ContractFiles } from './contract-files.ts';
import { localCassettesDir, recordingsIn } from './local-folder.ts';
import { AGENT_TRACK, type Lender, type Recording } from './recording-store.ts';
import { layoutsIn, namesIn, type StateLayout } from './state-layout.ts';

/** How many contracts that have left the suite are tried for one trial. */
const MOST_TRIED = 8;

/** The ids of the contracts that have a cassette or local recordings here. */
export function storedIds(layout: StateLayout): Set<string> {
  const cassettes = namesIn(layout.cassettesDir).filter((name) => name.endsWith('.json'));
  const ids = cassettes.map((name) => name.slice(0, -'.json'.length));
  return new Set([...ids, ...namesIn(localCassettesDir(layout))]);
}

/**
 * Finds a contract's recordings under its other models, and under a name that has left the suite.
 * A contract that is still there lends nothing: its recordings already fill its own trials.
 */
export class Lenders {
  readonly #layout: StateLayout;
  readonly #inSuite: ReadonlySet<string>;
  /** The borrower, by the id of the contract that has left. */
  readonly #claims: Map<string, string>;
  readonly #formerIds: ReadonlyMap<string, string>;
  #models: { layout: StateLayout; ids: Set<string> }[] | undefined;
  /** The contracts that have left, by the hash of their first call, and by each word in it. */
  #byTerm: Map<string, Set<string>> | undefined;
  /** A contract's trials ask for the same lenders, one after another. */
  readonly #recent = new Map<string, WeakRef<Recording[]>>();

  /** `formerIds` gives, for a contract that is known to be renamed, the id that it had. */
  constructor(
    layout: StateLayout,
    inSuite: ReadonlySet<string>,
    formerIds: ReadonlyMap<string, string> = new Map(),
  ) {
    this.#layout = layout;
    this.#inSuite = inSuite;
    this.#formerIds = formerIds;
    this.#claims = new Map([...formerIds].map(([id, former]) => [former, id]));
  }

  *of(contractId: string, opening?: Call): Generator<Lender> {
    const former = this.#formerIds.get(contractId);
    if (former !== undefined) yield { recordings: this.#lentBy(former), claim() {} };
    yield { recordings: this.#lentBy(contractId), claim() {} };
    if (!opening) return;
    const tried = new Set([former]);
    for (const id of this.#likely(opening)) {
      if (tried.has(id) || (this.#claims.get(id) ?? contractId) !== contractId) continue;
      if (tried.add(id).size > MOST_TRIED + 1) return;
      yield { recordings: this.#lentBy(id), claim: () => void this.#claims.set(id, contractId) };
    }
  }

  /** A value that is ignored or redacted changes the hash, so the rarest words come after it. */
  *#likely(opening: Call): Generator<string> {
    const byTerm = (this.#byTerm ??= this.#index());
    if (byTerm.size === 0) return;
    const [hash = '', ...words] = termsOf(opening);
    yield* byTerm.get(hash) ?? [];
    const holders = words.flatMap((word) => byTerm.get(word) ?? []);
    for (const ids of holders.sort((a, b) => a.size - b.size)) yield* ids;
  }

  #index(): Map<string, Set<string>> {
    const byTerm = new Map<string, Set<string>>();
    const all = new Set(this.#allModels().flatMap(({ ids }) => [...ids]));
    for (const id of [...all].filter((each) => !this.#inSuite.has(each))) {
      for (const { index, tracks } of this.#lentBy(id)) {
        const opening = openingOf((tracks[AGENT_TRACK] ?? []).map(({ call }) => call));
        if (!opening || index > 0) continue;
        for (const term of termsOf(opening)) lookUp(byTerm, term, () => new Set()).add(id);
      }
    }
    return byTerm;
  }

  #lentBy(id: string): Recording[] {
    const known = this.#recent.get(id)?.deref();
    if (known) return known;
    const lent = this.#allModels().flatMap(({ layout, ids }) => {
      const isOwn = this.#inSuite.has(id) && layout === this.#layout;
      if (isOwn || !ids.has(id)) return [];
      const files = new ContractFiles(layout, id);
      // A copy of the borrower's own recording would outlive its deletion.
      const copies = this.#inSuite.has(id) ? files.local.notes().borrowed : [];
      const barred = new Set([...copies, ...files.local.overruled()]);
      return [...recordingsIn(files.path), ...files.kept()].filter((each) => !barred.has(each.id));
    });
    this.#recent.set(id, new WeakRef(lent));
    return lent;
  }

  #allModels(): { layout: StateLayout; ids: Set<string> }[] {
    if (this.#models) return this.#models;
    const own = this.#layout;
    const others = layoutsIn(own).filter(
      ({ agentDir, cassettesDir }) =>
        agentDir === own.agentDir && cassettesDir !== own.cassettesDir,
    );
    this.#models = [own, ...others].map((layout) => ({ layout, ids: storedIds(layout) }));
    return this.#models;
  }
}

/** The call that best tells one contract from another: the first that asks a model. */
export function openingOf(calls: readonly Call[]): Call | undefined {
  return calls.find(({ kind }) => kind === 'model') ?? calls[0];
}

function termsOf(call: Call): string[] {
  const content = call.kind === 'model' ? [call.model, call.system, call.messages] : call;
  const words = canonicalJson(content).match(/[\p{L}\p{N}]{1,40}/gu) ?? [];
  // An image would bring a million.
  return [`#${hashOf(content)}`, ...new Set([...words.slice(0, 500), ...words.slice(-500)])];
}

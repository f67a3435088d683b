import { asBlocked } from '../../base/errors.ts';
import type { BaselineEntry } from '../../baseline/entry.ts';
import { tallyOf } from '../../stats/mean-rate.ts';
import type { Finding, Suspect } from '../../types/bisection.ts';
import type { Contract, Suite } from '../../types/contract.ts';
import type { ContractReport, Report } from '../../types/report.ts';
import { locateEdits } from '../edits/locate-edits.ts';
import type { EngineOptions } from '../options.ts';
import { contractSpend, openingSpend, runSpend } from '../results/spend.ts';
import { openStore } from '../suite/open-store.ts';
import { baselinesOf, openSuite } from '../suite/open-suite.ts';
import { createRunContext, type RunContext } from '../suite/run-context.ts';
import { endRun, startRun } from '../suite/start-run.ts';
import { bisectContract, type Case, keyOf, notInEdits } from './bisect-contract.ts';
import { KeptTrials } from './kept-trials.ts';
import { MOST_TRIALS } from './search.ts';
import { suspectsIn } from './suspects.ts';

/** One edit can break hundreds of contracts, and the cheapest few tell the story. */
const MOST_CONTRACTS = 20;
/** About what a search takes, and what it takes to confirm another contract's cause: docs/bisect.md. */
const EXPECTED_TRIALS = { first: 36, further: 14 };

export interface Forecast {
  contracts: number;
  edits: number;
  trials: number;
  mostTrials: number;
  tokens: number;
  cost: number | null;
}

export interface BisectOptions extends EngineOptions {
  /** Called before the first trial, unless none is needed. */
  onForecast?: (forecast: Forecast) => void;
}

/** Gives each contract that a run's report fails a `bisection`. No verdict changes. */
export async function bisect(report: Report, options: BisectOptions): Promise<Report> {
  const failing = report.contracts
    .filter(({ verdict }) => verdict === 'fail' || verdict === 'inconclusive')
    .filter(({ quarantined, alreadyFailing }) => !quarantined && !alreadyFailing)
    .sort((a, b) => perTrial(a).tokens - perTrial(b).tokens);
  if (failing.length === 0) return report;

  const { cwd = process.cwd(), env = process.env } = options;
  const { suite: loaded, layout } = await openSuite(options);
  const suite = withoutWrites(loaded);
  const { accepted: baseline, renames } = baselinesOf(suite, options);
  const { liveTokens, liveCost } = runSpend(report);
  const settings = {
    ...options,
    env,
    baseline,
    policy: null,
    mode: report.run.mode === 'replay' ? 'replay' : 'auto',
    write: 'on-update',
    update: false,
    only: new Set(failing.map(({ id }) => id)),
    startedAt: new Date(),
    spent: { tokens: liveTokens, cost: liveCost ?? 0 },
  } as const;
  const store = openStore(suite, layout, settings, renames);
  const run = createRunContext(suite, { ...settings, store });

  const found = new Map<string, ContractReport['bisection']>();
  const unspent = { trials: 0, spend: openingSpend(suite.pricing) };
  const cases = new Map<Case, ContractReport>();
  for (const failed of failing) {
    const contract = suite.contracts.find(({ id }) => id === failed.id);
    if (!contract) continue;
    const opened = openCase(run, { report, failed, contract, cwd }, baseline?.get(failed.id));
    if ('kind' in opened) found.set(failed.id, { ...opened, ...unspent });
    else if (cases.size < MOST_CONTRACTS) cases.set(opened, failed);
    else found.set(failed.id, { kind: 'unknown', reason: TOO_MANY, ...unspent });
  }

  const undo: (() => unknown)[] = [];
  const kept = new KeptTrials(layout);
  try {
    if (cases.size > 0) {
      options.onForecast?.(forecastOf(cases));
      await searchAll(run, [...cases.keys()], { kept, undo, found });
      kept.prune();
    }
  } catch (thrown) {
    const reason = run.redactor.mask(asBlocked(thrown).reason);
    for (const { id } of cases.values())
      found.set(id, found.get(id) ?? { kind: 'unknown', reason, ...unspent });
  } finally {
    await endRun(run, undo);
  }
  const contracts = report.contracts.map((each) =>
    found.has(each.id) ? { ...each, bisection: found.get(each.id) } : each,
  );
  return { ...report, contracts };
}

const TOO_MANY = `Only the ${MOST_CONTRACTS} cheapest failing contracts are searched. Choose others with a filter.`;

async function searchAll(
  run: RunContext,
  cases: readonly Case[],
  {
    kept,
    undo,
    found,
  }: { kept: KeptTrials; undo: (() => unknown)[]; found: Map<string, ContractReport['bisection']> },
): Promise<void> {
  const contracts = cases.map(({ contract }) => contract);
  const { allAgents } = await startRun(run, contracts, undo);
  const known = new Map<string, Suspect[]>();
  for (const each of cases) {
    const agents = allAgents.get(each.contract);
    if (!agents) continue;
    const bisection = await bisectContract(run, each, { agents, kept, known: [...known.values()] });
    found.set(each.contract.id, bisection);
    for (const cause of bisection.kind === 'edits' ? bisection.causes : []) {
      const edits = cause.map(({ edit }) => edit);
      known.set(edits.map(keyOf).join(), edits);
    }
  }
}

/** A mix of old and new edits may make the agent write what no test run would. */
function withoutWrites(suite: Suite): Suite {
  const services = suite.services.map((service) =>
    service.live === 'all' && !service.disposable
      ? { ...service, live: 'reads' as const }
      : service,
  );
  return { ...suite, services };
}

/** A finding, where that needs no trial. */
function openCase(
  { store, suite }: RunContext,
  {
    report,
    failed,
    contract,
    cwd,
  }: { report: Report; failed: ContractReport; contract: Contract; cwd: string },
  entry: BaselineEntry | undefined,
): Case | Finding {
  const unknown = (reason: string): Finding => ({ kind: 'unknown', reason });
  if (report.run.mode === 'live') return unknown('Live mode compares no requests. Use auto mode.');
  if (!entry) {
    return unknown(
      'There is no accepted run to compare with. Update the baseline on a version that works.',
    );
  }
  if (entry.hashes.input !== failed.hashes.input) {
    return unknown("The contract's input has changed since the accepted run.");
  }
  const accepted = tallyOf(entry.trials);
  if (accepted.passes === 0) return unknown('It passed no trial of the accepted run either.');
  const recordings = entry.trials.flatMap(
    ({ recording }) => (recording && store.find(contract.id, recording)) || [],
  );
  if (recordings.length === 0) {
    return unknown('No recording of the accepted run is at hand, so its requests are not known.');
  }

  const changed = (report.edits ?? []).filter(({ contracts }) => contracts.includes(failed.name));
  const cut = suspectsIn(changed).map((edit) => ({ ...edit, contracts: [] }));
  const edits = locateEdits(cut, suite, cwd).map(({ contracts: _none, ...edit }) => edit);
  const rulesChanged = entry.hashes.rules !== failed.hashes.rules;
  const opened = {
    contract,
    edits,
    accepted,
    failed: tallyOf(failed.trials),
    recordings,
    rulesChanged,
  };
  return edits.length > 0
    ? opened
    : notInEdits(
        opened,
        changed.map(({ path }) => path),
        null,
      );
}

function perTrial(contract: ContractReport): Pick<Forecast, 'tokens' | 'cost'> {
  const { liveTokens, replayedTokens, liveCost, replayedCost } = contractSpend(contract);
  const count = Math.max(contract.trials.length, 1);
  const cost =
    liveCost === null || replayedCost === null ? null : (liveCost + replayedCost) / count;
  return { tokens: (liveTokens + replayedTokens) / count, cost };
}

function forecastOf(cases: ReadonlyMap<Case, ContractReport>): Forecast {
  const edits = new Set([...cases.keys()].flatMap((each) => each.edits.map(keyOf))).size;
  const sum = { trials: 0, tokens: 0, cost: 0 as number | null };
  for (const failed of cases.values()) {
    const trials = sum.trials === 0 ? EXPECTED_TRIALS.first : EXPECTED_TRIALS.further;
    const { tokens, cost } = perTrial(failed);
    sum.trials += trials;
    sum.tokens += trials * tokens;
    sum.cost = sum.cost === null || cost === null ? null : sum.cost + trials * cost;
  }
  return { ...sum, contracts: cases.size, edits, mostTrials: cases.size * MOST_TRIALS };
}

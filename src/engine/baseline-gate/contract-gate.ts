import { brokeAlways, type History } from '../../baseline/entry.ts';
import { assertionKeys } from '../../checks/registry.ts';
import { decideGate } from '../../stats/gate.ts';
import { atLeast, rateOf } from '../../stats/mean-rate.ts';
import type { Contract, Gate } from '../../types/contract.ts';
import type { HistoryReport, Tally } from '../../types/history.ts';
import type { Blocked } from '../../types/outcome.ts';
import type { ContractReport, TrialReport } from '../../types/report.ts';
import { type Sample, sampleTrials, type Sampling } from '../contract/sample-trials.ts';
import { coveredBy, historyFor, holds, lengthOf, tallyHistory, tallyTrials } from './history.ts';
import { ROUND } from './levels.ts';
import type { Policy } from './policy.ts';
import { AcceptedTrials } from './replays.ts';
import { TrialPool } from './trial-pool.ts';
import { mostTrials, weighOthers, weighTrials } from './weigh-trials.ts';

export interface GatePlan {
  contract: Contract;
  hashes: ContractReport['hashes'];
  policy: Policy;
  /** A fall is shown when its chance is at most this. */
  level: number;
}

const indexesOf = (trials: readonly TrialReport[]): number[] => trials.map(({ index }) => index);

/** One contract under `gate: baseline`. After `run`, the suite may ask it for more trials. */
export class ContractGate {
  readonly report: HistoryReport;
  /** A drop may yet be accepted, in this run or in the merge of its shards. */
  readonly mayAccept: boolean;
  readonly #plan: GatePlan;
  readonly #gate: Required<Gate>;
  readonly #pool: TrialPool;
  readonly #history: History | undefined;
  /** The assertions that have a history. */
  readonly #covered: string[];
  readonly #accepted: AcceptedTrials;
  readonly #firstRound: number;
  /** Trials that the verdict needs could not run. */
  #wanting = false;

  constructor(plan: GatePlan, sampling: Sampling) {
    const { contract, hashes, policy } = plan;
    const { gate } = contract;
    const entry = policy.entryOf(contract.id);
    const assertions = assertionKeys(contract);
    this.#plan = plan;
    this.#gate = { history: 0, ...gate };
    this.#pool = new TrialPool(sampling);
    this.#history = historyFor(entry, { hashes, quarantined: contract.quarantine });
    this.#covered = this.#history ? coveredBy(this.#history, assertions) : [];
    this.#accepted = new AcceptedTrials(entry?.trials ?? [], this.#covered);
    // A contract with `always` looks for a rare breach, and takes its whole sample.
    this.#firstRound =
      gate.adaptive && !sampling.hasAlways ? Math.min(ROUND, gate.sample) : gate.sample;
    this.mayAccept = policy.accepts(contract.id) || policy.undecided;
    this.report = {
      finding: 'new',
      before: this.#history ? tallyHistory(this.#history, this.#covered) : null,
      now: null,
      planned: null,
      assertions,
      belowThreshold: false,
      additions: [],
      replacement: [],
      renew: false,
      accepted: null,
    };
  }

  async run(): Promise<void> {
    const { report } = this;
    const { recorded } = this.#pool.sampling;
    const limit = mostTrials(this.#gate) + 2 * this.#gate.history;
    // Recorded trials cost nothing, and any of them may show that the code has broken it.
    const later = recorded.filter((index) => index >= this.#firstRound && index < limit);
    if (this.#history && report.before) {
      await Promise.all([
        this.#pool.first(this.#firstRound),
        ...later.map((index) => this.#pool.run(index, false)),
      ]);
      await this.#weigh(this.#history, report.before);
    }
    const uncovered = report.assertions.filter((key) => !this.#covered.includes(key));
    if (uncovered.length > 0 && !this.#wanting) await this.#holdToThreshold(uncovered);

    if (this.#wanting || brokeAlways(this.#pool.trials()) || !this.#history) return;
    const dropped = this.#hasDropped() || report.finding === 'unconfirmed';
    if (dropped && this.mayAccept) await this.gatherReplacement();
    if (dropped) return;
    await this.#findAdditions(this.#history);
    await this.#confirmDrift();
  }

  /** Whether it has new trials, and nothing of its own to show: the suite is tested on these. */
  isOpen(): boolean {
    const { verdict, history } = this.sample();
    return isOpen({ verdict, history, quarantined: this.#plan.contract.quarantine });
  }

  async addRound(): Promise<void> {
    const count = (this.report.planned?.trials ?? 0) + ROUND;
    const trials = await this.#pool.first(count);
    if (trials.length < count) this.#wanting = true;
    else this.report.planned = tallyTrials(trials, this.#covered);
  }

  /** The latest trials, since the first ones were followed up for looking bad. */
  async gatherReplacement(): Promise<void> {
    const { history } = this.#gate;
    const { now, planned } = this.report;
    const trials = await this.#pool.first(
      Math.max(history, now?.trials ?? 0, planned?.trials ?? 0),
    );
    this.report.replacement = indexesOf(trials.slice(-history));
  }

  /** For a suite that is shown to be better: a history made of trials that had no part in that. */
  async renew(): Promise<void> {
    const picked = this.report.planned?.trials ?? 0;
    const trials = (await this.#pool.first(picked + this.#gate.history)).slice(picked);
    if (trials.length < this.#gate.history) return;
    Object.assign(this.report, { renew: true, replacement: indexesOf(trials) });
  }

  sample(): Sample & { history?: HistoryReport } {
    const trials = this.#pool.trials();
    const blocked = this.#pool.blocked();
    const failed = brokeAlways(trials) || this.#hasDropped();
    if (!failed && blocked && (this.#wanting || blocked.kind === 'error')) {
      return { verdict: blocked.kind, reason: this.#explain(blocked), stoppedEarly: false, trials };
    }
    const { finding, before, replacement } = this.report;
    const latest = trials.filter(({ index }) => replacement.includes(index));
    const standing = finding === 'better' ? tallyTrials(latest, this.#covered) : before;
    const isKnown = standing !== null && !atLeast(rateOf(standing), this.#gate.passRate);
    return {
      verdict: failed ? 'fail' : isKnown ? 'known' : 'pass',
      reason: null,
      stoppedEarly: trials.length < this.#gate.sample,
      trials,
      history: this.report,
    };
  }

  #hasDropped(): boolean {
    const { finding, belowThreshold } = this.report;
    return finding === 'worse' || finding === 'replay' || belowThreshold;
  }

  #explain({ kind, reason }: Blocked): string {
    const looked =
      kind === 'stale' && this.#history && this.#pool.unbroken().length >= this.#firstRound;
    return looked ? `More trials are needed to tell whether it got worse. ${reason}` : reason;
  }

  async #weigh(history: History, before: Tally): Promise<void> {
    const assertions = this.#covered;
    const firstRound = this.#firstRound;
    const { level } = this.#plan;
    const scales = {
      gate: this.#gate,
      assertions,
      before,
      accepted: this.#accepted,
      firstRound,
      level,
    };
    const weighed = await weighTrials(this.#pool, scales);
    this.#wanting = weighed === null;
    const { finding = 'same', trials = [] } = weighed ?? {};
    this.report.finding = finding;
    if (trials.length > 0) {
      this.report.now = tallyTrials(trials, assertions);
      const planned = finding === 'replay' ? trials : trials.slice(0, firstRound);
      this.report.planned = tallyTrials(planned, assertions);
    }
    if (weighed && (finding === 'same' || finding === 'repeated')) {
      const others = await weighOthers(this.#pool, scales, history);
      this.#wanting = others === null;
      Object.assign(this.report, others);
    }
    if (finding !== 'better') return;
    this.report.renew = true;
    this.report.replacement = indexesOf(trials.slice(-this.#gate.history));
  }

  /** What has no history takes the threshold gate, on a history's worth of trials if one may be made. */
  async #holdToThreshold(assertions: string[]): Promise<void> {
    const { contract, policy } = this.#plan;
    const pool = this.#pool;
    const gathered = policy.gathers(contract.id) ? await this.#gather() : [];
    const skipped = gathered[0]?.index ?? 0;
    const { sample, recheck } = this.#gate;
    const whole = { sample: Math.max(sample, gathered.length), adaptive: false };
    // A second chance would make a lucky history, and is not needed where a failure is accepted.
    const gate =
      gathered.length === 0
        ? contract.gate
        : { ...contract.gate, ...whole, recheck: policy.accepts(contract.id) ? null : recheck };
    const known = new Set([...pool.sampling.recorded, ...indexesOf(pool.trials())]);
    const { verdict, trials } = await sampleTrials({
      ...pool.sampling,
      gate,
      recorded: [...known].map((index) => index - skipped).filter((index) => index >= 0),
      async runTrial(index, mayGoLive) {
        const outcome = await pool.run(index + skipped, mayGoLive);
        if (outcome?.kind !== 'done') return outcome;
        return {
          kind: 'done',
          value: { ...outcome.value, index, passed: holds(outcome.value, assertions) },
        };
      },
    });
    this.#wanting = verdict === 'stale' || verdict === 'error';
    this.report.belowThreshold = verdict === 'fail';
    if (!this.#history) this.report.now = tallyTrials(trials, assertions);
    // The few trials of a quick pass are too weak a history to take the threshold gate's place.
    if (!this.report.renew && (gathered.length > 0 || verdict === 'fail')) {
      this.report.replacement = indexesOf(trials).map((index) => index + skipped);
    }
  }

  /** None if they cannot all run. The threshold gate accepts only lucky runs, so those are passed over. */
  async #gather(): Promise<TrialReport[]> {
    const { history } = this.#gate;
    for (let lucky = 0; ;) {
      const trials = await this.#pool.first(lucky + history);
      if (trials.length < lucky + history) return [];
      const last = this.#history
        ? -1
        : trials.findLastIndex((trial) => this.#accepted.originalOf(trial));
      if (last < lucky) return trials.slice(lucky);
      lucky = last + 1;
    }
  }

  /** Only the first round is a fair sample: later trials ran because of how it went. */
  async #findAdditions(history: History): Promise<void> {
    const isNew = (trial: TrialReport): boolean =>
      !this.#accepted.originalOf(trial) && !history.recordings.includes(trial.recording?.id ?? '');
    const lacking = this.#gate.history - lengthOf(history);
    let trials = this.#pool.unbroken().slice(0, this.#firstRound);
    if (lacking > 0 && this.#plan.policy.gathers(this.#plan.contract.id)) {
      const seen = this.#pool.unbroken().findLastIndex((trial) => !isNew(trial)) + 1;
      trials = (await this.#pool.first(seen + lacking)).slice(seen);
    }
    if (trials.every(isNew)) this.report.additions = indexesOf(trials);
  }

  /** As under the threshold gate, a streak that shows a large change runs the rest of the sample. */
  async #confirmDrift(): Promise<void> {
    const { hasAlways, wantsFullSample } = this.#pool.sampling;
    const trials = this.#pool.trials();
    if (trials.length >= this.#gate.sample || trials.some(({ passed }) => !passed)) return;
    const streak = trials.map(({ passed, fingerprint }) => ({
      passed,
      fingerprint,
      brokeAlways: false,
    }));
    const isStreak =
      decideGate({ ...this.#gate, passRate: 0 }, streak, { hasAlways }).kind === 'decided';
    if (isStreak && wantsFullSample?.(trials)) await this.#pool.first(this.#gate.sample);
  }
}

export function isOpen({
  verdict,
  history,
  quarantined,
}: Pick<ContractReport, 'verdict' | 'history' | 'quarantined'>): boolean {
  const undecided = history?.finding === 'same' || history?.finding === 'unconfirmed';
  return undecided && history.planned !== null && !quarantined && verdict !== 'fail';
}

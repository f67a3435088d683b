import { exactTest } from '../../stats/exact-test.ts';
import { rateOf } from '../../stats/mean-rate.ts';
import type { Contract } from '../../types/contract.ts';
import type { ContractReport } from '../../types/report.ts';
import type { Sample, Sampling } from '../contract/sample-trials.ts';
import type { Selected } from '../suite/select-contracts.ts';
import { hasFallen, strataOf, withAcceptedDrop } from './compare-suite.ts';
import { ContractGate } from './contract-gate.ts';
import { contractLevel, SUITE_LEVEL, suiteLooksWorse } from './levels.ts';
import type { Policy } from './policy.ts';

/** Takes each contract under `gate: baseline` through its own gate, and then weighs them together. */
export class SuiteGate {
  readonly #policy: Policy | null;
  readonly #level: number;
  readonly #open: { gate: ContractGate; report: ContractReport; rebuild: () => ContractReport }[] =
    [];

  /** `contracts` are the whole spec's, so that a filter or a shard changes no contract's verdict. */
  constructor(contracts: readonly Contract[], policy: Policy | null) {
    const tested = contracts.filter(
      ({ gate, skip, quarantine }) => gate.history && !skip && !quarantine,
    );
    this.#policy = policy;
    this.#level = contractLevel(tested.length);
  }

  /** Null for a contract that takes another gate. `finish` may add to the report. */
  async run(
    { contract, hashes }: Selected,
    sampling: Sampling,
    reportOf: (sample: Sample) => ContractReport,
  ): Promise<ContractReport | null> {
    const policy = this.#policy;
    if (!policy || contract.gate.history === undefined) return null;
    const gate = new ContractGate({ contract, hashes, policy, level: this.#level }, sampling);
    await gate.run();
    const rebuild = (): ContractReport => {
      const sample = gate.sample();
      return withAcceptedDrop({ ...reportOf(sample), history: sample.history }, policy);
    };
    const report = rebuild();
    if (gate.isOpen() && !report.history?.accepted) this.#open.push({ gate, report, rebuild });
    return report;
  }

  /** Returns the reports whose verdicts the further trials changed. */
  async finish(): Promise<ContractReport[]> {
    // One contract has had its own test.
    if (this.#open.length < 2) return [];
    await runRounds(this.#open.map(({ gate }) => gate));
    return this.#open.flatMap(({ report, rebuild }) => {
      const { verdict, warnings } = report;
      const latest = rebuild();
      Object.assign(report, latest, { warnings: [...new Set([...warnings, ...latest.warnings])] });
      return latest.verdict === verdict ? [] : [report];
    });
  }
}

/** Every contract gets another round while they look worse together. */
async function runRounds(gates: readonly ContractGate[]): Promise<void> {
  for (let round = 1; gates.every((gate) => gate.isOpen()); round++) {
    const { fall, rise } = exactTest(strataOf(gates.map(({ report }) => report)));
    if (fall <= SUITE_LEVEL) {
      const fallen = gates.filter(({ mayAccept, report }) => mayAccept && hasFallen(report));
      await Promise.all(fallen.map((gate) => gate.gatherReplacement()));
    } else if (rise <= SUITE_LEVEL) {
      const imperfect = gates.filter(({ report: { before } }) => before && rateOf(before) < 1);
      await Promise.all(imperfect.map((gate) => gate.renew()));
    } else if (suiteLooksWorse(fall, round)) {
      await Promise.all(gates.map((gate) => gate.addRound()));
      continue;
    }
    return;
  }
}

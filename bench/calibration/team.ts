import type { Baseline } from '../../src/baseline/baseline-file.ts';
import { streakDiffers } from '../../src/baseline/streak.ts';
import { planUpdate } from '../../src/baseline/update-baseline.ts';
import { assertionKeys } from '../../src/checks/registry.ts';
import { policyOf } from '../../src/engine/baseline-gate/policy.ts';
import { SuiteGate } from '../../src/engine/baseline-gate/suite-gate.ts';
import { type Sample, sampleTrials } from '../../src/engine/contract/sample-trials.ts';
import { assembleReport } from '../../src/engine/results/assemble-report.ts';
import { type BaselineOptions, conclude } from '../../src/engine/results/conclude.ts';
import { parseContract } from '../../src/spec/parse-contract.ts';
import { lookUp } from '../../src/base/collections.ts';
import type { Contract } from '../../src/types/contract.ts';
import type { ContractInput } from '../../src/types/contract-input.ts';
import type { TrialReport } from '../../src/types/report.ts';
import { contract as contractReport, report, trial } from '../../test/baseline/reports.ts';
import type { Run } from './datasets.ts';

/** Gives a live trial of the contract at this position. Another function is another prompt. */
export type Agent = (position: number) => Pick<Run, 'passed'> & Partial<Run>;

type Cassette = Map<number, { agent: Agent; trial: TrialReport }>;

const HASHES = { input: 'input', rules: 'rules' };
const SPEC = { input: 'hi', assertions: [{ must_contain_any: 'done' }] };
const [, KEY] = assertionKeys(parseContract(SPEC));
const FAILURE = {
  assertion: '',
  file: '',
  line: 1,
  message: '',
  always: false,
  turn: null,
  call: null,
  key: KEY,
};

const parsed = new Map<string, Contract>();
const PLAIN = trial();
let recordings = 0;

function trialFrom({ passed, tools, steps, tokens, error }: ReturnType<Agent>, index: number) {
  const base = tools ? trial({ toolsCalled: tools, steps, tokens, error }) : PLAIN;
  const recording = { id: `r${recordings++}`, recordedAt: '' };
  return { ...base, index, passed, failures: passed ? [] : [FAILURE], recording };
}

/**
 * A repository, with its baseline and cassettes in memory. Sampling, both gates, the comparison and
 * the update are the engine's own. Only playing and checking a trial is replaced, by a draw.
 */
export class Team {
  contracts: Contract[];
  #baseline: Baseline = new Map();
  #cassettes: Cassette[];

  constructor(size: number, settings: ContractInput) {
    const contract = lookUp(parsed, JSON.stringify(settings), () =>
      parseContract({ ...SPEC, ...settings }),
    );
    this.contracts = Array.from({ length: size }, (_, at) => ({
      ...contract,
      name: `c${at}`,
      id: `c${at}`,
    }));
    this.#cassettes = this.contracts.map(() => new Map());
  }

  /** A copy whose runs leave this one as it is. */
  branch(): Team {
    const copy = new Team(0, {});
    copy.contracts = this.contracts.map((contract) => ({ ...contract }));
    copy.#baseline = this.#baseline;
    copy.#cassettes = this.#cassettes.map((cassette) => new Map(cassette));
    return copy;
  }

  /** Drift is slow to test, and is left out unless it is to fail the run. */
  async run(agent: Agent, options: BaselineOptions = {}) {
    const baseline = this.#baseline;
    const policy = policyOf(baseline, undefined, options);
    const gate = new SuiteGate(this.contracts, policy);
    let liveTrials = 0;
    const contracts = [];
    for (const [position, contract] of this.contracts.entries()) {
      const { id, quarantine: quarantined } = contract;
      const cassette = this.#cassettes[position]!;
      const runTrial = async (index: number, mayGoLive: boolean) => {
        if (cassette.get(index)?.agent !== agent) {
          if (!mayGoLive) return null;
          liveTrials++;
          cassette.set(index, { agent, trial: trialFrom(agent(position), index) });
        }
        return { kind: 'done', value: cassette.get(index)!.trial } as const;
      };
      const sampling = {
        gate: contract.gate,
        recorded: [...cassette.keys()],
        runTrial,
        wantsFullSample: (trials: readonly TrialReport[]) =>
          options.failOnDrift === true && streakDiffers(baseline.get(id), HASHES.input, trials),
      };
      const reportOf = ({ trials, verdict }: Sample) =>
        contractReport(id, trials, { verdict, quarantined, gate: contract.gate, hashes: HASHES });
      const gated = await gate.run({ contract, position, hashes: HASHES }, sampling, reportOf);
      contracts.push(gated ?? reportOf(await sampleTrials(sampling)));
    }
    await gate.finish();

    const gathered = assembleReport(report(contracts, { failOnDrift: options.failOnDrift }));
    const concluded = await conclude(
      gathered,
      {
        accepted: options.failOnDrift ? baseline : null,
        proposed: undefined,
        policy,
        blame: (unblamed) => unblamed,
        update: async (final, next) => {
          this.#baseline = new Map([...baseline, ...planUpdate(baseline, final, next).written]);
          return null;
        },
      },
      options,
    );
    return { ...concluded, red: concluded.verdict !== 'pass', liveTrials };
  }

  /** A person's first update. Under the threshold gate, they quarantine what fails. */
  async start(agent: Agent): Promise<this> {
    const { contracts } = await this.run(agent, { update: true });
    contracts.forEach(({ verdict }, at) => (this.contracts[at]!.quarantine = verdict === 'fail'));
    return this;
  }

  /** The Action's update, after a merge. */
  merge(agent: Agent) {
    return this.run(agent, { update: true, unattended: true });
  }
}

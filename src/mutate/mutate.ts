import { lookUp, sum } from '../base/collections.ts';
import { asBlocked } from '../base/errors.ts';
import { asText } from '../base/json.ts';
import type { CheckContext } from '../checks/assertion.ts';
import { checkTrial } from '../checks/check-trial.ts';
import { definitionOf, describeRule, listAssertions } from '../checks/registry.ts';
import type { EngineOptions } from '../engine/options.ts';
import { runEngine } from '../engine/run-suite.ts';
import type { Assertion, Contract } from '../types/contract.ts';
import type { ContractReport } from '../types/report.ts';
import type { TrialTrace } from '../types/trace.ts';
import { lacksRows, Remedies } from './remedies.ts';
import { Answers, spoilTokens } from './spoil-answers.ts';
import { spoilArguments } from './spoil-arguments.ts';
import { addCall, playedOf, spoilCalls } from './spoil-calls.ts';
import { spoilRequests } from './spoil-requests.ts';
import { distinct, type Passed, type Spoiling, stepsOf, type Subject } from './spoiling.ts';

export interface ContractScore {
  name: string;
  file: string;
  line: number;
  score: number;
  /** How many spoilings were tried, on how many passing trials. */
  spoilings: number;
  trials: number;
  /** `assertion` is a line of YAML; null if none that catches it holds in every passing trial. */
  survived: { description: string; assertion: string | null }[];
  /** The assertions that need a judge, or a value that the recording has redacted. */
  notScored: string[];
}

export interface MutationReport {
  schemaVersion: 1;
  /** The share of all spoilings that was caught; 0 if there was none. */
  score: number;
  /** Worst first. */
  contracts: ContractScore[];
  unscored: { name: string; reason: string }[];
  /** Tools that the agent offers to its model, and that no assertion speaks of. */
  uncheckedTools: string[];
  warnings: string[];
}

const SOME_ROWS =
  'Only some rows of a contract with cases were scored, so its suggestions may fail in the others.';

/** Replays a suite, spoils its passing trials, and checks them again. */
export async function mutate(options: EngineOptions): Promise<MutationReport> {
  const trials = new Map<Contract, Map<number, Passed>>();
  const scores = new Map<string, ContractScore | string>();
  let uncheckedTools: string[] = [];
  const report = await runEngine({
    ...options,
    mode: 'replay',
    noRegression: true,
    study: {
      see(contract, trace, shown) {
        if (shown.passed)
          lookUp(trials, contract, () => new Map()).set(shown.index, { trace, shown });
      },
      async finish({ suite, redactor, setting }, agents) {
        const subjects = suite.contracts.flatMap((contract): Subject[] => {
          const passed = [...(trials.get(contract)?.values() ?? [])];
          passed.sort((a, b) => a.shown.index - b.shown.index);
          return passed.length > 0 ? [{ contract, passed }] : [];
        });
        if (lacksRows(suite.contracts, subjects)) setting.warn(SOME_ROWS);
        const spoilingsOf = spoilerOf(subjects, suite.agent === 'mock');
        const remedies = new Remedies(subjects, (text) => redactor.mask(text));
        for (const [position, subject] of subjects.entries()) {
          const { contract } = subject;
          const context = { dir: suite.dir, judge: null, programs: agents.get(contract)?.programs };
          const score = await scoreOf(
            subject,
            spoilingsOf(subject, position),
            context,
            remedies,
          ).catch((thrown: unknown) => asBlocked(thrown).reason);
          scores.set(contract.id, redactor.maskJson(score));
        }
        uncheckedTools = redactor.maskJson(findUnchecked(suite.contracts, subjects));
      },
    },
  });

  const results = report.contracts
    .filter(({ verdict }) => verdict !== 'skipped')
    .map((contract) => ({
      name: contract.name,
      result: blockOf(contract) ?? scores.get(contract.id),
    }));
  const contracts = results.flatMap(({ result }) => (typeof result === 'object' ? result : []));
  const tried = sum(contracts, ({ spoilings }) => spoilings);
  const missed = sum(contracts, ({ survived }) => survived.length);
  return {
    schemaVersion: 1,
    score: tried === 0 ? 0 : (tried - missed) / tried,
    contracts: contracts.sort((a, b) => a.score - b.score),
    unscored: results.flatMap(({ name, result = 'None of its trials passes.' }) =>
      typeof result === 'string' ? { name, reason: result } : [],
    ),
    uncheckedTools,
    warnings: report.warnings,
  };
}

/** With trials missing, a suggestion might not hold in them. */
function blockOf({ verdict, reason }: ContractReport): string | undefined {
  return verdict === 'stale' || verdict === 'error' ? (reason ?? verdict) : undefined;
}

function spoilerOf(
  subjects: readonly Subject[],
  isMock: boolean,
): (subject: Subject, at: number) => Spoiling[] {
  const answers = new Answers(subjects);
  const calls = subjects.flatMap(({ passed }) => passed.flatMap(({ trace }) => stepsOf(trace)));
  const samples = new Map(calls.map((step) => [step.name, step]));
  return (subject, position) => {
    const played = playedOf(subject);
    // The mock's own estimate would suggest a budget that no real model could keep.
    const hasTokens =
      !isMock || asText(subject.contract.agentConfig.script ?? '').includes('"tokens":');
    return [
      ...spoilCalls(played),
      ...spoilArguments(subject, played),
      ...addCall(played, samples),
      ...spoilRequests(subject),
      ...answers.spoil(subject, position),
      ...(hasTokens ? spoilTokens(subject) : []),
    ].filter(({ spoilt }) => spoilt.length > 0);
  };
}

async function scoreOf(
  { contract, passed }: Subject,
  spoilings: readonly Spoiling[],
  context: CheckContext,
  remedies: Remedies,
): Promise<ContractScore | string> {
  if (spoilings.length === 0) return 'Its passing trials hold no call and no answer to spoil.';
  const unjudged = keeping(contract, ({ rule }) => definitionOf(rule).needs !== 'a judge');
  // One that passed on a value since redacted fails here unspoilt, and would seem to catch everything.
  const broken = new Set<string>();
  for (const { trace } of passed) {
    for (const { assertion } of await checkTrial(unjudged, trace, context)) broken.add(assertion);
  }
  const free = keeping(unjudged, ({ rule }) => !broken.has(describeRule(rule)));
  const survived: ContractScore['survived'] = [];
  for (const { description, spoilt, remedies: candidates } of spoilings) {
    const missed: TrialTrace[] = [];
    for (const trial of spoilt) {
      // A check that trips over the spoilt trial makes the contract `error`, which is not a pass.
      const failures = await checkTrial(free, trial, context).catch(asBlocked);
      if (Array.isArray(failures) && failures.length === 0) missed.push(trial);
    }
    if (missed.length === 0) continue;
    survived.push({ description, assertion: remedies.choose(contract, candidates(), missed) });
  }
  const { name, file, line } = contract;
  const scored = new Set(listAssertions(free).map(({ rule }) => rule));
  const left = listAssertions(contract).filter(({ rule }) => !scored.has(rule));
  return {
    name,
    file,
    line,
    score: (spoilings.length - survived.length) / spoilings.length,
    spoilings: spoilings.length,
    trials: passed.length,
    survived,
    notScored: left.map(({ rule }) => describeRule(rule)),
  };
}

function keeping(contract: Contract, keeps: (assertion: Assertion) => boolean): Contract {
  return {
    ...contract,
    turns: contract.turns.map((turn) => ({ ...turn, assertions: turn.assertions.filter(keeps) })),
    assertions: contract.assertions.filter(keeps),
    always: contract.always.filter(keeps),
  };
}

function findUnchecked(contracts: readonly Contract[], subjects: readonly Subject[]): string[] {
  // To be allowed is not to be checked.
  const rules = contracts
    .filter(({ skip }) => !skip)
    .flatMap(listAssertions)
    .filter(({ rule }) => rule.kind !== 'must_only_call');
  const named = new Set(rules.flatMap(({ rule }) => definitionOf(rule).tools?.(rule) ?? []));
  const declared = subjects.flatMap(({ passed }) =>
    passed.flatMap(({ trace }) => trace.declaredTools ?? []),
  );
  return distinct(declared).filter((name) => !named.has(name));
}

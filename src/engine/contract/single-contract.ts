import pLimit from 'p-limit';
import * as z from 'zod';
import { buildTrace, parseReportedTrace } from '../../agents/trace/reported-trace.ts';
import { InputError, messageOf } from '../../base/errors.ts';
import { checkTrial, prepareChecks } from '../../checks/check-trial.ts';
import { evaluateTrace } from '../../checks/evaluate-trace.ts';
import { parseContract } from '../../spec/parse-contract.ts';
import { fingerprintOf } from '../../stats/fingerprint.ts';
import { tallyOf } from '../../stats/mean-rate.ts';
import { wilsonInterval } from '../../stats/wilson-interval.ts';
import type { Gate } from '../../types/contract.ts';
import type { ContractInput } from '../../types/contract-input.ts';
import type { Evaluation, SamplingOptions, SamplingResult } from '../../types/library.ts';
import type { AgentTrace, Trace } from '../../types/trace.ts';
import { reportTrial } from '../trial/trial-report.ts';
import { sampleTrials } from './sample-trials.ts';

/** A trace's coarse shape, such as `OK|find_trains,book|S3|TM|LF`. */
export function extractFingerprint(trace: AgentTrace): string {
  return fingerprintOf(toTrace(trace));
}

/** Checks one trace. `contract` is the plain object that the YAML holds. */
export function evaluateContract(contract: ContractInput, trace: AgentTrace): Evaluation {
  return evaluateTrace(parseContract(contract), toTrace(trace));
}

/**
 * Calls `runAgent` with the seeds 0, 1, 2 and so on, one at a time, until the contract's gate
 * decides. A rejection is a trial with an error. Nothing is recorded.
 */
export async function adaptiveSample(
  runAgent: (seed: number) => Promise<AgentTrace>,
  input: ContractInput,
  options: SamplingOptions = {},
): Promise<SamplingResult> {
  const contract = parseContract(input);
  if (contract.turns.length > 1) {
    throw new InputError(
      'adaptiveSample checks one trace a trial, so it cannot check turns. Use runSuite.',
    );
  }
  const gate = gateWith(contract.gate, options);
  const dir = process.cwd();
  await prepareChecks([contract], dir);

  const oneAtATime = pLimit(1);
  const { verdict, stoppedEarly, trials } = await sampleTrials({
    gate,
    hasAlways: contract.always.length > 0,
    minTrials: options.minSamples,
    recorded: [],
    async runTrial(index) {
      const whole = await oneAtATime(() => traceOf(() => runAgent(index)));
      const turns = contract.turns.map((turn) => ({ input: turn.input, trace: whole }));
      const trace = { whole, turns, declaredTools: null, stderr: null };
      const failures = await checkTrial(contract, trace, { dir, judge: null });
      return {
        kind: 'done',
        value: reportTrial(trace, { index, failures, source: 'none', recording: null }),
      };
    },
  });

  const { passes } = tallyOf(trials);
  const interval = wilsonInterval(
    passes,
    trials.length,
    options.confidenceThreshold ?? gate.confidence ?? 0.95,
  );
  return {
    passed: verdict === 'pass',
    verdict,
    passRate: passes / trials.length,
    confidence: interval[0],
    interval,
    stoppedEarly,
    samples: trials.length,
    trials,
  };
}

function gateWith(gate: Gate, options: SamplingOptions): Gate {
  const samples = z.int().min(1).max(10_000).optional();
  const issue = z
    .strictObject({
      minSamples: samples,
      maxSamples: samples,
      confidenceThreshold: z.number().gt(0).lt(1).optional(),
      passRateThreshold: z.number().min(0).max(1).optional(),
      adaptive: z.boolean().optional(),
    })
    .safeParse(options).error?.issues[0];
  if (issue)
    throw new InputError(
      `adaptiveSample's ${['options', ...issue.path].join('.')}: ${issue.message}`,
    );

  const { minSamples = 1, maxSamples } = options;
  if (maxSamples !== undefined && minSamples > maxSamples) {
    throw new InputError(
      `minSamples is ${minSamples}, above maxSamples. Lower it to ${maxSamples} or less.`,
    );
  }
  return {
    ...gate,
    sample: maxSamples ?? Math.max(gate.sample, minSamples),
    recheck: maxSamples === undefined ? gate.recheck : null,
    passRate: options.passRateThreshold ?? gate.passRate,
    adaptive: options.adaptive ?? gate.adaptive,
  };
}

async function traceOf(runAgent: () => Promise<AgentTrace>): Promise<Trace> {
  const started = performance.now();
  try {
    return toTrace(await runAgent(), performance.now() - started);
  } catch (thrown) {
    return toTrace({ error: messageOf(thrown) || 'the agent threw' }, performance.now() - started);
  }
}

/** JavaScript callers may leave fields out; those are unknown, and no assertion passes on them. */
function toTrace(given: Partial<AgentTrace>, measuredLatency = Infinity): Trace {
  const trace = parseReportedTrace('the trace', given, 'allowed');
  return buildTrace(trace, trace.latency ?? measuredLatency);
}

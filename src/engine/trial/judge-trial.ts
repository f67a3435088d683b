import type { PreparedAgent, Trial } from '../../agents/agent.ts';
import { InfrastructureError } from '../../base/errors.ts';
import { checkTrial } from '../../checks/check-trial.ts';
import type { LoggedExchange } from '../../gateway/trial-gateway.ts';
import type { Contract } from '../../types/contract.ts';
import type { Exchange } from '../../types/exchange.ts';
import type { Failure } from '../../types/report.ts';
import type { TrialTrace } from '../../types/trace.ts';
import type { Blocked } from '../contract/sample-trials.ts';
import type { RunContext } from '../suite/run-context.ts';
import { asBlocked, HELPER_TIMEOUT_MS, play } from './play-trial.ts';

export interface Judging {
  contract: Contract;
  trace: TrialTrace;
  trial: Omit<Trial, 'gateway'>;
  judge: PreparedAgent | null;
  /** The judge's recorded turns for this trial. */
  recorded: readonly Exchange[];
}

export interface Judged {
  end: { kind: 'checked'; failures: Failure[] } | Blocked;
  /** The judge's calls. */
  exchanges: LoggedExchange[];
  /** The judge's turns to store; null when the stored ones still serve. */
  recording: Exchange[] | null;
}

/** Checks a trace. The judge's calls are recorded and replayed apart from the agent's. */
export async function judgeTrial(run: RunContext, judging: Judging): Promise<Judged> {
  const { contract, trace, trial, judge, recorded } = judging;
  const { dir } = run.suite;
  if (judge === null) {
    const end = await checkTrial(contract, trace, { dir, judge }).then(checked, asBlocked);
    return { end, exchanges: [], recording: null };
  }

  const request = {
    agent: judge,
    recorded,
    live: run.mode !== 'replay',
    timeoutMs: HELPER_TIMEOUT_MS,
  };
  const { traffic, end } = await play(run, request, (gateway) =>
    checkTrial(contract, trace, {
      dir,
      async judge(prompt) {
        const { whole } = await judge.run({ ...trial, inputs: [prompt], vars: {}, gateway });
        if (whole.error !== null) throw new InfrastructureError(whole.error);
        return whole.output;
      },
    }),
  );
  const { exchanges, recording } = traffic;
  if (end.kind === 'restart') return judgeTrial(run, { ...judging, recorded: [] });
  if (end.kind === 'done') return { end: checked(end.value), exchanges, recording };
  // An unreadable answer is not stored, or it would be an error on every later run.
  return {
    end: { kind: end.kind, reason: `While judging: ${end.reason}` },
    exchanges,
    recording: null,
  };
}

function checked(failures: Failure[]): Judged['end'] {
  return { kind: 'checked', failures };
}

import { randomBytes, randomUUID } from 'node:crypto';
import { hashOf } from '../../base/json.ts';
import type { LoggedExchange, GatewayResult } from '../../gateway/trial-gateway.ts';
import type { RecordedTrial } from '../../recording/format/cassette-file.ts';
import type { Contract } from '../../types/contract.ts';
import type { Miss, Exchange } from '../../types/exchange.ts';
import type { TrialReport } from '../../types/report.ts';
import type { TrialTrace } from '../../types/trace.ts';
import type { TrialResult } from '../contract/sample-trials.ts';
import type { RunContext } from '../suite/run-context.ts';
import type { Cast } from '../suite/trial-agents.ts';
import { judgeTrial } from './judge-trial.ts';
import { asBlocked, INTERRUPTED, playBetweenHooks } from './play-trial.ts';
import { maskTrial, reportTrial } from './trial-report.ts';

export interface TrialPlan {
  contract: Contract;
  cast: Cast;
  index: number;
  recorded: RecordedTrial | undefined;
  mayGoLive: boolean;
}

export interface TrialRun {
  result: TrialResult;
  /** To be stored in place of the trial's old recording. */
  recording: RecordedTrial | null;
  exchanges: LoggedExchange[];
  judgeExchanges: LoggedExchange[];
  miss: Miss | null;
  warnings: string[];
}

const NOTHING = { recording: null, exchanges: [], judgeExchanges: [], miss: null, warnings: [] };

function trialSeed(contractId: string, index: number): number {
  return Number.parseInt(hashOf([contractId, index]).slice(0, 8), 16) >>> 1;
}

/** Plays one trial and checks what the agent did. */
export function runTrial(run: RunContext, plan: TrialPlan): Promise<TrialRun> {
  return playAndCheck(run, plan).catch((thrown: unknown) => ({
    ...NOTHING,
    result: asBlocked(thrown),
  }));
}

async function playAndCheck(run: RunContext, plan: TrialPlan): Promise<TrialRun> {
  if (run.signal.aborted) return { ...NOTHING, result: { kind: 'error', reason: INTERRUPTED } };
  const { contract, cast, index, recorded, mayGoLive } = plan;
  const trial = {
    index,
    seed: () => trialSeed(contract.id, index),
    session: randomUUID(),
    inputs: contract.turns.map(({ input }) => input),
    vars: contract.vars,
  };
  const played = await playBetweenHooks(
    run,
    {
      agent: cast.agent,
      recorded: recorded?.turns ?? [],
      live: mayGoLive && run.mode !== 'replay',
      timeoutMs: contract.timeoutMs,
    },
    trial,
  );
  if ('kind' in played) return { ...NOTHING, result: played };

  const { traffic, end, untidy } = played;
  const { exchanges, miss, warnings } = traffic;
  const toStore = (judgeTurns: Exchange[] | null): RecordedTrial | null => {
    const recording = run.mode === 'live' ? null : newRecording(plan, traffic, judgeTurns);
    if (recording) warnOfPersonalData(run, traffic);
    return recording;
  };
  if (untidy) {
    // The agent had finished: its answers are paid for, and are not to be drawn again.
    const recording = end.kind === 'done' ? toStore(null) : null;
    return { ...NOTHING, result: untidy, recording, exchanges, miss, warnings };
  }
  if (end.kind === 'restart') {
    const again = await runTrial(run, { ...plan, recorded: undefined });
    const paid = exchanges.filter(({ source }) => source === 'live');
    return { ...again, miss, exchanges: [...paid, ...again.exchanges] };
  }
  if (end.kind === 'stale' && !mayGoLive) return { ...NOTHING, result: { kind: 'outdated' } };
  if (end.kind !== 'done') return { ...NOTHING, result: end, exchanges, miss, warnings };

  learnTools(run, end.value);
  const source = sourceOf(exchanges);
  const judged = await judgeTrial(run, {
    contract,
    trial,
    trace: end.value,
    judge: cast.judge,
    recorded: recorded?.judgeTurns ?? [],
  });
  const recording = toStore(judged.recording);
  const ran = { recording, exchanges, judgeExchanges: judged.exchanges, miss, warnings };
  if (judged.end.kind !== 'checked') return { ...ran, result: judged.end };

  const evidence = source === 'none' ? undefined : (recording ?? recorded);
  const report = reportTrial(end.value, {
    index,
    source,
    failures: judged.end.failures,
    recording: evidence ? { id: evidence.id, recordedAt: evidence.recordedAt } : null,
  });
  // Checks see the real values; whatever is shown or stored does not.
  return { ...ran, result: { kind: 'judged', trial: maskTrial(report, run.redactor) } };
}

function sourceOf(exchanges: readonly LoggedExchange[]): TrialReport['source'] {
  const [first] = exchanges;
  if (first === undefined) return 'none';
  return exchanges.every(({ source }) => source === first.source) ? first.source : 'mixed';
}

function newRecording(
  { index, recorded }: TrialPlan,
  traffic: GatewayResult,
  judgeTurns: RecordedTrial['judgeTurns'] | null,
): RecordedTrial | null {
  if (traffic.recording === null && judgeTurns === null) return null;
  if (traffic.recording === null && recorded) return { ...recorded, judgeTurns: judgeTurns ?? [] };
  // Evidence is as old as its oldest turn.
  const keepsOldTurns = recorded && traffic.exchanges.some(({ source }) => source === 'replayed');
  return {
    index,
    id: randomBytes(8).toString('hex'),
    recordedAt: keepsOldTurns ? recorded.recordedAt : new Date().toISOString(),
    turns: traffic.recording ?? [],
    judgeTurns: judgeTurns ?? recorded?.judgeTurns ?? [],
  };
}

function learnTools(run: RunContext, { declaredTools, whole }: TrialTrace): void {
  if (declaredTools === null && whole.toolsCalled === null) return;
  run.knownTools ??= new Set();
  for (const name of [...(declaredTools ?? []), ...(whole.toolsCalled ?? [])])
    run.knownTools.add(name);
}

function warnOfPersonalData(run: RunContext, { personalData }: GatewayResult): void {
  for (const kind of personalData) {
    const what = kind === 'emails' ? 'email addresses' : 'phone numbers';
    run.warnings.add(
      `The new recordings hold ${what}. To hide them, add ${kind} to cassettes.redact and record again.`,
    );
  }
}

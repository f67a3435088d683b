import { InfrastructureError } from '../../base/errors.ts';
import { hashOf } from '../../base/json.ts';
import { formatPath } from '../../matching/structural-diff.ts';
import { AGENT_TRACK, type Recording } from '../../recording/store/recording-store.ts';
import type { Finding, Suspect } from '../../types/bisection.ts';
import type { Contract } from '../../types/contract.ts';
import type { Exchange } from '../../types/exchange.ts';
import type { Tally } from '../../types/history.ts';
import type { Bisection } from '../../types/report.ts';
import { writtenInputs } from '../edits/compare-trial.ts';
import { EditFinder } from '../edits/edit-finder.ts';
import { MASK } from '../edits/locate-edits.ts';
import { ReplayWatch } from '../replay-drift/replay-watch.ts';
import { addSpend, openingSpend } from '../results/spend.ts';
import type { RunContext } from '../suite/run-context.ts';
import type { TrialAgents } from '../suite/trial-agents.ts';
import { Keeper } from '../trial/keeper.ts';
import { runTrial } from '../trial/run-trial.ts';
import type { Tracks } from '../trial/tracks.ts';
import { sharedStart } from '../trial/user/shared-start.ts';
import type { KeptTrials } from './kept-trials.ts';
import { type Answer, search } from './search.ts';
import { fieldOf, isSignature, settingsIn } from './suspects.ts';
import { undoStage } from './undo-stage.ts';

/** A failing contract, and what is known of it before any trial. */
export interface Case {
  contract: Contract;
  edits: Suspect[];
  accepted: Tally;
  failed: Tally;
  /** The accepted ones. */
  recordings: Recording[];
  rulesChanged: boolean;
}

const UNCLEAR =
  'No edit made a difference that chance could not explain. The contract may be flaky, or the fall small.';
const WRITES =
  'Bisect sends no write to a service unless it is `disposable`, whatever its `live` says.';

/** The provider refused some old settings beside some new ones, which says nothing of either. */
class RefusedMix extends Error {}

/** Where an edit stands in its file is no part of it. */
export const keyOf = ({ path, was, now, before, after }: Suspect): string =>
  hashOf([path, was, now, before, after]);

/** `known` are the causes that other contracts were found to have. */
export async function bisectContract(
  run: RunContext,
  opened: Case,
  { agents, kept, known }: { agents: TrialAgents; kept: KeptTrials; known: Suspect[][] },
): Promise<Bisection> {
  const { contract, edits, accepted, failed, recordings } = opened;
  const calls = recordings
    .flatMap(({ tracks }) => tracks[AGENT_TRACK] ?? [])
    .flatMap(({ call }) => (call.kind === 'model' ? call : []));
  const services = run.setting.services?.forContract(contract, () => [
    ...run.store.read(contract.id),
    ...run.store.others(contract.id),
    ...recordings,
  ]);
  const settings = settingsIn(edits);
  const spent = { trials: 0, spend: openingSpend(run.suite.pricing) };
  /** What the provider got in the trials with every edit undone. */
  const allUndone: { index: number; tracks: Tracks; passed: boolean }[] = [];

  async function play(undone: readonly Suspect[], index: number): Promise<boolean> {
    const inPlace = edits.filter((edit) => !undone.includes(edit));
    const key = hashOf([contract.id, recordings[0]?.id, inPlace.map(keyOf)]);
    const store = kept.storeFor(key, () => run.store.obstacle());
    const draw = { kind: 'replay', allows: () => true, accepted: undefined } as const;
    const keeper = new Keeper({ ...run, store }, contract, store.read(contract.id), draw);
    const stages = [undoStage(undone, calls)];
    const watch = new ReplayWatch(run);
    const plan = { contract, agents, keeper, services, watch, stages, index, mayGoLive: true };
    const trial = await run.slot(runTrial, run, plan);
    if (!trial) throw new InfrastructureError('A trial was not played.');
    const { outcome, tracks } = trial;
    spent.spend = [...tracks.spend.values()].reduce(addSpend, spent.spend);
    if (outcome.kind !== 'done') throw new InfrastructureError(explain(run, outcome.reason));
    spent.trials++;
    run.onProgress({ kind: 'trial', contract: contract.name, source: outcome.value.source });
    const sides = new Set(settings.parts.map((edit) => undone.includes(edit)));
    if (sides.size > 1 && answersIn(tracks).some(isRefusal)) throw new RefusedMix();
    const { passed } = outcome.value;
    if (inPlace.length === 0) allUndone.push({ index, tracks, passed });
    return passed;
  }

  /** "Not in the edits" holds only if the requests were really as accepted. */
  function blameTheRest(tally: Tally): Finding {
    const finder = new EditFinder(run.suite.cassettes, run.redactor);
    const inputs = writtenInputs(contract);
    const left = allUndone.flatMap(({ index, tracks }) => {
      const old = recordings.find((each) => each.index === index) ?? recordings[0];
      const steps = tracks.played.get(AGENT_TRACK)?.exchanges.slice(0, sharedStart(tracks, old));
      return finder.find(old?.tracks[AGENT_TRACK] ?? [], steps ?? [], inputs);
    });
    const masked = edits.filter(({ was }) => MASK.test(JSON.stringify(was)));
    const paths = [...left.filter((field) => field.edits.length > 0), ...masked];
    return notInEdits(
      opened,
      paths.map(({ path }) => path),
      tally,
    );
  }

  function findingOf(answer: Answer, among: readonly Suspect[]): Finding {
    switch (answer.kind) {
      case 'edits':
        return {
          kind: 'edits',
          causes: answer.causes.map((cause) =>
            cause.flatMap((proof) =>
              among.slice(proof.edit, proof.edit + 1).map((edit) => ({ ...proof, edit })),
            ),
          ),
        };
      case 'elsewhere':
        return blameTheRest(answer.tally);
      case 'unrepeated': {
        const { passes, trials } = answer.tally;
        const reason = `With every edit in place, ${passes} of ${trials} fresh trials passed. The failure may have been bad luck.`;
        return { kind: 'unknown', reason };
      }
      case 'unclear':
        return { kind: 'unknown', reason: UNCLEAR };
    }
  }

  /** The other edits stay in place. */
  async function searchAmong(among: readonly Suspect[]): Promise<Finding> {
    const amongKeys = among.map(keyOf);
    const answer = await search({
      edits: among.length,
      accepted,
      failed,
      spent: spent.trials,
      suspects: known
        .map((cause) => cause.map((edit) => amongKeys.indexOf(keyOf(edit))))
        .filter((cause) => !cause.includes(-1)),
      async play(trials) {
        const playing = trials.map(({ variant, index }) => {
          const undone = among.filter((_edit, at) => !variant.includes(at));
          const parts = undone.flatMap((edit) => (edit === settings.whole ? settings.parts : edit));
          return play(parts, index);
        });
        // Those under way are paid for, so they finish before a fault ends the search.
        await Promise.allSettled(playing);
        return Promise.all(playing);
      },
    });
    return findingOf(answer, among);
  }

  /** Settings are tried one by one, until the provider refuses a mix of them. */
  async function searchAll(among: readonly Suspect[]): Promise<Finding> {
    const rest = among.filter((edit) => !settings.parts.includes(edit));
    const tied = (): Promise<Finding> => searchAmong([...rest, settings.whole]);
    if (known.flat().map(keyOf).includes(keyOf(settings.whole))) return tied();
    return searchAmong(among).catch((thrown: unknown) => {
      if (!(thrown instanceof RefusedMix)) throw thrown;
      return tied();
    });
  }

  /** A tool that is put back into the requests is not put back into the code, so a call to it may fail. */
  async function find(): Promise<Finding> {
    const first = await searchAll(edits);
    if (first.kind === 'edits') return first;
    const called = toolsCalledIn(allUndone.map(({ tracks }) => tracks));
    const unfit = edits
      .filter(isSignature)
      .map(({ path }) => fieldOf(path) ?? path)
      .filter((field) => called.has(field.replace(/\.schema$/, '')));
    const stillFails = first.kind === 'elsewhere' || !allUndone.some(({ passed }) => passed);
    if (unfit.length === 0 || !stillFails) return first;
    const others = edits.filter((edit) => !isSignature(edit));
    const second = others.length > 0 ? await searchAll(others) : undefined;
    if (second?.kind === 'edits') return second;
    const reason = `The cause may be in ${unfit.slice(0, 5).join(', ')}. With that edit undone, the model calls the tool as it used to, which the agent's code may no longer accept.`;
    return { kind: 'unknown', reason };
  }

  const finding = await find().catch((thrown: unknown): Finding => {
    if (!(thrown instanceof InfrastructureError)) throw thrown;
    return { kind: 'unknown', reason: run.redactor.mask(thrown.message) };
  });
  return { ...finding, ...spent };
}

function answersIn({ played }: Tracks): Exchange['answer'][] {
  return played.get(AGENT_TRACK)?.exchanges.map(({ answer }) => answer) ?? [];
}

function isRefusal(answer: Exchange['answer']): boolean {
  return answer.kind === 'http' && (answer.status === 400 || answer.status === 422);
}

/** Each by its path in a request. */
function toolsCalledIn(trials: readonly Tracks[]): Set<string> {
  const parts = trials
    .flatMap(answersIn)
    .flatMap((it) => (it.kind === 'reply' ? it.reply.parts : []));
  return new Set(
    parts.flatMap((part) => (part.type === 'toolCall' ? formatPath(['tools', part.name]) : [])),
  );
}

/** `paths` are where the requests still differ from the accepted ones. A tool's result is its code's doing. */
export function notInEdits(
  { rulesChanged }: Case,
  paths: readonly string[],
  tally: Tally | null,
): Finding {
  if (rulesChanged) {
    const reason =
      'No edit explains it, and its assertions or its gate have changed since the accepted run. Look there first.';
    return { kind: 'unknown', reason };
  }
  const results = [...new Set(paths.filter((path) => path.startsWith('results')))];
  const others = [...new Set(paths)].filter((path) => !results.includes(path));
  if (others.length === 0) return { kind: 'elsewhere', tally, results };
  const reason = `The cause may be in ${others.slice(0, 5).join(', ')}, which changed and could not be undone, or else in the code or the provider.`;
  return { kind: 'unknown', reason };
}

/** A test run's advice on a stale trial is to commit cassettes, which would not help here. */
function explain({ mode }: RunContext, reason: string): string {
  if (mode === 'replay') return 'It needs live trials, and replay mode makes none.';
  if (reason.includes('`live: reads`')) {
    return `${reason.replace(/, and `live: reads`.*/s, '.')} ${WRITES} Give the call a stand-in under \`answers\`, or mark the service \`disposable\`.`;
  }
  const advice = /there is no key to go live\. (.*), and commit the cassettes/.exec(reason)?.[1];
  return advice
    ? `It needs live trials, and there is no key. ${advice.replace(', run', ', and run')}.`
    : reason;
}

import { randomBytes } from 'node:crypto';
import pLimit from 'p-limit';
import { asBlocked } from '../../base/errors.ts';
import { AGENT_TRACK, type Recording } from '../../recording/store/recording-store.ts';
import type { Contract } from '../../types/contract.ts';
import type { Blocked } from '../../types/outcome.ts';
import type { RunContext } from '../suite/run-context.ts';
import type { Tracks } from './tracks.ts';

/** One contract's recordings, as a run uses them. */
export interface Keeper {
  /** Those to replay, by the index of their trial. */
  recorded: ReadonlyMap<number, Recording>;
  keep(recording: Recording, failed: boolean): Promise<Blocked | void>;
}

/** With `afresh`, nothing replays, and the old recordings go with the first new one. */
export function openKeeper(
  run: RunContext,
  contract: Contract,
  from: readonly Recording[] | 'afresh',
): Keeper {
  const afresh = from === 'afresh';
  const recorded = new Map(afresh ? [] : from.map((recording) => [recording.index, recording]));
  let dropOthers = afresh;
  let oneAtATime: ReturnType<typeof pLimit> | undefined;

  async function keep(recording: Recording, failed: boolean): Promise<Blocked | void> {
    // Another run in this folder may have stored a failure here since, which must not be undone.
    const onlyOver = afresh || failed ? undefined : (recorded.get(recording.index)?.id ?? null);
    try {
      await run.store.save(contract, recording, { dropOthers, onlyOver });
      dropOthers = false;
    } catch (thrown) {
      return run.upstream.stopPaying(asBlocked(thrown).reason);
    }
  }
  return { recorded, keep: (...args) => (oneAtATime ??= pLimit(1))(keep, ...args) };
}

/** The old recording with the tracks that went live laid over it; null if none did. */
export function newRecording(
  run: RunContext,
  index: number,
  old: Recording | undefined,
  { played }: Tracks,
  checked: Recording['checked'],
): Recording | null {
  const live = [...played].flatMap(([name, { recording }]) =>
    recording ? [[name, recording] as const] : [],
  );
  if (live.length === 0 || run.mode === 'live') return null;
  const tracks = { [AGENT_TRACK]: [], ...old?.tracks, ...Object.fromEntries(live) };
  const agent = played.get(AGENT_TRACK);
  for (const kind of agent?.personalData ?? []) run.setting.warn(personalDataWarning(kind));
  // The id names what the agent did, so another track's new calls do not change it.
  if (old && !agent?.recording) return { ...old, tracks };
  // Evidence is as old as its oldest exchange.
  const keepsOld = old && agent?.exchanges.some(({ source }) => source === 'replayed');
  const recordedAt = keepsOld ? old.recordedAt : new Date().toISOString();
  return {
    index,
    id: randomBytes(8).toString('hex'),
    recordedAt,
    tracks,
    ...(checked && { checked }),
  };
}

function personalDataWarning(kind: 'emails' | 'phones'): string {
  const what = kind === 'emails' ? 'email addresses' : 'phone numbers';
  return `The new recordings hold ${what}. To hide them, add ${kind} to cassettes.redact and record again.`;
}

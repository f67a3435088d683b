import { randomBytes } from 'node:crypto';
import { AGENT_TRACK, type Recording } from '../../recording/store/recording-store.ts';
import type { RunContext } from '../suite/run-context.ts';
import type { Tracks } from './tracks.ts';

/** The replayed recording with the tracks that came from elsewhere laid over it; null if none did. */
export function newRecording(
  run: RunContext,
  index: number,
  trial: Tracks,
  checked: Recording['checked'],
): Recording | null {
  const { played } = trial;
  const old = trial.followed()?.recording;
  const live = [...played].flatMap(([name, { recording }]) => {
    const from = trial.followed(name)?.recording;
    const exchanges = recording ?? (from !== old && from?.tracks[name]);
    return exchanges ? [[name, exchanges] as const] : [];
  });
  live.push(...trial.others);
  if (live.length === 0 || run.mode === 'live') return null;
  const tracks = { [AGENT_TRACK]: [], ...old?.tracks, ...Object.fromEntries(live) };
  const agent = played.get(AGENT_TRACK);
  for (const kind of agent?.personalData ?? []) run.setting.warn(personalDataWarning(kind));
  // The id names what the agent did, so another track's new calls do not change it.
  if (old && !agent?.recording) {
    return { ...old, tracks, ...(checked && trial.others.size > 0 && { checked }) };
  }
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

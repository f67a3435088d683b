import { randomBytes } from 'node:crypto';
import { AGENT_TRACK, type Recording, USER_TRACK } from '../../recording/store/recording-store.ts';
import type { Exchange } from '../../types/exchange.ts';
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
  const cut = cutShort(trial, old);
  const tracks = { [AGENT_TRACK]: [], ...old?.tracks, ...Object.fromEntries([...live, ...cut]) };
  const agent = played.get(AGENT_TRACK);
  const personalData = [agent, played.get(USER_TRACK)].flatMap((it) => it?.personalData ?? []);
  for (const kind of personalData) run.setting.warn(personalDataWarning(kind));
  // The id names what the agent did, so another track's new calls do not change it.
  if (old && !agent?.recording && !cut.has(AGENT_TRACK)) {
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

/** Where one side of a conversation went live, the other keeps only the part that it replayed. */
function cutShort(trial: Tracks, old: Recording | undefined): Map<string, Exchange[]> {
  const cut = new Map<string, Exchange[]>();
  const live = [AGENT_TRACK, USER_TRACK].filter((name) => trial.played.get(name)?.recording);
  if (live.length !== 1) return cut;
  const other = live[0] === AGENT_TRACK ? USER_TRACK : AGENT_TRACK;
  const recorded = (trial.followed(other)?.recording ?? old)?.tracks[other] ?? [];
  const unused = trial.played.get(other)?.leftOver.unused ?? recorded;
  const used = recorded.filter((exchange) => !unused.includes(exchange));
  return used.length < recorded.length ? cut.set(other, used) : cut;
}

function personalDataWarning(kind: 'emails' | 'phones'): string {
  const what = kind === 'emails' ? 'email addresses' : 'phone numbers';
  return `The new recordings hold ${what}. To hide them, add ${kind} to cassettes.redact and record again.`;
}

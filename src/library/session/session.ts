import { plural } from '../../base/format.ts';
import { VERIFY_VARIABLE } from '../../base/verify-variable.ts';
import type { Redactor } from '../../redaction/redactor.ts';
import type { Call } from '../../types/exchange.ts';
import { redactorFor } from '../redaction/redact.ts';
import { FileCassetteStore } from '../store/file-store.ts';
import { TestFileStore } from '../store/test-file-store.ts';
import type { CassetteControls, CassetteOptions } from '../types.ts';
import { checkOptions } from './check-options.ts';
import { openPlayer, type Player, type Replayed } from './player.ts';
import { openRecorder, type LiveAnswer } from './recorder.ts';

type CallPlan =
  | ({ kind: 'replayed' } & Replayed)
  /** `save` is null past `replayTurns`. */
  | { kind: 'live'; save: ((outcome: LiveAnswer) => Promise<void>) | null };

/** What the function form and the fetch form share. */
export interface Session {
  redactor: Redactor;
  route(call: Call, provider: string): Promise<CallPlan>;
  countAnswer(): void;
  /** Has `finish` wait for work that the caller may never see, and report its failure. */
  watch(work: Promise<unknown>): void;
  withControls<T extends object>(target: T): T & CassetteControls;
}

export async function openSession(given: CassetteOptions): Promise<Session> {
  const options = checkOptions(given);
  const { name, store = new FileCassetteStore(), replayTurns = Infinity } = options;
  const verifying = Boolean(process.env[VERIFY_VARIABLE]);
  const wanted = verifying ? 'replay' : (options.mode ?? 'auto');
  const replaying = wanted === 'replay' || (wanted === 'auto' && (await store.exists(name)));
  // A damaged file may be all that is left of a recording, so it is named before it is replaced.
  if (!replaying && store instanceof FileCassetteStore && (await store.exists(name))) {
    await store.read(name);
  }
  if (!replaying && store instanceof TestFileStore) store.refuseIfTaken(name);

  const redactor = redactorFor(options.redaction ?? {}, process.env);
  const player = replaying ? openPlayer(await store.read(name), options, redactor) : null;
  const record = openRecorder(store, options, redactor);
  const watched: Promise<unknown>[] = [];
  const failures: unknown[] = [];
  let replayed = 0;
  let answered = 0;

  function take(from: Player, call: Call): Replayed | null {
    try {
      if (replayed < replayTurns) return from.take(call);
      if (!verifying) return null;
      throw new Error(
        `Cassette "${name}" has replayed its replayTurns of ${replayTurns}, and "agentspec cassettes verify" allows no live call.`,
      );
    } catch (error) {
      failures.push(error);
      throw error;
    }
  }

  async function finish(): Promise<void> {
    await Promise.all(watched);
    if (failures.length > 0) throw failures[0];
    const [first] = player?.unused ?? [];
    if (!player || !first || replayed >= replayTurns) return;
    throw new Error(
      `Cassette "${name}" has ${plural(player.unused.size, 'unused turn')}, from turn ${first.index + 1}: the code made fewer calls than were recorded. If that is meant, record again.`,
    );
  }

  return {
    redactor,
    async route(call, provider) {
      if (!player) return { kind: 'live', save: record(call, provider) };
      const found = take(player, call);
      if (!found) return { kind: 'live', save: null };
      replayed++;
      const { recorded } = found;
      await options.onReplay?.({
        cassette: name,
        turn: recorded.index,
        response: recorded.response,
      });
      return { kind: 'replayed', ...found };
    },
    countAnswer() {
      answered++;
    },
    watch: (work) => void watched.push(work.catch((error: unknown) => failures.push(error))),
    withControls: <T extends object>(target: T) =>
      Object.defineProperties(target, {
        cassetteName: { value: name, enumerable: true },
        mode: { value: replaying ? 'replay' : 'record', enumerable: true },
        turn: { get: () => answered, enumerable: true },
        finish: { value: finish },
      }) as T & CassetteControls,
  };
}

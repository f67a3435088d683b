import { STRICT } from '../../matching/policy.ts';
import type { Recording } from '../../recording/store/recording-store.ts';
import { type Ask, liveAllows, type ServiceAnswer } from '../ask.ts';
import { TRACK, trackOf } from '../contract-services.ts';
import { Follower } from '../follower.ts';
import type { RunServices } from '../run-services.ts';

const TIMEOUT_MS = 60_000;

/**
 * Answers the handshake and listings of an agent that connects as it starts, before any trial. They
 * are stored with each trial, as tokens are, and replayed from the newest recording that has them.
 * Gives undefined if there is none, and the call may not go live.
 */
export function createStartup(
  run: RunServices,
  readRecordings: () => Recording[],
): (ask: Ask) => Promise<ServiceAnswer | undefined> {
  let recordings: Recording[] | undefined;

  async function replay(ask: Ask): Promise<ServiceAnswer | undefined> {
    recordings ??= readRecordings().sort((a, b) => b.recordedAt.localeCompare(a.recordedAt));
    const { ignore } = run.cassettes;
    const scanner = run.redactor.createScanner();
    const matching = { policy: { ...STRICT, ignore }, scanner, fromInputs: () => [] };
    for (const each of recordings) {
      const follower = new Follower(trackOf(each, TRACK), matching);
      const entry = follower.follow([ask]);
      if (!entry) continue;
      const answer: ServiceAnswer = follower.restore(await entry.answer, ask.call, (placeholder) =>
        run.dummies.make(placeholder, ask, () => answer),
      );
      return answer;
    }
    return undefined;
  }

  return async (ask) => {
    const { mode, signal } = run;
    const mayGoLive = mode !== 'replay' && liveAllows(ask) && ask.service.origin !== null;
    const prefersLive = mayGoLive && (mode === 'record' || mode === 'live');
    let answer = prefersLive ? undefined : await replay(ask);
    if (!answer && mayGoLive) {
      run.mcp.connectedLive = true;
      answer = await ask.send(
        AbortSignal.any([signal, AbortSignal.timeout(TIMEOUT_MS)]),
        new Map(),
      );
    }
    if (answer) run.noteToken({ call: ask.call, answer, startMs: 0, latencyMs: 0 });
    return answer;
  };
}
